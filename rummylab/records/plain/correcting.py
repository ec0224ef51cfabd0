"""Correcting a line. A card that was misread is changed wherever its hand went on to use it."""

import re
from collections import Counter
from contextlib import suppress
from functools import partial

from rummylab.cards import Card, Cards, read_card
from rummylab.engine import Match
from rummylab.errors import CardError, RummyError
from rummylab.records.plain.entering import hand_of
from rummylab.records.plain.entries import Deal, Entry
from rummylab.records.plain.transcript import Transcript


def corrected(old: Transcript, number: int, lines: list[str]) -> Transcript:
    """With these lines in the place of the one with this number, from 1."""
    before, was = old.first(number - 1), old.entries[number - 1]
    try:
        start = before.then_lines(("", line) for line in lines)
    except RummyError:
        # You cannot throw a card that you never held, so it was misread when it came to you.
        change = _one_change(_cards_of(was), _cards_in(" ".join(lines)))
        for index in reversed(range(number - 1)) if change else ():
            if change and change[0] in _cards_of(entry := old.entries[index]):
                with suppress(RummyError):
                    line = _changed(entry, *change).line(old.start.players)
                    return corrected(corrected(old, index + 1, [line]), number, lines)
            if isinstance(entry, Deal):
                break
        raise
    named = [card for entry in start.entries[number - 1 :] for card in _cards_of(entry)]
    change = _one_change(_cards_of(was), named)
    if change and _kind(was) == _kind(start.entries[-1]):
        hand = len(old.matches[number - 1].record.hands)
        return start.then_rest_of(old, number, partial(_readings, *change, hand))
    return start.then_rest_of(old, number)


def _readings(wrong: Card, right: Card, hand: int, match: Match, entry: Entry) -> list[Entry]:
    """What a later entry may mean, the likelier first. It may be about another copy of the card."""
    if isinstance(entry, Deal) or len(match.record.hands) != hand or wrong not in _cards_of(entry):
        return [entry]
    held = hand_of(match).known(entry.seat or 0)
    changed = _changed(entry, wrong, right)
    return [changed, entry] if right in held and wrong not in held else [entry, changed]


def _kind(entry: Entry) -> object:
    return "deal" if isinstance(entry, Deal) else (entry.seat, entry.move.split()[0])


def _one_change(was: list[Card], now: list[Card]) -> tuple[Card, Card] | None:
    gone, come = ([*(Counter(a) - Counter(b)).elements()] for a, b in ((was, now), (now, was)))
    return (gone[0], come[0]) if len(gone) == len(come) == 1 else None


def _cards_in(text: str) -> list[Card]:
    cards = []
    for word in re.findall(r"(?<![=\w])[^\s,:/=]+", text):
        with suppress(CardError):
            cards.append(read_card(word))
    return cards


def _cards_of(entry: Entry) -> list[Card]:
    return _cards_in(entry._replace(first=None).line(()) if isinstance(entry, Deal) else entry.move)


def _changed(entry: Entry, wrong: Card, right: Card) -> Entry:
    if not isinstance(entry, Deal):
        return entry._replace(move=re.sub(rf"(?<![=\w]){wrong}\b", str(right), entry.move, count=1))
    if wrong not in entry.cards:
        return entry._replace(upcard=right)
    place = entry.cards.index(wrong)
    return entry._replace(cards=Cards((*entry.cards[:place], right, *entry.cards[place + 1 :])))
