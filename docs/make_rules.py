"""Write rules.md from the rules data: python docs/make_rules.py"""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from rummylab import VARIANTS, Rules, variant
from rummylab.rules import SETTINGS
from rummylab.rules.sheet import KEY, as_arguments, footnotes, house_changes, setting_text, sheet
from rummylab.rules.sheet.sources import house_sources
from rummylab.rules.variants import RECIPES

GENERATED = "<!-- Written by docs/make_rules.py. Change the rules data, not this page. -->"
INTRO = """\
# Variants and house rules

In a notebook, `rl.variant(name)` shows a game's full rules. Give it
[settings](#house-settings) to make house rules, which serve wherever a variant's name does.
`rl.compare` shows the settings in which games differ, and `rules.settings` holds them all.

```python
>>> import rummylab as rl
>>> house = rl.variant("gin", gin_bonus=20)
>>> rl.compare("gin", house).to_dict()
{'gin': {'gin_bonus': '25'}, 'gin (house)': {'gin_bonus': '20'}}

```

A contract is written as you would say it: `"2 sets of 3"`, `"two books and a run"` or
`"1 set of 4 + 1 run of 4"`, or `"S3 S3 R4"` for short. A meld of no stated size is the shortest
that the rules allow. List the steps, or part them with semicolons. `step=` takes such words too.

## Print a card for the table

```python
>>> ours = rl.variant("ten-step", contracts=["two sets", "a set and a run of 5"], title="Ours",
...                   notes="The loser washes up.")
>>> ours.save("card.html", players=["Asha", "Ben", "Chloë"])

```

A browser prints that on two pages of A4 or Letter: the rules with your `notes`, and a score sheet
that [reads back](score-sheets.md#read-your-own-score-sheet) once it is typed up. `players` may be a
number of blanks for names, by default up to six. Notes hold 2,500 characters, and the type shrinks
to fit them. They are saved in logs and pads, and change nothing else.

## Variants

With each game are its judgement calls, which are rummylab's choices where the sources are silent
or disagree.
"""
RECIPES_INTRO = (
    "A recipe is a variant with other settings. Use its name as you would a variant's. Names may "
    'be typed loosely, and Indian Rummy\'s formats are `"points rummy"`, `"deals rummy"` (or '
    '`"3 deals"`) and `"pool rummy"` (101).'
)
SETTINGS_INTRO = """\
A setting that is misspelt, would change nothing or cannot be played raises a `RulesError` that says
why. Some bring others with them, unless you set those too:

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
| `contracts`, in a game with none | `format="steps"` |"""
HOUSE_RULES: list[tuple[str, dict[str, object]]] = [
    ("basic", {"ace": "round"}),
    ("basic", {"opening_meld": 30}),
    ("basic", {"ace": "both", "ace_at_both_ends": False}),
    ("indian", {"pool_limit": 101, "rejoin": True}),
    ("indian", {"deal_show": True}),
    ("gin", {"hollywood": True}),
    ("gin", {"extra_card": True}),
    ("liverpool", {"extra_melds": True}),
    ("liverpool", {"buys": None}),
    ("liverpool", {"buy_when_down": False}),
    ("liverpool", {"penalty_cards": 2}),
    ("liverpool", {"take_wild_discards": False}),
    ("ten-step", {"contracts": ["a pair and a set"]}),
    ("ten-step", {"blind_bonus": 25, "pure_blind_bonus": 50}),
    ("500", {"call_discard": True}),
]


def rules_page() -> str:
    return "\n".join([GENERATED, INTRO, *variants(), *recipes(), *settings(), *sources()]) + "\n"


def notes(rules: Rules) -> list[str]:
    return [note for note in footnotes(rules) if note != KEY]


def variants() -> list[str]:
    lines = []
    for name, rules in VARIANTS.items():
        calls = [f"- {rule.text}" for rule in sheet(rules) if rule.mark]
        lines += [f'### {rules.title} (`"{name}"`)', "", *calls, *[""] * bool(calls)]
        lines += [" ".join(notes(rules)), ""]
    return lines


def recipes() -> list[str]:
    lines = ["## Recipes", "", RECIPES_INTRO]
    for name, (title, start, _) in RECIPES.items():
        rules = variant(name)
        settings = as_arguments(house_changes(replace(rules, base=start)))
        lines += ["", f'### {title} (`"{name}"`)', "", f"`rl.variant({start!r}, {settings})`", ""]
        lines.append(" ".join(notes(rules)[1:]))
    return lines


def defaults(name: str) -> str:
    """Each default, with the variants that have it, if they differ."""
    by_value: dict[str, list[str]] = {}
    for game, rules in VARIANTS.items():
        if SETTINGS[name].needs.holds(rules.settings):
            by_value.setdefault(setting_text(name, rules.settings[name]), []).append(game)
    if name == "contracts":
        return "see each variant's sheet"
    if len(by_value) < 2:
        return next(iter(by_value), setting_text(name, VARIANTS["basic"].settings[name]))
    usual = max(by_value, key=lambda value: len(by_value[value]))
    others = [f"{', '.join(names)}: {value}" for value, names in by_value.items() if value != usual]
    return "<br>".join([usual, *others])


def settings() -> list[str]:
    lines = ["", "## House settings", "", SETTINGS_INTRO]
    for part, names in groupby(SETTINGS, key=lambda name: SETTINGS[name].part):
        lines += ["", f"### {part.capitalize()}", ""]
        lines += ["| Setting | Meaning | Needs | Default |", "|---|---|---|---|"]
        for name in names:
            setting = SETTINGS[name]
            choices = ", ".join(f'`"{choice}"`' for choice in getattr(setting.read, "choices", ()))
            meaning = f"{setting.about} {choices}".strip()
            lines.append(f"| `{name}` | {meaning} | {setting.needs.text} | {defaults(name)} |")
    return lines


def sources() -> list[str]:
    """The sources and judgement calls that each of HOUSE_RULES adds to its variant's sheet."""
    lines = ["", "## House rules that no variant has", ""]
    lines += ["Each has its source and its judgement calls. Its sheet gives the whole rule.", ""]
    for start, settings in HOUSE_RULES:
        usual, rules = {rule.text for rule in sheet(variant(start))}, variant(start, **settings)
        texts = [r.text for r in sheet(rules) if r.mark == "call" and r.text not in usual]
        example = ", ".join(f"{name}={value!r}" for name, value in settings.items())
        source = f"({', '.join(house_sources(rules)) or 'no source found'})."
        lines.append(" ".join([f"- `{example}`", source, *texts]))
    return lines


if __name__ == "__main__":
    Path(__file__).with_name("rules.md").write_text(rules_page(), encoding="utf-8")
