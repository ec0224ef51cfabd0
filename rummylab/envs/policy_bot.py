"""A policy that was trained in an environment, as a bot."""

from collections.abc import Callable
from typing import Any, TypeAlias

from rummylab.bots.habits import check_asked
from rummylab.engine import Move, View
from rummylab.envs.actions import (
    ROUTINE,
    Mask,
    legal_actions,
    mask_of,
    not_allowed,
    read_action,
    routine_move,
)
from rummylab.envs.observation import Observation, Observer
from rummylab.errors import RummyError

#: From an observation and its mask to an action.
Policy: TypeAlias = Callable[[Observation, Mask], Any]


class PolicyBot:
    """Asks the policy just what an environment would. A class, since a closure would not pickle."""

    def __init__(self, policy: Policy, name: str | None) -> None:
        if not callable(policy):
            raise RummyError(
                "A policy is a function from an observation and its mask to an action, "
                f"not {policy!r:.60}."
            )
        own_name = getattr(getattr(policy, "func", policy), "__name__", "policy").strip("<>")
        self.policy, self.__name__ = policy, own_name if name is None else str(name)

    def __call__(self, view: View) -> Move:
        check_asked(view)
        if view.decision in ROUTINE:
            return routine_move(view)
        moves, observation = legal_actions(view), Observer(view.seat, len(view.players))(view)
        action = read_action(self.policy(observation, mask_of(moves)))
        if action not in moves:
            raise not_allowed(action, moves)
        return moves[action]

    def __repr__(self) -> str:
        return f"<The bot {self.__name__}>"
