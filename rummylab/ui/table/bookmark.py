"""Where the people at a saved table had got to: their groups, and whether a result was on show.

None of this is part of the game, so it lies in a hidden file beside the log. Losing it costs no
move, and one that is damaged or out of date is passed over.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import msgspec

from rummylab.cards import read_cards
from rummylab.errors import RummyError
from rummylab.records.files import replacing
from rummylab.records.jsonl.saving import beside
from rummylab.ui.table.turns import Turns


class _Mark(msgspec.Struct):
    hand: tuple[int, int]  # how many had been dealt, and how many scored
    match: tuple[int, int]  # its seed and number
    reviewing: int | None
    groups: dict[int, list[str]]
    not_buying: dict[int, str]
    will_draw: tuple[int, int] | None
    automatic: list[tuple[int, int]]
    moves: int


class Bookmark:
    def __init__(self, log: Path) -> None:
        self._path = beside(log, "table")
        self._kept: _Mark | None = None

    def keep(self, turns: Turns) -> None:
        """Write down how the table stands, if that has changed."""
        mark = _Mark(
            hand=_hand(turns),
            match=(turns.game.seed, turns.game.record.number),
            reviewing=turns.reviewing,
            groups={
                seat: [str(held.cards_of(row)) for row in held.rows]
                for seat, held in turns.hands_held.items()
            },
            not_buying=dict(turns.not_buying),
            will_draw=turns.will_draw,
            automatic=sorted(turns.automatic),
            moves=turns.game.record.moves,
        )
        if mark != self._kept:
            # The log has the same trouble with the disk, and reports it.
            with suppress(RummyError), replacing(self._path) as stream:
                stream.write(msgspec.json.encode(mark))
            self._kept = mark

    def restore(self, turns: Turns) -> None:
        """Put a resumed table back as it was left."""
        if turns.game.results and not turns.has_moved_in_this_hand:
            turns.reviewing = len(turns.game.results)  # unless the bookmark says it was seen
        with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
            mark = msgspec.json.decode(self._path.read_bytes(), type=_Mark)
            if mark.match != (turns.game.seed, turns.game.record.number):
                return
            if mark.moves > turns.game.record.moves:
                turns.trouble = (
                    f"This game was left at move {mark.moves}, but its file ends at move "
                    f"{turns.game.record.moves}. An older copy may have been saved over it."
                )
            if mark.hand != _hand(turns):
                return
            if mark.reviewing is None and not turns.result_stays:
                turns.reviewing = None
            for seat, groups in mark.groups.items():
                if seat in turns.people:
                    turns.held_by(seat).regroup([read_cards(group) for group in groups])
            turns.automatic, turns.will_draw = set(mark.automatic), mark.will_draw
            for seat, span in mark.not_buying.items():
                turns.stop_buying(seat, span)


def _hand(turns: Turns) -> tuple[int, int]:
    return len(turns.game.record.hands), len(turns.game.results)
