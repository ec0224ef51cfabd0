"""Who sits at a table: people by name, and bots."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from rummylab.bots import Bot
from rummylab.bots.lineup import BOTS, OWN_BOT, PERSON, bot_names, bot_of
from rummylab.engine import read_players, read_seat
from rummylab.errors import RummyError, whole_number
from rummylab.game import Game
from rummylab.rules import Rules
from rummylab.ui.board.played import bot_called

People: TypeAlias = str | int | Iterable[str] | None
Opponents: TypeAlias = str | Bot | int | Iterable[str | Bot] | None

DEFAULT_NAME, DEFAULT_BOT = "You", "simple"


def new_game(
    rules: Rules, players: People, bots: Opponents, seed: int | None
) -> tuple[Game, dict[int, Bot]]:
    """A match with the people in the first seats, and its bots by seat."""
    if isinstance(players, str | Iterable | None):
        people, size = _names(DEFAULT_NAME if players is None else players), None
        spare = max(rules.deal.min_players - len(people), int(bots is not None))
    else:
        people, size = [DEFAULT_NAME], len(read_players(players, rules))
        spare = size - 1
    opponents = _opponents(bots, spare)
    if size is not None and len(opponents) != spare:
        raise RummyError(
            f"players={size} seats you and {spare} more, but bots gives {len(opponents)}. "
            "Leave out one of the two."
        )
    return seated(rules, [*people, *opponents], range(len(people)), seed)


def seated(
    rules: Rules, seats: list[str | Bot], people: Iterable[int], seed: int | None
) -> tuple[Game, dict[int, Bot]]:
    """A match for these seats: a name in each seat of `people`, and a bot in the others."""
    bots = {seat: bot for seat, bot in enumerate(seats) if seat not in people}
    if len(bots) == len(seats):
        raise RummyError("A table needs at least one person. For bots alone, use simulate.")
    names = dict(zip(bots, bot_names(bots.values()), strict=True))
    players: list[Any] = [names.get(seat, name) for seat, name in enumerate(seats)]
    game = Game(rules, players, seed)
    return game, {seat: bot_of(bot) for seat, bot in bots.items()}


def bots_for(game: Game, players: People, bots: Opponents) -> dict[int, Bot]:
    """The bots of a game that has its names already. `players` picks the people among them."""
    named = {seat: bot_called(name) for seat, name in enumerate(game.players)}
    if players is None:
        others = [seat for seat, bot in named.items() if bot is None]
        you = game.players.index(DEFAULT_NAME) if DEFAULT_NAME in game.players else 0
        people = others if 0 < len(others) < len(named) else [you]
    elif isinstance(players, str | Iterable):
        people = [read_seat(name, game.players) for name in _names(players)]
    else:
        raise RummyError(
            f"This game has its seats already, so name the people among "
            f"{', '.join(game.players)}: players=[{game.players[0]!r}], not {players!r}."
        )
    seats = [seat for seat in named if seat not in people]
    if bots is None:
        return {seat: named[seat] or BOTS[DEFAULT_BOT] for seat in seats}
    opponents = _opponents(bots, len(seats))
    if len(opponents) != len(seats):
        raise RummyError(f"This game has {len(seats)} seats for bots, not {len(opponents)}.")
    return dict(zip(seats, map(bot_of, opponents), strict=True))


class Call(NamedTuple):
    """What a call of `play` says of the seats, for a game that is found in its file."""

    people: tuple[str, ...] = ()  # named in `players`
    bots: Mapping[str, Bot] = {}  # given in `bots`, by the names of their seats
    defaults: Mapping[str, Bot | None] = {}  # by name: whom it seats unasked. None is a person
    stand_ins: Opponents = None  # for seats whose bots are not to be had
    names_everyone: bool = False  # so any other seat is a bot's

    @classmethod
    def with_game(
        cls, game: Game, seats: Mapping[int, Bot], players: People, bots: Opponents
    ) -> Call:
        """A call that would start this `game`, with bots in these `seats`."""
        sitters = {name: seats.get(seat) for seat, name in enumerate(game.players)}
        people = tuple(name for name, bot in sitters.items() if bot is None)
        given = {name: bot for name, bot in sitters.items() if bot is not None}
        # Who began a game that came with its moves made is only a guess, until someone is named.
        guessed = players is None and game.record.moves > 0
        return cls(
            () if players is None else people,
            {} if bots is None else given,
            {} if guessed else sitters,
        )

    @classmethod
    def with_file_alone(cls, players: People, bots: Opponents) -> Call:
        """A call with no variant, whose `players` and `bots` may only have filled in the panel."""
        people = tuple(_names(players)) if isinstance(players, str | Iterable) else ()
        if bots is None or not (isinstance(bots, Iterable) or callable(bots)):
            return cls(people)
        listed = _opponents(bots, 1)
        given = dict(zip(bot_names(listed), map(bot_of, listed), strict=True))
        return cls(people, given, {}, bots, bool(people))


def resumed_seats(
    names: tuple[str, ...], saved: tuple[str, ...], call: Call
) -> tuple[dict[int, Bot], list[int]]:
    """The bots of a saved game by seat, and the seats that the table must ask about.

    `saved` is the file's `played_by`. A plain log has none, and then the names are all there is.
    """
    bots: dict[int, Bot] = {}
    unknown = []
    for seat, name in enumerate(names):
        was = saved[seat] if saved else None
        if was == PERSON or name in call.people:
            continue
        bot = call.bots.get(name) or (
            call.bots.get(name.rstrip("0123456789 ")) if was == OWN_BOT else None
        )
        bot = bot or (BOTS.get(was) if was else call.defaults.get(name) or bot_called(name))
        if bot:
            bots[seat] = bot
        elif was or (name != DEFAULT_NAME and name not in call.defaults):
            unknown.append(seat)
    if len(bots) == len(names):
        return {}, list(bots)
    if len(bots) + len(unknown) == len(names):
        return bots, unknown if len(unknown) > 1 else []  # every table has a person
    if unknown and call.stand_ins is not None and (saved or call.names_everyone):
        stand_ins = _opponents(call.stand_ins, len(unknown))
        if len(stand_ins) == len(unknown) and not call.bots.keys() & set(names):
            return bots | dict(zip(unknown, map(bot_of, stand_ins), strict=True)), []
    return bots, unknown


def _names(players: str | Iterable[str]) -> list[str]:
    names = [players] if isinstance(players, str) else list(players)
    if not names:
        raise RummyError("A table needs at least one person. For bots alone, use simulate.")
    return names


def _opponents(bots: Opponents, spare: int) -> list[str | Bot]:
    """A list stands as it is, and one bot fills the spare seats."""
    if bots is None:
        return [DEFAULT_BOT] * spare
    if isinstance(bots, str) or callable(bots):
        return [bots] * spare
    if isinstance(bots, Mapping):
        raise RummyError("Give the bots as a list in seat order, such as ['expert', 'simple'].")
    if isinstance(bots, Iterable):
        return list(bots)
    return [DEFAULT_BOT] * whole_number(bots, "bots", 0, 7)
