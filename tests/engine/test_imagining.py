"""A world fits all that one seat has seen, and rests on nothing else."""

import json
import pickle
from collections import Counter
from random import Random

import pytest

import rummylab as rl
from rummylab.cards import Cards, read_cards
from rummylab.engine.hidden.imagining import unknowns, world
from rummylab.engine.hidden.inference import known_cards, unseen
from rummylab.rules.variants import RECIPES
from tests.effort import EFFORT
from tests.engine.hidden import all_cards, rearranged
from tests.engine.scenes import at, play
from tests.engine.test_random_play import house_rules, pick

DOWN = "9c 9d 9s / 5c 5d 5s"
VALID = "Kh Kc Kd / 9h Th Jh / 6d 7d 8d 9d / 2d 2s X"


def hands_of(game):
    return [game.view(seat).hand for seat in range(len(game.players))]


def worlds(game, seat, count=20):
    view = game.view(seat)
    found = [view.imagine(seed) for seed in range(count)]
    assert all(same_view(each, view) for each in found)
    return found


def same_view(game, view):
    seen, buried = game.view(view.seat), unknowns(view).buried
    unburied = [[c for n, c in enumerate(v.discards) if n not in buried] for v in (seen, view)]
    return unburied[0] == unburied[1] and seen._replace(discards=view.discards) == view


def always_holds(game, viewer, seat, cards):
    wanted = Counter(read_cards(cards))
    return all(wanted <= Counter(each.view(seat).hand) for each in worlds(game, viewer))


def any_deal(view, rng):
    """Hands and a stock that follow `Unknowns`."""
    unknown = unknowns(view)
    early, pool = (rng.sample(cards, len(cards)) for cards in (unknown.early, unknown.pool))
    hands = []
    for known, places, count in zip(unknown.known, unknown.early_places, view.counts, strict=True):
        hand = [*known, *(early.pop() for _ in range(places))]
        hands.append(Cards(hand + [pool.pop() for _ in range(count - len(hand))]))
    assert early == []
    return hands, unknown.stock or Cards(pool[: view.stock])


def check_worlds(game, rng, tmp_path):
    seat, seed = rng.randrange(len(game.players)), rng.randrange(1000)
    view = game.view(seat)
    imagined = view.imagine(seed)
    assert same_view(imagined, view)
    assert all_cards(imagined) == all_cards(game)
    assert rearranged(game, seat, rng).view(seat).imagine(seed).record == imagined.record
    assert pickle.loads(pickle.dumps(imagined)).view(seat) == imagined.view(seat)
    if view.decision != "cut":
        for known, hand in zip(known_cards(view), hands_of(game), strict=True):
            assert Counter(known) <= Counter(hand)

    hands, stock = any_deal(view, rng)
    try:
        dealt = rl.Game.from_match(world(view, hands, stock, seed))
    except rl.IllegalMove:
        assert view.decision == "play"
        assert view.mover != seat
    else:
        assert same_view(dealt, view)
        if view.decision != "cut":
            assert list(map(sorted, hands_of(dealt))) == list(map(sorted, hands))

    twin = imagined.copy()
    twin.play(pick(twin.view(), rng))
    if view.start.standing_cut is None and not (
        view.start.before.rejoins or view.start.before.games
    ):
        (tmp_path / "world.jsonl").unlink(missing_ok=True)
        twin.log.save(tmp_path / "world.jsonl")
        assert rl.read_log(tmp_path / "world.jsonl").records == (twin.record,)
    twin.undo()
    assert twin.view(seat) == imagined.view(seat)
    return imagined


def play_and_imagine(game, rng, tmp_path, often=0.03):
    last, met = None, set()
    while not game.over:
        view = game.view()
        if view.decision not in met or rng.random() < often:
            last = check_worlds(game, rng, tmp_path)
        met.add(view.decision)
        game.play(pick(view, rng))
    while not last.over:
        last.play(pick(last.view(), rng))
    assert last.winners


