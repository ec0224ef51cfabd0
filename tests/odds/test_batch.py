import multiprocessing
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rummylab as rl
from rummylab.cards import CARDS, Cards, read_cards
from rummylab.long_work.threads import in_threads
from rummylab.odds import batch

TUTORIAL = "7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s"


def text(hand):
    return str(Cards(CARDS[card] for card in hand))


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_deal_is_the_smallest_tables_and_never_outruns_its_pack(name):
    rules = rl.VARIANTS[name]
    hands = rl.deal_hands(name, 2000, seed=1)
    assert (hands.dtype, hands.shape) == (np.uint8, (2000, rules.hand_size(rules.deal.min_players)))
    most = (hands[:, :, None] == np.arange(53)).sum(axis=1).max(axis=0)
    in_pack = np.bincount(rules.pack(rules.deal.min_players), minlength=53)
    assert (most <= in_pack).all()
    assert ((most > 0) == (in_pack > 0)).all()


def test_the_table_and_the_step_set_the_hand_size_unless_cards_does():
    assert rl.deal_hands("basic", 1, players=5).shape == (1, 6)
    assert rl.deal_hands("liverpool", 1, step=5).shape == (1, 12)
    assert rl.deal_hands("ten-step", 0, cards=17).shape == (0, 17)


def test_every_card_is_as_likely_in_every_place_whatever_the_hand_before():
    hands = rl.deal_hands("gin", 100_000, seed=2).astype(int)
    for column in [0, 9]:
        pairs = np.bincount(52 * hands[:-1, column] + hands[1:, column], minlength=52 * 52)
        assert stats.chisquare(pairs).pvalue > 0.001


