"""The state of a match between hands, and how it ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import add
from typing import Any, NamedTuple

from rummylab.engine.scoring import DEALT_AGAIN, Line, Result
from rummylab.rules import Rules


class Rejoin(NamedTuple):
    """A player came back into a pool."""

    seat: int
    hand: int  # the one that put them out, from 1
    out_on: int  # their total then
    back_on: int


class Standings(NamedTuple):
    totals: tuple[int, ...]  # chips in format="deals"; bonuses are included once they are won
    steps: tuple[int, ...]
    playing: tuple[bool, ...]  # not yet out of a pool
    hands_won: tuple[int, ...]
    hands_dealt: int = 0
    hands_scored: int = 0
    winners: tuple[int, ...] = ()  # empty until the match is over
    bonuses: tuple[Line, ...] = ()  # all so far: the match's end's, or each closed game's
    may_rejoin: tuple[int, ...] = ()  # the seats that have still to say, before the next deal
    rejoin_total: int = 0  # what they would come back on
    rejoins: tuple[Rejoin, ...] = ()
    games: tuple[Standings, ...] = ()  # read these through `three_games`

    @classmethod
    def start(cls, players: int) -> Standings:
        return cls((0,) * players, (1,) * players, (True,) * players, (0,) * players)

    @property
    def over(self) -> bool:
        return bool(self.winners)

    def bonus(self, seat: int) -> int:
        """What the `seat`'s bonuses come to."""
        return sum(line.points for line in self.bonuses if line.seat == seat)

    @property
    def three_games(self) -> tuple[Standings, ...]:
        """Hollywood's columns, each with its own totals, hands won, bonuses and winners.

        Totals that a position started from count in the first.
        """
        fresh = Standings.start(len(self.totals))
        return self.games or (fresh._replace(totals=self.totals), fresh, fresh)

    def after(self, result: Result, rules: Rules) -> Standings:
        """The standings once this hand is on the score sheet. Unanswered offers to rejoin lapse."""
        then = self._replace(hands_dealt=self.hands_dealt + 1, may_rejoin=(), rejoin_total=0)
        if result.ending not in DEALT_AGAIN:
            score = _hollywood if rules.scores_three_games else _one_game
            then = score(then, result, rules)
        if not then.over and then.hands_dealt >= rules.match.hand_limit:
            then = _decided(then, rules)
        if rules.match.rejoin and not then.over:
            then = _offered_rejoining(then, self.playing, rules)
        return then

    def leaders(self, rules: Rules) -> tuple[int, ...]:
        """The winners, or those who would win if the match reached its hand limit now."""
        return self.winners or _decided(self, rules).winners

    def after_answer(self, seat: int, rejoins: bool) -> Standings:
        """The standings once one of `may_rejoin` has come back, or has chosen to stay out."""
        then = self._replace(may_rejoin=tuple(s for s in self.may_rejoin if s != seat))
        if not rejoins:
            return then
        back = Rejoin(seat, self.hands_dealt, self.totals[seat], self.rejoin_total)
        return then._replace(
            totals=tuple(back.back_on if s == seat else n for s, n in enumerate(self.totals)),
            playing=tuple(still_in or s == seat for s, still_in in enumerate(self.playing)),
            rejoins=(*self.rejoins, back),
        )


def lowest_total_wins(rules: Rules) -> bool:
    """As `Rules.lowest_wins`, but for the totals, which may be chips."""
    return rules.lowest_wins and rules.match.format != "deals"


def _scored(standings: Standings, result: Result, rules: Rules) -> Standings:
    gains, hands_won = list(result.points), list(standings.hands_won)
    if result.winner is not None:
        hands_won[result.winner] += 1
    if rules.match.format == "deals":
        gains = [-points for points in gains]
        if result.winner is not None:
            gains[result.winner] += sum(result.points)
    return standings._replace(
        totals=tuple(map(add, standings.totals, gains)),
        hands_won=tuple(hands_won),
        hands_scored=standings.hands_scored + 1,
    )


