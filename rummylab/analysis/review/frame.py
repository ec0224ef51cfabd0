"""`review`: the verdicts on a player's decisions in a log, as a DataFrame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rummylab.analysis.moves.standard import opponents
from rummylab.analysis.review.habits import habit_of
from rummylab.analysis.review.verdicts import FAULTS, VERDICTS, Judgement, decisions, judge_move
from rummylab.cards import RANKS
from rummylab.engine import Record, read_seat
from rummylab.errors import RummyError, one_or_many, whole_number
from rummylab.game import Game
from rummylab.long_work.progress import progress
from rummylab.optimiser import in_order
from rummylab.records.log import Log, only_known

if TYPE_CHECKING:
    import pandas as pd

# fmt: off
COLUMNS = {
    "match": "int64", "hand": "int64", "turn": "int64", "move_number": "int64", "seat": "int64",
    "player": "str", "decision": "str", "cards": "str", "move": "str", "advised": "str",
    "verdict": "str", "exact_loss": "int64", "estimated_loss": "float64", "reason": "str",
    "loss_low": "float64", "loss_high": "float64", "kind": "str", "wild": "object",
    "against": "str", "habit": "object",
}
# fmt: on
Numbers = int | Iterable[int] | None


def review(
    log: Log | Game, player: str | int, *, match: Numbers = None, hand: Numbers = None
) -> pd.DataFrame:
    """A row for each decision of a player, judged only on what that player could see.

    `log` is a Log, or whatever keeps one, such as a Game. `player` is a name or a seat.
    `match` and `hand` each pick a number from 1, or several.
    `exact_loss` is counted, and `estimated_loss` is measured by playouts. A move is a fault only
    if `loss_low`, the low end of its loss's interval, is above zero: see docs/analysis.md.
    """
    records = records_of(log)
    picked = _picked(match, "match", len(records))
    seats = seats_of(player, [records[number - 1] for number in picked])
    sat = {number: seat for number, seat in zip(picked, seats, strict=True) if seat is not None}
    hands = _picked(hand, "hand", max((len(records[m - 1].hands) for m in sat), default=1))
    work = [(m, h) for m in sat for h in hands if h <= len(records[m - 1].hands)]
    made = {
        (m, h): sum(event.seat == sat[m] for event in records[m - 1].hands[h - 1].events)
        for m, h in work
    }
    judged = {}
    with progress(sum(made.values()), "Review", unit="moves") as advance:
        for m, h in work:
            chosen = decisions(records[m - 1], h, sat[m])
            for number, (view, move) in chosen.items():
                judged[m, h, number] = judge_move(view, move)
                advance(1)
            advance(made[m, h] - len(chosen))  # the forced moves
    return frame_of(judged)


def frame_of(judged: Mapping[tuple[int, int, int], Judgement]) -> pd.DataFrame:
    """The review's rows, from the verdicts by match, hand and move number."""
    import pandas as pd

    from rummylab.formulas.frames import keeping_text
    from rummylab.records.dtypes import TEXT

    rows = []
    for (match, hand, number), found in judged.items():
        view, wild = found.view, found.view.rules.open_rank
        rows.append((
            match, hand, view.turn, number, view.seat, view.players[view.seat], view.decision,
            str(in_order(view.hand)), str(found.move), str(found.advised), found.verdict,
            found.exact_loss, found.estimated_loss, found.reason, found.loss_low, found.loss_high,
            found.kind, None if wild is None else RANKS[wild], ", ".join(opponents(view)),
            habit_of(found) if found.verdict in FAULTS else None,
        ))  # fmt: skip
    frame = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
    verdicts = pd.CategoricalDtype(list(VERDICTS), ordered=True)
    return keeping_text(frame.astype({"verdict": verdicts, "wild": TEXT, "habit": TEXT}))


def records_of(log: object) -> tuple[Record, ...]:
    """The matches of a log, or of whatever keeps one: a game, a table or a tournament."""
    kept = log if isinstance(log, Log) else getattr(log, "log", None)
    if not isinstance(kept, Log):
        raise RummyError(
            f"Give a Log or a Game, not {type(log).__name__}. read_log gives the Log in a file."
        )
    return kept._records  # noqa: SLF001 (`records` would build every move of a simulated log)


def seats_of(player: object, records: Sequence[Record]) -> list[int | None]:
    """Where the player sits in each match, or None if they do not or their cards are not known.

    If it would be None for every match, that is an error.
    """
    if not records:
        raise RummyError("There are no matches to look at.")
    if isinstance(player, str):
        read_seat(player, list(dict.fromkeys(name for r in records for name in r.players)))
        seats = [r.players.index(player) if player in r.players else None for r in records]
    else:
        seat = read_seat(player, max((record.players for record in records), key=len))
        seats = [seat if seat < len(record.players) else None for record in records]
    known = [s if r.known_seat in (None, s) else None for r, s in zip(records, seats, strict=True)]
    if known.count(None) == len(known):
        raise only_known(next(r for r, s in zip(records, seats, strict=True) if s is not None))
    return known


def _picked(asked: object, what: str, most: int) -> Sequence[int]:
    if asked is None or not most:
        return range(1, most + 1)
    return sorted({whole_number(number, what, 1, most) for number in one_or_many(asked)})
