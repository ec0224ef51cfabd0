"""Rummy for agents that learn: PettingZoo and Gymnasium environments, and a policy as a bot.

`actions.py` and `observation.py` turn a view into numbers, and `episode.py` plays the game. The two
libraries are optional, and only `every_seat.py` and `one_seat.py` import them.
"""

from __future__ import annotations

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from rummylab.bots.lineup import Bot, bot_of
from rummylab.engine import read_players
from rummylab.envs.actions import ACTIONS
from rummylab.envs.demonstration import action
from rummylab.envs.episode import Episode, Length
from rummylab.envs.policy_bot import Policy, PolicyBot
from rummylab.errors import RummyError, one_or_many
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

if TYPE_CHECKING:
    from rummylab.envs.every_seat import EverySeat
    from rummylab.envs.one_seat import OneSeat

__all__ = ["ACTIONS", "action", "bot", "env", "single"]


def env(
    variant: str | Rules,
    players: int | None = None,
    *,
    episode: Length = "hand",
    step: int | None = None,
    strict: bool = True,
    render_mode: str | None = None,
) -> EverySeat:
    """A PettingZoo AEC environment of a `variant`, with an agent in every seat.

    `players` is their number, by default the smallest table. An `episode` is a "hand" or a "match".
    `step` fixes a hand's contract, which is otherwise drawn at random for each hand.

    An action that the mask forbids raises IllegalMove if `strict`, and is otherwise replaced by a
    legal one at random. `render_mode` is "ansi" for text, or "human" to print each position.
    """
    _require("pettingzoo", "gymnasium")
    from rummylab.envs.every_seat import EverySeat

    rules = rules_of(variant)
    names = read_players(players, rules)
    return EverySeat(Episode(rules, names, {}, episode, step, strict, render_mode))


def single(
    variant: str | Rules,
    opponents: str | Bot | Iterable[str | Bot] = "simple",
    players: int | None = None,
    *,
    episode: Length = "hand",
    step: int | None = None,
    strict: bool = False,
    render_mode: str | None = None,
) -> OneSeat:
    """A Gymnasium environment of a `variant`, with the agent in seat 0 and bots in the others.

    `opponents` is a bot or its name, or a list with one for each other seat. `players`, `episode`,
    `step`, `strict` and `render_mode` are as for `env`. Gymnasium's own tools know nothing of
    masks, so here `strict` is off unless you ask for it.
    """
    _require("gymnasium")
    from rummylab.envs.one_seat import OneSeat

    rules, bots = rules_of(variant), [bot_of(each) for each in one_or_many(opponents)]
    names = read_players(len(bots) + 1 if players is None and len(bots) != 1 else players, rules)
    seats = range(1, len(names))
    if len(bots) not in (1, len(seats)):
        raise RummyError(
            f"A table of {len(names)} needs one opponent for all the other seats, or one for each, "
            f"not {len(bots)}."
        )
    seated = {seat: bots[(seat - 1) % len(bots)] for seat in seats}
    arguments = {"variant": rules, "opponents": bots, "players": len(names)}
    arguments |= {"episode": episode, "step": step, "strict": strict, "render_mode": render_mode}
    return OneSeat(Episode(rules, names, seated, episode, step, strict, render_mode), arguments)


def bot(policy: Policy, name: str | None = None) -> Bot:
    """A `policy` as an ordinary bot, for the table and tournaments. It pickles if the policy does.

    `policy(observation, mask)` returns an action. `name` is by default the policy's own.
    """
    return PolicyBot(policy, name)


class MissingExtra(RummyError, ImportError):
    """A library that only the environments need is not installed."""


def _require(*libraries: str) -> None:
    if missing := [name for name in libraries if not find_spec(name)]:
        raise MissingExtra(
            f"This environment needs {' and '.join(missing)}, from the optional extra 'envs'. "
            'In a clone of rummylab, run: pip install ".[envs]". '
            "In a notebook, run: %pip install pettingzoo gymnasium"
        )
