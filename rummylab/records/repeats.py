"""Matches that a log holds more than once, as when a file was copied and then played on."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from rummylab.engine import Record


class Repeat(NamedTuple):
    """Two matches that begin alike, each by its number in the log."""

    match: int
    original: int  # the one that goes at least as far
    whole: bool  # the original has all of it. If not, they share a hand and then part ways


def heading_of(record: Record) -> Hashable:
    """What all the copies of a match share, however far each was played."""
    return record.rules, record.players, record.seed, record.number


def goes_on_from(record: Record, start: Record) -> bool:
    """Whether the `record` has all the deals and moves of `start`, and perhaps more."""
    steps = _path(start)
    return record.hands[0].before == start.hands[0].before and _path(record)[: len(steps)] == steps


def repeats_in(records: Sequence[Record]) -> list[Repeat]:
    """In order of match. The same deal played in another way is no repeat."""
    same_deal = defaultdict(list)
    for match, record in enumerate(records, 1):
        same_deal[heading_of(record)].append(match)
    found: list[Repeat] = []
    for matches in same_deal.values():
        if len(matches) > 1:
            found += _repeats_among({match: records[match - 1] for match in matches})
    return sorted(found)


def _repeats_among(records: dict[int, Record]) -> Iterator[Repeat]:
    """Longest first, each match follows the paths of those before it for as long as it can."""
    paths = {match: _path(record) for match, record in records.items()}
    # Who first took a step, given whose path it left from and how far along.
    first_to_take: dict[tuple[int, int, Hashable], int] = {}
    for match in sorted(paths, key=lambda match: -len(paths[match])):
        leader, original, shared = 0, 0, 0
        for place, step in enumerate(paths[match]):
            leader = first_to_take.setdefault((leader, place, step), match)
            if leader != match:
                original, shared = leader, place + 1
        if not shared:
            continue
        first_hand = records[match].hands[0]
        whole = shared == len(paths[match])
        if whole or (first_hand.result and shared > len(first_hand.events)):
            yield Repeat(match, original, whole)


def _path(record: Record) -> list[Hashable]:
    """Each deal, and each move after it."""
    return [step for hand in record.hands for step in (hand.position, *hand.events)]
