"""Pictures of arranged hands, knocks and explanations."""

from collections.abc import Iterable

from rummylab.analysis.knocks import Knock
from rummylab.cards import labels
from rummylab.errors import counted
from rummylab.optimiser import Arrangement, Explanation
from rummylab.ui.drawing.cards import fan_html, group_html, row_html, text_html


def arrangement_html(found: Arrangement, name: str = "") -> str:
    """The groups under their score, and why if the melds do not count."""
    return row_html([*_groups(found), _lines(_notes(found))], _title(found, name))


def knock_html(knock: Knock) -> str:
    hands = [
        row_html(_groups(hand), f"{name}: deadwood {hand.score}")
        for name, hand in [("Knocker", knock.knocker), ("Defender", knock.defender)]
    ]
    items = " + ".join(f"{label} {abs(points)}" for label, points in knock.lines)
    return row_html([_lines([items] if len(knock.lines) > 1 else []), *hands], knock.summary)


def explanation_html(explanation: Explanation) -> str:
    blocks = [arrangement_html(explanation.own, "Yours")]
    if explanation.moves:
        blocks += [arrangement_html(explanation.best, "Best"), _lines(explanation.advice)]
    lists = {"Equally good": explanation.equally_good, "Next best": explanation.next_best}
    for name, others in lists.items():
        if others:
            rows = "".join(map(arrangement_html, others))
            blocks.append(f"<details><summary>{name} ({len(others)})</summary>{rows}</details>")
    return row_html(blocks, explanation.summary)


def _title(found: Arrangement, name: str) -> str:
    title = f"{name}: score {found.score}" if name else f"Score {found.score}"
    if found.uncapped > found.score:
        return f"{title} ({found.uncapped} before the cap)"
    rules = found.rules
    tables = range(rules.deal.min_players, rules.deal.max_players + 1)
    whole_hand = len(found.cards) in map(rules.hand_size, tables)
    shows = found.complete and whole_hand and rules.finish.ending == "show"
    return f"{title}, a valid show" if shows else title


def _groups(found: Arrangement) -> list[str]:
    rules, groups = found.rules, []
    for meld in found.melds:
        label = meld.label if rules.finish.ending == "show" else meld.kind
        if found.counts_against(meld):
            caption = f"{label}, but counts {rules.value(meld)}"
            groups.append(group_html(fan_html(meld), caption, tone="bad"))
        else:
            groups.append(group_html(fan_html(meld), label, tone="good"))
    for number in sorted({move.meld for move in found.lay_offs}):
        cards = [move.card for move in found.lay_offs if move.meld == number]
        caption = f"laid off on {labels(found.table[number - 1])}"
        groups.append(group_html(fan_html(cards, rules=rules), caption, tone="good"))
    if found.leftover:
        caption = f"left over: {rules.value(found.leftover)}"
        groups.append(group_html(fan_html(found.leftover, rules=rules), caption, tone="bad"))
    return groups


def _notes(found: Arrangement) -> list[str]:
    if found.qualifies:
        return []
    if not found.contract:
        counting = any(map(found.counts_against, found.melds))
        meanwhile = " Until then, melds count too." if counting else ""
        return [f"A show needs {found.lacking}.{meanwhile}"]
    if missing := found.missing:
        short = f"{counted(missing, 'card')} short of"
        return [f"The hand is {short} the contract, {found.lacking}, so every card counts."]
    return [f"These groups do not make the contract, {found.lacking}, so every card counts."]


def _lines(sentences: Iterable[str]) -> str:
    return "".join(f"<div>{text_html(sentence)}</div>" for sentence in sentences)
