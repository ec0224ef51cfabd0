"""Fit the nets that deal hidden hands: python fitting/worlds.py FAMILY

Positions are cut from play in each style (positions.py). Each true hand is dealt again, choice by
choice, and the nets learn to make those choices likely. See playouts/worlds.py and tells.py.
"""

import argparse
from functools import partial
from itertools import islice

import jax
import jax.numpy as jnp
import numpy as np
import optax
from positions import FORGOTTEN, cuts, remembered
from tables import TABLES, random_table, save

import rummylab as rl
from rummylab.engine.standings import Standings
from rummylab.playouts import packing, tells, worlds
from rummylab.playouts.runner import load_unknowns
from rummylab.playouts.state import FIRST_RUN, FIRST_SET, ROLES, SO_FAR, TIES, UNITS

#: By family, how many hands it learns from. A fit takes about a quarter of an hour.
HANDS = {"knock": 250_000, "contracts": 200_000, "no buying": 140_000}
HANDS |= dict.fromkeys(["show", "points", "race"], 160_000)
#: By family, the rivals' styles that differ from the expert's. A repeat counts twice.
STYLES = {
    "knock": ["expert"] * 6 + ["simple"] * 2 + ["hasty", "stubborn", "casual"],
    "show": ["expert"] * 4 + ["simple"] * 2 + ["hasty", "stubborn", "casual"],
}
USUAL_STYLES = ["expert"] * 5 + ["hasty", "stubborn", "casual"]
#: People are taken for experts too, so this share of the other styles goes under that name. Then
#: play that no expert would make is still read sensibly.
MISTAKEN = 0.06
#: Rules that the expert is not trained on, for one table in ten.
HOUSES = {
    "knock": [("gin", {"extra_card": True}), ("gin", {"hand_size": 7}), ("round-the-corner", {})],
}
MOST_THROWS, THROWS = 10, ("throwing", "lowest_thrown", "patience")
#: How many of a hand's choices are kept. The rest would cost as much, and teach less.
STEPS = 4
#: A batch is worked in parts that fit the processor's cache, which is twice as quick.
BATCH, PART = 128, 16
EPOCHS, LEARNING_RATE, DECAY, HELD_OUT = 4, 0.015, 0.05, 4096
#: The units of the first and second convolutions, and those for the seat and the whole pack.
FIRST, SECOND, WHOLE = 32, 48, 64
#: For each role, by choice and card, whether the choice has that card.
CARDS_OF = np.split(np.float32(np.c_[packing.CHOICES] >> np.arange(53) & 1), [FIRST_RUN, FIRST_SET])


def views(family, rng):
    """Each cut, with the view that is remembered of it, and the styles that are assumed."""
    while True:
        style = rng.choice(STYLES.get(family, USUAL_STYLES))
        rules, before = random_table(family, rng)
        if family in HOUSES and rng.random() < 0.1:
            name, house = HOUSES[family][rng.integers(len(HOUSES[family]))]
            rules = rl.variant(name, **house)
        if rng.random() < 0.4:  # most positions are typed in with no score
            before = Standings.start(len(before.totals))._replace(steps=before.steps)
        for cut in cuts(rules, before, style, rng.random() < 0.15, rng):
            typed = rng.choice([*FORGOTTEN, "some", "none"], 3 * (rng.random() < 0.2), False)
            for view in filter(None, (remembered(cut.view, each) for each in ["history", *typed])):
                yield cut, view, () if rng.random() < MISTAKEN else cut.styles