def _decided(standings: Standings, rules: Rules, among: Iterable[int] | None = None) -> Standings:
    """The match ends now. The furthest step wins, then the best total; level players share."""
    sign = 1 if lowest_total_wins(rules) else -1
    seats = (
        [s for s, still_in in enumerate(standings.playing) if still_in] if among is None else among
    )
    ranks: dict[int, Any] = {s: (-standings.steps[s], sign * standings.totals[s]) for s in seats}
    best = min(ranks.values())
    return standings._replace(winners=tuple(seat for seat in ranks if ranks[seat] == best))


def _to_target(standings: Standings, result: Result, rules: Rules) -> Standings:
    match, totals = rules.match, list(standings.totals)
    if max(totals) < match.target + match.pass_target:
        return standings
    standings = _decided(standings, rules)
    shutout = match.shutout_bonus and sum(map(bool, totals)) == 1
    label, bonus = ("shutout", match.shutout_bonus) if shutout else ("game", match.game_bonus)
    lines = [Line(seat, f"{label} bonus", bonus) for seat in standings.winners]
    lines += [
        Line(s, "hands won", won * match.hand_bonus) for s, won in enumerate(standings.hands_won)
    ]
    for line in lines:
        totals[line.seat] += line.points
    return standings._replace(totals=tuple(totals), bonuses=tuple(n for n in lines if n.points))


def _one_game(standings: Standings, result: Result, rules: Rules) -> Standings:
    return _FORMATS[rules.match.format](_scored(standings, result, rules), result, rules)


def _hollywood(standings: Standings, result: Result, rules: Rules) -> Standings:
    """A win counts in each open game that its player has scored in, and in one more."""
    games, winner = list(standings.three_games), result.winner
    for n, game in enumerate(games):
        if not game.over:
            games[n] = _one_game(game, result, rules)
            if winner is None or not (game.hands_won[winner] or game.totals[winner]):
                break
    bonuses = [
        line._replace(label=f"game {n}: {line.label}")
        for n, game in enumerate(games, 1)
        for line in game.bonuses
    ]
    standings = _scored(standings, result, rules)._replace(
        totals=tuple(map(sum, zip(*(game.totals for game in games), strict=True))),
        bonuses=tuple(bonuses),
        games=tuple(games),
    )
    return _decided(standings, rules) if all(game.over for game in games) else standings


def _offered_rejoining(standings: Standings, were_in: tuple[bool, ...], rules: Rules) -> Standings:
    """Those whom the hand put out may come back once each, a point above the highest total."""
    seats = range(len(were_in))
    highest = max(standings.totals[seat] for seat in seats if standings.playing[seat])
    came_back = {rejoin.seat for rejoin in standings.rejoins}
    out = tuple(s for s in seats if were_in[s] and not standings.playing[s] and s not in came_back)
    if not out or highest > rules.rejoin_limit:
        return standings
    return standings._replace(may_rejoin=out, rejoin_total=highest + 1)


def _fixed_deals(standings: Standings, result: Result, rules: Rules) -> Standings:
    return _decided(standings, rules) if standings.hands_scored >= rules.match.deals else standings


def _pool(standings: Standings, result: Result, rules: Rules) -> Standings:
    were_in = [seat for seat, still_in in enumerate(standings.playing) if still_in]
    playing = tuple(total < rules.match.pool_limit for total in standings.totals)
    standings = standings._replace(playing=playing)
    return standings if sum(playing) > 1 else _decided(standings, rules, were_in)


def _steps_together(standings: Standings, result: Result, rules: Rules) -> Standings:
    if standings.steps[0] == len(rules.contracts):
        return _decided(standings, rules)
    return standings._replace(steps=tuple(step + 1 for step in standings.steps))


def _own_steps(standings: Standings, result: Result, rules: Rules) -> Standings:
    steps = [step + down for step, down in zip(standings.steps, result.down, strict=True)]
    if finished := [seat for seat, step in enumerate(steps) if step > len(rules.contracts)]:
        return _decided(standings, rules, finished)
    return standings._replace(steps=tuple(steps))


_FORMATS: dict[str, Callable[[Standings, Result, Rules], Standings]] = {
    "target": _to_target,
    "points": _fixed_deals,
    "deals": _fixed_deals,
    "pool": _pool,
    "steps": _steps_together,
    "own-steps": _own_steps,
}
