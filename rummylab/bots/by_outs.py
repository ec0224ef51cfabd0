"""The expert for knocking games that its nets cannot play, such as Gin with jokers or two packs."""

from collections import Counter

from rummylab.bots.habits import claim_the_discard_if
from rummylab.bots.near_melds import makes_a_meld, partners
from rummylab.bots.simple.knocking import discard_or_knock, would_repeat
from rummylab.cards import Card, without
from rummylab.engine import Move, View
from rummylab.engine.moves import DISCARDS
from rummylab.optimiser import arrange, least_score, scores_by_discard

#: What one live out is worth at the start of a hand, as a share of the deadwood that it would save.
OUT_WORTH = 0.15


def choose(view: View, holds_out: bool = False) -> Move:
    """Take only what really melds, keep the cards with live outs, and knock as soon as allowed.

    One who `holds_out` knocks only with gin.
    """
    if holds_out:
        view = view._replace(knock_limit=0)
    if view.decision != "play":
        return claim_the_discard_if(view.top and _helps(view.top, view), view)
    plain = discard_or_knock(view)
    if plain.action == "knock":
        return plain
    barred, wild = {view.duties.taken, *would_repeat(view)}, view.rules.wild
    loose = arrange(view.hand, view.rules).leftover
    spare = [card for card in loose if card not in barred and not wild[card]]
    hopes = _hopes([card for card in loose if not wild[card]], view)
    worst = max(spare, key=lambda card: view.rules.values[card] - hopes[card], default=None)
    return DISCARDS[worst] if worst else plain


def _helps(card: Card, view: View) -> bool:
    """Whether the card saves more than throwing the worst one would, or allows a knock."""
    rules, hand = view.rules, view.hand
    if rules.wild[card]:
        return True
    now = least_score(hand, rules)
    if now > view.knock_limit + 10 and not makes_a_meld(card, hand, rules):
        return False
    left = scores_by_discard([*hand, card], rules)
    least = min((score for other, score in left.items() if other is not card), default=now)
    melds = least_score([*hand, card], rules) < now
    return least < now and (melds or least <= view.knock_limit)


def _hopes(loose: list[Card], view: View) -> dict[Card, float]:
    """By loose card, the deadwood that it may save by melding with one more card."""
    rules, held = view.rules, set(loose)
    seen = Counter([*view.hand, *view.discards])
    worth = OUT_WORTH / view.packs * max(1 - view.turn / 24, 0.2)
    hopes = dict.fromkeys(loose, 0.0)
    for card in held:
        for needed in partners(rules)[card]:
            if len(needed - held) == 1:
                (out,) = needed - held
                saved = sum(rules.values[each] for each in (card, *without(needed, [out])))
                hopes[card] += worth * (view.packs - seen[out]) * saved
    return hopes