def choices_of(game, seat, cards, stage, rng):
    """Deal these cards, as counts. Yields what the net is told of each choice, and the answers."""
    wild = game["wild_mask"] >> np.arange(53) & 1
    while places := cards.sum():
        worlds.list_choices(game, seat, places, stage)
        ways, true = game["ways_to"], np.zeros(len(game["choices"]), np.int8)
        lacking = ~(game["held"][seat] | (cards > 0) @ game["choices"][:FIRST_RUN])
        true[:FIRST_RUN] = cards * wild * (stage < worlds.ODD_CARDS)
        if not true.any():
            true[FIRST_RUN:] = ((game["choices"] & lacking == 0) & (ways > 0))[FIRST_RUN:]
        if not true.any():
            true[:FIRST_RUN] = cards
        yield game["ties"].view(np.uint32).copy(), game["so_far"].copy(), np.int8(ways), true
        choice, had = np.searchsorted(true.cumsum(), rng.random() * true.sum()), game["bag"].copy()
        stage = worlds.deal_choice(game, seat, choice, stage)
        cards = cards - (had - game["bag"])[:53]


def lots(game, cut, view, rng):
    """As a world is dealt: each seat with its true cards, and last the viewer with the buried."""
    seats = np.roll(range(game["seats"]), rng.integers(game["seats"]))
    left = np.array([np.bincount(hand, minlength=53) for hand in cut.hand.hands])
    left -= game["copies"][: len(seats)]
    for early in 1, 0:
        worlds.fill_bag(game, early)
        for seat in seats:
            cards = np.minimum(left[seat], game["bag"][:53])
            if cards.min() < 0 or cards.sum() != game["early_places" if early else "hidden"][seat]:
                return  # after a reshuffle, a world fixes some cards in one of several ways
            left[seat] -= cards
            yield seat, cards
    buried = np.bincount(list(cut.forgotten(view).elements()), minlength=53)
    yield view.seat, np.minimum(buried, game["bag"][:53])


def examples(family, rng):
    for cut, view, styles in views(family, rng):
        game = load_unknowns(view, cut.hand, styles)
        (of_cards, of_seats), telling = tells.features(game, view), tells.telling(game)
        for seat, cards in lots(game, cut, view, rng):
            plain = seat == view.seat or not view.playing[seat]
            stage = worlds.ODD_CARDS if plain else worlds.WILD_CARDS
            steps = list(choices_of(game, seat, cards, stage, rng))
            # A pile or a dropped hand is soon learned, and matters less.
            if steps and seat in (view.seat, *telling) and rng.random() < (0.3 if plain else 1):
                kept = np.resize(rng.permutation(len(steps)), STEPS)
                weights = (np.arange(STEPS) < len(steps)) * max(len(steps) / STEPS, 1)
                yield (
                    *(np.float16(of_cards[seat]), np.float32(of_seats[seat]), plain),
                    *map(np.array, zip(*(steps[n] for n in kept), strict=True)),
                    np.float32(weights / (4 if plain else 1)),
                )


def gather(family, count):
    found = examples(family, np.random.default_rng(1))
    first = next(found)
    columns = [np.empty((count, *np.shape(each)), np.asarray(each).dtype) for each in first]
    for row, example in enumerate(islice(found, count)):
        for column, each in zip(columns, example, strict=True):
            column[row] = each
    return columns


