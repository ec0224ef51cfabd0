"""The figures for every discard and draw at once are those of trying each pair in turn."""

from random import Random

import pytest

from rummylab.cards import CARDS
from rummylab.optimiser import cards_missing, least_score, outlook, outlooks_by_discard
from rummylab.optimiser.arranging import SharedSearch
from rummylab.optimiser.search import every_draw
from rummylab.rules.variants import VARIANTS
from tests.effort import EFFORT
from tests.optimiser.random_hands import dense_pack, house_rules, with_small_contract


def outlooks(name, count):
    """Under random house rules, the outlook after each discard and after none."""
    for seed in range(count * EFFORT):
        rng = Random(f"outs {name} {seed}")
        rules, contract = (
            house_rules(name, rng, **({"ace": "round"} if seed % 4 == 0 else {})),
            None,
        )
        if rules.contracts and seed % 5:
            rules, contract = with_small_contract(rules, rng)
        pack = dense_pack(rules, rng)
        cards = [*pack[: rng.randint(0, 8)], *rng.sample(CARDS[:52], rng.randint(1, 3))]
        wilds = [card for card in CARDS if rules.wild[card]]
        unseen = [*pack[-8:], *rng.sample(CARDS[:52], 6), *wilds[-3:]]
        yield rules, contract, outlook(cards, unseen, rules, contract)
        for kept in outlooks_by_discard(cards, unseen, rules, contract).values():
            yield rules, contract, kept


def count_helpful_draws(name, count):
    helpful = 0
    for rules, contract, kept in outlooks(name, count):
        case, search = (
            (kept.cards, kept.discard, contract, rules.settings),
            SharedSearch(rules, contract),
        )
        assert kept.score == least_score(kept.cards, rules, contract), case
        for card, score in kept.scores_after.items():
            hand = (*kept.cards, card)
            is_out = contract and contract.whole_hand and not cards_missing(hand, rules, contract)
            assert score == (0 if is_out else search.least(hand, discards=1)), (card, case)
            helpful += score < kept.score
    return helpful


@pytest.mark.parametrize("name", ["gin", "500", "indian", "ten-step", "twelve-step", "liverpool"])
def test_the_score_after_each_draw_is_the_least(name):
    assert count_helpful_draws(name, 25) > 100


@pytest.mark.parametrize("name", ["indian", "twelve-step"])
def test_a_hand_with_too_many_choices_for_one_search_has_the_same_scores(name, monkeypatch):
    monkeypatch.setattr(every_draw, "MOST_STEPS", 0)
    assert count_helpful_draws(name, 10) > 50


@pytest.mark.parametrize(
    "name", ["indian", *(n for n, rules in VARIANTS.items() if rules.contracts)]
)
def test_an_out_leaves_one_card_fewer_missing(name):
    outs = others = 0
    for rules, contract, kept in outlooks(name, 40 if name == "indian" else 15):
        discards = 0 if contract and not contract.whole_hand else 1
        for card in kept.unseen if kept.missing else ():
            nearer = (
                cards_missing((*kept.cards, card), rules, contract, discards=discards)
                < kept.missing
            )
            assert (card in kept.outs) == nearer, (card, kept.cards, contract, rules.settings)
            outs, others = outs + nearer, others + (not nearer)
    assert min(outs, others) > 100
