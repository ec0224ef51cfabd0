"""Figures, verdicts and a reason's marks, as words and as the JSON that the browser paints."""

from collections.abc import Mapping, Sequence
from math import isfinite

from rummylab.analysis.coach import Why
from rummylab.analysis.moves.analysis import value_words
from rummylab.analysis.moves.candidates import wasteful
from rummylab.analysis.moves.standard import assumed
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.play_out import Playouts, row_of, stakes_in
from rummylab.analysis.review.verdicts import FAULTS, Judgement
from rummylab.bots import Bot
from rummylab.engine import Move, View
from rummylab.engine.hidden.imagining import unknowns
from rummylab.errors import counted
from rummylab.optimiser import as_grouped
from rummylab.ui.board.hand_scene import card_scene
from rummylab.ui.board.narration import whose
from rummylab.ui.board.tree import Tree
from rummylab.ui.drawing.analyses import chance_words, move_words, points_words
from rummylab.ui.shell import Scene

#: For each verdict: its mark in the list of moves, and its name.
VERDICTS = {
    "best": ("✓", "As advised"),
    "close": ("≈", "Too close to call"),
    "differs": ("≠", "Not the best choice"),
    "doubtful": ("?!", "Doubtful"),
    "mistake": ("?", "A mistake"),
    "loss": ("−", "An exact loss"),
}
#: The bars are scaled to so many moves. A far worse one would flatten those that matter.
_IN_SCALE = 5


def cost_words(found: Judgement) -> str:
    """The verdict and its size, without giving the better move away."""
    name = VERDICTS[found.verdict][1]
    if found.exact_loss:
        return f"{name} of {counted(found.exact_loss, 'point')}."
    if found.estimated_loss and found.verdict in FAULTS:
        return f"{name}: about {counted(max(round(found.estimated_loss), 1), 'point')}."
    return f"{name}."


def verdict_words(found: Judgement) -> str:
    """An estimated loss is in the reason already."""
    name = cost_words(found) if found.exact_loss else f"{VERDICTS[found.verdict][1]}."
    return f"{name} {found.reason}"


def marks_scene(why: Why, move: Move | None = None) -> list[Scene]:
    """The cards that a reason points at, and those of the `move` that it is about."""
    meant = () if not move else [move.card] if move.card else move.cards
    marks = [*((card, "meant") for card in meant), *why.marks.items()]
    return [card_scene(card) | {"mark": mark} for card, mark in marks]


def choices(view: View, figures: Sequence[Weighed], played: Move | None) -> list[Scene]:
    """A bar is a move's loss, which is known far better than its value."""
    scaled = [each for n, each in enumerate(figures) if n < _IN_SCALE or each.move == played]
    scale = max([1.0, *filter(isfinite, (end for e in scaled for end in (e.loss, e.loss_high)))])
    odd = wasteful(view, [e.move for e in figures if e.clearly_worse and e.move != played])
    rows: list[Scene] = []
    for each in figures:
        move, words = each.move, move_words(view, each.move)
        if move.action in ("arrange", "defend"):  # a whole hand would not fit in a row
            words = f"Lay down for {as_grouped(move.groups, view.rules).score}"
        tone = "best" if each is figures[0] else "worse" if each.clearly_worse else "close"
        row = {"move": str(move), "words": words, "tone": tone, "played": move == played}
        row["folded"] = move in odd
        if view.decision == "rejoin":
            row["figure"] = f"wins {chance_words(each.wins_match)}"
        elif tone != "best":
            ends = each.loss_low, each.loss, each.loss_high
            row["bar"] = [round(100 * min(max(end / scale, 0), 1), 1) for end in ends]
            row |= {"figure": points_words(-each.loss, "+"), "reach": _reach_words(each.reach)}
        if row["played"] or words not in (other["words"] for other in rows):
            rows.append(row)
    return rows


def _reach_words(reach: float) -> str:
    return f"±{reach:.1f}" if isfinite(reach) else "±?"


def standing(found: Weighed, view: View) -> Scene:
    chances = {"Wins the hand": found.wins_hand, "Wins the match": found.wins_match}
    return {
        "value": points_words(found.value, "+"),
        "under": f"value {_reach_words(found.value_high - found.value)}",
        "means": value_words(view),
        "gauges": [{"name": n, "share": p, "text": chance_words(p)} for n, p in chances.items()],
    }


def real_value(tree: Tree) -> float | None:
    """The value with which the hand on show really ended."""
    if not (result := tree.played.result):
        return None
    stakes = stakes_in(tree.record.rules, tree.played.before)
    return float(stakes.values(row_of(result)[None])[0, tree.seen.seat])


def holdings(view: View, against: Bot | None) -> list[Scene]:
    """For each other seat, every card's chance, and the cards that it is known to hold."""
    held = Playouts(view, assumed(view, against), view.dice).holdings().tolist()
    known = unknowns(view).known
    cards, count = 53 if view.rules.deal.jokers_per_pack else 52, len(view.players)
    return [
        {
            "name": view.players[seat],
            "title": f"{whose(view.players[seat])} likely cards, %",
            "chances": [round(chance, 3) for chance in held[seat][:cards]],
            "known": sorted({int(card) for card in known[seat] if held[seat][card] == 1}),
        }
        for seat in ((view.seat + n) % count for n in range(1, count))
        if view.counts[seat] and view.playing[seat]
    ]


def graph(course: Mapping[int, Weighed | None], last: int, result: float | None) -> Scene:
    """The value by the number of moves made. The real result comes once all the rest has."""

    def point(move: int, name: str, value: float, reach: float) -> Scene:
        words = f"{name}: {points_words(value, '+')} {_reach_words(reach) if reach else ''}"
        band = round(reach, 2) if isfinite(reach) else 0
        return {"move": move, "value": round(value, 2), "reach": band, "words": words}

    found = [(move, each) for move, each in course.items() if each]
    points = [point(n, f"Move {n}", e.value, e.value_high - e.value) for n, e in found]
    if result is not None and len(found) == len(course):
        points.append(point(last, "The result", result, 0))
    return {"points": points, "last": last}