def log_loss(weights, ranges, batch):
    """For each hand, in nats."""
    of_cards, of_seats, plain, ties, so_far, ways, true, weight = batch
    of_cards, of_hand, alone = tells.net(weights | ranges, jnp.float32(of_cards), of_seats)
    hand = (of_hand[:, None] + so_far @ weights["from_so_far"]).clip(0) @ weights["from_hand"]
    cards = jnp.arange(53)
    ties = ties.reshape(-1, STEPS, TIES, 2).mT[:, :, cards // 32] >> jnp.uint32(cards % 32)[:, None]
    ties, scores = jnp.float32(ties & 1), []
    for role, choices in enumerate(CARDS_OF):
        own = slice(role * UNITS, (role + 1) * UNITS)
        units = choices @ ties @ weights["from_tie"][:, own] + hand[:, :, None, own]
        units += (choices @ of_cards[..., own])[:, None]
        scores.append(units.clip(0) @ weights["to_score"][role])
    scores[0] = jnp.where(plain[:, None, None], alone[:, None], scores[0])
    scores = jnp.where(ways > 0, jnp.dstack(scores) + jnp.log(ways.clip(1)), -1e9)
    losses = optax.softmax_cross_entropy(scores, true / true.sum(axis=-1, keepdims=True))
    return (losses * weight).sum(axis=1)


def range_of(features):
    """The rare extremes are cut off. A feature that never varies is held at its one value."""
    features = np.float32(features.reshape(-1, features.shape[-1]))
    low, high = np.quantile(features, [0.0005, 0.9995], axis=0)
    spread = np.maximum(features.std(axis=0, dtype=float), (high - low) / 4 + (high == low))
    return np.float16([low, high, features.mean(axis=0, dtype=float), spread]).astype(np.float32)


def untrained(of_card, of_seat, rng):
    shapes = {
        "seat": (of_seat, WHOLE), "seat_bias": (WHOLE,),
        "first": (5, of_card, FIRST), "seat_to_first": (WHOLE, FIRST),
        "pack": (FIRST, WHOLE), "seat_to_pack": (WHOLE, WHOLE),
        "second": (3, FIRST, SECOND), "pack_to_second": (WHOLE, SECOND),
        "last": (SECOND, ROLES * UNITS + 1), "pack_to_hand": (WHOLE, UNITS),
        "from_tie": (TIES, ROLES * UNITS), "from_so_far": (SO_FAR, UNITS),
        "from_hand": (UNITS, ROLES * UNITS), "to_score": (ROLES, UNITS),
    }  # fmt: skip
    return {
        name: np.float32(rng.normal(0, 0.5 / max(np.prod(shape[:-1]), 16) ** 0.5, shape))
        for name, shape in shapes.items()
    }


def train(columns, rng):
    ranges = {"card_range": range_of(columns[0][:20_000]), "seat_range": range_of(columns[1])}
    weights = untrained(columns[0].shape[-1], columns[1].shape[-1], rng)
    batches = (len(columns[0]) - HELD_OUT) // BATCH
    rate = optax.linear_onecycle_schedule(EPOCHS * batches, LEARNING_RATE, 0.02, 0.98)
    optimiser = optax.contrib.muon(rate, weight_decay=DECAY, adam_weight_decay=DECAY)
    state = optimiser.init(weights)

    @jax.jit
    def step(weights, state, batch):
        of_part = partial(jax.grad(lambda *given: log_loss(*given).mean()), weights, ranges)
        gradient = jax.tree.map(lambda each: each.mean(axis=0), jax.lax.map(of_part, batch))
        change, state = optimiser.update(gradient, state, weights)
        return optax.apply_updates(weights, change), state

    loss_of = jax.jit(log_loss)
    for _ in range(EPOCHS):
        order = HELD_OUT + rng.permutation(batches * BATCH)
        for rows in order.reshape(batches, -1, PART):
            weights, state = step(weights, state, [column[rows] for column in columns])
        loss = loss_of(weights, ranges, [column[:HELD_OUT] for column in columns]).mean()
        print(f"On hands held out, the log loss is {loss:.3f}", flush=True)
    return weights | ranges


def usual_throws(family, rng):
    """By the number of a seat's discards, the means of what the policy is told of them."""
    found = [[] for _ in range(MOST_THROWS)]
    while len(found[-1]) < 40:
        for cut in cuts(*random_table(family, rng), "expert", False, rng):
            game = load_unknowns(cut.view, cut.hand, ())
            moves = [(event.seat, event.move.action) for event in cut.view.history]
            for seat in range(game["seats"]):
                if (throws := moves.count((seat, "discard"))) < MOST_THROWS:
                    found[throws].append([game[name][seat] for name in THROWS])
    return np.rint([np.mean(each, axis=0) for each in found]).astype(int)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    family, rng = parser.parse_args().family, np.random.default_rng(0)
    save(family, throws=usual_throws(family, rng))
    weights = train(gather(family, HANDS[family]), rng)
    save(family, **{f"worlds/{name}": np.float16(each) for name, each in weights.items()})


if __name__ == "__main__":
    main()
