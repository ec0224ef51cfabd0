"""Advice that a good player would sign, wherever weak play has taken the game."""

from functools import cache
from random import Random

import pytest

import rummylab as rl
from rummylab.analysis.moves.candidates import wasteful
from rummylab.analysis.moves.standard import look_at, standard_look
from rummylab.bots import advise, expert, simple
from rummylab.cards import JOKER, Cards, without
from rummylab.engine.match import Match
from rummylab.playouts.packing import can_play
from tests.effort import EFFORT
from tests.engine.test_random_play import house_rules

SEEDS = range(9 * EFFORT)
POOR = "Ac 5c 9c Kc 2d 6d Td 3h 8h Qh 4s 4s Js"
KNOCKS = "3c 4c 5c 7d 8d 9d Js Jh Jc 2h Kc"


def stubborn(view):
    """It never drops."""
    move = expert(view)
    return simple(view) if move.action == "drop" else move


def careless(view):
    return view.rng().choice([move for move in view.options() if move.action != "drop"])


@cache
def positions(seed):
    """The games before each choice in one hand, under random rules that the playouts can play."""
    rules, rng = house_rules(seed), Random(seed)
    seats = rng.randint(rules.deal.min_players, min(rules.deal.max_players, 4))
    if not can_play(rules, seats):
        rules = rl.variant(rules.base)
        seats = rules.deal.min_players
    game, found = rl.Game(rules, seats, seed=seed), []
    styles = [(careless, simple, stubborn)[(seed + seat) % 3] for seat in range(seats)]
    while not game.results and len(found) < 200 and max(game.view().counts) <= 24:
        view = game.view()
        if view.decision in ("draw", "play"):
            found.append(game.copy())
        move = styles[view.seat](view)
        game.play(careless(view) if move.action == "drop" else move)
    return found


def some_views(seed, count):
    views = [game.view() for game in positions(seed)]
    views = [view for view in views if view.decision == "play" and len(view.options()) > 1]
    return Random(seed).sample(views, min(count, len(views)))


def wins_now(game, seat, seen):
    """Whether some moves win the hand in this turn with no luck, by trying all that are offered."""
    if game.results:
        return game.results[0].winner == seat
    view = game.view()
    if view.decision == "arrange":
        return view.claimant == seat
    place = tuple(sorted(view.hand)), frozenset(view.melds), view.duties
    if view.seat != seat or place in seen or len(seen) > 150:
        return False
    seen.add(place)
    for move in view.options():
        lucky = move.action in ("draw", "pass", "drop", "knock")
        if not lucky and (move.action != "discard" or len(view.hand) == 1):
            (then := game.copy()).play(move)
            same_turn = then.results or then.view().turn == view.turn
            if same_turn and wins_now(then, seat, seen):
                return True
    return False


@pytest.mark.parametrize("seed", SEEDS)
def test_a_certain_win_is_taken_unless_another_move_is_clearly_worth_more(seed):
    for game in positions(seed)[-12:]:
        view, game = game.view(), game.copy()
        while not game.results and game.view().decision != "arrange":
            if not wins_now(game, view.seat, set()):
                break
            look = standard_look(game.view())
            sure = [each for each in look.rough if each.ends_now == 1]
            game.play(look.best.move)
            if not wins_now(game, view.seat, set()):
                assert sure and all(each.clearly_worse for each in sure), (view, look.best.move)
                break


@pytest.mark.parametrize("seed", SEEDS)
def test_no_ruinous_move_is_clearly_best(seed):
    """Giving up a wild card or a pure run is ruinous while nobody is about to go out."""
    for view in some_views(seed, 3):
        best, *others = rl.analyse(view, 150).figures
        runs = [m for m in rl.optimise(view.hand, view.rules).melds if m.kind == "run" and m.pure]
        needed = view.rules.finish.ending == "show" and view.rules.finish.pure_runs_needed
        only_run = runs[0].cards if needed and [len(run) for run in runs] == [3] else ()
        card = best.move.card if best.move.action == "discard" else None
        ruinous = card and view.hand.count(card) == 1 and card in only_run
        if ruinous or (card and view.rules.wild[card] and not any(view.down)):
            kind = wasteful(view, [each.move for each in others])
            sound = [each for each in others if each.move not in kind]
            assert not sound or not all(each.loss > 2 * each.reach for each in sound), view


