"""Many hands as one array, checked before any search sees them."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummylab.cards import CARDS, JOKER
from rummylab.errors import CardError, RummyError
from rummylab.optimiser import MAX_CARDS, read_hand
from rummylab.optimiser.compiled.dealing import first_misdeal
from rummylab.rules import Rules

#: Pads a hand that is shorter than the longest.
NO_CARD = len(CARDS)
#: Rows that are converted or sorted together, so that no large copy is ever made.
SEGMENT = 1 << 19
_NUMBERS = {str(card): int(card) for card in CARDS}
_NUMBERING = "A card is 13 * suit + rank, from 0 to 51, or 52 for a joker."


class HandArray(NamedTuple):
    cards: NDArray[Any]  # card numbers of any integer type and layout, a hand a row
    sizes: NDArray[np.uint8] | None = None  # the cards in each row, if some rows are padded

    def block(self, rows: slice | NDArray[np.intp], size: int | None = None) -> NDArray[np.uint8]:
        """These rows, as compiled code takes them."""
        return np.ascontiguousarray(self.cards[rows][:, :size], np.uint8)

    def check_copies(self, rules: Rules) -> None:
        """Refuse the first hand with more copies of a card than the largest table has."""
        copies = np.full(NO_CARD + 1, rules.most_packs, np.int64)
        copies[JOKER] *= rules.deal.jokers_per_pack
        copies[NO_CARD] = MAX_CARDS
        for start in range(0, len(self.cards), SEGMENT):
            found = first_misdeal(self.block(slice(start, start + SEGMENT)), copies)
            if found >= 0:
                row = start + found
                try:
                    rules.check_copies(CARDS[card] for card in self.cards[row] if card != NO_CARD)
                except RummyError as error:
                    raise in_row(row, error) from None


def in_row(row: int, error: RummyError) -> RummyError:
    return type(error)(f"Row {row} (counting from 0): {error}")


def read_hand_array(hands: Any, rules: Rules) -> HandArray:
    """Hands from an array of card numbers, or from any collection of texts or lists of cards."""
    if np.ma.is_masked(hands) and hands.ndim:
        row = int(np.nonzero(np.ma.getmaskarray(hands))[0][0])
        raise in_row(row, CardError("A card is masked. Fill it in, or leave that hand out."))
    if hasattr(hands, "__array__"):
        columns, hands = getattr(hands, "columns", None), np.asarray(hands)
        if columns is not None and any(isinstance(cell, str) for cell in hands[:1].flat):
            raise CardError(
                f"No column is called 'hand', so give the one that holds the hands. The columns "
                f"are {list(columns)!r:.100}."
            )
        if hands.dtype.kind not in "OUT" and hands.shape != (0,):
            return _from_numbers(hands)
        hands = hands if hands.ndim else hands.item()
    if isinstance(hands, str | bytes | Mapping | Set) or not isinstance(hands, Iterable):
        raise CardError(
            f"Give a list of hands, or an array with a hand in each row, not {hands!r:.60}. "
            "For one hand, use optimise."
        )
    return _from_each(hands, rules)


def _from_numbers(hands: NDArray[Any]) -> HandArray:
    if hands.ndim != 2:
        raise CardError(
            f"An array of hands has a hand in each row, so two dimensions, not the shape "
            f"{hands.shape}. For one hand, use hand.reshape(1, -1)."
        )
    if hands.dtype.kind not in "iu":
        raise CardError(f"An array of hands holds integers, not {hands.dtype}. {_NUMBERING}")
    if hands.shape[1] > MAX_CARDS:
        raise CardError(
            f"A hand may hold up to {MAX_CARDS} cards, and each row of this array has "
            f"{hands.shape[1]:,}."
        )
    signed = hands.dtype.kind == "i"
    if hands.size and (hands.max() > int(JOKER) or (signed and hands.min() < 0)):
        row = int(np.argmax((hands.max(axis=1) > int(JOKER)) | (hands.min(axis=1) < 0)))
        number = next(n for n in hands[row].tolist() if not 0 <= n <= JOKER)
        raise in_row(row, CardError(f"{number} is not a card. {_NUMBERING}"))
    return HandArray(hands)


def _from_each(hands: Iterable[Any], rules: Rules) -> HandArray:
    numbers, lengths = bytearray(), bytearray()
    for row, hand in enumerate(hands):
        try:
            cards = _numbers_of(hand, rules)
        except RummyError as error:
            raise in_row(row, error) from None
        numbers.extend(cards)
        lengths.append(len(cards))
    flat, sizes = np.frombuffer(numbers, np.uint8), np.frombuffer(lengths, np.uint8)
    longest = int(sizes.max(initial=0))
    if len(flat) == len(sizes) * longest:
        return HandArray(flat.reshape(len(sizes), longest))
    padded = np.full((len(sizes), longest), NO_CARD, np.uint8)
    padded[np.arange(longest) < sizes[:, None]] = flat
    return HandArray(padded, sizes)


def _numbers_of(hand: Any, rules: Rules) -> list[int]:
    if isinstance(hand, str):  # the standard notation is read many times faster than the rest
        numbers = [_NUMBERS.get(word, NO_CARD) for word in hand.split() if word != "/"]
        if NO_CARD not in numbers and len(numbers) <= MAX_CARDS:
            return numbers
    if isinstance(hand, Integral):
        raise CardError(f"{hand} is one card, not a hand. For one hand, use optimise.")
    return [card for group in read_hand(hand, rules) for card in group.cards]