@pytest.mark.parametrize("table", ["min_players", "max_players"])
@pytest.mark.parametrize("name", rl.VARIANTS)
def test_worlds_fit_in_every_variant(name, table, tmp_path):
    rules = rl.variant(name, turn_limit=30, hand_limit=2)
    play_and_imagine(rl.Game(rules, rules.settings[table], seed=1), Random(1), tmp_path, 0.02)


@pytest.mark.parametrize("name", RECIPES)
def test_worlds_fit_in_every_recipe(name, tmp_path):
    rules = rl.variant(name, turn_limit=20, hand_limit=2)
    play_and_imagine(rl.Game(rules, seed=1), Random(1), tmp_path)


@pytest.mark.parametrize("seed", range(10 * EFFORT))
def test_worlds_fit_under_random_house_rules(seed, tmp_path):
    rng, rules = Random(seed), rl.variant(house_rules(seed), turn_limit=30, hand_limit=2)
    players = rng.randint(rules.deal.min_players, rules.deal.max_players)
    if seed % 2:
        phase = rng.choice(["draw" if rules.deal.extra_card else "deal", "draw", "play"])
        game = rl.position(rules, players=players, stock_size=2, phase=phase, seed=seed)
    else:
        game = rl.Game(rules, players, seed)
    play_and_imagine(game, rng, tmp_path)


@pytest.mark.parametrize("name", ["indian", "ten-step"])
def test_worlds_fit_after_many_gifts_and_reshuffles(name, tmp_path):
    melds = [DOWN, "Kc Kd Ks / 4c 4d 4s"] if name == "ten-step" else []
    game = at(name, *[None] * 5, melds=melds, stock_size=9, second_empty_stock="shuffle")
    rng = Random(1)
    for made in range(1, 401):
        view = game.view()
        plain = [m for m in view.options() if m.action in ("draw", "discard", "call", "give")]
        game.play(rng.choice(plain or view.options()))
        if made % 100 == 0:
            check_worlds(game, rng, tmp_path)
    events = game.record.hands[0].events
    assert sum(event.move.action == "give" or event.outcome.shuffled for event in events) > 2


def test_a_seed_fixes_the_world_and_each_seed_has_its_own():
    view = rl.Game("gin", seed=1).view()
    assert view.imagine(seed=1).record == view.imagine(seed=1).record
    assert len({hands_of(view.imagine(seed))[1 - view.seat] for seed in (1, 2, None, None)}) == 4


def test_every_unseen_card_is_as_likely_as_the_next():
    game = play(at("gin", discards="Qh", turns=0), "take")
    held = Counter(card for each in worlds(game, 0, 410) for card in each.view(1).hand)
    assert len(held) == 41
    assert 65 < min(held.values()) <= max(held.values()) < 135  # 100 each, give or take 9


def test_a_world_foresees_neither_a_reshuffle_nor_the_next_deal():
    game = at("indian", stock_size=0, deals=2)
    real, *imagined = (play(each, "draw", "discard " + str(each.view().hand[0]), "drop")
                       for each in [game.copy(), *worlds(game, 0, 3)])  # fmt: skip
    for each in imagined:
        assert each.record.hands[0].events[0].luck != real.record.hands[0].events[0].luck
        assert each.view().hand != real.view().hand


def test_a_card_picked_up_stays_with_its_holder():
    game = play(at("basic", "2c 5d 9h", "3c 6d Th", discards="Ks"), "take", "discard 2c")
    assert always_holds(game, 1, 0, "Ks")
    assert not always_holds(game, 1, 0, "5d")


def test_a_card_thrown_in_the_turn_it_was_taken_shows_a_second_copy():
    game = at("basic", "Ks 5d 9h", "3c 6d Th", discards="Ks", packs=2)
    assert always_holds(play(game, "take", "discard Ks"), 1, 0, "Ks")


