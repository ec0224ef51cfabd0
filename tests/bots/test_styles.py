import pytest

import rummylab as rl

NEARLY_GIN = "3c 4c 5c 7d 8d 9d Js Jh Jc 2h Kc"
HOPELESS = "Kc Qd Jh 9s 7c 4d 2h Ks Td 8h 6s 3c Ah"


@pytest.mark.parametrize("jokers", [0, 2], ids=["compiled", "not compiled"])
@pytest.mark.parametrize("turns", [1, 10])
def test_hasty_knocks_at_once_and_stubborn_holds_out_for_gin(jokers, turns):
    rules = rl.variant("gin", jokers_per_pack=jokers)
    view = rl.position(rules, [NEARLY_GIN], turns=turns).view()
    assert (rl.bots.hasty(view).action, rl.bots.stubborn(view).action) == ("knock", "discard")
    gin = rl.position(rules, [NEARLY_GIN.replace("2h", "2c")], turns=turns).view()
    assert rl.bots.stubborn(gin).action == "knock"


def test_stubborn_plays_a_hand_that_the_expert_drops():
    view = rl.position("indian", [HOPELESS], players=6, wild="5", phase="deal").view()
    assert rl.bots.expert(view).action == "drop" != rl.bots.stubborn(view).action


@pytest.mark.parametrize("name", ["basic", "500"])
def test_hasty_lays_a_meld_that_stubborn_keeps_back(name):
    view = rl.position(name, ["7c 7d 7h Ks Qd 2c 9s 4h"], phase="play").view()
    assert (rl.bots.hasty(view).action, rl.bots.stubborn(view).action) == ("meld", "discard")


@pytest.mark.parametrize("name", ["gin", "pool-101"])
def test_casual_stands_between_simple_and_the_expert(name):
    def casual_against(rival):
        event = rl.tournament(name, ["casual", rival], matches=1200, seed=1)
        return event.standings.set_index("bot").loc["casual"]

    assert casual_against("simple").low > 0.5 > casual_against("expert").high
