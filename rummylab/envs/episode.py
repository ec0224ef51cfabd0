"""A hand or a match, played by numbered actions. Both environments stand on this."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Literal

from rummylab.arena.simulation import Fixture, MatchRandom
from rummylab.bots.lineup import BOTS, Bot
from rummylab.engine import Match, Move, Standings, View, read_seed
from rummylab.engine.luck import Luck
from rummylab.envs.actions import (
    NUMBER,
    ROUTINE,
    Mask,
    legal_actions,
    mask_of,
    not_allowed,
    read_action,
    routine_move,
)
from rummylab.envs.observation import Observation, Observer, bounds
from rummylab.errors import RummyError
from rummylab.records.log import Log
from rummylab.rules import Rules

Length = Literal["hand", "match"]
RENDER_MODES = ["ansi", "human"]


class Episode:
    """Call `reset`, and then `act` for the `decider` until there is none.

    `bots` play their own seats in between. `rummylab.envs.env` documents the other arguments.
    """

    def __init__(
        self,
        rules: Rules,
        players: tuple[str, ...],
        bots: Mapping[int, Bot],
        length: Length,
        step: int | None,
        strict: bool,
        render_mode: str | None,
    ) -> None:
        if length not in ("hand", "match"):
            raise RummyError(f"An episode is a 'hand' or a 'match', not {length!r:.60}.")
        if render_mode not in (None, *RENDER_MODES):
            raise RummyError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r:.60}.")
        if step is not None:
            step = rules.step_number(step)
            if length == "match":
                raise RummyError("A match plays every step, so leave out step=.")
        self.rules, self.players, self.render_mode = rules, players, render_mode
        self._bots, self._one_hand, self._step, self._strict = bots, length == "hand", step, strict
        self._observers = [Observer(seat, len(players)) for seat in range(len(players))]
        self.bounds = bounds(rules, len(players), 1 if self._one_hand else rules.match.hand_limit)
        self._match: Match | None = None
        self._random: MatchRandom | None = None  # the built-in bots need none
        self.decider: int | None = None
        self.moves: dict[int, Move] = {}  # the decider's legal actions

    @property
    def match(self) -> Match:
        if self._match is None:
            raise RummyError("Nothing has been dealt yet. Call reset() first.")
        return self._match

    @property
    def log(self) -> Log:
        return Log([self.match.record])

    def reset(self, seed: int | None) -> None:
        """Begin the first match of a `seed`, or with none, the next match of the last seed."""
        if seed is None and self._match:
            seed, number = self._match.seed, self._match.number + 1
        else:
            seed, number = read_seed(seed), 1
        start = Standings.start(len(self.players))
        if self._one_hand and (steps := len(self.rules.contracts)):
            step = self._step or Luck(seed, number, 1).stream("step").randint(1, steps)
            start = start._replace(steps=(step,) * len(self.players))
        self._match = Match(self.rules, self.players, seed, number, start)
        self._match.deal()
        if any(bot not in BOTS.values() for bot in self._bots.values()):
            self._random = MatchRandom(Fixture(self.rules, (), (), seed, number).random_key)
        self._play_on()

    def view(self, seat: int) -> View:
        match = self.match
        view = match.hand.view(seat)
        return view if match.in_play else view._replace(totals=match.standings.totals)

    def observe(self, seat: int) -> Observation:
        return self._observers[seat](self.view(seat))

    def mask(self, seat: int) -> Mask:
        """Once it is over the mask allows a pass, since libraries sample the last one too."""
        if self.decider is None:
            return mask_of([NUMBER["pass"]])
        return mask_of(self.moves if seat == self.decider else ())

    def act(self, action: object) -> bool:
        """Make an action's move, or a move as a bot gives it. False if it had to be replaced."""
        match = self.match
        if self.decider is None:
            raise RummyError("This episode is over. Call reset() to begin another.")
        allowed = True
        if isinstance(action, (Move, str)):
            move = action
        elif (number := read_action(action)) in self.moves:
            move = self.moves[number]
        elif self._strict:
            raise not_allowed(number, self.moves)
        else:
            # Any better stand-in would reward an agent for breaking the rules.
            move, allowed = self.view(self.decider).rng().choice([*self.moves.values()]), False
        match.play(move)
        self._play_on()
        return allowed

    def _play_on(self) -> None:
        """Deal, and make the bots' and the routine moves, until an agent must decide."""
        match, self.decider, self.moves = self.match, None, {}
        while not (match.hand.result if self._one_hand else match.standings.over):
            if not match.in_play:
                match.deal()
            decision, seat = match.hand.pending[0]
            view = match.hand.view(seat)
            if seat in self._bots:
                with self._random.in_the_module() if self._random else nullcontext():
                    match.play(self._bots[seat](view))
            elif decision in ROUTINE:
                match.play(routine_move(view))
            else:
                self.decider, self.moves = seat, legal_actions(view)
                break
        if self.render_mode == "human":
            self.render()

    def endings(self) -> list[tuple[float, dict[str, Any]]]:
        """By seat, the reward of an episode that is over, and what else there is to tell."""
        result, standings = self.match.hand.result, self.match.standings
        assert result is not None
        seats = range(len(self.players))
        winners: Sequence[int | None]
        if self._one_hand:
            sign = -1 if self.rules.lowest_wins else 1
            rewards = _leads([sign * points for points in result.points])
            winners, points = (result.winner,), result.points
        else:
            winners, points = standings.winners, standings.totals
            rewards = _leads([(seat in winners) / len(winners) for seat in seats])
        return [
            (rewards[s], {"won": s in winners, "points": points[s], "ending": result.ending})
            for s in seats
        ]

    def render(self) -> str | None:
        """The view of the agent to move, or at the end the first seat's, in a line of text."""
        if self.render_mode is None:
            return None
        text = repr(self.view(self.decider or 0))
        if self.render_mode == "ansi":
            return text
        print(text)
        return None


def _leads(scores: Sequence[float]) -> list[float]:
    """How much better each score is than the average of the others. They add up to nothing."""
    total, others = sum(scores), len(scores) - 1
    return [score - (total - score) / others for score in scores]
