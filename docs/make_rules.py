"""Write rules.md from the rules data: python docs/make_rules.py"""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from rummylab import VARIANTS, variant
from rummylab.rules import SETTINGS
from rummylab.rules.sheet import KEY, as_arguments, footnotes, house_changes, setting_text, sheet
from rummylab.rules.sheet.sources import house_sources
from rummylab.rules.variants import RECIPES

GENERATED = "<!-- Written by docs/make_rules.py. Change the rules data, not this page. -->"
SETTINGS_INTRO = """\
`rl.variant(name, **settings)` makes house rules. Wherever a variant's name serves, so do they.

```python
>>> import rummylab as rl
>>> house = rl.variant("gin", gin_bonus=20, undercut_bonus=10)
>>> rl.compare("gin", house).to_dict()
{'gin': {'gin_bonus': '25', 'undercut_bonus': '25'}, \
'gin (house)': {'gin_bonus': '20', 'undercut_bonus': '10'}}
>>> pool = rl.variant("indian", pool_limit=201)
>>> [pool.settings[name] for name in ("format", "first_drop", "middle_drop")]
['pool', 25, 50]

```

- A misspelt setting, one that would change nothing, and rules that cannot be played raise
  `RulesError`. A whole copy of settings, as in `rl.variant(name, **rules.settings)`, may hold idle
  ones.
- The changes show in the rules' `repr`, and are marked on their sheet.
- The [recipes](rules.md#recipes), such as `"kalooki"`, are named and changed as variants are.
- `title=` names a variant of your own. It is the `variant` in its logs.
- Table sizes that the new rules cannot serve are dropped, unless `min_players` or `max_players`
  asks for them: Basic with `hand_size=13` is for two or three.
- Some settings bring others with them, unless you set those too:

| You set | It also sets |
|---|---|
| `hand_size` | no `deal_sizes` |
| `deals`, in a game played to a target | `format="points"` |
| `deals` above 1, in Indian | `format="deals"`, for chips; for penalties, add `format="points"` |
| `format="deals"` | `deals=2` |
| `pool_limit` | `format="pool"`, and at 201 drops of 25 and 50 |
| `ace="round"` | `wilds_past_ends=False` |
| `runs_needed` | no more `pure_runs_needed` than that |
| `big_gin_bonus` | `big_gin=True` |
| `contracts`, in a game with none | `format="steps"` |
"""
RECIPES_INTRO = """\
Each is a variant with other settings. Its name serves wherever a variant's does, as in
`rl.play("kalooki")`, but it is not among `rl.VARIANTS`."""
HOUSE_RULES: list[tuple[str, dict[str, object]]] = [
    ("basic", {"ace": "round"}),
    ("basic", {"opening_meld": 30}),
    ("basic", {"ace": "both", "ace_at_both_ends": False}),
    ("indian", {"pool_limit": 101, "rejoin": True}),
    ("indian", {"deal_show": True}),
    ("gin", {"hollywood": True}),
    ("liverpool", {"buys": None}),
    ("liverpool", {"buy_when_down": False}),
    ("liverpool", {"penalty_cards": 2}),
    ("liverpool", {"take_wild_discards": False}),
    ("ten-step", {"contracts": ["S2 S3"]}),
    ("ten-step", {"blind_bonus": 25, "pure_blind_bonus": 50}),
    ("500", {"call_discard": True}),
]


def rules_page() -> str:
    lines = [GENERATED, "# The rules", ""]
    lines += [f"In a notebook, `rl.variant(name)` shows one of these as a printable sheet. {KEY}"]
    for name, rules in VARIANTS.items():
        lines += ["", f'## {rules.title} (`"{name}"`)', ""]
        for section, found in groupby(sheet(rules), key=lambda rule: rule.section):
            texts = [f"*Call:* {rule.text}" if rule.mark else rule.text for rule in found]
            lines.append(f"- **{section}.** {' '.join(texts)}")
        lines += ["", " ".join(note for note in footnotes(rules) if note != KEY)]
    return "\n".join([*lines, *recipes(), *house_rules(), *settings()]) + "\n"


def recipes() -> list[str]:
    lines = ["", "## Recipes", "", RECIPES_INTRO]
    for name, (title, start, _) in RECIPES.items():
        rules = variant(name)
        settings = as_arguments(house_changes(replace(rules, base=start)))
        lines += ["", f'### {title} (`"{name}"`)', "", f"`rl.variant({start!r}, {settings})`", ""]
        lines.append(" ".join(note for note in footnotes(rules)[1:] if note != KEY))
    return lines


def house_rules() -> list[str]:
    """What each of HOUSE_RULES adds to its variant's sheet."""
    lines = ["", "## House rules that no variant has", ""]
    lines += ["| Example | The rule | Source |", "|---|---|---|"]
    for start, settings in HOUSE_RULES:
        usual, rules = {rule.text for rule in sheet(variant(start))}, variant(start, **settings)
        added = [rule for rule in sheet(rules) if rule.text not in usual]
        text = " ".join(f"*Call:* {r.text}" if r.mark == "call" else r.text for r in added)
        example = f"{start!r}, " + ", ".join(f"{k}={v!r}" for k, v in settings.items())
        lines.append(
            f"| `{example}` | {text} | {', '.join(house_sources(rules)) or 'None found'} |"
        )
    return lines


def defaults(name: str) -> str:
    """Each default, with the variants that have it, if they differ."""
    by_value: dict[str, list[str]] = {}
    for game, rules in VARIANTS.items():
        if SETTINGS[name].needs.holds(rules.settings):
            by_value.setdefault(setting_text(name, rules.settings[name]), []).append(game)
    if name == "contracts":
        return "see each variant above"
    if len(by_value) < 2:
        return next(iter(by_value), setting_text(name, VARIANTS["basic"].settings[name]))
    usual = max(by_value, key=lambda value: len(by_value[value]))
    others = [f"{', '.join(names)}: {value}" for value, names in by_value.items() if value != usual]
    return "<br>".join([usual, *others])


def settings() -> list[str]:
    lines = ["", "## House settings", "", SETTINGS_INTRO.rstrip()]
    for part, names in groupby(SETTINGS, key=lambda name: SETTINGS[name].part):
        lines += ["", f"### {part.capitalize()}", ""]
        lines += ["| Setting | Meaning | Needs | Default |", "|---|---|---|---|"]
        for name in names:
            setting = SETTINGS[name]
            choices = ", ".join(f'`"{choice}"`' for choice in getattr(setting.read, "choices", ()))
            meaning = f"{setting.about} {choices}".strip()
            lines.append(f"| `{name}` | {meaning} | {setting.needs.text} | {defaults(name)} |")
    return lines


if __name__ == "__main__":
    Path(__file__).with_name("rules.md").write_text(rules_page(), encoding="utf-8")
