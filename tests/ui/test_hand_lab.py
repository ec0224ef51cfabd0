import re

import pytest

import rummylab as rl
from rummylab.cards import CARDS, Card, Cards
from rummylab.rules.variants import RECIPES
from tests.ui.sitter import Sitter, find

INDIAN = "7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s"
GIN = "7c 8c 9c / Kh Kd 2s 3s 5d 5h Qc Ah"


def panel(lab):
    return find(lab, "rl-findings").scene


def field(lab, name):
    return Sitter(lab).field(name)


def findings(lab):
    """The panel's scene, once the browser has asked for all its work."""
    Sitter(lab).await_advice()
    return panel(lab)


def outs(lab):
    return Cards(CARDS[cell["n"]] for cell in findings(lab)["cells"] if cell["after"] is not None)


def pick(lab, *cards, **options):
    for card in cards:
        Sitter(lab).send("pick", n=int(Card(card)), **options)


def test_the_score_follows_the_grouping_towards_the_optimum():
    lab = rl.hand_lab(INDIAN, "indian", wild="3")
    sitter = Sitter(lab)
    assert sitter.scene["hand"]["score"] == {"label": "Best 28 · Yours", "value": 45}
    assert "save 17 points" in sitter.scene["prompt"] and lab.explanation.points_lost == 17
    sitter.group("7s 8s 3d Ts / 6c 7c 8c 9c")
    assert sitter.scene["hand"]["score"]["value"] == rl.score(lab.hand, "indian", "3").score == 28


def test_the_best_is_shown_on_request_with_the_cards_to_move():
    lab = rl.hand_lab(INDIAN, "indian", wild="3")
    assert panel(lab)["best"] is None
    Sitter(lab).press("best")
    best = panel(lab)["best"]
    moved = [CARDS[c["n"]] for group in best["groups"] for c in group["cards"] if "moved" in c]
    assert sorted(moved) == sorted(move.card for move in lab.explanation.moves)
    assert set(lab.explanation.advice) <= set(best["advice"]) and moved and lab.hand == INDIAN
    Sitter(lab).press("auto")
    assert not lab.explanation.points_lost
    Sitter(lab).press("undo")
    assert lab.hand == INDIAN


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_dealt_hand_has_the_discards_that_the_function_gives(name):
    lab = rl.hand_lab(name, seed=3)
    scene, step = findings(lab), 1 if rl.VARIANTS[name].contracts else None
    frame = rl.discards(lab.hand, name, field(lab, "wild").value or None, step, by=scene["order"])
    assert [str(CARDS[row["n"]]) for row in scene["rows"]] == list(frame.card)
    assert [row["expected"] for row in scene["rows"]] == list(frame.expected)
    assert set(str(outs(lab)).split()) == set(frame.out_cards[0].split())


def test_the_map_follows_the_chosen_discard_and_the_seen_cards():
    lab = rl.hand_lab(GIN, "gin")
    assert Card("Ks") in outs(lab)
    Sitter(lab).send("picking", to="seen")
    pick(lab, "Ks")
    assert Card("Ks") not in outs(lab) and Card("Kc") in outs(lab)
    assert field(lab, "seen").value == "Ks" and "40 unseen" in findings(lab)["words"]
    Sitter(lab).send("choose", n=int(Card("Kh")))
    assert Card("Kc") not in outs(lab)


def test_about_to_draw_or_discard_holds_until_the_hand_changes_size():
    lab = rl.hand_lab(GIN, "gin")
    sitter = Sitter(lab)
    sitter.send("before", to="draw")
    sitter.press("by-rank", "undo")
    assert (findings(lab)["before"], findings(lab)["rows"]) == ("draw", [])
    sitter.press("draw")
    assert len(findings(lab)["rows"]) == 12


def test_picking_adds_copies_until_none_is_left_and_then_takes_them_back():
    lab = rl.hand_lab("", "indian")
    pick(lab, "7c", "8c", "9c", "X", "X")
    assert lab.hand == "7c 8c 9c / X X"
    pick(lab, "X", back=True)
    assert lab.hand == "7c 8c 9c / X"
    pick(lab, "X", "X")
    assert lab.hand == "7c 8c 9c" and not findings(lab)["rows"]


