"""Fit what a seat's play tells of its hand: python fitting/worlds.py FAMILY [POSITIONS]

Experts play hands, and some of their decisions are kept, each with the true cards. In each round
the hidden hands are imagined and played out. A feature gains weight if true hands show it more
often than imagined ones, and hands grow for longer if true ones win more often. Last comes how
far the grown hands overstate their likeliest cards. See playouts/tells.py.
"""

import argparse

import numpy as np
from tables import TABLES, random_table, save

from rummylab.engine.match import Match
from rummylab.playouts import packing, tells
from rummylab.playouts.runner import Runner
from rummylab.playouts.state import WINNER
from rummylab.playouts.value import leads

ROUNDS, WORLDS, MORE_WORLDS, MORE_DRAWS, KEPT = 7, 2, 8, 3.0, 0.12
POINTS_A_WIN = 200
#: Only the weight for a larger table may be negative: no draw or pick-up makes a hand worse.
LEAST_GROWTH = (0, 0, -1, 0, 0)


class Position:
    def __init__(self, view, hand, key):
        self.runner, self.seats = Runner.from_view(view, key), len(view.players)
        game = self.runner.load()
        self.of_cards, self.of_hands = tells.features(game, view)
        self.rivals = [s for s in range(self.seats) if game["hidden"][s] and view.playing[s]]
        self.held = np.array([np.bincount(cards, minlength=53) > 0 for cards in hand.hands])
        packing.write_true_cards(game, hand)
        self.wins = self._wins(0, 3 * WORLDS)

    def _wins(self, first, count):
        """Where melds score, going out tells only half of who did well, so the lead counts too."""
        results, rules = self.runner.play_loaded(first, count)[:, 0], self.runner.rules
        won = results[:, [WINNER]] == np.arange(self.seats)
        if rules.scoring.score_by == "melds":
            won = (won + leads(rules, (True,) * self.seats, results) / POINTS_A_WIN) / 2
        return won.mean(axis=0)

    def imagined(self, likelihood, growth, first, more=0.0):
        """By seat, how often it wins, and how often it holds each card. The first rival may be
        given `more` draws."""
        game = self.runner.load()
        tells.weigh(game, self.of_cards, self.of_hands, likelihood, growth)
        game["draws"][self.rivals[:1]] += more
        return self._wins(first, WORLDS), game["times_held"][: self.seats] / WORLDS

    def overstated(self, likelihood, growth, first):
        """By rival and card: what shrinking to an even deal would add, and what is lacking."""
        game = self.runner.load()
        tells.weigh(game, self.of_cards, self.of_hands, likelihood, growth)
        even, shrinkage_features = tells.dealt_evenly(game), tells.shrinkage_features(game)
        grown = Runner(self.runner.rules, self.runner.task, self.runner.key, ())
        held = grown.times_held(first, MORE_WORLDS)[: self.seats] / MORE_WORLDS
        back = (even - held)[:, :, None] * shrinkage_features[:, None]
        return np.dstack([back, self.held - held])[self.rivals]


def positions(family, rng):
    while True:
        rules, before = random_table(family, rng)
        _, whole = Runner.new_deals(rules, before, int(rng.integers(2**40))).replayed(0, before)
        match = whole and Match.resume(whole.record, 1, 0)
        for event in whole.hand.events if whole else ():
            view = match.hand.view(event.seat)
            usual = view.decision in ("draw", "offer", "buy", "play") and not match.hand.refills
            if usual and rng.random() < 2 * KEPT / len(view.players):
                yield Position(view, match.hand, int(rng.integers(2**40)))
            match.replay(event.move, event.luck)


def ridge_regression(features, errors, weights):
    """The penalty keeps the weight of a rare feature near where it is."""
    spread = features.T @ (features * weights[:, None]) + 10 * np.eye(features.shape[1])
    return np.linalg.solve(spread, features.T @ errors)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    parser.add_argument("positions", type=int, nargs="?", default=4000)
    asked = parser.parse_args()
    source = positions(asked.family, np.random.default_rng(1))
    kept = [next(source) for _ in range(asked.positions)]
    likelihood, growth = (
        packing.fitted()[f"{asked.family}/{n}"].copy() for n in ("likelihood", "growth")
    )

    def by_rival(values):
        return np.concatenate([v[each.rivals] for v, each in zip(values, kept, strict=True)])

    of_cards, of_hands, held, wins = (
        by_rival([getattr(each, name) for each in kept])
        for name in ("of_cards", "of_hands", "held", "wins")
    )
    of_cards = (of_cards - of_cards.mean(axis=1, keepdims=True)).reshape(held.size, -1)
    a_draw = np.mean(
        [
            (
                each.imagined(likelihood, growth, 0, MORE_DRAWS)[0]
                - each.imagined(likelihood, growth, 0)[0]
            )[each.rivals[0]]
            for each in kept
            if each.rivals
        ]
    )
    a_draw = max(a_draw / MORE_DRAWS, 0.01)  # what one more draw adds to the chance of winning
    for turn in range(ROUNDS):
        found = [each.imagined(likelihood, growth, (turn + 3) * WORLDS) for each in kept]
        would_win, would_hold = map(by_rival, zip(*found, strict=True))
        share = min(1, 3 / (turn + 1))  # later rounds average out the noise of the playouts
        errors, spread = (held - would_hold).ravel(), would_hold * (1 - would_hold)
        likelihood += share * ridge_regression(
            of_cards, errors, spread.ravel() * WORLDS / (WORLDS - 1)
        )
        # Early draws add more than `a_draw` does, so a whole step would overshoot.
        growth += (
            share * ridge_regression(of_hands, wins - would_win, np.ones(len(wins))) / a_draw / 2
        )
        likelihood, growth = likelihood.clip(-4, 4), growth.clip(LEAST_GROWTH, 4)
        print(f"rivals win {wins.mean():.1%}, imagined {would_win.mean():.1%}; {growth.round(2)}")
    # Two independent samples of worlds, so that the noise of one is not mistaken for overstatement.
    one, other = (
        np.vstack([rival for each in kept for rival in each.overstated(likelihood, growth, first)])
        for first in (0, MORE_WORLDS)
    )
    together = one[:, :-1].T @ other + other[:, :-1].T @ one
    shrinkage = np.linalg.solve(together[:, :-1] + np.eye(len(together)), together[:, -1])
    print(f"{asked.family}: likelihood {likelihood.round(2)}, shrinkage {shrinkage.round(2)}")
    save(
        asked.family,
        likelihood=likelihood.round(3),
        growth=growth.round(3),
        shrinkage=shrinkage.round(3),
    )


if __name__ == "__main__":
    main()
