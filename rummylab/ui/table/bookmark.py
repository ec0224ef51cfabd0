"""Where the people at a saved table had got to: their groups, and whether a result was on show.

None of this is part of the game, so it lies in a hidden file beside the log. Losing it costs no
move, and one that is damaged or out of date is passed over.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from rummylab.cards import read_cards
from rummylab.errors import RummyError
from rummylab.records.files import replacing
from rummylab.records.jsonl.saving import beside
from rummylab.ui.board.played import PlayedLine


class _Mark(msgspec.Struct):
    hand: tuple[int, int]  # how many had been dealt, and how many scored
    match: tuple[int, int]  # its seed and number
    reviewing: int | None  # the hand whose result was on show
    groups: dict[int, list[str]]
    not_buying: dict[int, str]
    will_draw: tuple[int, int] | None
    automatic: list[tuple[int, int]]
    moves: int


class Bookmark:
    def __init__(self, log: Path) -> None:
        self._path = beside(log, "table")
        self._kept: _Mark | None = None

    def keep(self, line: PlayedLine) -> None:
        """Write down how the table stands, if that has changed."""
        mark = _Mark(
            hand=_hand(line),
            match=(line.game.seed, line.game.record.number),
            reviewing=line.unread,
            groups={
                seat: [str(held.cards_of(row)) for row in held.rows]
                for (hand, seat), held in line.hands.items()
                if hand == line.game.view().hand_number
            },
            not_buying=dict(line.not_buying),
            will_draw=line.will_draw,
            automatic=sorted(line.automatic),
            moves=line.game.record.moves,
        )
        if mark != self._kept:
            # The log has the same trouble with the disk, and reports it.
            with suppress(RummyError), replacing(self._path) as stream:
                stream.write(msgspec.json.encode(mark))
            self._kept = mark

    def restore(self, line: PlayedLine) -> None:
        """Put a resumed table back as it was left."""
        if line.game.results and not any(e.seat in line.people for e in line.game.view().history):
            line.unread = len(line.game.results)  # unless the bookmark says it was seen
        with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
            mark = msgspec.json.decode(self._path.read_bytes(), type=_Mark)
            if mark.match != (line.game.seed, line.game.record.number):
                return
            if mark.moves > line.game.record.moves:
                line.trouble = (
                    f"This game was left at move {mark.moves}, but its file ends at move "
                    f"{line.game.record.moves}. An older copy may have been saved over it."
                )
            if mark.hand != _hand(line):
                return
            if mark.reviewing is None and not line.game.record.hands[-1].result:
                line.unread = None
            for seat, groups in mark.groups.items():
                if seat in line.people:
                    line.held_by(seat).regroup([read_cards(group) for group in groups])
            line.automatic, line.will_draw = set(mark.automatic), mark.will_draw
            line.not_buying = mark.not_buying
            line.follow()


def _hand(line: PlayedLine) -> tuple[int, int]:
    return len(line.game.record.hands), len(line.game.results)
