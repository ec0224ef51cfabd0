"""`replay`: step through a log, review it, and play on from any move."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets

from rummylab.analysis.review import records_of, seats_of
from rummylab.analysis.review.verdicts import SOUND
from rummylab.engine import Record
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.errors import RummyError, whole_number
from rummylab.game import Game, game_at
from rummylab.records.log import Log, only_known
from rummylab.ui.board.line import Line, Ply
from rummylab.ui.board.narration import whose
from rummylab.ui.board.played import bot_called
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.board.task import Task
from rummylab.ui.board.widget import Board
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.shell import Action, offer, switch
from rummylab.ui.walkthrough.puzzles import place_of, puzzle_at


def replay(
    log: Log | Game,
    player: str | int | None = None,
    *,
    match: int | None = None,
    hand: int | None = None,
    move: int | None = None,
    at: Any = None,
    review: bool | None = None,
    analysis: bool = True,
    open_cards: bool = False,
    four_colour: bool = False,
) -> Replay:
    """A viewer that steps through a `log`, or through a game as far as it has gone.

    It shows the seat of `player`, a name or a seat's number. It opens at a `match` and a `hand`
    (each from 1) after so many moves as `move` says, or else `at` a row of `review`. `review` says
    whether decisions are marked, as they are by default for a `player` or a row. `analysis` shows
    what each move is worth beside the cards. `open_cards` turns every hand face up, and
    `four_colour` gives each suit a colour.
    """
    records = records_of(log)
    if at is not None:
        if any(number is not None for number in (match, hand, move)):
            raise RummyError("The row gives the place, so leave out match=, hand= and move=.")
        match, hand, move = place_of(at)
    seats = [0] * len(records) if records and player is None else seats_of(player, records)
    if match is None:
        match = next(number for number, seat in enumerate(seats, 1) if seat is not None)
    record = records[whole_number(match, "match", 1, len(records)) - 1]
    seat = _usual_seat(record, hand, move if at is not None else None, player)
    ply = _ply_in(records, match, hand, move)
    if open_cards and record.known_seat is not None:
        raise only_known(record)
    if open_cards and not record.hands[ply.hand - 1].result:
        raise RummyError("Only a finished hand may be shown open, and this one is still in play.")
    line = _LogLine(records, ply.match, seat, by_name=player is None or isinstance(player, str))
    review = (player is not None or at is not None) if review is None else review
    return Replay(line, ply, four_colour, review=review, analysis=analysis, open_cards=open_cards)


def _ply_in(records: Sequence[Record], match: object, hand: object, move: object) -> Ply:
    """By default, the first hand's deal."""
    match = whole_number(match, "match", 1, len(records))
    if not (hands := records[match - 1].hands):
        raise RummyError(f"No hand was dealt in match {match}, so there is nothing to replay.")
    hand = 1 if hand is None else whole_number(hand, "hand", 1, len(hands))
    last = Ply.ending(match, records[match - 1], hand).move
    return Ply(match, hand, 0 if move is None else whole_number(move, "move", 0, last))


def _usual_seat(record: Record, hand: object, decision: object, player: object) -> int:
    """The player's seat, or that of the decision's maker, or that of the first person."""
    if record.known_seat is not None:
        return record.known_seat
    if player is not None:
        return seats_of(player, [record])[0] or 0
    if decision is not None:
        events = record.hands[whole_number(hand, "hand", 1, len(record.hands)) - 1].events
        return events[whole_number(decision, "move_number", 1, len(events)) - 1].seat
    people = (s for s, name in enumerate(record.players) if not bot_called(name))
    return next(people, 0)


class _LogLine(Line):
    """A log, seen from the seat of the player who was chosen, by name if that was how."""

    def __init__(self, records: Sequence[Record], match: int, seat: int, *, by_name: bool) -> None:
        super().__init__(records, seat)
        self._by_name = by_name
        self.chosen = self._first = records[match - 1].players[seat], seat

    def seat_at(self, ply: Ply) -> int:
        record = self.record(ply.match)
        if record.known_seat is not None:
            return record.known_seat
        # Changing seats would open a hand that is still in play, so there the first choice holds.
        name, seat = self.chosen if record.outlines[ply.hand - 1].result else self._first
        players = record.players
        return players.index(name) if self._by_name and name in players else seat % len(players)