def test_a_discard_is_seen_and_a_removed_card_is_not():
    lab = rl.hand_lab(GIN, seed=1)
    sitter = Sitter(lab)
    sitter.select("Qc")
    sitter.press("discard")
    assert field(lab, "seen").value == "Qc" and findings(lab)["before"] == "draw"
    sitter.press("draw")
    assert len(findings(lab)["rows"]) == 11
    sitter.select("Kh Kd")
    sitter.press("remove")
    assert field(lab, "seen").value == "Qc" and len(sitter.cards) == 9


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [("cards", "7c 8z", "not a card"), ("cards", "X", "without jokers"), ("seen", "7c", "2 times")],
)
def test_bad_typing_is_explained_and_loses_nothing(name, text, words):
    lab = rl.hand_lab(GIN)
    field(lab, name).value = text
    findings(lab)
    assert words in Sitter(lab).notices
    assert (lab.hand, field(lab, name).value) == (GIN, text)
    field(lab, name).value = "10S,js"
    assert field(lab, name).value == "Ts Js" and not Sitter(lab).notices


def test_the_lists_choose_the_variant_the_wild_rank_and_the_step():
    lab = rl.hand_lab(INDIAN, "indian")
    sitter = Sitter(lab)
    lists = {name: sitter.field(name) for name in ("game", "wild", "step", "players")}
    lists["wild"].value = "3"
    assert lab.explanation.best.score == 28
    lists["game"].label = "Ten Step"
    lists["step"].value = 2
    assert lab.explanation.best.score == rl.optimise(INDIAN, "ten-step", step=2).score
    lists["players"].value = 2  # one pack cannot hold both eights of clubs
    assert "table of 2" in sitter.notices and lists["players"].value == 3
    lists["game"].label = "Gin Rummy"
    assert "no room for 8♣" in sitter.notices and len(sitter.cards) == 12
    sitter.press("undo")
    assert (lab.hand, lists["game"].label, lists["step"].value) == (INDIAN, "Ten Step", 2)


def test_house_rules_are_played_and_stay_on_the_list():
    lab = rl.hand_lab("Qs Ks As", rl.variant("gin", ace="high"))
    assert Sitter(lab).scene["hand"]["score"]["value"] == 0
    assert Sitter(lab).notices == "House rules: ace: high."
    field(lab, "game").label = "Gin Rummy"
    assert Sitter(lab).scene["hand"]["score"]["value"] == 21
    assert field(lab, "game").options[0][0] == "Gin Rummy (house rules)"


@pytest.mark.parametrize(
    ("hand", "name", "words"),
    [
        ("Ah 2h 3h / 5s 6s 7s", "indian", "It takes 13 cards for a show, not 6."),
        ("Ah 2h 3h / 9s", "gin", "It takes 10 cards for a knock at 10, not 4."),
        ("Ah 2h 3h 4h / 5s 6s 7s / 9c 9d 9h / Kc Kd Ks", "indian", "Ready for a show."),
        ("Ah 2h 3h 4h / 5s 6s 7s / 9c 9d 9h / Kc Kd Ks Kh", "indian", "Ready for a show."),
        ("Ah 2h 3h 4h 5h / 5s 6s 7s / 9c 9d 9h / Kc Kd Ks Kh", "indian", "a show, not 14."),
        ("9c 9d 9h / Kc Kd Ks", "ten-step", "Ready for the contract."),
        ("Qh Kh Ah 2h / 5s 6s 7s / 9c 9d 9h", "round-the-corner", "Ready for a knock"),
    ],
)
def test_only_a_whole_hand_is_ready_for_a_show_or_a_knock(hand, name, words):
    said = findings(rl.hand_lab(hand, name))["words"]
    assert words in said and ("Ready" in said) == ("Ready" in words)


def test_only_a_whole_hand_is_pictured_as_a_valid_show():
    def picture(hand):
        return rl.hand_lab(hand, "indian")._repr_mimebundle_()["text/html"]

    assert "valid show" not in picture("Ah 2h 3h / 5s 6s 7s")
    assert "valid show" in picture("Ah 2h 3h 4h / 5s 6s 7s / 9c 9d 9h / Kc Kd Ks")


