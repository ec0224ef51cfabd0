"""A log's three DataFrames. docs/formats.md describes every column."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import pandas as pd

from rummylab.cards import RANKS, Card, Cards
from rummylab.engine import HandRecord, Move, Record, Result, Standings, lowest_total_wins
from rummylab.engine.position import left_of
from rummylab.formulas.frames import keeping_text
from rummylab.melds.laying import lay_offs
from rummylab.optimiser import MAX_CARDS, arrange, least_score
from rummylab.records.dtypes import TEXT
from rummylab.records.tracking import before_each_move, sorted_text
from rummylab.rules import Rules
from rummylab.rules.sheet import house_changes

Row = tuple[Any, ...]

# fmt: off
_RULES = {"variant": TEXT, "house_rules": TEXT, "lowest_wins": "bool"}
MOVES = {
    "match": "int64", "hand": "int64", "turn": "int64", "seat": "int64", "player": TEXT,
    "action": TEXT, "cards": TEXT, "move": TEXT, "note": TEXT,
    "holding": TEXT, "top_discard": TEXT, "stock": "int64",
}
HANDS = {
    "match": "int64", "hand": "int64", "seat": "int64", "player": TEXT, "points": "int64",
    "ending": TEXT, "won": "bool", "total": "int64", "lines": TEXT,
    "cards": TEXT, "arranged": TEXT, "held": "int64", "shown": "Int64", "best": "Int64",
    "wild": TEXT, "step": "Int64", "down": "bool", "dealer": "bool", "turns": "int64", **_RULES,
    "dealt": TEXT, "order": "int64", "dropped": TEXT,
}
MATCHES = {
    "match": "int64", "seat": "int64", "player": TEXT, "total": "int64", "won": "bool",
    "finished": "bool", "bonus": "int64", "hands": "int64", "hands_won": "int64", "step": "Int64",
    **_RULES,
}
# fmt: on
ROWS_AT_ONCE = 50_000
_note = lru_cache(maxsize=256)(str)


def moves_frame(records: Sequence[Record]) -> pd.DataFrame:
    rows = (
        (
            match,
            number,
            turn,
            seat,
            record.players[seat],
            move.action,
            *_texts(cards, move),
            _note(outcome),
            *before,
        )
        for match, record in enumerate(records, 1)
        for number, hand in enumerate(record.hands, 1)
        for (turn, seat, move, cards, outcome, _), before in zip(
            hand.events, before_each_move(record, number), strict=True
        )
    )
    return _frame(rows, MOVES)


def hands_frame(records: Sequence[Record]) -> pd.DataFrame:
    rows = (
        (match, number, *row)
        for match, record in enumerate(records, 1)
        for number, hand, after in record.numbered()
        for row in _hand_rows(record, hand, after)
    )
    left_out = any(h.result and h.result.unseen for record in records for h in record.hands)
    return _frame(rows, HANDS | {"held": "Int64"} if left_out else HANDS)


def matches_frame(records: Sequence[Record]) -> pd.DataFrame:
    rows = ((match, *row) for match, record in enumerate(records, 1) for row in _seats(record))
    return _frame(rows, MATCHES)


def _frame(rows: Iterable[Row], dtypes: dict[str, Any]) -> pd.DataFrame:
    # Python rows take several times the memory of typed columns, so few exist at a time.
    rows, pieces = iter(rows), list[pd.DataFrame]()
    while (batch := list(islice(rows, ROWS_AT_ONCE))) or not pieces:
        columns = zip(*batch, strict=True) if batch else [()] * len(dtypes)
        named = zip(dtypes.items(), columns, strict=True)
        pieces.append(pd.DataFrame({n: pd.Series(list(c), dtype=kind) for (n, kind), c in named}))
    return keeping_text(pd.concat(pieces, ignore_index=True))


@lru_cache(maxsize=4096)
def _texts(cards: tuple[Card, ...], move: Move) -> tuple[str, str]:
    return str(Cards(cards)), str(move)


def _hand_rows(record: Record, hand: HandRecord, after: Standings) -> Iterator[Row]:
    result, before = hand.result, hand.before
    if result is None:
        return
    rules = record.rules.with_wild(hand.position.open_joker)
    wild = None if rules.open_rank is None else RANKS[rules.open_rank]
    turns = hand.events[-1].turn if hand.events else 0
    order, drops = left_of(hand.position.mover - 1, before.playing), _drops(hand)
    for seat, player in enumerate(record.players):
        if not before.playing[seat]:
            continue
        cards, shown = result.hands[seat], result.shown[seat]
        step = before.steps[seat] if rules.contracts else None
        lines = "; ".join(f"{n.label} {n.points}" for n in result.lines if n.seat == seat)
        last: Row = (None,) * 5
        if seat not in result.unseen:
            best = _best(result, seat, rules, step)
            last = str(cards), shown and str(shown), rules.value(cards), shown and shown.score, best
        dealt = (
            sorted_text(hand.position.hands[seat]) if record.known_seat in (None, seat) else None
        )
        # fmt: off
        yield (
            seat, player, result.points[seat], result.ending, seat == result.winner,
            _running_total(after, seat), lines, *last, wild, step, result.down[seat],
            seat == hand.position.dealer, turns,
            rules.name, _house_rules(record.rules), rules.lowest_wins,
            dealt, order.index(seat) + 1, drops.get(seat),
        )
        # fmt: on


def _drops(hand: HandRecord) -> dict[int, str]:
    """By seat, whether it dropped before its first draw or after."""
    drops, drawn = {}, set()
    for event in hand.events:
        if event.move.action in ("draw", "take"):
            drawn.add(event.seat)
        elif event.move.action == "drop":
            fresh = hand.position.phase == "deal" and event.seat not in drawn
            drops[event.seat] = "first" if fresh else "middle"
    return drops


def _best(result: Result, seat: int, rules: Rules, step: int | None) -> int | None:
    """The least that the seat's last cards could have counted."""
    cards, shown = result.hands[seat], result.shown[seat]
    if not cards or (shown and not shown.score):
        return 0
    if step and result.down[seat]:
        return rules.value(cards)  # no more melds are allowed
    if len(cards) > MAX_CARDS:
        return None
    # Only a knock leaves melds on the table beside an arranged hand, and they are the knocker's.
    knock = result.shown[result.owners[0]] if shown and result.owners else None
    defends = knock and knock is not shown and knock.leftover
    if defends and any(any(lay_offs(card, result.melds, rules)) for card in cards):
        return arrange(cards, rules, table=result.melds).score
    return least_score(cards, rules, rules.contract(step) if step else None)


def _seats(record: Record) -> Iterator[Row]:
    rules, standings = record.rules, record.standings
    finished = [hand for hand in record.outlines if hand.result]
    for seat, player in enumerate(record.players):
        # fmt: off
        yield (
            seat, player, standings.totals[seat], seat in standings.winners, standings.over,
            standings.bonus(seat), sum(hand.before.playing[seat] for hand in finished),
            standings.hands_won[seat], standings.steps[seat] if rules.contracts else None,
            rules.name, _house_rules(rules), lowest_total_wins(rules),
        )
        # fmt: on


def _running_total(after: Standings, seat: int) -> int:
    """The total that the hand left, before any bonus or any coming back into a pool."""
    out_on = (r.out_on for r in after.rejoins if (r.seat, r.hand) == (seat, after.hands_dealt))
    return next(out_on, after.totals[seat] - after.bonus(seat))


@lru_cache(maxsize=256)
def _house_rules(rules: Rules) -> str:
    """The settings that differ from the built-in variant's, as `variant` would take them."""
    return ", ".join(f"{name}={value!r}" for name, value in house_changes(rules).items())
