"""The Gymnasium environment, in which the agent plays one seat and bots play the others."""

from typing import Any

from gymnasium import Env, spaces
from gymnasium.envs.registration import EnvSpec

from rummylab.engine import View, read_seed
from rummylab.envs.actions import ACTIONS, NUMBER, Mask, read_action
from rummylab.envs.episode import RENDER_MODES, Episode
from rummylab.envs.observation import Observation, parts_of
from rummylab.records.log import Log

SEAT = 0


class OneSeat(Env[Observation, Any]):
    """Make one with `rummylab.envs.single`. `parts` says where each part of an observation lies."""

    def __init__(self, episode: Episode, arguments: dict[str, Any]) -> None:
        self._episode, players = episode, len(episode.players)
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 1}
        self.spec = EnvSpec("rummylab/Rummy-v0", "rummylab.envs:single", kwargs=arguments)
        self.render_mode, self.parts = episode.render_mode, parts_of(players)
        self.action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = spaces.Box(*episode.bounds)
        # An opponent may drop or knock before the agent's first turn, and `reset` cannot give a
        # reward. Dealing again would skew the results, so the agent gets one step, to pass.
        self._over_at_once = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal. A `seed` fixes the cards of this and later episodes. There are no `options`."""
        super().reset(seed=None if seed is None else read_seed(seed))
        self._over_at_once = False
        self._episode.reset(seed)
        self._over_at_once = self._episode.decider is None
        return self._episode.observe(SEAT), {"action_mask": self.action_masks()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make an `action`, or a bot's move. The opponents then play until the agent must."""
        episode = self._episode
        if self._over_at_once:
            allowed = isinstance(action, str | tuple) or read_action(action) == NUMBER["pass"]
            self._over_at_once = False
        else:
            allowed = episode.act(action)
        over = episode.decider is None
        reward, info = episode.endings()[SEAT] if over else (0.0, {})
        info["action_mask"] = self.action_masks()
        if not allowed:
            info["illegal"] = True
        return episode.observe(SEAT), reward, over, False, info

    def action_masks(self) -> Mask:
        """For every action, 1 if it is legal now. sb3-contrib looks for this name."""
        return self._episode.mask(SEAT)

    def view(self) -> View:
        """The view that the agent's observation is made from."""
        return self._episode.view(SEAT)

    @property
    def log(self) -> Log:
        """This episode so far, hidden cards included."""
        return self._episode.log

    def render(self) -> Any:
        return self._episode.render()