def test_a_freed_wild_card_is_known():
    game = at("liverpool", "6h Kd 2c", "3c", "4c", melds=[DOWN, "4h 5h X 7h"], phase="play")
    assert always_holds(play(game, "swap 6h on 3"), 1, 0, "X")


def test_after_a_reshuffle_the_stock_holds_only_cards_that_were_shuffled():
    game = at("indian", None, None, None, stock_size=0)
    shuffled = Counter(game.view().discards[:-1])
    for each in worlds(play(game, "draw"), 1):
        assert Counter(each.record.hands[0].events[0].luck) == shuffled


def test_a_pile_turned_over_is_known_in_order():
    game = at("basic", stock_size=0)
    pile = game.view().discards
    assert unknowns(play(game, "draw").view(1)).stock == pile[1:]
    assert always_holds(game, 1, 0, pile[:1])


def test_a_gift_is_with_the_offender_for_those_who_saw_it():
    game = at("ten-step", "9h Kd", "Ac Qd 3c 4c", "3d 4d", melds=[DOWN], phase="play")
    play(game, "discard 9h", "call", "give Ac", "pass")
    assert always_holds(game, 1, 0, "Ac")
    assert not always_holds(game, 2, 0, "Ac")


def test_a_face_down_gift_may_turn_out_to_be_a_card_picked_up():
    hands = (
        "9h Kd Qc",
        "2h Qd 3c 6s 6d Js Jd",
        "3d 4d Ac",
    )  # the last holds the only other ace of clubs
    game = at("ten-step", *hands, melds=[DOWN], discards="Ac", stock="7c 7d 8c 8d 8h", turn=1,
              buys_left=0, packs=2)  # fmt: skip
    play(game, "take", "discard 3c", "draw", "discard 3d", "draw", "discard 9h")
    play(game, "call", "give Ac", "pass")
    assert known_cards(game.view(2))[1] == []
    play(game, "draw", "discard Qd", "draw", "discard 4d", "draw", "discard Ac")
    for each in worlds(game, 2):
        assert "give Ac" in [str(event.move) for event in each.record.hands[0].events]


def test_a_valid_show_is_kept_and_its_closed_card_is_dealt_afresh():
    game = play(at("indian", f"{VALID} 5s", None, wild="3h"), f"show 5s: {VALID}")
    assert always_holds(game, 1, 0, VALID)
    assert len({each.record.hands[0].events[0].move.card for each in worlds(game, 1)}) > 5


def test_a_mover_who_must_go_out_is_dealt_cards_that_can():
    hand = "2c 3c 4c 9d 9h 9s Jh Qh Kh 5s 6s 7s 8s Kd"
    game = play(at("basic", hand, None, phase="play"), "meld 2c 3c 4c / 9d 9h 9s")
    for each in worlds(game, 1, 2):
        assert len(rl.optimise(each.view().hand, "basic", table=each.view().melds).leftover) <= 1


def test_a_deal_that_does_not_fit_is_refused():
    game = play(at("basic", "2c 5d 9h", "3c 6d Th", discards="Ks"), "take", "discard 2c")
    view = game.view(1)
    (theirs, mine), stock = any_deal(view, Random(1))
    for hands, pile, reason in [
        ([stock[:3], mine], theirs + stock[3:], "K♠ cannot be in the stock"),
        ([stock[:3], mine], stock, "known to hold K♠"),
        ([theirs[:2] + mine[:1], mine], stock, "cannot hold 3♣"),
        ([theirs, mine], stock[1:], "sizes"),
    ]:
        with pytest.raises(rl.IllegalMove, match=reason):
            world(view, hands, pile, 1)


def test_a_finished_game_or_an_altered_view_has_no_world():
    with pytest.raises(rl.RummyError, match="is over"):
        play(at("indian"), "drop").view().imagine()
    with pytest.raises(rl.RummyError, match="altered"):
        at("gin").view()._replace(totals=(90, 0)).imagine()


