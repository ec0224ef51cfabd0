"""Bots by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import signature
from types import MappingProxyType
from typing import TypeAlias

from rummylab.bots.expert import casual, expert, hasty, stubborn
from rummylab.bots.habits import check_asked
from rummylab.bots.simple import simple
from rummylab.engine import Move, View
from rummylab.errors import RummyError, did_you_mean
from rummylab.rules import Rules

#: A function from what one seat can see to a move, or to the move's text.
Bot: TypeAlias = Callable[[View], Move | str]
#: One bot for all the other seats, or one for each seat.
Against: TypeAlias = str | Bot | Sequence[str | Bot]


def random(view: View) -> Move:
    """Any of the options of `view`, each as likely as the next."""
    check_asked(view)
    return view.rng().choice(view.options())


BOTS: Mapping[str, Bot] = MappingProxyType(
    {bot.__name__: bot for bot in (random, simple, casual, hasty, stubborn, expert)}
)
PERSON, OWN_BOT = "person", "own bot"
#: The bots that a report card sets a player beside.
YARDSTICKS = {name: BOTS[name] for name in ("random", "simple", "expert")}


def played_by(bots: Iterable[Bot | None]) -> tuple[str, ...]:
    """Who plays each seat, for a record. None is a person. A function's name proves nothing."""
    built_in = {id(bot): name for name, bot in BOTS.items()}
    return tuple(PERSON if bot is None else built_in.get(id(bot), OWN_BOT) for bot in bots)


def has_twin(bot: Bot, rules: Rules) -> bool:
    """Whether the compiled playouts can make this bot's moves, under these rules."""
    return bot in (expert, hasty, stubborn, casual) or (
        bot is simple and rules.finish.ending != "out"
    )


def style_of(bot: Bot, rules: Rules) -> str:
    """The compiled style that is most like this bot, which says what its hand is likely to hold."""
    if bot is simple and not has_twin(bot, rules):
        return "hasty"
    (name,) = played_by([bot])
    return "expert" if name == OWN_BOT else name


def rivals_of(view: View, against: Against) -> tuple[Bot, ...]:
    """By seat, who plays on from a view: the expert for its own seat, and `against` elsewhere."""
    seats = len(view.players)
    if isinstance(against, str) or not isinstance(against, Sequence):
        against = [against] * seats
    if len(against) != seats:
        raise RummyError(f"Give one bot, or one for each of the {seats} seats, not {len(against)}.")
    return tuple(expert if s == view.seat else bot_of(bot) for s, bot in enumerate(against))


def bot_of(bot: str | Bot) -> Bot:
    """The bot that a name stands for. A function stands for itself."""
    choices = f"A bot is one of {', '.join(map(repr, BOTS))}, or a function from a view to a move."
    if isinstance(bot, str):
        if found := BOTS.get(bot.strip().lower()):
            return found
        raise RummyError(f"There is no bot called {bot!r:.60}.{did_you_mean(bot, BOTS)} {choices}")
    if not callable(bot) or isinstance(bot, type):
        raise RummyError(f"{bot!r:.60} is not a bot. {choices}")
    try:
        signature(bot).bind("view")
    except TypeError:
        name = _name(bot)
        raise RummyError(f"{name} must take one argument, the view: def {name}(view).") from None
    except ValueError:
        pass  # a compiled function may not state its arguments
    return bot


def bot_names(bots: Iterable[str | Bot]) -> tuple[str, ...]:
    """A different name for each seat. A bot that sits twice is numbered: simple, simple 2."""
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise RummyError(
            f"Give the bots as a list, such as ['expert', 'simple'], not {bots!r:.60}."
        )
    return numbered([_name(bot_of(bot)) for bot in bots])


def numbered(plain: Sequence[str]) -> tuple[str, ...]:
    """The names, with a number after each that is taken already."""
    names: list[str] = []
    for name in plain:
        unique, number = name, 1
        while unique in names or (number > 1 and unique in plain):
            number += 1
            unique = f"{name} {number}"
        names.append(unique)
    return tuple(names)


def _name(bot: object) -> str:
    function = getattr(bot, "func", bot)  # a functools.partial goes by its function's name
    return str(getattr(function, "__name__", type(function).__name__)).strip("<> ") or "bot"
