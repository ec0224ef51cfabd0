"""A match's hands played by compiled bots, with the engine's own deals and luck.

Only each hand's steps and score are kept. The referee makes the events from those steps when
somebody first looks at them.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from rummylab.bots.lineup import Bot, has_twin, style_of
from rummylab.cards import Card
from rummylab.engine import HandRecord, Match, Move, Record, Result, judge
from rummylab.engine.match import LazyHands
from rummylab.engine.scoring import Line
from rummylab.playouts.packing import can_play
from rummylab.playouts.runner import play_dealt
from rummylab.playouts.state import DOWN, ENDING, ENDINGS, NOBODY, TURNS, WINNER, Step
from rummylab.playouts.steps import by_move, to_move


class CompiledHands:
    def __init__(self, match: Match, bots: Sequence[Bot]) -> None:
        rules, self._match = match.rules, match
        self._possible = all(has_twin(bot, rules) for bot in bots) and can_play(rules, len(bots))
        self._styles = [style_of(bot, rules) for bot in bots]
        self._steps: dict[int, Any] = {}  # by the place in the match of each outline

    def play_next(self) -> int:
        """Deal a hand, and return how many turns it took. The engine finishes one left in play."""
        match = self._match
        if not self._possible or match.replays_a_hand:
            match.deal()
            return 0
        before, position = match.standings, match.next_deal()
        played = play_dealt(match.rules, before, position, match.luck, self._styles)
        if played is None:
            match.begin(position, None)
            return 0
        result, steps = played
        if match.add(HandRecord(before, position, None, (), _scored(result, len(before.totals)))):
            self._steps[len(match.finished) - 1] = steps
        else:
            match.begin(position, None)
            _make_moves(match, steps, self._styles)
        return result[TURNS]

    @property
    def record(self) -> Record:
        record = self._match.record
        if not self._steps:
            return record
        steps = np.concatenate(list(self._steps.values()))[:, 0]
        moves = record.moves + int(np.count_nonzero((steps != Step.OPEN) & (steps != Step.PUT)))
        built = partial(_in_full, record, self._steps, self._styles)
        return record._replace(hands=LazyHands(record.hands, moves, built))


def _scored(result: Sequence[int], seats: int) -> Result:
    winner = None if result[WINNER] == NOBODY else result[WINNER]
    lines = tuple(Line(seat, "", result[seat]) for seat in range(seats))
    down = tuple(bool(result[DOWN] >> seat & 1) for seat in range(seats))
    return Result(ENDINGS[result[ENDING]], winner, lines, down)


def _in_full(record: Record, steps: Mapping[int, Any], styles: Sequence[str]) -> list[HandRecord]:
    hands = list(record.hands)
    for place in steps:
        match = Match(record.rules, record.players, record.seed, record.number, hands[place].before)
        match.finished = hands[:place]
        match.begin(hands[place].position, None)
        _make_moves(match, steps[place], styles)
        after = hands[place + 1].before if place + 1 < len(hands) else record.standings
        assert match.standings == after, "The playouts and the referee disagree."
        hands[place] = match.finished[place]
    return hands


def _make_moves(match: Match, steps: Any, styles: Sequence[str]) -> None:
    hand = match.hand
    for move_steps in by_move(steps.tolist()):
        view = hand.view(hand.pending[0][1])
        move = to_move(move_steps, view)
        if move.action == "knock" and styles[view.seat] == "simple":
            # It leaves its melds to the referee, whose order is kept if they are the same melds.
            own = judge(view, Move("knock", move.card))
            move = own if _groups(move) <= _groups(own) else move
        match.play(move)


def _groups(move: Move) -> set[frozenset[Card]]:
    return {frozenset(group.cards) for group in move.groups}
