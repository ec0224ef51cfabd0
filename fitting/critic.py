"""Fit the critic of dealt hands, after worlds.py: python fitting/critic.py FAMILY

Each true hand is set among some that the net deals in its place. The critic's chance of keeping a
hand should pick out the true one, so that the hands it keeps are like true ones.
"""

import argparse
from itertools import islice

import jax
import jax.numpy as jnp
import numpy as np
import optax
from tables import TABLES, save
from worlds import lots, views

from rummylab.playouts import tells, worlds
from rummylab.playouts.runner import load_unknowns
from rummylab.playouts.state import SO_FAR, UNITS

#: By family, how many true hands it learns from. Gathering 100,000 takes about four minutes.
HANDS = dict.fromkeys(TABLES, 80_000) | {"knock": 400_000, "points": 400_000}
DEALT, HELD_OUT = 8, 8000
EPOCHS, BATCH, LEARNING_RATE, DECAY = 30, 256, 0.004, 0.05
#: What it costs to send hands back, since each takes time to deal again.
THRIFT = 0.004


def told(game, seat):
    worlds.tell_the_critic(game, seat)
    return game["so_far"].copy()


def examples(family, rng):
    """The seat's units, and what the critic is told of each hand. The true one is last."""
    for cut, view, styles in views(family, rng):
        tells.write(game := load_unknowns(view, cut.hand, styles), view)
        for seat, cards in lots(game, cut, view, rng):
            judged, before, hands = game["by_the_net"] >> seat & 1, game["words"].copy(), []
            for _ in range(DEALT if judged and cards.any() else 0):
                game["luck"] = rng.integers(2**60)
                worlds.deal_by_the_net(game, seat, cards.sum())
                hands.append(told(game, seat))
                game["words"] = before
            for card in np.repeat(range(53), cards):
                worlds.deal_choice(game, seat, card, worlds.ODD_CARDS)
            if hands:
                yield game["seat_units"][seat].copy(), [*hands, told(game, seat)]


def losses(weights, seats, hands):
    """The log loss of picking the true hand, and the log of the deals that a kept hand takes."""
    units = (seats @ weights["seat_to_critic"])[:, None] + hands @ weights["to_critic"]
    kept = jax.nn.log_sigmoid(units.clip(0) @ weights["to_verdict"])
    deals = jnp.log(DEALT) - jax.nn.logsumexp(kept[:, :-1], axis=1)
    return -jax.nn.log_softmax(kept)[:, -1].mean(), deals.mean()


def train(seats, hands, rng):
    shapes = {"seat_to_critic": (UNITS, UNITS), "to_critic": (SO_FAR, UNITS), "to_verdict": UNITS}
    weights = {name: np.float32(rng.normal(0, 0.05, shape)) for name, shape in shapes.items()}
    batches = (len(seats) - HELD_OUT) // BATCH
    rate = optax.linear_onecycle_schedule(EPOCHS * batches, LEARNING_RATE, 0.02, 0.98)
    optimiser = optax.adamw(rate, weight_decay=DECAY)
    state = optimiser.init(weights)

    @jax.jit
    def step(weights, state, *batch):
        gradient = jax.grad(lambda w: jnp.array(losses(w, *batch)) @ np.r_[1, THRIFT])(weights)
        change, state = optimiser.update(gradient, state, weights)
        return optax.apply_updates(weights, change), state

    for _ in range(EPOCHS):
        for rows in HELD_OUT + rng.permutation(batches * BATCH).reshape(batches, BATCH):
            weights, state = step(weights, state, seats[rows], hands[rows])
    loss, deals = losses(weights, seats[:HELD_OUT], hands[:HELD_OUT])
    print(f"It gains {np.log(DEALT + 1) - loss:.3f} nats, for {np.exp(deals):.1f} deals a hand")
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    family, rng = parser.parse_args().family, np.random.default_rng(2)
    found = islice(examples(family, rng), HANDS[family])
    seats, hands = map(np.float32, zip(*found, strict=True))
    weights = train(seats, hands, rng)
    save(family, **{f"worlds/{name}": np.float16(each) for name, each in weights.items()})


if __name__ == "__main__":
    main()
