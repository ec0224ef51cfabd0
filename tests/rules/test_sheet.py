import re
from random import Random

import pytest

import rummylab as rl
from rummylab.cards import RANK_NAMES, RANKS
from rummylab.rules import SETTINGS
from rummylab.rules.sheet import footnotes, house_changes, rule_about, sheet
from rummylab.rules.variants import RECIPES
from tests.engine.test_random_play import house_rules


def test_a_house_change_is_worded_and_marked():
    house = rl.variant("gin", undercut_bonus=10)
    (marked,) = [rule for rule in sheet(house) if rule.mark == "house"]
    assert "undercuts, for 10 plus the difference" in marked.text
    assert "House changes to Gin Rummy: undercut_bonus = 10." in house._repr_html_()


@pytest.mark.parametrize("seed", range(30))
def test_every_house_change_is_marked_on_the_sheet(seed):
    rules = house_rules(seed)
    marked = {name for rule in sheet(rules) if rule.mark == "house" for name in rule.settings}
    assert set(house_changes(rules)) <= marked
    assert all(f"{name} =" in " ".join(str(rules).split()) for name in house_changes(rules))


@pytest.mark.parametrize("name", [*rl.VARIANTS, *RECIPES])
def test_any_rule_switched_on_or_off_is_marked(name):
    switched = 0
    for setting, value in rl.variant(name).settings.items():
        other = not value if isinstance(value, bool) else type(value)()
        try:
            rules = rl.variant(name, **{setting: other})
        except rl.RulesError:
            continue
        marked = {n for rule in sheet(rules) if rule.mark == "house" for n in rule.settings}
        assert set(house_changes(rules)) <= marked
        switched += setting in marked
    assert switched > 5


def test_a_rule_that_is_off_is_mentioned_only_where_a_house_switched_it_off():
    house = str(rl.variant("ten-step", call_rummy=False, cut_bonus=0))
    assert "There is no bonus for the cut, so nobody cuts. [house]" in house
    assert "No cards are given for a discard that fits a meld. [house]" in house
    assert "cut" not in str(rl.variant("basic"))


def test_the_four_card_limit_on_indian_sets_is_a_call():
    (rule,) = [rule for rule in sheet(rl.variant("indian")) if "four cards" in rule.text]
    assert rule.mark == "call"


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipes_sheet_gives_its_source_and_what_it_lacks(name):
    *_, lacks, _, sources = footnotes(rl.variant(name))
    assert lacks.startswith("It lacks")
    assert "/" in sources


def test_a_house_rule_brings_its_source():
    assert "kalooki40_rules" in str(rl.variant("basic", opening_meld=30))
    assert "kalooki" not in str(rl.variant("basic"))


def test_house_rules_show_in_the_repr():
    assert repr(rl.variant("gin")) == "<Rules of Gin Rummy>"
    house = rl.variant("shanghai", packs=3, buys=None, card_values={"X": 50})
    assert repr(house) == "<Rules of Shanghai Rummy: packs=3, buys=None, card_values={'X': 50}>"


def test_the_sheet_names_only_real_settings():
    named = {name for r in rl.VARIANTS.values() for rule in sheet(r) for name in rule.settings}
    assert named <= set(SETTINGS)


def test_twelve_step_says_whose_contracts_and_values_it_uses():
    html = rl.VARIANTS["twelve-step"]._repr_html_()
    assert "Dummy Rummy" in html
    assert "rummyrulebook.com" in html


def test_a_title_is_shown_as_text():
    assert "<b>x" not in rl.variant("gin", title="<b>x")._repr_html_()


def test_variants_compare_by_what_differs():
    table = rl.compare("gin", "oklahoma", rl.variant("gin", gin_bonus=20))
    assert list(table.columns) == ["gin", "oklahoma", "gin (house)"]
    assert list(table.loc["target"]) == ["100", "150", "100"]
    assert list(table.loc["gin_bonus"]) == ["25", "25", "20"]
    assert "hand_size" not in table.index
    assert rl.compare(["gin", "oklahoma"]).equals(rl.compare("gin", "oklahoma"))
    assert list(rl.compare().columns) == list(rl.VARIANTS)


def on_values(rules):
    return rule_about(rules, "card_values")


@pytest.mark.parametrize(
    ("name", "house", "says"),
    [
        (
            "ten-step",
            {"card_values": {"2": 20, "X": 50, "A": 20}},
            "An ace counts 20, court cards 10, and the others their pips. "
            "A joker counts 50 and a wild two 20.",
        ),
        (
            "shanghai",
            {},
            "An ace counts 15, court cards 10, and the others 5. A wild card counts 15.",
        ),
        (
            "gin",
            {"card_values": {"K": 13, "8": 0, "X": 50}},
            "An ace counts 1, a jack 10, a queen 10, a king 13, an eight 0, "
            "and the others their pips.",
        ),
        (
            "basic",
            {"wild_ranks": "A", "pip_value": 5},
            "Court cards count 10, a ten 10, and the others 5. A wild card counts 15.",
        ),
    ],
)
def test_card_values_are_stated_with_no_exception(name, house, says):
    assert on_values(rl.variant(name, **house)) == says


@pytest.mark.parametrize("seed", range(40))
def test_the_sheet_gives_each_card_one_value_and_that_is_its_score(seed):
    rng = Random(seed)
    table = {
        rank: rng.choice([0, 5, 10, 50]) for rank in rng.sample(RANKS + "X", rng.randrange(15))
    }
    rules = rl.variant(
        rng.choice([*rl.VARIANTS, *RECIPES]),
        card_values=table,
        pip_value=rng.choice([None, 5]),
        wild_ranks=rng.sample(RANKS, rng.randrange(3)),
    ).changed({"open_joker": False})
    said = re.findall(r"([a-z ]+?)(?: counts?)? (\d+|their pips)", on_values(rules).lower())
    stated = {re.sub(r"^ ?(and )?(an? )?", "", who): value for who, value in said}
    assert len(stated) == len(said)
    for card in set(rules.pack(rules.deal.min_players)):
        name = "joker" if card.rank < 0 else RANK_NAMES[card.rank]
        if rules.wild[card]:
            names = [name if card.rank < 0 else f"wild {name}", "wild card"]
        else:
            names = [name, *["court cards"] * (card.rank > 9)]
        (value,) = [stated[n] for n in names if n in stated] or [stated["the others"]]
        assert rules.values[card] == (card.rank + 1 if value == "their pips" else int(value))
