"""The eight variants and the recipes as data, and house rules made from them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from rummylab.cards import plain
from rummylab.errors import RulesError, did_you_mean, one_or_many
from rummylab.rules import SETTINGS, Rules
from rummylab.rules.validation import check_rules, table_problems

MOST_NOTES = 2_500  # characters. In JSON, the longest still fit a cell of a score pad's file


def _preset(name: str, title: str, **settings: Any) -> tuple[str, Rules]:
    return name, Rules(name, title, base=name).changed(settings)


class Recipe(NamedTuple):
    """A well-known game that is one of the variants with other settings."""

    title: str
    start: str
    settings: Mapping[str, Any]


# fmt: off
_GIN = {
    "max_players": 2, "hand_size": 10, "offer_upcard": True, "empty_stock": "void", "dead_stock": 2,
    "ending": "knock", "game_bonus": 100, "shutout_bonus": 200, "hand_bonus": 25,
}
_CONTRACT_RUMMY = {
    "max_players": 8, "jokers_per_pack": 2, "min_run": 4, "max_set": None, "repeat_suits": True,
    "empty_stock": "shuffle", "score_by": "penalties", "ace_value": 15,
}

VARIANTS: Mapping[str, Rules] = MappingProxyType(dict([
    _preset("basic", "Basic Rummy"),
    _preset(
        "indian", "Indian Rummy",
        packs=2, jokers_per_pack=1, hand_size=13, open_joker=True, ace="both",
        take_wild_discards=False, empty_stock="shuffle", ending="show",
        ace_value=10, wild_value=0, format="points",
    ),
    _preset(
        "ten-step", "Ten Step", **_CONTRACT_RUMMY,
        packs={2: 1, 3: 2, 5: 3, 7: 4}, hand_size=11, cut_bonus=100,
        ace="high", wild_ranks="2", wilds_can_be_natural=False, all_wild_melds=True,
        wilds_past_ends=True, second_empty_stock="replay",
        buys=[3] * 9 + [4], buy_own_discard=True, call_rummy=True,
        contracts="S3 S3; S3 R4; R4 R4; S3 S3 S3; S3 R7; S3 S3 R5; R4 R4 R4; S3 R10;"
                  "S3 S3 S3 R5; R5 R5 R5",
        free_wilds="slide", last_card="float", wild_value=20, format="steps",
    ),
    _preset(
        "twelve-step", "12-Step Rummy", **_CONTRACT_RUMMY,
        packs={2: 2, 6: 3, 8: 4}, hand_size=13, ace="both", wild_ranks="2", adjacent_wilds=False,
        contracts="S3 S3; S3 R4; S4 S4; R4 R4; S4 R4; S3 S3 R4; S3 R7; S3 S3 S3; S5 S5; R5 R5;"
                  "S8; R10",
        free_wilds="opponent", last_card="discard", format="own-steps",
    ),
    _preset(
        "liverpool", "Liverpool Rummy", **_CONTRACT_RUMMY,
        min_players=3, packs={3: 2, 5: 3}, deal_sizes=[10] * 4 + [12] * 3, cut_bonus=50,
        ace="both", wilds_may_outnumber=False, second_empty_stock="score", buys=3,
        contracts="S3 S3; S3 R4; R4 R4; S3 S3 S3; S3 S3 R4; S3 R4 R4; R4 R4 R4",
        longer_melds=False, last_step_whole_hand=True, runs_may_join=False,
        lay_off_at_once=False, free_wilds="run", format="steps",
    ),
    _preset("gin", "Gin Rummy", **_GIN),
    _preset(
        "oklahoma", "Oklahoma Gin", **_GIN, upcard_sets_limit=True, spade_doubles=True, target=150,
    ),
    _preset(
        "500", "500 Rummy",
        max_players=8, packs={2: 1, 5: 2}, jokers_per_pack=2, hand_size={2: 13, 3: 7}, ace="both",
        deep_draw=True, empty_stock="score", melds_per_turn=None,
        score_by="melds", ace_value=15, target=500,
    ),
]))

RECIPES: Mapping[str, Recipe] = MappingProxyType({
    "shanghai": Recipe("Shanghai Rummy", "liverpool", {
        "contracts": VARIANTS["ten-step"].laying.contracts, "hand_size": 11, "cut_bonus": 0,
        "buys": [3] * 8 + [4] * 2, "longer_melds": True, "last_step_whole_hand": False,
        "lay_off_at_once": True, "pip_value": 5, "card_values": {"T": 5},
        "blind_bonus": 25, "pure_blind_bonus": 50,
    }),
    "kalooki": Recipe("Kalooki", "basic", {
        "max_players": 4, "packs": 2, "jokers_per_pack": 2, "hand_size": 13, "ace": "both",
        "meld_top_discard": True, "empty_stock": "shuffle", "melds_per_turn": None,
        "opening_meld": 40, "free_wilds": "run", "last_card": "discard", "score_by": "penalties",
        "ace_at_both_ends": False, "ace_value": 11, "pool_limit": 101,
    }),
    "hollywood": Recipe("Hollywood Gin", "gin", {"hollywood": True}),
    "round-the-corner": Recipe("Round-the-Corner Gin", "gin", {
        "ace": "round", "ace_value": 15, "gin_bonus": 20, "undercut_bonus": 20, "hand_bonus": 20,
        "target": 125,
    }),
    "pool-61": Recipe("61 Pool Rummy", "indian", {
        "pool_limit": 61, "first_drop": 15, "middle_drop": 30, "wrong_show": 60, "rejoin": True,
    }),
    "pool-101": Recipe("101 Pool Rummy", "indian", {"pool_limit": 101, "rejoin": True}),
    "pool-201": Recipe("201 Pool Rummy", "indian", {"pool_limit": 201, "rejoin": True}),
})

#: Defaults that a later release corrected. What was saved under one keeps it.
_CORRECTED = {"500": {"pass_target": True}, "kalooki": {"ace_at_both_ends": True}}

#: Each variant and recipe also goes by its title.
_OTHER_NAMES = {
    "10 step": "ten-step", "florida": "ten-step", "gatwick": "liverpool", "five hundred": "500",
    "kaluki": "kalooki", "kalooki 40": "kalooki", "points": "indian", "13 cards": "indian",
    "13 card points": "indian", "pool": "pool-101",
}
# fmt: on


def rules_of(name: str | Rules) -> Rules:
    """The rules that a name stands for, however it is typed. Rules stand for themselves."""
    if isinstance(name, Rules):
        return name
    words = _words(str(name))
    if rules := built_in(_by_words().get(words, "")):
        return rules
    if deals := re.fullmatch("([0-9]{1,3})?deal", "".join(sorted(words))):
        return variant("indian", format="deals", deals=int(deals[1] or 2))
    raise RulesError(
        f"There is no variant called {name!r:.60}.{did_you_mean(name, [*VARIANTS, *RECIPES])} "
        f"The variants are {', '.join(VARIANTS)}, and the recipes {', '.join(RECIPES)}."
    )


def _words(name: str) -> frozenset[str]:
    """What counts in a name: "Indian Pool Rummy (101)" is "pool-101"."""
    words = {word.removesuffix("s") for word in re.findall(r"[^\W\d_]+|\d+", name.lower())}
    return frozenset(words - {"rummy", "indian"} or words - {"rummy"})


@cache
def _by_words() -> dict[frozenset[str], str]:
    games: dict[str, Rules | Recipe] = {**VARIANTS, **RECIPES}
    names = {said: name for name, game in games.items() for said in (name, game.title)}
    return {_words(said): name for said, name in (names | _OTHER_NAMES).items()}


def built_in(name: str) -> Rules | None:
    """The variant or recipe with exactly this `name`, if there is one."""
    return _from_recipe(name) if name in RECIPES else VARIANTS.get(name)


@cache
def _from_recipe(name: str) -> Rules:
    title, start, settings = RECIPES[name]
    return replace(variant(start, **settings), name=name, title=title, base=name)


def as_saved(asked: Rules, saved: Mapping[str, Any]) -> Rules:
    """The rules that `asked` stands for, to someone going on with a game that has these settings.

    The call that began a game must resume it, even if a default has been corrected since.
    """
    earlier = _CORRECTED.get(asked.base, {})
    return asked.changed({name: was for name, was in earlier.items() if saved.get(name) == was})


def read_notes(notes: object) -> str:
    """A family's own words, as one text or as a list of lines."""
    lines = list(one_or_many(notes))
    if isinstance(notes, Mapping) or not all(isinstance(line, str) for line in lines):
        raise RulesError(f"notes must be text, or a list of lines, not {notes!r:.60}.")
    text = "\n".join(line.strip() for line in "\n".join(lines).strip().splitlines())
    if len(text) > MOST_NOTES or text.encode(errors="replace").decode() != text:
        raise RulesError(f"notes must be up to {MOST_NOTES:,} unbroken characters, to fit a card.")
    return text


