"""The PettingZoo environment, in which an agent plays every seat."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rummylab.engine import View, read_seat
from rummylab.envs.actions import ACTIONS
from rummylab.envs.episode import RENDER_MODES, Episode
from rummylab.envs.observation import parts_of
from rummylab.records.log import Log


class EverySeat(AECEnv):  # type: ignore[misc]
    """Make one with `rummylab.envs.env`. `parts` says where each part of an observation lies."""

    def __init__(self, episode: Episode) -> None:
        super().__init__()
        self._episode, players = episode, len(episode.players)
        self.metadata = {
            "name": "rummylab_v0",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode, self.parts = episode.render_mode, parts_of(players)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*episode.bounds),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal. A `seed` fixes the cards of this and later episodes. There are no `options`."""
        self._episode.reset(seed)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._episode.decider or 0]

    def observe(self, agent: str) -> dict[str, Any]:
        """What an `agent` sees. Its mask is empty while another is to move."""
        episode, seat = self._episode, self._seat_of(agent)
        return {"observation": episode.observe(seat), "action_mask": episode.mask(seat)}

    def step(self, action: object) -> None:
        """Make an `action`, or a bot's move, for the agent to move. One that is done gives None."""
        episode = self._episode
        if episode.decider is None and self.agents:
            self._was_dead_step(action)
            return
        allowed = episode.act(action)
        self.infos[self.agent_selection] = {} if allowed else {"illegal": True}
        if episode.decider is not None:
            self.agent_selection = self.agents[episode.decider]
            return
        for agent, (reward, info) in zip(self.agents, episode.endings(), strict=True):
            self.rewards[agent], self.terminations[agent] = reward, True
            self.infos[agent] = self.infos[agent] | info
        self._accumulate_rewards()

    def view(self, agent: str | None = None) -> View:
        """The view that an `agent`'s observation is made from. By default, the agent's to move."""
        episode = self._episode
        return episode.view(episode.decider or 0 if agent is None else self._seat_of(agent))

    @property
    def log(self) -> Log:
        """This episode so far, hidden cards included."""
        return self._episode.log

    def render(self) -> str | None:
        return self._episode.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _seat_of(self, agent: str) -> int:
        seat = self._seats.get(agent)
        return read_seat(agent, self.possible_agents) if seat is None else seat