class Replay(Board):
    """Make one with `replay`, and display it."""

    def __init__(self, log: _LogLine, ply: Ply, four_colour: bool, **switches: bool) -> None:
        super().__init__(four_colour)
        self._log, self._all_open = log, switches["open_cards"]
        self._adviser.reviewing, self._adviser.analysing = switches["review"], switches["analysis"]
        count = len(log.earlier)
        matches = ipywidgets.BoundedIntText(min=1, max=count, tooltip=f"Match, of {count:,}")
        self._matches = self._controls.picker(matches, "match", lambda n: self.go(match=n))
        self._seats = self._controls.menu("seat", self._sit, tooltip="Seat")
        with self._changing():
            self._plant(log)
            self._tree.go(ply)

    @property
    def game(self) -> Game:
        """A new game that goes on from the position on show. The log stays as it is.

        In a followed match, the cards that were not seen are imagined.
        """
        return game_at(self._tree.record, self._tree.ply.hand, self._tree.made)

    @property
    def table(self) -> Line | None:
        """The line that is being tried, or else the latest, with its own `game` and `log`."""
        tree = self._tree
        return tree.line if tree.line.parent else next(reversed(tree.tried), None)

    def go(
        self, *, match: int | None = None, hand: int | None = None, move: int | None = None
    ) -> None:
        """Show the position after so many moves as `move` says, or else the deal.

        `match` and `hand` count from 1. Each stays as it is if left out, but a new match opens
        on its first hand.
        """
        with self._changing():
            now = self._tree.in_the_game
            hand = now.hand if hand is None and match is None else hand
            ply = _ply_in(self._log.earlier, now.match if match is None else match, hand, move)
            self._tree.go(ply, self._log)

    def __repr__(self) -> str:
        return f"<Replay of {self._place}>"

    @property
    def _place(self) -> str:
        match, hand, move = self._tree.in_the_game
        record = self._log.record(match)
        moves = len(record.hands[hand - 1].events)
        where = "the result" if move > moves else f"move {move} of {moves}"
        return f"{record.rules.title}: match {match}, hand {hand}, {where}"

    def _still(self) -> str:
        hint = f"Replay of {text_html(self._place)}. Run this cell to step through it."
        return f"{self._picture()}<p><i>{hint}</i></p>"

    def _sit(self, seat: int) -> None:
        self._log.chosen = self._tree.record.players[seat], seat

    def _try_again(self) -> None:
        tree = self._tree
        step = puzzle_at(tree.record, tree.ply.hand, tree.ply.move).steps[0]
        tree.go_to_move(tree.made - 1)
        tree.add_game(Game.from_record(step.start), step.seat, "A puzzle").task = Task(step)
        self.held.regroup(group.cards for group in step.groups)

    def _looking_back(self, usual: Prompt | None) -> Prompt:
        tree, prompt, view = self._tree, super()._looking_back(usual), self._tree.view
        if tree.line.parent or self._adviser.reason or (self._entry and self._entry.begun):
            return prompt
        imagined = tree.record.known_seat is not None
        label = "Play from here, on imagined cards" if imagined else "Play from here"
        match_over = tree.record.standings.over and tree.ply.hand == tree.last_hand
        ended = cards_left_out(view) or (not view.decision and (imagined or match_over))
        actions = [Action("play", label, lambda: tree.add(tree.branch()), "p", enabled=not ended)]
        reviewed = self._adviser.reviewing and tree.ply.move in tree.seen.decisions
        found = self._adviser.verdict(tree.seen, tree.ply.move) if reviewed else None
        if found and found.verdict not in SOUND:
            actions.append(Action("puzzle", "Try it as a puzzle", self._try_again, "t"))
        if latest := self.table:
            go_back = partial(tree.go, latest.end, latest)
            actions.append(Action("resume", "Your last line", go_back, "g"))
        return prompt.with_actions(*actions)

    def _tool_actions(self) -> list[Action]:
        opening = switch("open", "Open cards", self, "_all_open", "o")
        return [opening._replace(enabled=self._tree.may_open), *super()._tool_actions()]

    def _field_widgets(self) -> list[Any]:
        tree, fields = self._tree, super()._field_widgets()
        if tree.line.parent or self._editor:
            return fields
        self._matches.value, self._seats.disabled = tree.ply.match, not tree.may_open
        seats = [(f"{whose(name)} seat", seat) for seat, name in enumerate(tree.record.players)]
        offer(self._seats, seats, tree.seen.seat)
        return [*([self._matches] if self._log.matches > 1 else []), self._seats, *fields]