@pytest.mark.parametrize("seed", SEEDS)
def test_level_moves_go_to_the_expected_one(seed):
    for view in some_views(seed, 3):
        best, *others = figures = standard_look(view).rough
        waste, usual = wasteful(view, [each.move for each in figures]), expert(view)
        assert best.loss == 0 and all(each.value <= best.value for each in others)
        if best.ends_now == 1 or best.wins_match == 1:
            continue
        level = [each for each in others if each.loss == 0 and each.playouts == best.playouts]
        assert not any(each.ends_now == 1 for each in level)
        assert best.move not in waste or all(each.move in waste for each in level)
        holds_back = usual.action == "discard" and best.move.action in ("meld", "lay")
        assert holds_back or usual in waste or usual not in [each.move for each in level]


@pytest.mark.parametrize("seed", range(6 * EFFORT))
def test_a_joker_in_place_of_a_loose_card_never_clearly_lowers_the_value(seed):
    name, rng = ["indian", "ten-step", "pool-101", "kalooki"][seed % 4], Random(seed)
    rules = rl.variant(name, jokers_per_pack=4)  # so that one is left in the stock
    game, bot = rl.Game(rules, 3, seed=seed), (careless, simple, stubborn)[seed % 3]
    for _ in range(rng.randint(4, 24)):
        move, before = bot(game.view()), game.copy()
        game.play(careless(game.view()) if move.action == "drop" else move)
        # Once somebody is down or has shown, a joker may rightly be a burden or idle.
        if game.results or any(game.view().down) or game.view().decision == "arrange":
            game = before
            break
    view = game.view()
    # The same moves on a deal in which a loose card and a joker that nobody saw change places.
    played, seen = game.record.hands[0], [card for e in view.history for card in e.cards]
    deal, near = played.position, rl.bots.near_melds.links
    spare = [c for c in view.hand if c in deal.hands[view.seat] and c not in seen]
    spare = [card for card in spare if not view.rules.wild[card]]
    loose = min(spare, key=lambda card: near(card, view.hand, view.rules))
    stock, hands = list(deal.stock), list(deal.hands)
    drawn = len(stock) - view.stock
    places = [n for n, card in enumerate(stock) if card is JOKER and n >= drawn]
    stock[places[0]], hands[view.seat] = loose, Cards([*without(hands[view.seat], [loose]), JOKER])
    match = Match(game.rules, game.players, seed)
    match.deal(deal._replace(hands=tuple(hands), stock=Cards(stock)))
    for event in played.events:
        match.replay(event.move, event.luck)
    plain, wild = (rl.analyse(v, 300).figures[0] for v in (view, match.hand.view(view.seat)))
    assert wild.value_high >= plain.value_low


@pytest.mark.parametrize("seed", range(2 * EFFORT))
def test_the_only_pure_run_is_kept_late_in_a_pool(seed):
    hand = "2h 3h 4h Td Th Ts 6h Jh 3c 4c 9c Qc Kc Qd"
    late = {"players": 4, "wild": "5", "phase": "play", "stock_size": 25, "seed": seed}
    game = rl.position("pool-101", [hand], **late)
    for move in advise(game.view()).move, rl.analyse(game, 300).best:
        assert str(move.card) not in ("2h", "3h", "4h")


@pytest.mark.parametrize("seats", [2, 6])
def test_points_rummy_is_played_for_chips(seats):
    game = rl.position("indian", [POOR], wild="7", discards="Kd", phase="deal", players=seats)
    moves = rl.analyse(game, 600, seed=1).moves.set_index("move")
    assert moves.value["drop"] == pytest.approx(-20, abs=1) and moves.index[0] == "drop"
    points = rl.play_out(game, 600, move=moves.index[1], seed=2)
    chips = points.won * points.groupby("playout").points.transform("sum") - points.points
    assert moves.value.iloc[1] == pytest.approx(chips[points.seat == 0].mean(), abs=8)


def test_a_win_by_swapping_for_the_joker_is_taken():
    melds = ["Qc Qd Qh / Jc Jd Js", "4h 5h X 7h / Ac Ad Ah"]
    game = rl.position("kalooki", ["6h Kc Kd 2s", 5], phase="play", totals=[95, 95], melds=melds)
    assert rl.analyse(game).best.action == "swap"
    for _ in range(3):
        game.play(advise(game.view()).move)
    assert game.results[0].winner == 0


