"""Fit what a seat's play tells of its hand: python fitting/worlds.py FAMILY [POSITIONS]

Positions are cut from play in each style (positions.py). In each round their hidden hands are
imagined and played out. A feature gains weight if true hands show it more often than imagined ones,
and hands grow for longer if true ones fare better. Last comes how far the grown hands overstate
their likeliest cards. See playouts/tells.py.

A position that is remembered in part is fitted to the last fit's worlds for its whole history. So
after a large change to the expert, run this twice.
"""

import argparse
from itertools import islice

import numpy as np
from positions import FORGOTTEN, cuts, remembered
from tables import TABLES, random_table, save

from rummylab.engine.standings import Standings
from rummylab.playouts import tells
from rummylab.playouts.runner import Runner, match_model
from rummylab.playouts.state import BURIED, WINNER
from rummylab.playouts.value import leads

ROUNDS, TRUE_PLAYOUTS, WORLDS, MORE_WORLDS, MORE_DRAWS = 9, 8, 2, 40, 3.0
#: By family, the rivals' styles that differ from the expert's. A repeat counts twice.
STYLES = {
    "knock": ["expert"] * 3 + ["simple"] * 2 + ["hasty", "stubborn", "casual"],
    "show": ["expert"] * 3 + ["simple"] * 2 + ["stubborn", "casual"],
    "points": ["expert"] * 4 + ["hasty", "stubborn", "casual"],
    "race": ["expert"] * 4 + ["hasty", "hasty", "casual"],
}
USUAL_STYLES = ["expert"] * 3 + ["casual"]
MOST_THROWS, THROWS = 10, ("throwing", "lowest_thrown", "patience")
#: A draw adds half as much to a hand that has had so many.
HALF_LIFE = 4
#: By rules and seats, the first starting point, from which the others are kept as differences.
STARTS = {}


class Weights:
    """A row for each style: shared weights, and each style's difference, with a ridge on both."""

    def __init__(self, start, shared_penalty, style_penalty, longest_step):
        self.longest_step = longest_step
        self.start, self.parts = start, np.zeros((len(tells.STYLES), len(start)))
        self.penalty = np.repeat([shared_penalty, *[style_penalty] * 5], len(start)) * 1.0

    @property
    def rows(self):
        rows = self.start + self.parts[0] + self.parts[1:]
        return np.vstack([rows, 0 * self.start])  # for the random style

    def newton_step(self, styles, features, errors, variances, share):
        hessian, gradient = np.diag(self.penalty), -self.penalty * self.parts.ravel()
        for style in np.unique(styles):
            x, used = features[styles == style], np.isin(range(len(self.parts)), (0, style + 1))
            gram = x.T @ (x * variances[styles == style, None])
            hessian += np.kron(np.outer(used, used), gram)
            gradient += np.kron(used, x.T @ errors[styles == style])
        step = np.linalg.solve(hessian, gradient).reshape(self.parts.shape)
        self.parts += share * step.clip(-self.longest_step, self.longest_step)


class Position:
    def __init__(self, cut, view, key):
        self.runner, self.seats = Runner.from_view(view, key, cut.styles), len(view.players)
        game = self.runner.load()
        self.of_cards, self.of_hands = tells.features(game, view)
        self.of_buried, self.styles = tells.buried_features(game), tells.styles_in(game)
        places = game["hidden"] + game["early_places"]
        self.rivals = [s for s in range(self.seats) if places[s]]
        self.rivals.sort(key=lambda seat: not view.playing[seat])
        self.of_hands *= np.array(view.playing)[:, None]  # a dropped hand does not grow
        self.held = np.array([np.bincount(cards, minlength=53) > 0 for cards in cut.hands])
        self.buried = np.bincount(list(cut.forgotten(view).elements()), minlength=53)
        # The worlds of the whole history have the true hands' mean, and far less noise.
        aim = cut.truth if view is cut.view else Runner.from_view(cut.view, key + 1, cut.styles)
        self.fares = self._fares(aim.play(0, TRUE_PLAYOUTS))
        # Most of a starting point is its rules and nets, which would fill the memory many times.
        own = self.runner.start
        self.runner.start = shared = STARTS.setdefault((view.start.rules, self.seats), own)
        self.changed = np.flatnonzero(own != shared)
        self.changes = own[self.changed]

    def _fares(self, results):
        """By seat, its lead and its wins together."""
        rules, results = self.runner.rules, results[:, 0]
        lead = leads(rules, (True,) * self.seats, results) / match_model(rules, self.seats).unit
        return (0.375 * lead + 0.25 * (results[:, [WINNER]] == range(self.seats))).mean(axis=0)

    def load(self, likelihood, growth, buried):
        game = self.runner.load()
        game.base.view(np.int64)[self.changed] = self.changes
        tells.weigh(game, self.of_cards, self.of_hands, likelihood, growth)
        tells.weigh_buried(game, self.of_buried, buried[0])
        return game

    def imagined(self, weights, first, more=0.0):
        """By seat: how it fares, its draws, and how often it holds each card. Then the buried.

        The first rival may be given `more` draws.
        """
        game = self.load(*weights)
        game["draws"][self.rivals[:1]] += more
        fares, held = self._fares(self.runner.play_loaded(first, WORLDS)), game["times_held"]
        return fares, game["draws"].copy(), held / WORLDS, held[BURIED] / WORLDS

    def overstated(self, weights, first):
        """By rival and card: what shrinking to an even deal would add, and what is lacking."""
        self.load(*weights)
        grown = Runner(self.runner.rules, self.runner.task, self.runner.key)
        held = grown.times_held(first, MORE_WORLDS)[: self.seats] / MORE_WORLDS
        game = grown.load()  # without the last world's cards
        back = (tells.dealt_evenly(game) - held)[:, :, None] * tells.shrinkage_features(game, held)
        return np.dstack([back, self.held - held])[self.rivals]


