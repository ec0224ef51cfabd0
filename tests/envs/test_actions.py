"""What each action does, and that the mask agrees with the referee."""

import warnings
from itertools import combinations
from random import Random

import pytest

import rummylab as rl
from rummylab.engine.melding import must_open
from rummylab.engine.referee import judge
from rummylab.envs import ACTIONS
from rummylab.envs.actions import ROUTINE, legal_actions
from rummylab.rules.variants import RECIPES
from tests.effort import EFFORT
from tests.engine.test_random_play import house_rules
from tests.envs.agents import asked, move_of, names, steps

GAMES = [*map(rl.variant, [*rl.VARIANTS, *RECIPES]), *map(house_rules, range(12))]


def allowed(game):
    return names(asked(game.view())[1])


def play(game, *actions):
    for name in actions:
        game.play(move_of(name, game.view()))
    return game


def check_mask(view, mask):
    """Every action is legal, and every option of the engine has one that plays its cards."""
    moves, named = legal_actions(view), names(mask)
    assert named == {ACTIONS[action] for action in moves} != set()
    for action, move in moves.items():
        assert view.check(move), (ACTIONS[action], move)
        card = ACTIONS[action].partition(" ")[2]
        assert card in ("", "out") or rl.Card(card) in (move.cards or [view.top])
    for option in view.options():
        if option.action in ("meld", "lay"):
            assert option.action in {move.action for move in moves.values()}, option
        if option.action == "take" and not option.number:
            assert "take" in named
        elif option.action in ("discard", "knock", "show", "take", "give", "swap") and option.card:
            assert f"{option.action} {option.card}" in named
        elif option.action == "lay" and len(option.lay_offs) == 1:
            assert f"lay {option.lay_offs[0].card}" in named
        elif option.action not in ("meld", "lay"):
            assert option.action in named


@pytest.mark.parametrize("number", range(len(GAMES)))
def test_the_mask_holds_the_engines_options_and_nothing_illegal(number):
    rules = GAMES[number]
    tables = range(rules.deal.min_players, rules.deal.max_players + 1)
    env = rl.envs.env(rules, tables[number % len(tables)], episode="match")
    for seen in steps(env, number, 70):
        check_mask(env.view(), seen["action_mask"])
        assert seen in env.observation_space(env.agent_selection)


def legal_moves(view, rng):
    """The options, the bots' moves, and melds and lay-offs of any cards."""
    groups = [" ".join(map(str, g)) for n in (3, 4) for g in combinations(view.hand[:9], n)]
    lays = [str(move)[4:] for move in view.options() if move.action == "lay"]
    typed = [f"meld {group}" for group in rng.sample(groups, min(len(groups), 30))]
    typed += [f"lay {one} / {other}" for one, other in combinations(lays[:3], 2)]
    options = [move for move in view.options() if move.action not in ("discard", "cut")]
    moves = [*options, view.options()[-1], rl.bots.simple(view), rl.bots.expert(view)]
    return dict.fromkeys([*moves, *filter(view.check, typed)])


def left_by(game, moves):
    """Each of the `moves` is a function of the view. Gives the hand, the pile and the table."""
    game, seat = game.copy(), game.decider
    for move in moves:
        game.play(move(game.view(seat)))
    if result := game.results[-1:]:
        return sorted(result[0].hands[seat]), result[0].ending, None
    view = game.view(seat)
    return sorted(view.hand), view.discards, sorted(sorted(meld) for meld in view.melds)


def left_to_the_environment(view, move):
    """Whether it would choose the "cards" of this move, or their "place", or nothing."""
    if move.action == "meld":
        wild = any(view.rules.wild[card] for card in move.cards)
        if view.contract or must_open(view) or wild or view.rules.melds.repeat_suits:
            return "cards"
        return "place" if view.melds and len(move.cards) > 3 else ""
    if move.action == "take":
        return "cards" if move.number and view.discards.count(move.card) > 1 else ""
    places = [m for m in view.options() if m.action == move.action and m.cards == move.cards]
    return "place" if len(places) > 1 or len(move.lay_offs) > 1 else ""


@pytest.mark.parametrize("seed", range(len(GAMES) * EFFORT))
def test_every_legal_move_has_actions_that_make_it(seed):
    rng = Random(seed)
    game = rl.Game(GAMES[seed % len(GAMES)], seed=seed)
    for _ in range(60):
        view = game.view()
        for move in legal_moves(view, rng):
            with warnings.catch_warnings(record=True, action="always") as warned:
                actions = rl.envs.action(view, move)
            assert bool(actions) == (view.decision not in ROUTINE)
            if actions:  # the policy's bot refuses an action that is not in the mask
                made = left_by(game, [rl.envs.bot(lambda *_, n=n: n) for n in actions])
                meant = left_by(game, [lambda _, move=move: move])
                chosen = left_to_the_environment(view, judge(view, move))
                assert made == meant or (chosen and warned), (view, move)
                assert chosen or not warned, (view, move)
                assert made[0] == meant[0] or chosen == "cards", (view, move)
        game.play(rl.bots.simple(view) if rng.random() < 0.7 else rng.choice(view.options()))
        if game.results:
            break


def test_a_long_meld_is_several_actions_and_a_wrong_show_has_none():
    view = rl.position("500", ["4s 5s 6s 7s 9c 9d 9h Kd", None], phase="play").view()
    assert [ACTIONS[n] for n in rl.envs.action(view, "meld 4s 5s 6s 7s")] == ["run 4s", "lay 7s"]
    with pytest.raises(rl.IllegalMove, match="do not hold"):
        rl.envs.action(view, "discard 2c")
    view = rl.position("indian", phase="play", seed=1).view()
    with pytest.raises(rl.RummyError, match="no action makes it"):
        rl.envs.action(view, f"show {view.hand[0]}")


