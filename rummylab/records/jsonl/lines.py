"""What each kind of line in a log holds. docs/formats.md gives the meaning of every key."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from rummylab.engine import Phase
from rummylab.errors import RummyError

FORMAT = 3
MOST_LINE_BYTES = 100_000
MOST_TOTAL = 10**15  # well inside a frame's 64-bit columns

CardText = Annotated[str, Meta(max_length=4_000)]
Count = Annotated[int, Meta(ge=0)]
Total = Annotated[int, Meta(ge=-MOST_TOTAL, le=MOST_TOTAL)]


class Line(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Header(Line, forbid_unknown_fields=False):  # a newer format's may hold anything
    rummylab: str
    format: int


class RulesLine(Line):
    rules: str
    title: str
    base: str
    settings: dict[str, Any]


class MatchLine(Line):
    players: tuple[str, ...]
    seed: Count
    number: Count
    known_seat: int | None = None
    totals: tuple[Total, ...] | None = None
    steps: tuple[int, ...] | None = None
    hands_dealt: Annotated[int, Meta(ge=0, le=MOST_TOTAL)] = 0
    hands_scored: int | None = None
    hands_won: tuple[int, ...] | None = None
    out: tuple[int, ...] | None = None
    played_by: tuple[str, ...] = ()
    moves_given: Count = 0


class DealLine(Line):
    hand: int
    dealer: int
    mover: int
    hands: Sequence[CardText]
    discards: CardText
    stock: CardText
    open_joker: CardText | None = None
    knock_card: CardText | None = None
    phase: Phase | None = None
    melds: tuple[CardText, ...] = ()
    owners: tuple[int, ...] = ()
    buys_left: tuple[int, ...] | None = None
    taken: CardText | None = None
    buried: tuple[int, int] | None = None
    dice: Annotated[str, Meta(pattern="^[0-9]{1,19}$")] | None = None  # too long for a number
    picked_up: tuple[CardText, ...] = ()
    threw: tuple[CardText, ...] = ()
    turns: tuple[Total, ...] | None = None
    first_upcard: CardText | None = None
    played: tuple[Total, ...] = ()
    lines: tuple[tuple[int, str, Total], ...] = ()
    refills: Total = 0


class SeenDealLine(Line):
    """A deal in a followed match."""

    hand: int
    mover: int
    dealt: CardText
    upcard: CardText | None = None
    wild: CardText | None = None


class MoveLine(Line):
    seat: int
    move: CardText
    cards: CardText | None = None
    lifted: int | None = None
    new_stock: CardText | None = None


class ResultLine(Line):
    ending: str
    winner: int | None
    points: list[int]
    totals: list[int]
    match_won_by: list[int] | None = None


#: A line is of the first kind whose key it has.
_KINDS: dict[str, type[Line]] = {
    "move": MoveLine,
    "dealt": SeenDealLine,
    "hand": DealLine,
    "ending": ResultLine,
    "players": MatchLine,
    "rules": RulesLine,
    "rummylab": Header,
}
_from_json = msgspec.json.Decoder(dict).decode
# msgspec leaves subclasses, such as NumPy's text and floats, to a hook.
_to_json = msgspec.json.Encoder(
    enc_hook=lambda x: str(x) if isinstance(x, str) else float(x)
).encode


class Damaged(RummyError):
    """A line that is not even a JSON object."""


def encode(line: Line) -> bytes:
    try:
        text = msgspec.json.format(_to_json(line), indent=0) + b"\n"
    except UnicodeEncodeError as error:
        raise RummyError(f"{error.object!r:.60} is not valid Unicode. Retype it.") from None
    if len(text) > MOST_LINE_BYTES:
        raise RummyError(f"A line of a log holds {MOST_LINE_BYTES:,} bytes. Use shorter names.")
    return text


def decode(text: bytes) -> Line:
    try:
        keys = _from_json(text.decode("utf-8").removeprefix("\ufeff"))
    except UnicodeDecodeError:
        raise Damaged("This is not UTF-8 text. Save the file as UTF-8.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Damaged(f"This is not a JSON object. {_in_words(error)}") from None
    for key, kind in _KINDS.items():
        if key in keys:
            try:
                return msgspec.convert(keys, kind)
            except msgspec.ValidationError as error:
                raise RummyError(_in_words(error)) from None
    raise RummyError("This line is not a move, a deal, a result, a match or its rules.")


def _in_words(error: Exception) -> str:
    return f"{error!s:.200}.".replace(" - at `$.", " for `")
