"""The rule sheet: a variant's rules in words, with its calls, sources and house changes."""

import textwrap
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from rummylab.rules import SETTINGS, Rules
from rummylab.rules.settings import UNLIMITED
from rummylab.rules.sheet import play, scores
from rummylab.rules.sheet.phrases import by_players, by_step
from rummylab.rules.sheet.sources import NOTICES, SOURCES, house_sources
from rummylab.rules.variants import RECIPES, VARIANTS, built_in

SECTIONS = {
    "The deal": play.on_deal,
    "Melds": play.on_melds,
    "Drawing": play.on_drawing,
    "Out of turn": play.on_claims,
    "Laying down": play.on_laying,
    "Ending a hand": play.on_ending,
    "Scoring": scores.on_scoring,
    "The match": scores.on_match,
}
KEY = "A call is rummylab's choice where the sources are silent or disagree."


class Rule(NamedTuple):
    section: str
    text: str
    settings: tuple[str, ...]  # the ones that decide it
    mark: Literal["house", "call", ""]  # one of them was changed; a judgement call; neither


@lru_cache(maxsize=64)
def sheet(rules: Rules) -> tuple[Rule, ...]:
    changed, found = house_changes(rules), []
    for section, sentences in SECTIONS.items():
        for sentence in sentences(rules):
            text, names = sentence.text, tuple(sentence.settings.split())
            if changed.keys() & names:
                found.append(Rule(section, text, names, "house"))
            elif not sentence.quiet:
                found.append(Rule(section, text, names, "call" if sentence.call else ""))
    return tuple(found)


def house_changes(rules: Rules) -> dict[str, Any]:
    """The settings in effect that differ from the built-in variant's or recipe's."""
    usual, values = (built_in(rules.base) or rules).settings, rules.settings
    changed = [name for name in values if values[name] != usual[name]]
    return {name: values[name] for name in changed if SETTINGS[name].needs.holds(values)}


def rule_about(rules: Rules, setting: str | None) -> str | None:
    """The sheet's sentence on a setting."""
    if setting is None:
        return None
    texts = (rule.text for rule in sheet(rules) if setting in rule.settings)
    return next(
        texts, f"{SETTINGS[setting].about} Here: {setting_text(setting, rules.settings[setting])}."
    )


def notice(rules: Rules) -> str:
    """What a player should be told wherever they meet this variant, if anything."""
    return NOTICES.get(rules.base, "")


def setting_text(name: str, value: Any) -> str:
    """A setting's value for a person to read."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value in ((), ""):
        return "none"
    if name in ("packs", "hand_size"):
        return by_players(value)
    if name == "card_values":
        return ", ".join(f"{rank}: {points}" for rank, points in value)
    if name == "contracts":
        return "; ".join(value)
    return by_step(value) if isinstance(value, tuple) else str(value)


def as_arguments(settings: Mapping[str, Any]) -> str:
    """The `settings` as a user would give them to `variant`."""
    return ", ".join(f"{name}={_as_given(name, value)!r}" for name, value in settings.items())


def _as_given(name: str, value: Any) -> object:
    if not isinstance(value, tuple):
        return value
    if name in ("packs", "hand_size"):
        return value[0][1] if len(value) == 1 else dict(value)
    if name == "card_values":
        return dict(value)
    listed = [None if each == UNLIMITED else each for each in value]
    return listed[0] if len(listed) == 1 and name != "contracts" else listed


def sheet_text(rules: Rules) -> str:
    lines, section = [rules.title], ""
    for rule in sheet(rules):
        if rule.section != section:
            lines += ["", section := rule.section]
        text = rule.text + (f" [{rule.mark}]" if rule.mark else "")
        lines.append(textwrap.fill(text, 88, initial_indent="- ", subsequent_indent="  "))
    return "\n".join([*lines, "", *(textwrap.fill(note, 88) for note in footnotes(rules))])


def footnotes(rules: Rules) -> list[str]:
    changes = [
        f"{name} = {setting_text(name, value)}" for name, value in house_changes(rules).items()
    ]
    base = (built_in(rules.base) or rules).title
    usual = SOURCES.get(rules.base, [f"the usual rules of {base}"])
    sources = ", ".join(dict.fromkeys([*usual, *house_sources(rules)]))
    recipe = RECIPES.get(rules.base)
    made = f"{base} is {VARIANTS[recipe.start].title} with other settings." if recipe else ""
    house = f"House changes to {base}: {'; '.join(changes)}." if changes else ""
    return [note for note in (house, made, notice(rules), KEY, f"Sources: {sources}.") if note]
