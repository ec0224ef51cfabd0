"""An event's transfers are just what the referee did with the cards."""

from collections import Counter
from random import Random

import pytest

import rummylab as rl
from rummylab.engine.events import as_others_see
from rummylab.engine.match import Match
from rummylab.engine.position import UNSEEN
from rummylab.engine.seats import read_players
from tests.engine.scenes import at, play
from tests.engine.test_random_play import pick


def places(hand):
    table = [card for meld in hand.melds for card in meld]
    piles = {"stock": hand.stock, "discards": hand.discards, "table": table}
    return {place: Counter(cards) for place, cards in [*piles.items(), *enumerate(hand.hands)]}


@pytest.mark.parametrize(
    ("name", "house", "corners"),
    [
        ("500", {}, {"take", "meld", "lay"}),
        ("basic", {"call_discard": True}, {"call", "discards turned over"}),
        ("ten-step", {"penalty_cards": 3}, {"buy", "give", "discards shuffled"}),
        ("twelve-step", {}, {"swap"}),
    ],
)
def test_transfers_account_for_every_card_that_moves(name, house, corners):
    rules, rng, met = rl.variant(name, **house), Random(1), set()
    match = Match(rules, read_players(4, rules), seed=1)
    while not corners <= met:
        if not match.in_play:
            match.deal()
        hand = match.hand
        expected, event = places(hand), match.play(pick(hand.view(hand.pending[0][1]), rng))
        for transfer, seen in zip(event.transfers, as_others_see(event).transfers, strict=True):
            expected[transfer.source].subtract(transfer.cards)
            expected[transfer.target].update(transfer.cards)
            face_down = transfer.target in range(4) and transfer.source in ("stock", *range(4))
            hidden = transfer._replace(cards=(UNSEEN,) * len(transfer.cards))
            assert seen == (hidden if face_down else transfer)
        assert expected == places(hand)
        met |= {event.move.action, str(event.outcome)}


def test_only_its_player_sees_the_card_that_closes_a_show():
    game = play(at("indian", "2c 3c 4c 5h 6h 7h 9c 9d 9h Kc Kd Kh Ks Js", wild="Q"), "show Js")
    (laid, own), (seen, closed) = (game.view(seat).history[-1].transfers for seat in (0, 1))
    assert (laid, laid.target, len(laid.cards)) == (seen, "table", 13)
    assert (own, closed) == ((0, "aside", (rl.Card("Js"),)), (0, "aside", (UNSEEN,)))
