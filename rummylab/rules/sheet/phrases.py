"""The pieces that a rule sheet's sentences are made of."""

from itertools import groupby
from typing import NamedTuple

from rummylab.rules.settings import UNLIMITED, ByPlayers


class Says(NamedTuple):
    text: str
    settings: str = ""  # the names of the settings that decide it
    call: bool = False  # the sources are silent or disagree
    quiet: bool = False  # it goes without saying, unless a house rule made it so


def unless_usual(text: str, settings: str) -> Says:
    """A sentence on a rule that is off, for the sheets of houses that switched it off."""
    return Says(text, settings, quiet=True)


def by_players(table: ByPlayers) -> str:
    others = [f"{number} from {players} players" for players, number in table[1:]]
    return f"{table[0][1]} ({', '.join(others)})" if others else str(table[0][1])


def by_step(numbers: tuple[int, ...]) -> str:
    starts = [next(steps) for _, steps in groupby(enumerate(numbers, 1), key=lambda step: step[1])]
    others = [f"{_count(number)} from step {step}" for step, number in starts[1:]]
    return f"{_count(numbers[0])} ({', '.join(others)})" if others else _count(numbers[0])


def _count(number: int) -> str:
    return "no limit" if number == UNLIMITED else str(number)


def in_a_list(parts: list[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)}{',' if others[1:] else ''} and {last}" if others else last


def may(allowed: object) -> str:
    return "may" if allowed else "may not"
