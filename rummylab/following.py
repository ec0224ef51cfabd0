"""`follow`: a match with real cards, or one played elsewhere, entered from one seat."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from rummylab.cards import Card, Cards, CardsLike, read_card, read_cards
from rummylab.display import display_of
from rummylab.engine import Match, Move, Record, View, read_seat
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.engine.set_up import BySeat
from rummylab.errors import IllegalMove, RummyError, is_blank, whole_number
from rummylab.game import BaseGame
from rummylab.melds.groups import Verdict
from rummylab.optimiser import in_order
from rummylab.records.autosave import Autosave, keep
from rummylab.records.files import PathLike
from rummylab.records.log import Log
from rummylab.records.plain.awaiting import Choice, cards_for, choices, prompt
from rummylab.records.plain.correcting import corrected
from rummylab.records.plain.entering import hand_of
from rummylab.records.plain.entries import Deal
from rummylab.records.plain.heading import first_start, heading, set_up
from rummylab.records.plain.reading import read_wild
from rummylab.records.plain.resuming import Asked, Entering, different_game, resumed
from rummylab.records.plain.transcript import Transcript
from rummylab.rules import Rules
from rummylab.rules.sheet import rule_about


def follow(
    variant: str | Rules | None = None,
    hand: CardsLike | None = None,
    *,
    players: Iterable[str] | int | None = None,
    seat: int | str | None = None,
    upcard: Card | str | None = None,
    wild: object = None,
    first: int | str | None = None,
    step: int | BySeat | None = None,
    totals: BySeat | None = None,
    file: PathLike | None = None,
) -> Followed:
    """A match of `variant`, by default Gin, of which you see only your own seat.

    `players` is their names in the order of play, or their number. You are the first of them,
    unless `seat` names another. `step` and `totals` are where the match stands, as in `position`.

    `hand` is the cards that you were dealt, `upcard` the first discard, and `wild` the open joker
    or its rank. `first` is who plays first, by default you. With no `hand`, the deal comes later.

    Every entry is saved in `file`. If that has a followed match already, it goes on from there,
    and the other arguments must agree with it.
    """
    if hand is None and not all(map(is_blank, (upcard, wild, first))):
        raise RummyError("upcard, wild and first belong to a deal, so give your hand as well.")
    # Each may be read once for every match in the file.
    players = list(players) if isinstance(players, Iterator) else players
    cards = None if hand is None else read_cards(hand)
    given = {"variant": variant, "players": players, "seat": seat, "step": step, "totals": totals}
    asked: dict[str, Any] = {name: value for name, value in given.items() if value is not None}

    def entering(start: Match) -> Transcript:
        empty = Transcript(start)
        return empty if cards is None else empty.then(_deal(cards, upcard, wild, first, start))

    def new() -> Transcript:
        return entering(set_up(first_start(), **{"seat": 0, **asked}))

    if file is None:
        return Followed(new(), asked)
    mine = Followed(asked=asked)
    mine.go_on_from(file, asked, entering, new)
    return mine


class Followed(BaseGame):
    """A match known from one seat. Make one with `follow`; docs/formats.md has the lines' form.

    A call that is refused changes nothing.
    """

    def __init__(self, so_far: Transcript | None = None, asked: Asked | None = None) -> None:
        #: What the call of `follow` said of the game, the players and the standings.
        self.asked = asked or {}
        self._so_far = so_far or Transcript(first_start())
        self._earlier: list[Record] = []
        self._saved: Autosave[Followed] | None = None

    @property
    def _match(self) -> Match:  # type: ignore[override]
        return self._so_far.match

    @property
    def _count(self) -> int:
        return len(self._so_far.entries)

    @property
    def seat(self) -> int:
        """Your seat, counted from 0."""
        return self._match.known_seat or 0

    @property
    def log(self) -> Log:
        """This match and any before it in its file, as DataFrames and ready to save or review."""
        return Log([*self._earlier, self.record] if self._count else self._earlier)

    @property
    def lines(self) -> tuple[str, ...]:
        """Each deal and move that was entered, written in full."""
        return tuple(entry.line(self.players) for entry in self._so_far.entries)

    @property
    def text(self) -> str:
        """The whole match, as `paste` takes it."""
        top = heading(self.rules, self.players, self.seat, self._so_far.start.standings)
        return "\n".join([*top, *self.lines, ""])

    @property
    def decision(self) -> str | None:
        """What is awaited: "deal", a view's decision, or "count". None once the match is over."""
        match = self._match
        return match.hand.pending[0][0] if match.in_play else None if self.over else "deal"

    @property
    def prompt(self) -> str:
        """What to enter next, in words."""
        return prompt(self._match)

    @property
    def next_first(self) -> int | None:
        """Who plays first in the next hand, or None if the players draw for the deal."""
        return self._match.next_first() if self._match.finished else self.seat

    @property
    def hand_size(self) -> int:
        """How many cards you are dealt next, without any extra card for playing first."""
        return self._match.hand_size(self.next_first)

    @property
    def known(self) -> tuple[Cards, ...]:
        """By seat, the cards that it is certain to hold."""
        seats = range(len(self.players))
        return tuple(hand_of(self._match).known(s) if self._count else Cards() for s in seats)

    @property
    def unseen(self) -> Cards:
        """The cards whose place is not known. Between hands, that is the whole pack."""
        if not self._match.in_play:
            return in_order(self.rules.pack(len(self.players)))
        return in_order(list(hand_of(self._match).unseen().elements()))

    @property
    def can_analyse(self) -> bool:
        """Whether you have a decision to make, and one that can be played out."""
        if self.decider != self.seat:
            return False
        return self.decision == "rejoin" or not cards_left_out(self.view())

    @property
    def file(self) -> Path | None:
        return self._saved.file.name if self._saved else None

    @property
    def trouble(self) -> str | None:
        """Why the file is behind the match, while it is."""
        return self._saved.trouble if self._saved else None

    def view(self, seat: int | str | None = None) -> View:
        """What you can see. A `seat` may be named, but only yours is known."""
        if seat is not None and read_seat(seat, self.players) != self.seat:
            raise RummyError(f"Only the seat of {self.players[self.seat]} is known.")
        if not self._count:
            raise RummyError(f"There is nothing to see yet. {self.prompt}")
        return self._view(self.seat)

    def choices(self) -> list[Choice]:
        """All that can come next from any seat, each as a line or the start of one."""
        return choices(self._match)

    def cards_for(self, line: str) -> Cards:
        """The cards that could end this `line`, such as "Ben: discard".

        After a reshuffle it may list a card that `play`, which looks further back, would refuse.
        """
        return in_order(list(cards_for(self._match, line)))

    def check(self, line: Move | str) -> Verdict:
        """Whether `line` would be accepted, and if not, why."""
        try:
            self._with(line)
        except RummyError as refusal:
            setting = refusal.setting if isinstance(refusal, IllegalMove) else None
            return Verdict(False, str(refusal), setting, rule_about(self.rules, setting))
        return Verdict(True, f"'{line}' can be entered.")

    def set_up(
        self,
        variant: str | Rules | None = None,
        *,
        players: Iterable[str] | int | None = None,
        seat: int | str | None = None,
        step: int | BySeat | None = None,
        totals: BySeat | None = None,
    ) -> None:
        """Change the `variant`, `players`, `seat`, `step` or `totals` that `follow` was given.

        A name that moves to another seat takes its moves and its total with it, yours too.
        """
        start = set_up(self._so_far.start, variant, players, seat, step, totals)
        self._change(self._so_far.from_start(start))

    def deal(
        self,
        hand: CardsLike,
        upcard: Card | str | None = None,
        *,
        wild: object = None,
        first: int | str | None = None,
    ) -> None:
        """Begin the next hand, with the `hand` that you were dealt and the first `upcard`.

        `wild` is the open joker or its rank. `first` is who plays first, if not by the rules.
        """
        self._change(self._so_far.then(_deal(hand, upcard, wild, first, self._match)))

    def play(self, move: Move | str) -> None:
        """Enter the next `move`, such as "draw Jc" or "Ben: buy". It implies any passes."""
        self._change(self._with(move))

    def paste(self, text: str | Iterable[str]) -> None:
        """Enter many lines of `text`, such as `log.lines` writes."""
        self._change(self._so_far.then_text(_lines_in(text)))

    def retype(self, text: str | Iterable[str]) -> None:
        """Put this `text` in the place of all the lines so far."""
        self._change(self._so_far.first(0).then_text(_lines_in(text)))

    def undo(self, lines: int = 1) -> None:
        """Take back so many `lines`."""
        if not self._count:
            raise RummyError("Nothing has been entered, so there is nothing to undo.")
        self._change(self._so_far.first(self._count - whole_number(lines, "lines", 1, self._count)))

    def correct(self, number: int, text: Move | str) -> None:
        """Put `text` in the place of one of `lines`, by its `number` from 1.

        Empty text takes the line out, and several lines put more in. The later ones must still fit,
        but a card that is put right is changed wherever that hand used it.
        """
        if not self._count:
            raise RummyError("Nothing has been entered, so there is nothing to correct.")
        number = whole_number(number, "The line's number", 1, self._count)
        self._change(corrected(self._so_far, number, list(_lines_in([text]))))

    def new_match(self) -> None:
        """Keep this match in the log and the file, and begin another between the same players."""
        if self._count:
            self._earlier, number = [*self._earlier, self.record], self._match.number + 1
            start = Match(self.rules, self.players, 0, number, known_seat=self.seat)
            self._change(Transcript(start))

    def copy(self, lines: int | None = None) -> Followed:
        """A match of its own with no file, as this one stands or stood after so many `lines`."""
        count = self._count if lines is None else whole_number(lines, "lines", 0, self._count)
        twin = Followed(self._so_far.first(count))
        twin._earlier = self._earlier
        return twin

    def board(self) -> Any:
        """The analysis board that displaying this match opens, with its `widget` and `close`."""
        return display_of(self)

    def save_to(self, file: PathLike) -> None:
        """Save every change in `file`. Any match that it has must agree with this one."""
        self.go_on_from(file, self.asked, self._so_far.from_start)

    def go_on_from(
        self,
        file: PathLike,
        asked: Asked,
        entering: Entering = Transcript,
        new: Callable[[], Transcript] | None = None,
    ) -> None:
        """Save in `file`, and go on with its match, or if it has none with a `new` one.

        This is for rummylab's inner use. `resumed` explains `asked` and `entering`.
        """

        def to_save(records: list[Record], path: Path) -> Followed:
            if not records:
                self._so_far = new() if new else self._so_far
            elif any(record not in records for record in self._earlier):
                raise different_game(path, "It lacks the matches before this one.")
            else:
                self._so_far, self._earlier = resumed(records, path, asked, entering), records[:-1]
            return self

        saved, before = keep(file, to_save), self._saved
        self._saved = saved
        if before:
            before.close()
        saved.start_again(self._earlier)
        self._tell_watchers()

    def _with(self, move: Move | str) -> Transcript:
        lines, so_far = _as_text(move).strip().splitlines(), self._so_far
        longer = so_far.then_text(lines) if lines[1:] else so_far.then_lines([("", "".join(lines))])
        if longer is so_far:
            raise IllegalMove(f"That is no move. {self.prompt}")
        return longer

    def _change(self, so_far: Transcript) -> None:
        old, self._so_far = self._so_far, so_far
        if self._saved and so_far.start is not old.start:
            self._saved.start_again(self._earlier)
        self._tell_watchers()

    def __getstate__(self) -> tuple[list[Record], Record]:
        return self._earlier, self.record

    def __setstate__(self, state: tuple[list[Record], Record]) -> None:
        self._earlier, self.asked, self._saved = state[0], {}, None
        self._so_far = Transcript.of(state[1])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.board()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        return f"<{self.rules.title} from the seat of {self.players[self.seat]}. {self.prompt}>"


def _deal(
    hand: CardsLike, upcard: Card | str | None, wild: object, first: object, match: Match
) -> Deal:
    turned = None if upcard is None else read_card(upcard)
    seat = None if is_blank(first) else read_seat(first, match.players)
    return Deal(read_cards(hand), turned, read_wild(wild), seat)


def _as_text(move: object) -> str:
    if not isinstance(move, Move | str):
        raise IllegalMove(f"A move is text, such as 'draw Jc', not {move!r:.60}.")
    return str(move)


def _lines_in(text: object) -> Iterator[str]:
    if not isinstance(text, Iterable) or isinstance(text, bytes):
        raise RummyError(f"Give the lines as text, not {text!r:.60}.")
    for part in [text] if isinstance(text, str) else text:
        yield from _as_text(part).removeprefix("\ufeff").splitlines() or [""]