def test_undo_takes_back_each_regrouping_and_no_card():
    lab = rl.hand_lab(GIN)
    sitter = Sitter(lab)
    pick(lab, "Ks")
    hands = [lab.hand]
    for change in (
        lambda: sitter.group("Kh Kd Ks"),
        lambda: sitter.press("by-rank"),
        lambda: sitter.send("nudge", id=sitter.ids("2s")[0], right=True),
        lambda: sitter.send(
            "place", ids=sitter.ids("Qc"), beside=sitter.ids("7c")[0], after=False, apart=True
        ),
    ):
        change()
        hands.append(lab.hand)
    assert len(set(hands)) == 5
    sitter.select("Ah")  # no change to undo
    for hand in [*hands[-2::-1], GIN]:
        sitter.press("undo")
        assert lab.hand == hand
    assert "undo" not in sitter.buttons


@pytest.mark.parametrize(
    ("hand", "name", "step", "score", "reason"),
    [
        ("9c 9d 9h / Ks Qs Js As / 3d 4c 6h", "ten-step", 1, 85, "Every card counts until"),
        ("9c 9d 9h / 4c 4d 4h / Ks Qs Js As / 3d", "ten-step", 1, 48, "Not in the contract"),
        ("9c 9d 9h / 9c 9d 9h / 9s 9s X / 3d", "shanghai", 1, 20, "Not in the contract"),
        ("9c 9d 9h / 5s 6s 7s 8s / 3d", "liverpool", 3, 56, "without the contract"),
        ("Kc Kd Kh / Qs Qd Js Td / 9c 9d 8h", "indian", None, 80, "The cards count 96"),
    ],
)
def test_the_captions_account_for_the_score(hand, name, step, score, reason):
    scene = Sitter(rl.hand_lab(hand, name, step=step)).scene
    said = " ".join(f"{g['caption']}. {g['note']}" for g in scene["hand"]["groups"])
    counted = sum(int(a or b) for a, b in re.findall(r"(\d+) points?|Counts (\d+)", said))
    assert scene["hand"]["score"]["value"] == score == min(counted, 80 if step is None else counted)
    assert reason in f"{said} {scene['prompt']}"


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_dealt_by_name_and_is_on_the_list(name):
    lab = rl.hand_lab(name, seed=1)
    assert field(lab, "game").label == RECIPES[name].title
    assert len(Sitter(lab).cards) > 10


@pytest.mark.parametrize(
    ("hand", "met", "words"),
    [
        ("Kc Kd X / 3h 4h 5h / 9s", True, "Your melds make 42"),
        ("Kc Kd X / 3h 4h 9s 5h", False, "Your melds make 30"),
    ],
)
def test_an_opening_meld_is_ticked_off(hand, met, words):
    scene = Sitter(rl.hand_lab(hand, "kalooki")).scene["hand"]
    assert (scene["needs"], scene["lack"]) == ([{"text": "Opening of 40", "met": met}], words)


def test_the_open_joker_is_seen_when_its_card_is_named():
    assert field(rl.hand_lab(INDIAN, "indian", wild="3h"), "seen").value == "3h"


def test_the_still_picture_is_stable():
    first, second = (rl.hand_lab("indian")._repr_mimebundle_() for _ in range(2))
    assert first["text/html"] == second["text/html"] and "<img" in first["text/html"]
    assert repr(rl.hand_lab(GIN)) == f"<Hand lab for Gin Rummy: {GIN}>"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"variant": "poker"}, "poker"),
        ({"wild": "3"}, "no open joker"),
        ({"step": 2}, "no contracts"),
        ({"variant": "ten-step", "step": 11}, "from 1 to 10"),
        ({"players": 3}, "players must be"),
        ({"seen": "Ks Ks"}, "2 times"),
        ({"hand": list(range(31))}, "up to 30"),
        ({"seed": "x"}, "seed"),
    ],
)
def test_bad_arguments_are_refused(options, words):
    with pytest.raises(rl.RummyError, match=words):
        rl.hand_lab(**options)
