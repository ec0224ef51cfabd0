"""What rules of thumb cost, from the decisions that benchmarks/rules_of_thumb.py played out."""

import re
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from rummylab.errors import RummyError, did_you_mean
from rummylab.records.samples import sample_path

#: A pattern for each way of saying something, and its Python. They are applied in this order.
_WORDS = {
    r"\b(knock|i|have|only|on|in|cards?|points?|my|the|of|is|it)\b|[\"'`]|\.$": " ",
    r"(^|\band|\bor|unless)(\s*\b(if|when|with)\b)+": r"\1",
    r"\b(if|when|with)\b": "and",
    r"\bfirst\s+(\d+)\s+turns": r"turn <= \1",
    # "at least 2 loose" names the thing last.
    r"((?:at \w+|\w+ than|up to|under|over)?\s*\b\d+(?: or (?:more|less|fewer))?)\s+(loose|dead\w+)"
    r"(?=\s*(?:$|[,&|)]|and|or|unless))": r" \2 \1",
    r"\bunless\b(.*)": r"and not (\1)",
    r"=?\s*(\d+) or (less|fewer)": r"<= \1",
    r"=?\s*(\d+) or more": r">= \1",
    r"≤|=<|<\s+=|at most|up to": "<=",
    r"≥|=>|>\s+=|at least": ">=",
    r"(less|fewer) than|under|below|before": "<",
    r"more than|over|above|after": ">",
    r"(?<![<>!=])=+|equals": "==",
    r"\b([a-z]+)(?<!and)(?<!or)(?<!not)\s+(?=\d)": r"\1 == ",
    r",?\s*(&+|\band\b)|,(?!\s*or)": " and ",
    r",?\s*(\|+|\bor\b)": " or ",
    r"\bturns\b": "turn",
    r"^\s*and\b": "",
    r"[<>!=]+": r" \g<0> ",
}


class Study(NamedTuple):
    question: str
    players: int
    when: str
    rules: dict[str, str]  # by name. The first is a common habit, and the last is the one we teach
    advice: str


_DROPS = {"never drop": "never", "drop with no pure run": "pure_run == 0"}
_NO_ASSET = {"drop with no asset": "pure_run + jokers == 0"}
_ONE_ASSET = {"drop with fewer than two assets": "pure_run + jokers < 2"}
_ASSETS = "Count one for a pure run, and one for each joker."
STUDIES = {
    "knock": Study(
        "knock",
        2,
        "Gin: you may knock",
        {
            "knock as soon as you can": "always",
            "knock with deadwood of five or less": "deadwood <= 5",
            "knock only with gin": "never",
            "knock early, unless one card is loose": "turn <= 6 and loose >= 2",
        },
        "Knock in your first six turns, unless you have only one loose card.",
    ),
    "take": Study(
        "take",
        2,
        "Gin: the top discard",
        {
            "take if it lowers your deadwood": "deadwood_saved > 0",
            "never take": "never",
            "take only for a new meld": "new_melds > 0",
            "take if it leaves fewer loose cards": "loose_saved > 0",
        },
        "Take it if it leaves you fewer loose cards.",
    ),
    "drop at two": Study(
        "drop",
        2,
        "Indian Rummy for chips, two players: your first turn",
        _DROPS | _ONE_ASSET | _NO_ASSET,
        "Drop if you have no pure run and no joker.",
    ),
    "drop at six": Study(
        "drop",
        6,
        "Indian Rummy for chips, six players: your first turn",
        _DROPS | _NO_ASSET | _ONE_ASSET,
        f"{_ASSETS} Drop unless you have two.",
    ),
    "buy": Study(
        "buy",
        4,
        "Ten Step, four players: a card is for sale",
        {"always buy": "always", "never buy": "never", "buy if it fills a gap": "fills_gap == 1"},
        "Buy it if it brings you one card nearer to your contract.",
    ),
}


class Mean(NamedTuple):
    value: float
    margin: float  # half of its 95% interval

    def __str__(self) -> str:
        return f"{self.value:z.1f} ± {self.margin:.1f}"


@cache
def asked(question: str, players: int) -> Any:
    rows = pd.read_csv(sample_path("decisions")).assign(always=True, never=False)
    return rows[(rows["question"] == question) & (rows["players"] == players)]


def mean(values: Any, hands: Any) -> Mean:
    """Decisions from one hand share its luck, so the margin takes the hand as its unit."""
    by_hand = (values - values.mean()).groupby(hands).sum()
    return Mean(values.mean(), 1.96 * (by_hand**2).sum() ** 0.5 / len(values))


def cost_of(rule: str, question: str, players: int, gain: str = "gain") -> Mean:
    """The value that the rule gives up at each decision, beside the expert's own choice."""
    rows = asked(question, players)
    return mean((rows["expert"] - rows.eval(rule)) * rows[gain], rows["hand"])


def read_rule(typed: object) -> str:
    """A rule for knocking as people type one, in the form that `cost_of` takes."""
    rule, known = str(typed).lower(), ("turn", "loose", "deadwood", "always", "never")
    for pattern, python in _WORDS.items():
        rule = re.sub(pattern, python, rule)
    rule, example = " ".join(rule.split()), "Write a rule like this: turn <= 3 or deadwood = 10"
    for word in set(re.findall(r"[^\W\d]+", rule)) - {*known, "and", "or", "not"}:
        raise RummyError(f"I do not know the word {word!r}.{did_you_mean(word, known)} {example}")
    try:
        # Each part must say yes or no by itself: "turn = 1 or 2" would be true of every turn.
        parts = [part.strip("() ") for part in re.split(r"\b(?:and|or|not)\b", rule)]
        if re.fullmatch(r"[\w <>=!().+-]+", rule) and all(
            asked("knock", 2).eval(part).dtypes == "bool" for part in [rule, *filter(None, parts)]
        ):
            return rule
    except Exception:  # pandas has many ways to refuse
        pass
    raise RummyError(f"Each part must compare turn, loose or deadwood with a number. {example}")
