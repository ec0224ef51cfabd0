"""Prints a digest of what the machine code gives, to compare one build or processor with another.

An argument names the x86 processor whose code is to run, in place of this machine's best.
"""

import sys
from hashlib import sha256

import rummylab as rl
from rummylab.analysis.play_out import Playouts
from rummylab.engine.standings import Standings
from rummylab.machine_code import loading
from rummylab.playouts.state import ENDING, TURNS, WINNER

if sys.argv[1:]:
    loading.PROCESSORS["x86_64"] = {sys.argv[1]: ()}
for name, rules in rl.VARIANTS.items():
    seats, digest = max(rules.deal.min_players, min(rules.deal.max_players, 3)), sha256()
    game = rl.Game(rules, seats, seed=1)
    for _ in range(5):
        game.play(rl.bots.simple(game.view()))
    for start in (rules, Standings.start(seats)), game.view():
        for block in Playouts(start, [rl.bots.expert] * seats, 1).blocks(range(100), [None], 1):
            digest.update(block[:, :, [*range(seats), WINNER, ENDING, TURNS]].tobytes())
    wild = "5" if rules.deal.open_joker else None
    hands, step = rl.deal_hands(rules, 5000, seed=1), 3 if rules.contracts else None
    digest.update(rl.score_hands(hands, rules, wild, step).tobytes())
    print(name, digest.hexdigest()[:16])