def positions(family, rng):
    while True:
        style = rng.choice(STYLES.get(family, USUAL_STYLES))
        rules, before = random_table(family, rng)
        if rng.random() < 0.4:  # most positions are typed in with no score
            before = Standings.start(len(before.totals))._replace(steps=before.steps)
        for cut in cuts(rules, before, style, rng.random() < 0.15, rng):
            view = (
                remembered(cut.view, rng.choice([*FORGOTTEN, "some", "none", *["history"] * 6]))
                or cut.view
            )
            if (each := Position(cut, view, int(rng.integers(2**40)))).rivals:
                yield each


def usual_throws(family, rng):
    """By the number of a seat's discards, the means of what the nets are told of them."""
    found = [[] for _ in range(MOST_THROWS)]
    while len(found[-1]) < 40:
        for cut in cuts(*random_table(family, rng), "expert", False, rng):
            game, moves = cut.truth.load(), [(e.seat, e.move.action) for e in cut.view.history]
            for seat in range(game["seats"]):
                if (throws := moves.count((seat, "discard"))) < MOST_THROWS:
                    found[throws].append([game[name][seat] for name in THROWS])
    return np.rint([np.mean(each, axis=0) for each in found]).astype(int)


def match_cards(weights, styles, features, true, imagined, share):
    """One step of moment matching. The first two axes are the hands or piles, and the cards."""
    variances = np.maximum(imagined * (1 - imagined) * WORLDS / (WORLDS - 1), imagined / 4)
    # Only the differences between cards count, since each hand's size is fixed.
    spread = variances.sum(axis=1)[:, None, None] + 1e-9
    centred = features - (variances[:, None] @ features) / spread
    flat = centred.reshape(-1, features.shape[2]), (true - imagined).ravel(), variances.ravel()
    weights.newton_step(np.repeat(styles, 53), *flat, share)


def fitted_shrinkage(kept, weights):
    """From two independent samples of worlds, or the noise of one would pass for overstatement."""
    one, other = (
        np.vstack([rival for each in kept for rival in each.overstated(weights, first)])
        for first in (0, MORE_WORLDS)
    )
    together = one[:, :-1].T @ other + other[:, :-1].T @ one
    return np.linalg.solve(together[:, :-1] + np.eye(len(together)), together[:, -1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    parser.add_argument("positions", type=int, nargs="?", default=30_000)
    asked = parser.parse_args()
    save(asked.family, throws=usual_throws(asked.family, np.random.default_rng(0)))
    kept = list(islice(positions(asked.family, np.random.default_rng(1)), asked.positions))
    vague = np.array([each.buried.any() for each in kept])

    def by_rival(values):
        return np.concatenate(
            [np.array(v)[each.rivals] for v, each in zip(values, kept, strict=True)]
        )

    of_cards, of_hands, styles, held, fares = (
        by_rival([getattr(each, name) for each in kept])
        for name in ("of_cards", "of_hands", "styles", "held", "fares")
    )
    of_buried, true_buried = (
        np.array([getattr(each, name) for each in kept])[vague] for name in ("of_buried", "buried")
    )
    likelihood, buried = (Weights(np.zeros(x.shape[2]), 2, 20, 1) for x in (of_cards, of_buried))
    growth = Weights(1.0 * (np.arange(of_hands.shape[1]) < 4), 0.1, 0.6, 4)  # a draw for each turn

    def weights():
        return likelihood.rows, growth.rows, buried.rows

    start, gains = weights(), []
    for each in kept[::4]:
        (less, draws, *_), (more, *_) = (each.imagined(start, 0, n) for n in (0, MORE_DRAWS))
        rival = each.rivals[0]
        gains.append((more - less)[rival] * (1 + (draws[rival] + MORE_DRAWS / 2) / HALF_LIFE))
    first_draw = max(np.mean(gains) / MORE_DRAWS, 0.02)  # what it adds to how a hand fares
    for turn in range(ROUNDS):
        now, share = weights(), min(0.8, 3 / (turn + 1))  # later rounds average out the noise
        *found, would_bury = zip(*(e.imagined(now, (turn + 1) * WORLDS) for e in kept), strict=True)
        would_fare, draws, would_hold = map(by_rival, found)
        match_cards(likelihood, styles, of_cards, held, would_hold, share)
        piles = true_buried, np.array(would_bury)[vague]
        match_cards(buried, np.zeros(vague.sum(), int), of_buried, *piles, share)
        slopes = 1 / (1 + draws / HALF_LIFE)
        growth.newton_step(styles, of_hands * first_draw, fares - would_fare, slopes, share)
        print(f"Rivals fare {fares.mean():.4f}, and imagined {would_fare.mean():.4f}", flush=True)
    now = weights()
    shrinkage = fitted_shrinkage(kept[:: len(kept) // 2000 + 1], now)
    differing = [*STYLES.get(asked.family, USUAL_STYLES), "random"]
    rows = [n * (style in differing) for n, style in enumerate(tells.STYLES)]  # or the expert's
    fitted = {"likelihood": now[0][rows], "growth": now[1][rows]}
    fitted |= {"buried": now[2][0], "shrinkage": shrinkage}
    save(asked.family, **{name: weights.round(3) for name, weights in fitted.items()})


if __name__ == "__main__":
    main()
