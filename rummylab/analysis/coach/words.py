"""A player's words for cards and outs, and the sentences before and after the facts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rummylab.analysis.coach.reading import Choice
from rummylab.analysis.moves.candidates import wasteful
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.orders import briefly, phrases
from rummylab.bots.near_melds import partners
from rummylab.cards import JOKER, Card, labels
from rummylab.engine import Move, View
from rummylab.engine.melding import after
from rummylab.errors import counted
from rummylab.melds.meld import Meld
from rummylab.optimiser import in_order

THROWS, PUTS, ENDS = ("discard", "give"), ("meld", "lay", "swap"), ("knock", "show")
#: Nobody counts more outs than this.
MANY = 20
_NAMED_AGAIN = re.compile(r"((?<!or )(?<!keep )\b(\w+[♣♦♥♠]))\. \2 (?=[a-z])")


def joined(*sentences: str) -> str:
    """Each with its capital. A card that has just been spoken of becomes "it"."""
    text = " ".join(each[0].upper() + each[1:] for each in sentences if each)
    return _NAMED_AGAIN.sub(r"\1. It ", text)


def but(text: str, names: Iterable[str]) -> str:
    """Only a card or a player's name keeps its capital."""
    keeps = text.startswith(tuple(f"{name} " for name in names)) or text[1] in "♣♦♥♠"
    return "But " + (text if keeps else text[0].lower() + text[1:])


def named(cards: Iterable[Card], one: str = "") -> str:
    """As in "8♣, two 8♥ and 9♠". A single copy may have `one` before it."""
    many, copies = {1: one, 2: "two ", 3: "three ", 4: "four "}, Counter(cards).items()
    names = [many.get(n, f"{n} ") + c.label + "s" * (c is JOKER and n > 1) for c, n in copies]
    names = [JOKER.subject if name == JOKER.label else name for name in names]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def spelt(meld: Meld) -> str:
    """Its cards, with a note on any that is wild and does not look it."""
    cards = zip(meld, meld.wild, strict=True)
    return " ".join(card.label + " (wild)" * (wild and card.rank >= 0) for card, wild in cards)


def has(c: Choice, live: Sequence[Card], dead: Sequence[Card] = (), only: str = "") -> str:
    """As in "With 8♦, 8♠ has only 1 live out (8♣), because 8♥ is in the discards"."""
    told = outs(c, live, dead, only)
    if c.before.contract:
        return f"{c.name} adds {told}."
    ways = [way - {out} for way in partners(c.rules)[c.card] for out in way & {*live, *dead}]
    mates = in_order(list({card for way in ways if way <= set(c.view.hand) for card in way}))
    return f"With {labels(mates)}, " * bool(mates) + f"{c.name} has {told}."


def outs(
    c: Choice, live: Sequence[Card], dead: Sequence[Card] = (), only: str = "", aim: str = ""
) -> str:
    """How many are live and which, and where the `dead` ones are."""
    view, reading, hand, one = c.view, c.reading, c.before, "one " * (c.view.packs > 1)
    # A card's out may be far from it, and only free its partners from another meld.
    near = set().union(*partners(c.rules)[c.card])
    far = [e for e in live if c.cards and not (aim or hand.contract or e in near)]
    if hand.contract or hand.lacks_pure_run:
        aim = " for the contract" if hand.contract else " for a pure run"
    swaps = c.cards and c.rules.laying.free_wilds in ("opponent", "run")
    if hand.wild or (swaps and not all(meld.pure for meld in hand.table)):
        aim = aim or " without using a wild card"
    lists = [named((e for e in live if e not in far), one), named(far, one) + " if you regroup"]
    which = ", and ".join(filter(None, lists[: 1 + bool(far)]))
    if lying := in_order(list(reading.in_reach.intersection(live))):
        which += f"; {named(lying)} can be taken from the discards"
    which = f" ({which})" if dead else f": {which}"
    if len(different := list(dict.fromkeys(sorted(live, key=far.__contains__)))) > 4:
        which = f", such as {named(different[:3])}"
    count = counted(len(live), "live out") if len(live) <= MANY else "many live outs"
    left = f"{only}{count}{aim}{which}" if live else f"no live out{aim}"
    places = {"in the discards": reading.pile, "on the table": [e for m in view.melds for e in m]}
    places |= {f"in {reading.names[seat]}'s hand": reading.known[seat] for seat in reading.others}
    place = next((p for p, cards in places.items() if Counter(dead) <= Counter(cards)), "gone")
    return left + f", because {named(dead, one)} {'are' if dead[1:] else 'is'} {place}" * bool(dead)


