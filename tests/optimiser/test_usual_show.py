"""The short cut for a show's usual rules finds what the main search does."""

from random import Random

import rummylab as rl
from rummylab.cards import RANKS, read_cards
from rummylab.optimiser import arrange, as_grouped, least_score
from rummylab.optimiser.search.usual_show import best_groups


def test_its_groups_are_as_good_as_the_main_searchs():
    rng, complete = Random(1), 0
    for _ in range(300):
        rules = rl.VARIANTS["indian"].with_wild(rng.choice(RANKS))
        # A narrow pack makes hands whose melds compete for their cards.
        low, ranks, suits = rng.randrange(13), rng.choice([5, 7, 13]), rng.choice([2, 3, 4])
        pack = [
            card
            for card in rules.pack(2)
            if rules.wild[card] or ((card.rank - low) % 13 < ranks and card.suit < suits)
        ]
        hand = rng.sample(pack, rng.choice([9, 13, 14]))
        if found := best_groups(hand, rules):
            cost, laid, best = found[0], as_grouped(found[1], rules), arrange(hand, rules)
            assert sorted(laid.cards) == sorted(hand)
            assert (laid.uncapped, laid.qualifies) == (best.uncapped, best.qualifies)
            assert (cost == 0) == laid.complete == best.complete
            assert least_score(hand, rules) == best.score
            complete += best.complete
    assert complete > 10


def test_it_leaves_other_rules_to_the_main_search():
    hand = read_cards("2c 3c 4c 6d 7d 8d 9h 9s 9c Kd Ks Kh 5s")
    assert best_groups(hand, rl.VARIANTS["indian"])
    assert best_groups(hand, rl.variant("indian", runs_needed=3)) is None