@pytest.mark.parametrize(
    ("variant", "hand", "move", "nearest"),
    [
        ("ten-step", "5c 5d 5h 9c 9d 9h Kc Kd Kh 3s 7s Js", "meld 5c 5d 5h / 9c 9d 9h", "meld"),
        (
            "gin",
            "3c 4c 5c 6c 9d 9h 9s Jh Qh Kh 2d",
            "knock 2d: 3c 4c 5c/9d 9h 9s/Jh Qh Kh",
            "knock 2d",
        ),
    ],
)
def test_actions_that_choose_other_cards_come_with_a_warning(variant, hand, move, nearest):
    view = rl.position(variant, [hand, None], phase="play").view()
    with pytest.warns(UserWarning, match="nearest"):
        assert [ACTIONS[n] for n in rl.envs.action(view, move)] == [nearest]
    with pytest.raises(rl.RummyError, match="no action makes it"):
        rl.envs.action(view, move, strict=True)
    assert rl.envs.action(view, nearest if variant == "gin" else "discard 3s", strict=True)


def test_the_actions_numbers_are_fixed():
    assert len(set(ACTIONS)) == 488
    assert (ACTIONS[0], ACTIONS[53 + 51], ACTIONS[476]) == ("discard Ac", "knock Ks", "give X")
    assert ACTIONS[477:] == (
        *("draw", "take", "pass", "buy", "drop", "call", "rejoin"),
        *("knock", "meld", "go out", "owed"),
    )


def test_a_knock_is_offered_within_the_limit_but_not_with_the_card_just_taken():
    hand = "2c 3c 4c 7h 8h 9h Jc Jd Js 5s 9d"
    game = rl.position("gin", [hand, None], phase="play", taken="9d")
    assert allowed(game) == {f"discard {card}" for card in hand.split()[:-1]} | {"knock 5s"}


def test_big_gin_is_a_knock_with_no_card():
    hand = "2c 3c 4c 5c 7h 8h 9h Th Jc Jd Js"
    game = rl.position(rl.variant("gin", big_gin=True), [hand, None], phase="play")
    assert play(game, "knock").view().melds
    assert "knock" not in allowed(rl.position("gin", [hand, None], phase="play"))


def test_only_a_valid_show_is_offered():
    hand = "9h Th Jh 6d 7d 8d 9d Kh Kc Kd 2d 2s 2c 4s"
    game = rl.position("indian", [hand, None], wild="5", phase="play")
    assert {name for name in allowed(game) if "show" in name} == {"show 4s"}


@pytest.mark.parametrize(
    ("action", "laid"),
    [
        ("set 7c", "7c 7d 7h"),
        ("set 7s", "7s 7c 7d"),
        ("run 7s", "7s 8s 9s"),
        ("run Ts", "8s 9s Ts"),
        ("run 2d", "2d X 4d"),
        ("set Kc", "Kc Kh X"),
    ],
)
def test_a_set_or_a_run_is_the_smallest_with_that_card(action, laid):
    game = rl.position("500", ["7c 7d 7h 7s 8s 9s Ts 2d 4d Kc Kh X", None], phase="play")
    (meld,) = play(game, action).view().melds
    assert sorted(map(str, meld)) == sorted(laid.split())


def test_a_card_is_laid_off_where_others_can_follow_it():
    table = ["7c 7d 7h / 4s 5s 6s", ""]
    game = rl.position("basic", ["7s 8s Kd Qh", "2c"], melds=table, phase="play")
    assert "lay 8s" in allowed(play(game, "lay 7s"))


def test_a_deep_draw_names_its_deepest_card_which_is_then_owed():
    game = rl.position("500", ["7c 7d 2s Kh", None], discards="9d 7h 4c Qs")
    assert allowed(game) == {"draw", "take", "take 7h"}
    assert allowed(play(game, "take 7h")) >= {"owed", "meld", "set 7h"}
    assert not [name for name in allowed(game) if "discard" in name]
    assert "discard Kh" in allowed(play(game, "owed"))


def test_going_out_may_lay_more_melds_than_a_turn_allows():
    game = rl.position("basic", ["2c 3c 4c 7h 8h 9h Kd", None], phase="play")
    assert play(game, "go out", "discard Kd").results[0].winner == 0


def test_a_contract_goes_down_at_once_and_a_wild_card_is_freed():
    game = rl.position(
        "twelve-step", ["7c 7d 7h 9c 9d 9s 5s Kd Qh", "3c"], melds=["", "4s X=5s 6s 7s / Jc Jd Jh"],
        step=[1, 2], phase="play",
    )  # fmt: skip
    assert "swap 5s" not in allowed(game)
    assert rl.Card("X") in play(game, "meld", "swap 5s").view().hand


def test_no_swap_puts_one_wild_card_in_for_another():
    rules = rl.variant("basic", packs=3, wild_ranks="7", free_wilds="opponent")
    game = rl.position(rules, ["7h Kd 2c", "3c"], melds=["", "set 7c 7d 7h 7h"], phase="play")
    assert allowed(game) == {"discard 7h", "discard Kd", "discard 2c"}
    assert "could not play it" in game.check("swap 7h on 1").reason


def test_rummy_is_called_and_a_card_given():
    table = ["7c 7d 7h / 9c 9d 9s", ""]
    game = rl.position("ten-step", ["7s Kd Qh", "3c 4d 5h 6s 8c 9h Jd"], melds=table, phase="play")
    assert allowed(play(game, "discard 7s")) == {"call", "pass"}
    assert rl.Card("Jd") in play(game, "call", "give Jd").view(0).hand
