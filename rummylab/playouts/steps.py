"""Between the engine's moves and a playout's steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rummylab.cards import CARDS, Card, Cards, without
from rummylab.engine.knowledge import Knowledge
from rummylab.engine.match import Match
from rummylab.engine.melding import after
from rummylab.engine.moves import DISCARDS, Move
from rummylab.engine.position import deal
from rummylab.melds.laying import LayOff
from rummylab.melds.meld import Meld, run_from, set_of
from rummylab.optimiser import as_grouped
from rummylab.optimiser.arranging import grouped
from rummylab.playouts.state import A_SET, HIGH, LOW, NO_CARD, Step

StepRow = Sequence[int]
#: The actions that are one step, with at most a card.
_PLAIN = {
    "draw": Step.DRAW,
    "pass": Step.PASS,
    "buy": Step.BUY,
    "drop": Step.DROP,
    "call": Step.CALL,
    "give": Step.GIVE,
}
#: The steps that lay out melds for the move that follows them.
_PARTS = (Step.OPEN, Step.PUT)
_ACTIONS: dict[int, str] = {step: action for action, step in _PLAIN.items()}


def to_steps(move: Move, view: Knowledge) -> list[StepRow]:
    """The steps of a move that the referee has accepted and filled in."""
    action, card = move.action, NO_CARD if move.card is None else int(move.card)
    if action == "meld":
        return [*_laying(after(view, move)[0].melds[len(view.melds) :]), (Step.MELD, NO_CARD, 0, 0)]
    if action == "lay":
        return [
            (Step.LAY, c, meld - 1, LOW if end == "low" else HIGH) for c, meld, end in move.lay_offs
        ]
    if action == "swap":
        return [(Step.SWAP, card, (move.number or 0) - 1, 0)]
    if action in ("take", "cut"):
        return [(Step.TAKE if action == "take" else Step.CUT, NO_CARD, move.number or 1, 0)]
    if action == "discard" or action in _PLAIN:
        return [(_PLAIN.get(action, Step.DISCARD), card, 0, 0)]
    shown = as_grouped(move.groups, view.rules)
    if action == "knock":
        return [*_laying(shown.melds), (Step.KNOCK, card, shown.score, 0)]
    if action == "show":
        return [(Step.SHOW, card, shown.complete, 0)]
    return [(Step.ANSWER, NO_CARD, shown.score, 0)]


def _laying(melds: Sequence[Meld]) -> Iterator[StepRow]:
    for meld in melds:
        yield Step.OPEN, NO_CARD, meld.suit, meld.low
        yield from ((Step.PUT, card, 0, 0) for card in meld)


def by_move(steps: Sequence[StepRow]) -> Iterator[Sequence[StepRow]]:
    start = 0
    for stop, row in enumerate(steps, 1):
        if row[0] not in _PARTS:
            yield steps[start:stop]
            start = stop


def to_move(steps: Sequence[StepRow], view: Knowledge) -> Move:
    """The move that these steps make. A meld that is none raises IllegalMove."""
    step, number, a, b = steps[-1]
    card = None if number == NO_CARD else CARDS[number]
    if step == Step.DISCARD and card:
        return DISCARDS[card]
    if step == Step.LAY and card:
        end = None if view.melds[a].kind == "set" else "low" if b == LOW else "high"
        return Move("lay", lay_offs=(LayOff(card, a + 1, end),))
    if step in (Step.TAKE, Step.CUT, Step.SWAP):
        action = Step(step).name.lower()
        return Move(action, card, number=a + 1 if step == Step.SWAP else a)
    if step in (Step.MELD, Step.KNOCK):
        groups = tuple(meld.group for meld in _melds(steps, view))
        return Move("meld" if step == Step.MELD else "knock", card, groups)
    if step == Step.SHOW or view.decision == "arrange":  # a playout counts these cards, and no more
        groups = grouped(without(view.hand, [card] if card else []), view.rules)
        return Move("show" if card else "arrange", card, groups)
    return Move("defend" if step == Step.ANSWER else _ACTIONS.get(step, "discard"), card)


def _melds(steps: Sequence[StepRow], view: Knowledge) -> Iterator[Meld]:
    for index, (step, _, suit, low) in enumerate(steps):
        if step == Step.OPEN:
            cards = [
                CARDS[put[1]] for put in takewhile(lambda s: s[0] == Step.PUT, steps[index + 1 :])
            ]
            rules = view.rules
            yield set_of(cards, low, rules) if suit == A_SET else run_from(cards, low, suit, rules)


def replay(trace: Sequence[StepRow], match: Match, mover: int) -> None:
    """Deal a traced playout's cards in the match, and make its moves before the referee."""
    rules, seats = match.rules, len(match.players)
    pack = list(_in_order_drawn(trace, rules.pack(seats)))
    if rules.deal.open_joker:  # a playout turns it first, and the engine after the hands
        pack.insert(seats * rules.hand_size(seats, match.standings.steps[0]), pack.pop(0))
    match.deal(deal(rules, match.standings, (mover - 1) % seats, pack))
    places = [n for n, row in enumerate(trace) if row[0] not in (*_PARTS, Step.GOT, Step.RESHUFFLE)]
    for place, steps in zip(
        places, by_move([row for row in trace if row[0] < Step.GOT]), strict=True
    ):
        hand = match.hand
        move = to_move(steps, hand.view(hand.pending[0][1]))
        match.replay(move, _luck(trace[place:], hand.discards))


def _luck(trace: Sequence[StepRow], discards: Sequence[int]) -> int | Cards | None:
    """The luck of the step with which this much of a trace starts."""
    if trace[0][0] == Step.CUT:
        return trace[1][2]
    if len(trace) > 1 and trace[1][0] == Step.RESHUFFLE and trace[1][2]:
        return _in_order_drawn(trace[2:], [CARDS[card] for card in discards[: trace[1][3]]])
    return None


def _in_order_drawn(trace: Sequence[StepRow], stock: Sequence[Card]) -> Cards:
    """A playout picks each card as it is drawn. Those that it never reached go last."""
    rows = takewhile(lambda row: row[0] != Step.RESHUFFLE, trace)
    drawn = [CARDS[card] for step, card, _, _ in rows if step == Step.GOT and card != NO_CARD]
    return Cards([*drawn, *without(stock, drawn)])
