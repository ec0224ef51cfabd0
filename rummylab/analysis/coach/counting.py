"""Reasons that need no playouts: a move that is forced, or whose loss can be counted."""

from rummylab import errors
from rummylab.analysis.coach.facts import Fact
from rummylab.analysis.coach.why import Why
from rummylab.analysis.coach.words import advice, joined, named, spelt
from rummylab.analysis.moves.candidates import sensible_moves
from rummylab.bots import expert, simple
from rummylab.cards import labels
from rummylab.engine import Move, View, judge
from rummylab.engine.options import endings
from rummylab.engine.ways_to_win import knock
from rummylab.optimiser import as_grouped

#: The decisions that have one right answer, whatever the other seats hold.
COUNTED = ("cut", "defend", "arrange")


def counted(view: View, move: Move | None) -> Why | None:
    """The reason for or against a move, or with None for the best, if counting settles it."""
    if view.decision == "cut":
        exact, bonus = judge(view, simple(view)), view.rules.deal.cut_bonus
        words = f"An exact cut is worth {bonus} points to you, and a miss costs nothing."
        return _told(view, exact, None, Fact("exact cut", words, bonus), advice(view, exact, None))
    if view.decision in COUNTED:
        best = judge(view, Move(view.decision))
        return (move and _poor_lay_out(view, move, best)) or _least(view, best)
    if move and move.action == "knock":
        return _poor_lay_out(view, move, endings(view)[0])
    if move and move.action == "show":
        return _wrong_show(view, move)
    if move or len(moves := sensible_moves(view)) > 1:
        return None
    words = "it is your last card." if len(view.hand) == 1 else "it is your only move."
    if view.duties.owed:
        words = f"you must play {view.duties.owed[0].subject} in this turn."
    elif view.decision in ("draw", "offer") and moves[0].action != "take":
        words = view.check("take").reason.replace(", so draw from the stock", "")
    return Why(view, moves[0], None, joined(advice(view, moves[0], None), words))


def _told(view: View, best: Move, worse: Move | None, fact: Fact, opening: str = "") -> Why:
    return Why(view, best, worse, joined(opening, fact.words), ((worse or best, fact),))


def _least(view: View, best: Move) -> Why:
    shown, laid = as_grouped(best.groups, view.rules), [lay.card for lay in best.lay_offs]
    steps = [f"meld {' / '.join(map(spelt, shown.melds))}"] * bool(shown.melds)
    steps += [f"lay off {named(laid)}"] * bool(laid)
    left, points = labels(shown.leftover) or "nothing", errors.counted(shown.score, "point")
    words = f"you are left with {left}, for {points}. No other way leaves less."
    if not shown.qualifies:
        steps, words = [], f"you lack {shown.lacking}, so you pay {points} however you arrange."
    fact = Fact("points left", words, shown.score, shown.leftover)
    return _told(view, best, None, fact, f"{', and '.join(steps)}." * bool(steps))


def _poor_lay_out(view: View, move: Move, best: Move) -> Why | None:
    """What a knock, or an answer to a knock or show, loses by the way its cards are grouped."""
    shown, least = (as_grouped(each.groups, view.rules).score for each in (move, best))
    points, laid = shown - least, [lay.card for lay in move.lay_offs]
    missed = [lay.card for lay in best.lay_offs if lay.card not in laid]
    said = [f"That leaves {shown}, and {least} is possible." * (shown > least)]
    if move.action == "defend":
        points = _knocker_scores(view, shown) - _knocker_scores(view, least)
        said += [f"You can lay off {named(missed)}."] * bool(missed)
        said += ["Leaving more costs you the undercut."] * (points > shown - least)
    elif move.action == "knock" and not least:
        scoring = view.rules.scoring
        bonus = scoring.gin_bonus if best.card else scoring.big_gin_bonus
        earned = 0 if shown else scoring.gin_bonus if move.card else scoring.big_gin_bonus
        points += bonus - earned
        said.append(f"You have {'gin' if best.card else 'big gin'}.")
    if move.action == "knock" and best.card != move.card:
        said.append(advice(view, best, None))
    elif not missed and (melds := as_grouped(best.groups, view.rules).melds):
        said.append(f"Meld {' / '.join(map(spelt, melds))}.")
    fact = Fact("exact loss", joined(*said), points * (2 if view.doubled else 1), missed)
    return _told(view, best, move, fact) if points > 0 else None


def _knocker_scores(view: View, deadwood: int) -> int:
    _, knocker, _, _, outcome, _ = knocked = view.history[-1]
    assert outcome.deadwood is not None
    big_gin = knock.is_big_gin(knocked, view.hand)
    score = knock.score(view.rules, knocker, outcome.deadwood, deadwood, big_gin=big_gin)
    return sum(line.points if line.seat == knocker else -line.points for line in score.lines)


def _wrong_show(view: View, move: Move) -> Why | None:
    if (shown := as_grouped(move.groups, view.rules)).complete:
        return None
    valid, cost = endings(view), view.rules.scoring.wrong_show
    fault = f"leaves {labels(shown.leftover)} over" if shown.qualifies else f"lacks {shown.lacking}"
    words = f"That is a wrong show, which costs {cost}: it {fault}."
    words += " The same cards make a valid one." if valid else ""
    fact = Fact("exact loss", words, cost, shown.leftover)
    return _told(view, valid[0] if valid else expert(view), move, fact)