def variant(
    name: str | Rules,
    *,
    title: str | None = None,
    notes: str | Iterable[str] | None = None,
    **settings: Any,
) -> Rules:
    """The rules of the variant called `name`, with any house rules.

    `name` may also be a recipe's, such as "kalooki", or other `Rules` to start from. `settings`
    are the house rules, such as `undercut_bonus=10`; docs/rules.md lists them. A `title` makes
    it a variant of your own, and `notes` adds your own words to its sheet and its printed card.

    Table sizes that the new rules cannot serve are dropped, unless `min_players` or
    `max_players` asks for them.
    """
    start = rules_of(name)
    if title is not None and not isinstance(title, str):
        raise RulesError(f"title must be text, not {title!r:.60}.")
    settings = {setting: plain(value) for setting, value in settings.items()}
    asked = start.changed(settings)
    rules = _with_workable_tables(asked.changed(_implied(start, asked, settings)), settings)
    if settings.keys() != SETTINGS.keys():  # `rules.settings` names the idle ones too
        _check_each_acts(settings, start, rules)
    check_rules(rules)
    rules = rules if notes is None else replace(rules, notes=read_notes(notes))
    return replace(rules, name=title, title=title) if title else rules


def _check_each_acts(given: Iterable[str], start: Rules, rules: Rules) -> None:
    before, after = start.settings, rules.settings
    for name in given:
        needs = SETTINGS[name].needs
        # It is harmless to leave off what is off, or to keep or drop what other settings retire.
        off, kept = not after[name], after[name] == before[name]
        harmless = (off or kept) if needs.holds(before) else (off and kept)
        if not needs.holds(after) and not harmless:
            raise RulesError(
                f"{name} would change nothing in {start.title}: it needs {needs.text}."
            )


