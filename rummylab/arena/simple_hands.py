"""The record of a hand between simple bots, just as the engine would make it, but far sooner.

The bots' compiled twins play the engine's own deal, with its dice. Only a plain hand is done here:
draws and discards, and then a knock or a show. Any other is left to the engine.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import starmap

from rummylab.bots.simple.showing import grouped
from rummylab.cards import CARDS, Card, Cards, without
from rummylab.engine.events import Event
from rummylab.engine.match import HandRecord, Match
from rummylab.engine.moves import DISCARDS, DRAW, PASS, Move
from rummylab.engine.position import left_of
from rummylab.engine.scoring import Result
from rummylab.engine.standings import Standings
from rummylab.engine.ways_to_win import knock, show
from rummylab.optimiser import Arrangement, arrange, as_grouped
from rummylab.playouts.packing import can_play
from rummylab.playouts.runner import Runner
from rummylab.playouts.state import NO_CARD, Step
from rummylab.rules import Rules


def play_hand(match: Match) -> bool:
    """Add the next hand to the match. If it is not a plain one, return False and change nothing."""
    before, runner = match.standings, _runner(match.rules, match.standings.playing)
    if runner is None or match.replays_a_hand:
        return False
    position = match.next_deal()
    moves = runner.simple_moves(position, match.luck.dice())
    if not moves:
        return False
    turn, seat, step, number = moves.pop()
    events = list(starmap(_event, moves))
    held = [list(hand) for hand in position.hands]
    for _, mover, move, cards, _, _ in events:
        if move.action == "discard":
            held[mover].remove(cards[0])
        else:
            held[mover] += cards

    rules, hands = match.rules.with_wild(position.open_joker), list(map(Cards, held))
    card = None if number == NO_CARD else CARDS[number]
    hands[seat] = without(hands[seat], [card] if card else [])
    if step == Step.KNOCK:
        result = _knock(rules, hands, events, turn, seat, card, rules.doubled(position.discards[0]))
    else:
        result = _show(rules, hands, events, turn, seat, card, before.playing)
    return match.add(HandRecord(before, position, None, tuple(events), result))


@lru_cache(maxsize=64)
def _runner(rules: Rules, playing: tuple[bool, ...]) -> Runner | None:
    if not can_play(rules, len(playing)) or rules.deal.cut_bonus:
        return None
    return Runner.afresh(rules, Standings.start(len(playing))._replace(playing=playing), key=0)


@lru_cache(maxsize=2**14)
def _event(turn: int, seat: int, step: int, number: int) -> Event:
    """Most events recur in every hand, so one copy of each saves both time and memory."""
    if step == Step.PASS:
        return Event(turn, seat, PASS)
    card = CARDS[number]
    moves = {Step.DRAW: DRAW, Step.TAKE: Move("take", card), Step.DISCARD: DISCARDS[card]}
    return Event(turn, seat, moves[Step(step)], (card,))


# fmt: off
def _knock(
    rules: Rules, hands: list[Cards], events: list[Event],
    turn: int, seat: int, card: Card | None, doubled: bool,
) -> Result:
    """Add the knock and its defence to the events."""
    knocked = arrange(hands[seat], rules)
    deadwood, melds = knocked.score, knocked.melds
    best = arrange(hands[1 - seat], rules, table=melds if deadwood else ())
    defence = Arrangement(best.melds, best.leftover, rules, None, best.lay_offs)
    for mover, move, laid in (
        (seat, Move("knock", card, knocked.groups), knocked),
        (1 - seat, Move("defend", None, defence.groups, defence.lay_offs), defence),
    ):
        events.append(Event(turn, mover, move, move.cards, knock.counted(laid.score)))
    ending, winner, lines = knock.score(
        rules, seat, deadwood, defence.score, big_gin=card is None, doubled=doubled
    )
    hands[seat] = knocked.cards
    shown = (defence, knocked) if seat else (knocked, defence)
    down, owners = (False, False), (seat,) * len(melds)
    return Result(ending, winner, tuple(lines), down, tuple(hands), shown, melds, owners)


def _show(
    rules: Rules, hands: list[Cards], events: list[Event],
    turn: int, seat: int, card: Card | None, playing: tuple[bool, ...],
) -> Result:
    """Add the show and each loser's arrangement to the events."""
    has_drawn = {event.seat for event in events if event.cards}
    shown: list[Arrangement | None] = [None] * len(hands)
    lines = []
    for mover in left_of(seat - 1, playing):
        groups = grouped(hands[mover], rules)
        move = Move("show", card, groups) if mover == seat else Move("arrange", None, groups)
        events.append(Event(turn, mover, move, move.cards))
        laid = shown[mover] = as_grouped(groups, rules)
        if mover != seat:
            lines += show.loser_lines(rules, mover, laid.score, mover in has_drawn)
    return Result("show", seat, tuple(lines), (False,) * len(hands), tuple(hands), tuple(shown))
# fmt: on