def in_turn(view: View, first: Move, second: Move) -> str:
    """Two ways to put cards down, as one plan. Nothing, unless the referee allows both."""
    groups = tuple(group for group in second.groups if group not in first.groups)
    then, rest = after(view, first)[0], second._replace(groups=groups)
    if not rest.cards or not then.check(rest):
        return ""
    orders = phrases(view, first, rest)[0], phrases(then, rest, first)[0]
    points = view.rules.value(first.cards + rest.cards)
    return "you can make both plays, and shed {} points: {}, and then {}.".format(points, *orders)


def advice(view: View, best: Move, rival: Move | None, *, asked: bool = False) -> str:
    """What to do. It answers the question that the `rival` raises."""
    order = phrases(view, best, rival)[0]
    if asked and rival and rival.action == "discard" and (card := rival.card):
        if best.action == "show" and best.card == card:
            return f"{card.subject} is the right card, but close it for a show."
        if best.action in PUTS and card not in best.cards and not wasteful(view, [rival]):
            return f"you can still discard {card.subject}, but first {order}."
    if view.decision == "draw" and view.rules.finish.ending == "show" and best.action != "drop":
        return f"play on: {order}."
    if rival and best.action == "discard" and rival.action in ENDS + PUTS:
        return f"don't {briefly(view, rival)} yet: {order}."
    if rival and rival.card and best.action == rival.action in THROWS:
        return f"{order}, and keep {rival.card.subject}."
    return f"{order}."


def either(view: View, best: Move, rival: Move) -> str:
    if best.card and rival.card and best.action == rival.action in THROWS:
        return f"{best.action} either {best.card.subject} or {rival.card.subject}."
    pairs = (best, rival), (rival, best)
    orders = ["just " * (a.action == "discard") + phrases(view, a, b)[0] for a, b in pairs]
    if view.decision in ("offer", "buy") and view.top:
        orders[1] = orders[1].replace(view.top.subject, "it")
    return f"either is fine: {orders[0]}, or {orders[1]}."


def unexplained(best: Weighed, rival: Weighed) -> str:
    """What the playouts saw, where no fact tells the moves apart."""
    seen = "you score better this way" if best.lead > rival.lead else "the two are close"
    if best.wins_hand > rival.wins_hand + 0.015:
        seen = f"you win {best.wins_hand:.0%} of hands this way, against {rival.wins_hand:.0%}"
    return f"no one card decides it: in the playouts {seen}."


def cost(ours: Choice, theirs: Choice, *, level: bool) -> tuple[str, str]:
    """What the rival loses, and the score if that is a part of it."""
    view, best, rival = ours.view, ours.figures, theirs.figures
    subject, loss = phrases(view, rival.move, best.move)[1], rival.loss
    if ours.action == "drop":
        subject = "playing on" + f" with {theirs.name}" * (theirs.action == "take")
    elif theirs.action == "discard" and ours.action in ENDS + PUTS:
        subject = f"just {subject}"
    may, match = "probably " * (not rival.clearly_worse), view.rules.match
    if level:
        return f"{subject} is only a little worse.", ""
    # Value is the chance of the match, which can move by far more than the hand's points explain.
    explained = 1.5 * max(best.lead - rival.lead, 0) + 3
    if loss > explained and best.wins_match > rival.wins_match + 0.025:
        end = {"target": match.target, "pool": match.pool_limit}.get(match.format, 1)
        others = ", ".join(str(view.totals[seat]) for seat in ours.reading.others)
        score = f"at {view.totals[view.seat]} to {others}, " * (2 * max(view.totals) >= end)
        chances = f"from {best.wins_match:.0%} to {rival.wins_match:.0%}"
        return f"{score}{subject} {may}cuts your chance of winning the match {chances}.", score
    few = {0: "less than a point", 1: "about a point"}
    points = few.get(round(loss), f"about {loss:.0f} points")
    drops = "drop" in (ours.action, theirs.action)  # a drop has a cost of its own
    return f"{subject} {f'is {may}{points} worse' if drops else f'{may}costs {points}'}.", ""