def _implied(start: Rules, asked: Rules, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that players take to go with the ones they named."""
    implied: dict[str, Any] = _dropped_tables(start)
    if "hand_size" in given:
        implied["deal_sizes"] = ()
    if "deals" in given and start.match.format == "target":
        implied["format"] = "points"
    if "deals" in given and asked.match.deals > start.match.deals == 1 and _for_chips(asked):
        implied["format"] = "deals"
    if given.get("format") == "deals" and start.match.format != "deals":
        implied["deals"] = 2
    if given.get("format") == "points" and start.match.format == "deals":
        implied["deals"] = 1
    if "target" in given and "deals" not in given and not asked.lowest_wins and not asked.contracts:
        implied["format"] = "target"
    if "pool_limit" in given:
        implied["format"] = "pool"
        if asked.match.pool_limit == 201 and asked.finish.ending == "show":
            implied |= {"first_drop": 25, "middle_drop": 50}
        elif start.match.pool_limit == 201 and start.scoring.first_drop == 25:
            implied |= {"first_drop": 20, "middle_drop": 40}
    if not asked.melds.wilds_may_outnumber:
        implied["all_wild_melds"] = False
    if asked.turns_corner:
        implied["wilds_past_ends"] = False
    if "runs_needed" in given:
        implied["pure_runs_needed"] = min(asked.finish.runs_needed, start.finish.pure_runs_needed)
    if "big_gin_bonus" in given:
        implied["big_gin"] = True
    if asked.contracts and not start.contracts:
        implied["format"] = "steps"
    return {name: value for name, value in implied.items() if name not in given}


def _for_chips(rules: Rules) -> bool:
    """Where a hand ends with a show, players call one deal "points" and several "deals"."""
    return rules.finish.ending == "show" and rules.match.format in ("points", "pool")


def _dropped_tables(rules: Rules) -> dict[str, Any]:
    """The table sizes that earlier house rules could not serve, since the new ones may."""
    usual, deal = (built_in(rules.base) or rules).deal, rules.deal
    limits = {}
    if deal.min_players > usual.min_players and any(table_problems(rules, deal.min_players - 1)):
        limits["min_players"] = usual.min_players
    if deal.max_players < usual.max_players and any(table_problems(rules, deal.max_players + 1)):
        limits["max_players"] = usual.max_players
    return limits


def _with_workable_tables(rules: Rules, given: Mapping[str, Any]) -> Rules:
    sizes = range(rules.deal.min_players, rules.deal.max_players + 1)
    workable = [players for players in sizes if not any(table_problems(rules, players))]
    if not workable:
        return rules
    # A second pack can make room again at a larger table, but the sizes must have no gap.
    largest = next(players for players in workable if players + 1 not in workable)
    limits = {"min_players": workable[0], "max_players": largest}
    return rules.changed({name: size for name, size in limits.items() if name not in given})
