"""The standard look at a decision. It rests on the view alone, so every screen tells the same.

Short heats, and a final if a rival threatens the expected move, fix the advice. The best of a dozen
moves is partly the luckiest, so another move's loss comes from a duel with it on fresh worlds.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rummylab.analysis.coach import Why, explain
from rummylab.analysis.moves.candidates import sensible_moves
from rummylab.analysis.moves.weighing import (
    BEYOND_DOUBT,
    BUDGETS,
    VALUE,
    Weighed,
    Weighing,
    rejoining,
    weighed,
)
from rummylab.analysis.play_out import Playouts
from rummylab.bots import expert, simple
from rummylab.bots.lineup import BOTS, Against, Bot, has_twin, played_by, rivals_of
from rummylab.engine import Move, View, judge
from rummylab.long_work.threads import thread_count
from rummylab.playouts.packing import can_play

#: By the way to win, the share of a full analysis that a final or a duel may have.
SHARES = {"knock": 0.09, "show": 0.15, "out": 0.2}
#: The fewest playouts in a heat, a final or a duel.
FEWEST = 16
#: A rival threatens if it is ahead by this share of the interval's reach: half a standard error.
THREAT = 0.25


def standard_look(view: View, against: Against | None = None) -> Look:
    """The look that assumes the bots `assumed`."""
    ending = view.rules.finish.ending
    return look_at(view, round(SHARES[ending] * BUDGETS[ending][0]), assumed(view, against))


def assumed(view: View, against: Against | None = None) -> tuple[Bot, ...]:
    """By seat, the bot in `against`, or else on record. The expert stands for any not compiled."""
    if against is None:
        against = [BOTS.get(name, expert) for name in view.start.played_by] or expert
    rules = view.start.rules
    compiled = can_play(rules, len(view.players))
    bots = rivals_of(view, against)
    return tuple(bot if compiled and has_twin(bot, rules) else expert for bot in bots)


def opponents(view: View, against: Against | None = None) -> list[str]:
    """The names of the bots that are assumed in the other seats, each once."""
    names = enumerate(played_by(assumed(view, against)))
    return [*dict.fromkeys(name for seat, name in names if seat != view.seat)]


def assumption(names: Iterable[str]) -> str:
    return f"This assumes {' and '.join(dict.fromkeys(names))} opposition."


class Look:
    """The advised move, and each other move's figures as they are asked for."""

    def __init__(self, view: View, most: int, bots: tuple[Bot, ...]) -> None:
        self.view, self._most, self.bots = view, most, bots
        #: By move, how far it was behind the expert's in playouts that it was sure to get.
        self.behind_usual: dict[Move, float] = {}
        self.rough = rejoining(view) if view.decision == "rejoin" else self._choose()
        self.best = best = self.rough[0]
        clear = (each for each in self.rough if each is best or each.loss > 2 * each.reach)
        self._pairs = {each.move: (best, each) for each in clear}

    def _weighing(self, moves: Sequence[Move], seed: int) -> tuple[Weighing, list[int]]:
        """With the playouts after which a final or a duel may stop."""
        hands = Playouts(self.view, self.bots, seed)
        most = self._most if hands.compiled else 0
        rounds = [max(most // part, FEWEST) for part in (4, 2, 1)]
        # Starting threads would cost more than these few playouts of a knocking game.
        threads = 1 if hands.rules.finish.ending == "knock" else thread_count(-1)
        return Weighing(hands, moves, threads), rounds

    def _choose(self) -> list[Weighed]:
        moves, plain = sensible_moves(self.view), judge(self.view, simple(self.view))
        weighing, rounds = self._weighing(moves, self.view.dice)
        anchors, finalists = [m for m in moves if m in (moves[0], plain)], moves
        first = max(rounds[0] // 8, FEWEST) if weighing.hands.compiled else FEWEST // 2
        heats = max(rounds[0] // 2, first)
        for count, places, sure in (first, 4, moves), (heats, 2, anchors):
            weighing.play(list(dict.fromkeys([*finalists, *anchors])), count)
            finalists = weighing.going_on(finalists, places)
            values = {move: float(weighing.measures[move][:, VALUE].mean()) for move in sure}
            self.behind_usual |= {move: values[moves[0]] - values[move] for move in sure}
        # The expert's move gives way only in a final, so that no luck in the heats unseats it.
        finalists, since = list(dict.fromkeys([*finalists, moves[0]])), 0
        for count in rounds:
            expected = weighing.as_expected(finalists, since)[0]
            edges = {move: weighing.edge(move, expected, since) for move in finalists}
            if max(edges.values()) <= THREAT or (since and max(edges.values()) > BEYOND_DOUBT):
                break
            finalists, since = [move for move in finalists if edges[move] >= 0], heats
            weighing.play(finalists, heats + count)
        return weighing.figures(finalists, since)

    def pairs(self, moves: Sequence[Move]) -> list[tuple[Weighed, Weighed]]:
        """The advised move's figures beside each of these. A loss may be below zero."""
        best = self.best.move
        if waiting := [move for move in dict.fromkeys(moves) if move not in self._pairs]:
            weighing, rounds = self._weighing([best, *waiting], self.view.dice + 1)
            for count in rounds:
                weighing.play([best, *waiting], count)
                beside = weighing.measures[best]
                advised = weighed(best, beside, beside, count)
                for move in waiting:
                    own = weighed(move, weighing.measures[move], beside, count)
                    if count == rounds[-1] or abs(own.loss) >= BEYOND_DOUBT * own.reach:
                        self._pairs[move] = advised, own
                if not (waiting := [move for move in waiting if move not in self._pairs]):
                    break
        return [self._pairs[move] for move in moves]

    def figures(self, played: Move | None = None) -> list[Weighed]:
        """Every move's, with the `played` one's, best first."""
        moves = dict.fromkeys([*(each.move for each in self.rough), *([played] if played else [])])
        pairs = sorted(self.pairs(list(moves)[1:]), key=lambda pair: pair[1].loss)
        losses = [(own, max(own.loss, 0.0)) for _, own in pairs]
        return [self.best, *(own.moved(loss, self.best.value - loss) for own, loss in losses)]

    def why(self, move: Move | str | None = None) -> Why:
        """As `Analysis.why`."""
        advised = move is None or judge(self.view, move) == self.best.move
        figures = self.figures() if advised else self.rough
        return explain(self.view, move, figures, lambda rival: self.pairs([rival])[0], self.bots)


#: So many decisions are about a thousand hands of Gin.
look_at = lru_cache(maxsize=8000)(Look)
