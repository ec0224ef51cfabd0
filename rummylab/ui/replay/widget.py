"""`replay`: step through a log, review it, and play on from any move."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ipywidgets

from rummylab.analysis.review import records_of, seats_of
from rummylab.analysis.review.verdicts import SOUND
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.engine.match import Record
from rummylab.errors import RummyError, whole_number
from rummylab.game import Game, game_at
from rummylab.records.log import Log, only_known
from rummylab.ui.board.widget import bar, title_html
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.drawing.views import view_html
from rummylab.ui.replay.cursor import Cursor, place_of
from rummylab.ui.replay.puzzles import puzzle_at
from rummylab.ui.replay.scenes import board_scene, hand_names
from rummylab.ui.replay.viewer import Viewer
from rummylab.ui.shell import Action, Scene, Shell, offer, styled
from rummylab.ui.table.guide import Guide
from rummylab.ui.table.seating import bot_called, bots_for
from rummylab.ui.table.widget import Table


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
    match = whole_number(match, "match", 1, len(records))
    record = records[match - 1]
    if not record.hands:
        raise RummyError(f"No hand was dealt in match {match}, so there is nothing to replay.")
    seat = _usual_seat(record, hand, move if at is not None else None, player)
    cursor = Cursor(records, match, seat, by_name=player is None or isinstance(player, str))
    cursor.go(match, hand, move)
    cursor.reviewing = bool((player is not None or at is not None) if review is None else review)
    cursor.wants_open = bool(open_cards)
    if open_cards and record.known_seat is not None:
        raise only_known(record)
    if open_cards and not cursor.finished:
        raise RummyError("Only a finished hand may be shown open, and this one is still in play.")
    return Replay(cursor, four_colour, analysis=bool(analysis))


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


class _Guest(NamedTuple):
    """A table or a puzzle that takes the replay's place."""

    shell: Shell
    table: Table
    origin: str  # where in the log it began
    played_on: Callable[[], bool]  # whether closing it would lose a game


