"""Why one move is better than another, in words. Every figure comes from the playouts."""

from __future__ import annotations

from collections.abc import Sequence

from rummylab.analysis.moves.weighing import Weighed
from rummylab.bots.expert import stand_in
from rummylab.cards import labels
from rummylab.engine.ending_a_turn import after_taking
from rummylab.engine.moves import Move
from rummylab.engine.options import endings
from rummylab.engine.position import left_of
from rummylab.engine.view import View
from rummylab.playouts.value import is_one_deal

_DOING = {
    "cut": "cutting",
    "draw": "drawing from the stock",
    "take": "taking {cards}",
    "pass": "passing",
    "buy": "buying {cards}",
    "drop": "dropping",
    "meld": "melding {cards}",
    "lay": "laying off {cards}",
    "swap": "swapping in {cards}",
    "discard": "discarding {cards}",
    "call": "calling rummy",
    "give": "giving {cards}",
    "knock": "knocking",
    "defend": "this defence",
    "show": "showing",
    "arrange": "this arrangement",
    "rejoin": "rejoining",
}
_ONLY = {
    "cut": "Aim for the exact cut: a miss costs nothing.",
    "defend": "No other way to meld leaves less deadwood.",
    "arrange": "No other arrangement of these cards costs fewer points.",
    "draw": "Only the stock is open to you now.",
}
#: The least difference between two shares that is worth a mention.
NOTICEABLE = 0.03


def _named(move: Move) -> str:
    return move.cards[0].subject if len(move.cards) == 1 else labels(move.cards)


def doing(move: Move, beside: Move | None = None) -> str:
    """The move as a phrase, which tells it from the move that it is set `beside`."""
    melds = " / ".join(labels(group.cards) for group in move.groups)
    words = _DOING[move.action].format(cards=melds or _named(move))
    if move.action == "take" and move.number:
        return f"taking the discards down to {_named(move)}"
    if beside and beside.action == move.action == "knock":
        return f"knocking with {move.card.subject} as the discard" if move.card else "big gin"
    if beside and beside.action == move.action == "lay" and move.cards == beside.cards:
        _, meld, end = move.lay_offs[0]
        return f"{words} at the {end} end of meld {meld}" if end else f"{words} on meld {meld}"
    return words


def for_only_move(move: Move) -> str:
    return _ONLY.get(move.action, "It is the only move that you have.")


def for_best(view: View, figures: Sequence[Weighed]) -> str:
    """The best move beside the next best, or the nearest that is too close to call."""
    if len(figures) == 1:
        return for_only_move(figures[0].move)
    rival = next((each for each in figures[1:] if not each.clearly_worse), figures[1])
    caution = stand_in(view.start.rules, len(view.players))
    return f"{compared(view, figures[0], rival)} {caution}".strip()


def in_praise(view: View, best: Weighed) -> str:
    return " ".join(["No other move did clearly better in the playouts.", *_at_once(view, best)])


def value_words(view: View) -> str:
    """What `value` is under these rules."""
    rules = view.start.rules
    if is_one_deal(rules) and rules.finish.ending == "show":
        return "Value is the chips that you win or pay."
    if is_one_deal(rules) or rules.scores_three_games:
        return "Value is how many points better than the others you do in this hand."
    return "Value is your chance of winning the match, put on the scale of points."


def compared(view: View, best: Weighed, other: Weighed) -> str:
    """The gap between two moves, and the facts that most set them apart."""
    first, second = doing(best.move, other.move), doing(other.move, best.move)
    low, high = (f"{end:z.1f}".replace("-", "−") for end in (other.loss_low, other.loss_high))
    if other.clearly_worse:
        span = "" if low == high else f" ({low} to {high})"
        gap = f"{other.loss:.1f} points" if other.loss >= 0.05 else "a little"
        verdict = f"{first} is {gap} better than {second}{span}."
    elif other.loss_high < 0:
        verdict = f"{second} did at least as well as {first}."
    elif other.loss_low == other.loss_high:
        verdict = f"{first} and {second} come to the same."
    else:
        verdict = f"too close to call between {first} and {second} (a gap of {low} to {high})."
    sentences = [
        verdict,
        *_facts(view, best, other, first, second)[:2],
        *_on_dropping(view, best, other),
    ]
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def _at_once(view: View, best: Weighed) -> list[str]:
    ending = view.rules.finish.ending
    if best.move.action != "take":
        return []
    if ending == "out":
        return ["It lets you go out at once."] if best.ends_now > 0.99 else []
    taken = after_taking(view, best.move.number or 1)
    return [f"It lets you {ending} at once."] if endings(taken) else []


def _facts(view: View, best: Weighed, other: Weighed, first: str, second: str) -> list[str]:
    found = _at_once(view, best)
    for each, name in (best, first), (other, second):
        if each.move.action == "knock" and each.undercut >= NOTICEABLE:
            found.append(f"{name} is undercut {each.undercut:.0%} of the time.")
    # That the better discard is taken more often would be no reason for it.
    safer = other.feeds - best.feeds
    if safer >= NOTICEABLE and best.move.action == other.move.action == "discard":
        following = view.players[left_of(view.seat, view.playing)[0]]
        found.append(
            f"{following} takes {_named(best.move)} {best.feeds:.0%} of the time, "
            f"and {_named(other.move)} {other.feeds:.0%}."
        )
    for_the_match = other.lead - best.lead >= 1 and best.wins_match - other.wins_match >= 0.001
    if other.clearly_worse and for_the_match and not is_one_deal(view.start.rules):
        found.append(
            f"it gives up points, but wins the match {best.wins_match:.1%} of the time, "
            f"against {other.wins_match:.1%}."
        )
    elif abs(best.wins_hand - other.wins_hand) >= NOTICEABLE and best.move.action != "drop":
        yet = "even so, " if best.wins_hand < other.wins_hand and other.clearly_worse else ""
        found.append(
            f"{yet}you win the hand {best.wins_hand:.0%} of the time by {first}, "
            f"and {other.wins_hand:.0%} by {second}."
        )
    elif view.rules.lowest_wins and other.points - best.points >= 1:
        found.append(
            f"the hand then costs you {best.points:.0f} on average, against {other.points:.0f}."
        )
    return found


def _on_dropping(view: View, best: Weighed, other: Weighed) -> list[str]:
    """A position that was typed in may be meant as a fresh hand, where a drop is cheaper."""
    set_up = view.start.position.phase != "deal" and not any(
        e.seat == view.seat for e in view.history
    )
    if not set_up or view.decision != "draw" or view.rules.finish.ending != "show":
        return []
    scoring = view.rules.scoring
    return [
        f"this position is set in mid-hand, so a drop is a middle drop, for {scoring.middle_drop}. "
        f'With phase="deal" it is a first drop, for {scoring.first_drop}.'
    ]