def test_a_knock_that_should_win_the_match_is_made():
    game = rl.position("gin", [KNOCKS], phase="play", totals=[95, 20], seed=1)
    analysis = rl.analyse(game, seed=1)
    assert analysis.best.action == advise(game.view()).move.action == "knock"
    assert [each.move.action for each in analysis.figures].count("knock") == 1
    assert expert(game.view()).action == "knock"


def test_a_poor_hand_is_melded_where_a_rummy_would_lose_the_match():
    hands = {"Me": "Qd Qh Qc Qs Ac 2s 7c 5h 9d 4d 3s", "Ben": None}
    view = rl.position("basic", hands, phase="play", turns=8, picked_up={"Ben": "Jc 8s"}).view()
    assert expert(view).action == (hint := advise(view)).move.action == "meld"
    assert len(hint.move.cards) == 4 and "lose you the match" in hint.reason


def test_late_in_a_hand_the_chance_of_the_match_still_decides():
    """By now a knock may be undercut, so waiting can be right."""
    late = "Kd Qs 6h 8s 9h Ts 5s 4h Qh Kh Qd"
    game = rl.position("gin", [KNOCKS], phase="play", totals=[99, 20], seed=1, discards=late)
    analysis = rl.analyse(game, seed=1)
    best, *others = analysis.figures
    assert all(each.wins_match < best.wins_match for each in others if each.clearly_worse)
    close = [each for each in analysis.figures[1:] if each.move in analysis.too_close]
    assert all(each.loss_low <= 0 <= each.loss_high for each in close)
    assert ("ither" in analysis.reason) <= bool(close)


@pytest.mark.parametrize("rejoin", [False, True])
def test_a_drop_that_puts_its_player_out_loses_the_match_unless_they_may_rejoin(rejoin):
    rules = rl.variant("pool-101", rejoin=rejoin)
    game = rl.position(rules, [POOR], wild="7", totals=[80, 10, 10, 10], players=4, seed=1)
    analysis = rl.analyse(game, 400)
    assert (analysis.moves.set_index("move").wins_match["drop"] > 0.05) == rejoin
    assert rejoin or "drop" not in (analysis.best.action, advise(game.view()).move.action)


@pytest.mark.parametrize("totals", [[80, 10, 10, 10], [95, 0, 0, 0]])
def test_a_valid_show_is_made_though_going_out_would_allow_a_rejoin(totals):
    hand = "Ah 2h 3h 4c 5c 6c 9d 9s 9h Jc Qc Kc Tc 8d"
    game = rl.position("pool-101", [hand], wild="7", players=4, totals=totals, phase="play", seed=1)
    assert advise(game.view()).move.action == "show"


def test_the_last_hand_under_a_hand_limit_decides_the_match():
    game = rl.position(rl.variant("gin", hand_limit=1), [KNOCKS], phase="play", seed=1)
    best = rl.analyse(game, 400).figures[0]
    assert best.wins_match == pytest.approx(best.wins_hand, abs=0.02)


def test_the_expert_loses_little_against_a_random_player():
    card = rl.report(rl.simulate("gin", ["expert", "random"], hands=12 * EFFORT, seed=1), 0)
    assert card.error_rate < 0.5


def test_a_decision_has_one_verdict_whatever_was_opened_before():
    def told(first):
        look_at.cache_clear()
        found = {name: screens[name]() for name in sorted(screens, key=lambda s: s != first)}
        return [found[name] for name in screens]

    game = rl.position("gin", ["Ks Kc Kd 5s 6s 7s 9c Tc 2h Qh 4d"], phase="play", seed=1)
    view = game.view()
    game.play("discard Tc")
    screens = {
        "hint": lambda: -advise(view).weights[game.record.hands[0].events[0].move],
        "review": lambda: rl.review(game, 0).estimated_loss[0],
        "report": lambda: max(rl.report(game, 0).decisions.loss[0], 0),
    }
    assert len({loss for first in screens for loss in told(first)}) == 1
    assert rl.review(game, 0).advised[0] == str(advise(view).move)