class Replay(Viewer):
    """Make one with `replay`, and display it."""

    def __init__(self, cursor: Cursor, four_colour: bool, *, analysis: bool = True) -> None:
        super().__init__(cursor, four_colour, analysis=analysis)
        self._guest: _Guest | None = None
        self._waiting: list[_Guest] = []  # games that were left for the replay
        #: The table of the latest game played on from the replay, with its own `game` and `log`.
        self.table: Table | None = None
        self._title = styled(ipywidgets.HTML(), "rl-title")
        self._tools, self._steps = self._controls.row("rl-quiet"), self._controls.row("rl-steps")
        self._plays, self._faults = self._controls.row(), self._controls.row("rl-quiet")
        matches = ipywidgets.BoundedIntText(min=1, max=len(cursor.records))
        matches.description = f"Match (of {len(cursor.records):,})"
        self._matches = self._field(matches, "match", cursor.go)
        hands, seats = (ipywidgets.Dropdown(description=name) for name in ("Hand", "Seat"))
        self._hands = self._field(hands, "hand", partial(cursor.go, None))
        self._seats = self._field(seats, "seat", cursor.sit)
        slider = ipywidgets.IntSlider(readout=False, tooltip="Slide through the hand")
        self._slider = self._field(slider, "move", self._slide)
        fields = [self._hands, self._seats]
        if len(cursor.records) > 1:
            fields.insert(0, self._matches)
        parts = (
            bar(self._title, styled(ipywidgets.HBox(fields), "rl-fields"), self._tools.box),
            styled(bar(self._steps.box, self._slider, self._faults.box), "rl-transport"),
            self._stage([self._board], []),
            bar(self._plays.box),
        )
        self._frame = styled(ipywidgets.VBox(parts), "rl-frame", "rl-with-panel", "rl-replay")
        self._lay_out(self._frame)
        self._paint()

    @property
    def game(self) -> Game:
        """A new game that goes on from the position on show. The log stays as it is.

        In a followed match, the cards that were not seen are imagined.
        """
        return game_at(self._cursor.record, self._cursor.hand, self._cursor.made)

    def go(
        self, *, match: int | None = None, hand: int | None = None, move: int | None = None
    ) -> None:
        """Show the position after so many moves as `move` says, or else the deal.

        `match` and `hand` count from 1. Each stays as it is if left out, but a new match opens
        on its first hand.
        """
        with self._changing():
            self._cursor.go(match, hand, move)
            self._come_back()

    def close(self) -> None:
        """Take the viewer off the screen, with any table or puzzle that it has opened."""
        with self._changing():
            self._come_back()
            while self._waiting:
                self._waiting.pop().shell.close()
            super().close()

    def __repr__(self) -> str:
        return f"<Replay of {self._place}>"

    @property
    def _place(self) -> str:
        cursor = self._cursor
        moves = len(cursor.played.events)
        where = "the result" if cursor.at_result else f"move {cursor.move} of {moves}"
        return f"{cursor.record.rules.title}: match {cursor.match}, hand {cursor.hand}, {where}"

    @property
    def _origin(self) -> str:
        cursor = self._cursor
        match = f"match {cursor.match}, " if len(cursor.records) > 1 else ""
        return f"{match}hand {cursor.hand}, move {cursor.made}"

    def _still(self) -> str:
        view = self._cursor.position().hand.view(self._cursor.seat)
        hint = f"Replay of {text_html(self._place)}. Run this cell to step through it."
        return f"{view_html(view)}<p><i>{hint}</i></p>"

    # Input

    def _try_move(self, moves: int, text: str) -> None:
        self._cursor.go(move=moves)
        self._play_on(text)

    def _slide(self, index: int) -> None:
        stops = self._cursor.stops
        self._cursor.move = stops[min(index, len(stops) - 1)]

    def _play_on(self, first_move: str | None = None) -> None:
        game, seat = self.game, self._cursor.seat
        if first_move:
            game.play(first_move)
        bots, made = bots_for(game, [game.players[seat]], None), _moves_by(seat, game)
        self.table = table = Table(four_colour=self._four_colour, in_browser=self._in_browser)
        table.lead(game, bots, Guide())

        def played_on() -> bool:
            return table.game is not game or _moves_by(seat, game) != made

        self._host(_Guest(table, table, self._origin, played_on))

    def _try_again(self) -> None:
        puzzle = puzzle_at(self._cursor.record, self._cursor.hand, self._cursor.move)
        self._host(_Guest(puzzle, puzzle.table, self._origin, lambda: puzzle.playing_on))

    def _resume(self, guest: _Guest) -> None:
        self._waiting.remove(guest)
        self.table = guest.table
        self._host(guest)

    def _host(self, guest: _Guest) -> None:
        self._guest = guest
        self._lay_out(self._frame.add_class("rl-away"), guest.shell.widget)

    def _come_back(self) -> None:
        guest, self._guest = self._guest, None
        if not guest:
            return
        self._lay_out(self._frame.remove_class("rl-away"))
        if guest.played_on():
            self.table = guest.table
            self._waiting.append(guest)
        else:
            guest.shell.close()

    # Output

    def _make_scene(self) -> Scene:
        cursor, away = self._cursor, bool(self._guest)
        reviewing = self._review_on(paused=away)
        record, stops = cursor.record, cursor.stops
        self._title.value = text_html(self._place) if self._guest else title_html(record.rules)
        self._matches.value = cursor.match
        offer(self._hands, hand_names(record.hands, record.players), cursor.hand)
        offer(self._seats, [(name, seat) for seat, name in enumerate(record.players)], cursor.seat)
        self._seats.disabled = not cursor.may_open
        with self._slider.hold_sync():
            self._slider.max, self._slider.value = len(stops) - 1, stops.index(cursor.move)
        self._show_buttons()
        self._show_side(away=away, tries="Click to play on from it.")
        scene = board_scene(cursor, self._held)
        return scene | reviewing | {"notices": scene.get("notices", []) + reviewing["notices"]}

    def _show_buttons(self) -> None:
        cursor = self._cursor
        if self._guest:
            self._controls.hide_buttons()
            self._tools.show([Action("return", "← Back to the replay", self._come_back)])
            return

        def open_or_hide() -> None:
            cursor.wants_open = not cursor.wants_open

        opening = "Hide cards" if cursor.open else "Open cards"
        self._tools.show([
            Action("open", opening, open_or_hide, "o", enabled=cursor.may_open),
            *self._switches(),
            self._colours(),
        ])  # fmt: skip
        self._steps.show(self._step_actions())
        later = cursor.hand < len(cursor.record.hands)
        over = cursor.record.standings.over and not later
        over = over and cursor.move >= len(cursor.played.events)
        label = "Play from here"
        if cursor.record.known_seat is not None:
            view = cursor.views[cursor.made]
            label, over = f"{label}, on imagined cards", not view.decision or cards_left_out(view)
        plays = [Action("play", label, self._play_on, "p", enabled=not over)]
        if (found := cursor.judgements.get(cursor.move)) and found.verdict not in SOUND:
            plays.append(Action("puzzle", "Try it as a puzzle", self._try_again, "t"))
        for number, guest in enumerate(reversed(self._waiting), 1):
            label, key = f"Your game from {guest.origin}", "g" if number == 1 else ""
            plays.append(Action(f"resume-{number}", label, partial(self._resume, guest), key))
        self._plays.show(plays)
        self._faults.show(self._fault_actions())


def _moves_by(seat: int, game: Game) -> int:
    return sum(event.seat == seat for hand in game.record.hands for event in hand.events)
