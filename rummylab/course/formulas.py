"""Judging a reader's function that works out one number."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from math import isclose
from numbers import Real
from typing import Any

from rummylab.course.coding import ask
from rummylab.course.running import Function
from rummylab.melds.groups import Verdict


def agrees_with(
    formula: Function,
    cases: Sequence[tuple[Any, ...]],
    slips: Callable[..., Mapping[float, str]],
    praise: str,
    **tolerance: float,
) -> Callable[[Function], Verdict]:
    """A judge that compares a function with the `formula`, to within `isclose`'s `tolerance`.

    The `cases` must be ordinary ones, or else be named in the task, since another right formula
    may divide by zero where ours does not. `slips` takes the right result and a case's arguments,
    and gives the results of likely mistakes, each with its feedback.
    """

    def judge(function: Function) -> Verdict:
        for case in cases:
            about, right = f"{formula.__name__}{case}", formula(*case)
            reply: Any = ask(function, *deepcopy(case), about=about)
            if not isinstance(reply, Real):
                return Verdict(False, f"Return one number, not {reply!r:.60}.")
            if not isclose(reply, right, **tolerance):
                known = slips(right, *case).items()
                why = next((text for slip, text in known if isclose(reply, slip, **tolerance)), "")
                wrong = f"{about} gave {float(reply):.4g}, not {right:.4g}."
                return Verdict(False, f"{wrong} {why}".strip())
        return Verdict(True, praise)

    return judge
