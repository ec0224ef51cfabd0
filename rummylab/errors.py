"""The errors that a user can cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from io import IOBase
from typing import Any


class RummyError(ValueError):
    """Something was wrong with what was asked. The message says what would be right."""


class CardError(RummyError):
    """Cards that cannot be read, or more copies of one than the packs hold."""


class RulesError(RummyError):
    """A variant or setting that does not exist, or rules that cannot be played."""


class IllegalMove(RummyError):
    """A move that is refused, for a `reason`. `setting` is the house rule behind it, if any."""

    def __init__(self, reason: str, setting: str | None = None) -> None:
        super().__init__(reason[:1].upper() + reason[1:] if reason.startswith("the ") else reason)
        self.setting = setting


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """Begin the message of any error in the block with `where` it happened."""
    try:
        yield
    except RummyError as error:
        error.args = (f"{where} {error}".strip(),)
        raise


def did_you_mean(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choices, or nothing if none is close."""
    typed, known = str(word).lower(), list(choices)
    stem = typed.partition("_")[0].removesuffix("s")
    # A slip of the fingers first; then a name begun rightly, as `jokers` is for jokers_per_pack.
    close = (
        get_close_matches(typed, known, n=2, cutoff=0.8)
        or [choice for choice in known if len(stem) > 2 and choice.startswith(stem)][:2]
        or get_close_matches(typed, known, n=2, cutoff=0.6)
    )
    return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, for a message: 1 card, 1,200 cards."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def in_a_list(parts: Iterable[str]) -> str:
    """Things as a sentence lists them: this, that, and the other."""
    *others, last = parts
    return f"{', '.join(others)}{',' if others[1:] else ''} and {last}" if others else last


def is_blank(value: object) -> bool:
    """Whether an argument was left out, or came from an empty cell of a table."""
    return value is None or str(value) in ("", "nan", "<NA>")


def one_or_many(given: object) -> Iterable[Any]:
    """An argument that is one thing or a list of them. Text and an open file are one thing."""
    one = isinstance(given, str | bytes | IOBase)
    return given if isinstance(given, Iterable) and not one else [given]


def whole_number(value: object, what: str, least: int = 0, most: int | None = None) -> int:
    """The value as a plain int. NumPy's integers and 3.0 pass; True and "3" do not."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        hasattr(value, "__index__")
        and not isinstance(value, bool)
        and not hasattr(value, "__len__")
    ):
        number: int = value.__index__()
        if least <= number and (most is None or number <= most):
            return number
    span = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise RummyError(f"{what} must be a whole number {span}, not {value!r}.")