def test_invented_discards_are_unseen_and_dealt_afresh():
    game = at("gin", discards="4d Qh", stock_size=12)
    view = game.view()
    assert (len(view.discards), unknowns(view).buried) == (20, range(18))
    assert sum(unseen(view)) == 52 - 10 - 2
    assert view.discards[0] in {card for each in worlds(game, 0) for card in each.view(1).hand}


def test_no_world_rests_on_the_invented_discards():
    views = [at("gin", VALID[:30] + " 9d", discards="Qh", stock_size=12, seed=seed).view()
             for seed in (1, 2)]  # fmt: skip
    assert views[0].discards != views[1].discards
    assert hands_of(views[0].imagine(1)) == hands_of(views[1].imagine(1))


def test_an_invented_discard_is_seen_once_it_shows():
    game = at("gin", discards="Qh", stock_size=12)
    assert unknowns(play(game, "take").view()).buried == range(18)
    assert unknowns(at("500", stock_size=12).view()).buried == range(0)
    assert unknowns(at("oklahoma", discards="Qh", stock_size=12).view()).buried == range(1, 19)


def test_which_discards_were_invented_is_saved(tmp_path):
    game, file = at("gin", stock_size=12), tmp_path / "game.jsonl"
    game.log.save(file)
    assert rl.Game.from_record(rl.read_log(file).records[0]).view() == game.view()
    *head, deal = file.read_text().splitlines()
    for fault in ({"buried": [0, 99]}, {"buried": [3]}, {"dice": "six"}):
        file.write_text("\n".join([*head, json.dumps(json.loads(deal) | fault)]))
        with pytest.raises(rl.RummyError, match=next(iter(fault))):
            rl.read_log(file)


def test_a_pool_goes_on_without_those_who_are_out(tmp_path):
    game = at("indian", None, None, None, totals=[100, 0, 0], format="pool")
    play(game, "drop", "drop")
    assert game.view().playing == (False, True, True)
    assert check_worlds(game, Random(1), tmp_path).view(0).hand == ()


def test_whoever_may_rejoin_has_seen_the_hands_that_were_scored(tmp_path):
    game = at("indian", f"{VALID} 5s", None, None, None, wild="3h", totals=[0, 100, 100, 0],
              format="pool", rejoin=True, cap=60)  # fmt: skip
    play(game, f"show 5s: {VALID}", "arrange", "arrange", f"arrange {game.view(3).hand}")
    for answer in ("rejoin", "pass"):
        assert game.view().decision == "rejoin"
        imagined = check_worlds(game, Random(1), tmp_path)
        assert imagined.results[0].points == game.results[0].points
        game.play(answer)
    assert check_worlds(game, Random(1), tmp_path).totals == game.totals


def test_two_penalty_cards_may_come_from_two_stocks(tmp_path):
    game = play(at("ten-step", stock_size=1, penalty_cards=2), "pass", "buy")
    for seed in range(6):
        check_worlds(game, Random(seed), tmp_path)


def test_a_discard_that_was_called_is_with_the_caller():
    game = at("500", "7h Kd 2c", "9c Qs", melds=["4h 5h 6h"], phase="play", call_discard=True)
    assert always_holds(play(game, "discard 7h", "call"), 0, 1, "7h")


def test_a_replayed_hand_keeps_its_extra_pack(tmp_path):
    game, rng = at("ten-step", stock_size=0, buys_left=0), Random(1)
    while not game.results:
        view = game.view()
        game.play("draw" if view.decision == "draw" else f"discard {view.hand[-1]}")
    assert game.results[0].ending == "replayed"
    imagined = check_worlds(game, rng, tmp_path)
    with pytest.raises(rl.RummyError, match="replayed hand"):
        imagined.log.save(tmp_path / "world.jsonl")
