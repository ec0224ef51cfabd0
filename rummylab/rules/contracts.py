"""Contracts: the melds that a player needs to go down."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rummylab.errors import RulesError

Kind = Literal["set", "run"]


class Part(NamedTuple):
    """One meld of a contract."""

    kind: Kind
    size: int

    def __str__(self) -> str:
        return f"{self.kind[0].upper()}{self.size}"


PAIR = Part("set", 2)


@dataclass(frozen=True)
class Contract:
    parts: tuple[Part, ...]
    longer: bool = True  # may a meld hold more cards than its part asks for?
    whole_hand: bool = False  # must the melds take every card?

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    def __str__(self) -> str:
        return " ".join(map(str, self.parts))

    @property
    def label(self) -> str:
        """The contract in words: two sets of 3 and a run of 5."""
        phrases = []
        for part in dict.fromkeys(self.parts):
            count = self.parts.count(part)
            many = {1: "a", 2: "two", 3: "three", 4: "four"}.get(count, count)
            noun, size = ("pair", "") if part == PAIR else (part.kind, f" of {part.size}")
            phrases.append(f"{many} {noun}{'s' if count > 1 else ''}{size}")
        return " and ".join(phrases)


def read_parts(text: object) -> tuple[Part, ...]:
    """The parts of a contract written as "S3 S3 R4"."""
    found = [
        re.fullmatch(r"([SR])(\d{1,2})", word) for word in re.findall(r"\w+", str(text).upper())
    ]
    if not isinstance(text, str) or not found or not all(found):
        raise RulesError(
            f"{text!r:.60} is not a contract. Write S3 for a set of three and R4 for a run of "
            "four, as in 'S3 S3 R4'."
        )
    return tuple(Part("set" if part[1] == "S" else "run", int(part[2])) for part in found if part)