def test_a_seed_fixes_the_deal_for_any_count_and_any_number_of_threads():
    count = 3 * batch.DEALT_TOGETHER + 5
    hands = rl.deal_hands("indian", count, seed=1, jobs=1)
    assert np.array_equal(hands, rl.deal_hands("indian", count, seed=1, jobs=3))
    assert np.array_equal(hands[:100], rl.deal_hands("indian", 100, seed=1))
    assert len(np.unique(hands.view("V13"))) == count
    assert not np.array_equal(rl.deal_hands("indian", 5), rl.deal_hands("indian", 5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": -1}, "number of hands"),
        ({"count": 2.5}, "number of hands"),
        ({"count": 10**18}, "memory"),
        ({"seed": -1}, "seed"),
        ({"cards": 31}, "from 1 to 30"),
        ({"players": 3}, "players"),
        ({"step": 1}, "no contracts"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_an_impossible_deal_is_refused(options, message):
    with pytest.raises(rl.RummyError, match=message):
        rl.deal_hands("gin", **{"count": 1} | options)


@pytest.mark.parametrize(
    "convert",
    [
        lambda hands: hands.astype(">i8"),
        lambda hands: hands.astype(object),
        lambda hands: np.asfortranarray(hands),
        lambda hands: np.repeat(hands, 2, axis=1)[:, ::-2],
        lambda hands: np.broadcast_to(hands, hands.shape),  # read-only
        lambda hands: np.ma.array(hands, mask=False),
        lambda hands: hands.tolist(),
        lambda hands: pd.DataFrame(hands),
        lambda hands: map(text, hands),
        lambda hands: np.array([text(hand).upper() for hand in hands]),
        lambda hands: pd.Series(map(text, hands), index=range(len(hands), 0, -1)),
        lambda hands: pd.Series(map(text, hands), dtype="category"),
    ],
)
def test_hands_score_alike_in_every_form(convert):
    hands = rl.deal_hands("500", 20, seed=1)
    expected = [rl.optimise(hand, "500").score for hand in hands]
    assert list(rl.score_hands(convert(hands), "500")) == expected


def test_hands_may_differ_in_size_and_spelling():
    hands = ["7c 8c 9c", "", "10♥, J♥, Q♥, 2♣", "4d 5d 6d 7d 8d 7c 7s", ["Ks", "Kd"]]
    assert list(rl.score_hands(hands, "gin")) == [0, 0, 2, 8, 20]


@pytest.mark.parametrize("nothing", [[], np.array([]), np.empty((0, 10), int), pd.Series([])])
def test_no_hands_have_no_scores(nothing):
    assert rl.score_hands(nothing, "indian", wild=[]).shape == (0,)


def test_each_hand_may_have_its_own_wild_rank():
    wilds = ["3", 3, 3.0, "3h", rl.Card("3c"), "X", "4", None, float("nan"), ""]
    expected = [rl.optimise(TUTORIAL, "indian", wild).score for wild in wilds]
    assert expected[:5] == [28] * 5
    assert list(rl.score_hands([TUTORIAL] * len(wilds), "indian", wilds)) == expected
    cards = pd.Series([rl.Card("3c")], dtype=object)
    assert list(rl.score_hands([TUTORIAL], "indian", cards)) == [28]


def test_rows_keep_their_order_across_segments_blocks_and_threads(monkeypatch):
    hands = rl.deal_hands("indian", 30_000, seed=3)
    wilds = np.random.default_rng(3).choice(["3", "K"], len(hands))
    alone = {wild: rl.score_hands(hands, "indian", wild, jobs=1) for wild in "3K"}
    monkeypatch.setattr(batch, "SEGMENT", 11_000)
    mixed = rl.score_hands(hands, "indian", wilds, jobs=3)
    assert np.array_equal(mixed, np.where(wilds == "3", alone["3"], alone["K"]))


def with_card(card, dtype):
    hands = rl.deal_hands("gin", 5, seed=1).astype(dtype)
    hands[3, 1] = hands[3, 0] if card is None else card
    return hands


@pytest.mark.parametrize("name", ["gin", rl.variant("gin", min_set=4)], ids=["table", "search"])
@pytest.mark.parametrize(
    ("hands", "message"),
    [
        (lambda: with_card(53, np.uint8), "Row 3 .* 53 is not a card"),
        (lambda: with_card(256, np.int16), "Row 3 .* 256 is not a card"),
        (lambda: with_card(-1, np.int8), "Row 3 .* -1 is not a card"),
        (lambda: with_card(52, np.uint8), "Row 3 .* without jokers"),
        (lambda: with_card(None, np.uint8), "Row 3 .* appears 2 times"),
        (lambda: np.ma.masked_equal(with_card(99, int), 99), "Row 3 .* masked"),
        (lambda: with_card(1, float), "integers, not float64"),
        (lambda: with_card(1, bool), "integers, not bool"),
        (lambda: np.arange(10), "two dimensions"),
        (lambda: np.zeros((2, 2, 2), int), "two dimensions"),
        (lambda: np.arange(31)[None], "up to 30 cards"),
        (lambda: ["Ac", text(range(31))], "Row 1 .* up to 30 cards"),
        (lambda: ["Ac", "Ac 2c", "Ac Ac"], "Row 2 .* appears 2 times"),
        (lambda: ["Ac", "Zz"], "Row 1 .*'Zz' is not a card"),
        (lambda: pd.Series(["Ac", None]), "Row 1 "),
        (lambda: [[1, 2], [1.5, 2]], "Row 1 "),
        (lambda: read_cards("Ac 2c 3c"), "For one hand"),
        (lambda: pd.DataFrame({"cards": ["Ac"], "player": ["Asha"]}), "called 'hand'"),
        (lambda: "Ac 2c 3c", "For one hand"),
        (lambda: None, "list of hands"),
    ],
)
def test_malformed_hands_are_refused(hands, message, name):
    with pytest.raises(rl.CardError, match=message):
        rl.score_hands(hands(), name)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("indian", {"wild": ["3"]}, "2 hands, but wild has 1"),
        ("indian", {"wild": ["3", "Z"]}, "Row 1 .* not a rank"),
        ("indian", {"wild": [["3"], ["4"]]}, "one value"),
        ("indian", {"wild": {"3", "4"}}, "one value"),
        ("gin", {"wild": "3"}, "no open joker"),
        ("ten-step", {"step": [1, 11]}, "Row 1 .* from 1 to 10"),
    ],
)
def test_a_wrong_wild_or_step_is_refused(name, options, message):
    with pytest.raises(rl.RummyError, match=message):
        rl.score_hands(["Ac", "2c"], name, **options)


def test_wide_integers_are_never_copied_whole():
    hands = rl.deal_hands("gin", 3_000_000, seed=1).astype(np.int16)
    rl.score_hands(hands[:1], "gin")
    tracemalloc.start()
    scores = rl.score_hands(hands, "gin", jobs=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - scores.nbytes < hands.size / 4


def test_an_interrupt_drops_the_waiting_work_and_leaves_no_thread():
    begun, threads = [], threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        for _ in in_threads((lambda: begun.append(1) for _ in range(1000)), 2):
            raise KeyboardInterrupt
    assert len(begun) <= 5
    assert threading.active_count() == threads


def total_score(seed):
    return int(rl.score_hands(rl.deal_hands("indian", 10_000, seed), "indian", "3", jobs=2).sum())


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_can_score_after_its_parent_has():
    expected = total_score(1)
    context = multiprocessing.get_context("fork")
    worker = context.Process(target=lambda: sys.exit(total_score(1) != expected), daemon=True)
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0


@pytest.mark.parametrize("jobs", [None, -2])
def test_jobs_is_read_as_it_is_for_a_simulation(jobs):
    assert rl.score_hands(["Ks Kd Kc 2h"], "gin", jobs=jobs).tolist() == [2]


def test_a_frame_whose_hand_column_is_a_number_is_told_what_to_pass():
    with pytest.raises(rl.RummyError, match=r"log\.hands\.cards"):
        rl.score_hands(rl.simulate("gin", hands=1, seed=1).hands, "gin")
