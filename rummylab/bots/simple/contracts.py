"""Ten Step and the other contract games: collect the contract, go down, and lay off."""

from collections.abc import Iterator
from typing import NamedTuple

from rummylab.bots.habits import claim_the_discard_if, discards, give_away, least_useful_first
from rummylab.bots.near_melds import stretches
from rummylab.cards import CARDS, Card, without
from rummylab.engine import Move, View
from rummylab.engine.ending_a_turn import swaps_of, way_to_end
from rummylab.engine.melding import may_lay_off
from rummylab.engine.options import best_lay_down, first_legal
from rummylab.melds.laying import lay_offs
from rummylab.melds.meld import Span, runs_join
from rummylab.rules.contracts import Contract
from rummylab.rules.settings import UNLIMITED
from rummylab.rules.validation import spare_cards

MOST_SPARE = 8  # cards beyond the contract


class Plan(NamedTuple):
    spare: list[Card]  # held, and of no use to the contract
    wanted: set[Card]  # any of these would fill a gap


def choose(view: View) -> Move | None:
    assert view.contract is not None
    if view.down[view.seat]:
        return when_down(view)
    if view.decision == "play" and (go_down := best_lay_down(view)):
        return go_down
    plan = make_plan(view, view.contract)
    if view.decision == "play":
        return first_legal(view, discards(plan.spare, view))

    # Some contracts take more cards than are dealt, and only buying makes a hand grow.
    room = len(view.hand) + spare_cards(view.rules, view.contract) - view.contract.size
    if view.decision == "give":
        return give_away(least_useful_first(plan.spare, plan.spare, view) if room > 0 else [], view)
    wanted = view.top is not None and (view.rules.wild[view.top] or view.top in plan.wanted)
    if view.decision == "buy":
        must = room < 0 and len(plan.spare) <= 1
        # With no limit on buys, a hand could grow far past what can ever be laid off.
        bloated = view.buys_left[view.seat] == UNLIMITED and room >= MOST_SPARE
        wanted = must or (wanted and not view.contract.whole_hand and not bloated)
    return claim_the_discard_if(wanted, view)


def make_plan(view: View, contract: Contract) -> Plan:
    """For each meld of the contract, the longest first, set aside the most cards that fit."""
    rules = view.rules
    spare = [card for card in view.hand if not rules.wild[card]]
    wanted: set[Card] = set()
    runs: list[Span] = []
    # Where the melds must take the whole hand, the first one takes the extra cards.
    held = len(view.hand) + (view.decision != "play")
    extra = max(0, held - contract.size) if contract.whole_hand else 0
    for kind, size in sorted(contract.parts, key=lambda part: (-part.size, part.kind)):
        size, extra = size + extra, 0
        if kind == "run":
            free = set(spare)
            spans = stretches(size, rules)
            choices = [
                run
                for run, span in spans.items()
                if rules.laying.runs_may_join
                or not any(runs_join(span, other, rules.turns_corner) for other in runs)
            ]
            run = max(choices, key=lambda run: len(free.intersection(run)))
            runs.append(spans[run])
            have, gaps = list(free.intersection(run)), set(run) - free
        else:
            cards = spare if rules.melds.repeat_suits else list(dict.fromkeys(spare))
            ranks = [card.rank for card in cards]
            rank = max(sorted(ranks), key=ranks.count, default=0)
            have = [card for card in cards if card.rank == rank][:size]
            gaps = set(CARDS[rank:52:13]) - set(() if rules.melds.repeat_suits else have)
        spare = list(without(spare, have))
        if len(have) < size:
            wanted |= gaps
    return Plan(spare, wanted)


def when_down(view: View) -> Move | None:
    """All that is left is to be rid of the other cards."""
    highest_first = sorted(view.hand, key=view.rules.values.__getitem__, reverse=True)
    if view.decision == "give":
        return give_away(highest_first, view)
    if view.decision == "play":
        wilds_last = sorted(highest_first, key=view.rules.wild.__getitem__)
        last = (Move("discard", card) for card in wilds_last)
        return first_legal(view, plays(view)) or first_legal(view, last)
    # A floating player has no cards, and goes out by drawing from the stock.
    fits = view.hand and view.top and any(lay_offs(view.top, view.melds, view.rules))
    return claim_the_discard_if(fits and view.decision != "buy", view)


def plays(view: View) -> Iterator[Move]:
    """Lay-offs and swaps. Wild cards go last, so that they take no natural card's place."""
    rules = view.rules
    if may_lay_off(view) and (len(view.hand) > 1 or way_to_end(view)):  # a last card is discarded
        for card in sorted(view.hand, key=rules.wild.__getitem__):
            yield from (Move("lay", lay_offs=(lay,)) for lay in lay_offs(card, view.melds, rules))
            yield from swaps_of(card, view)
    yield from (way_to_end(view) or ())[:1]
