"""What the moves of every game do: the cut, draws, buys and discards. See also ways_to_win/."""

from __future__ import annotations

from rummylab.cards import Card, Cards
from rummylab.engine.ending_a_turn import duties_of_taking
from rummylab.engine.events import NOTHING_TO_TELL, Event, Outcome
from rummylab.engine.knowledge import Knowledge
from rummylab.engine.moves import Move
from rummylab.engine.scoring import cut_line
from rummylab.engine.state import Effect, State
from rummylab.engine.ways_to_win import go_out, knock, show
from rummylab.rules.settings import UNLIMITED


def _cut(state: State, view: Knowledge, move: Move) -> Event:
    lifted = state.luck.cut(move.number or 0, state.rules.deal.cut_error, state.pack_size)
    exact = lifted == view.exact_cut
    if exact:
        state.lines.append(cut_line(state.rules, view.seat))
    state.first_turn()
    return Event(view.turn, view.seat, move, (), Outcome(exact_cut=exact, lifted=lifted), lifted)


def _pass(state: State, view: Knowledge, move: Move) -> Event:
    if view.decision == "draw":
        go_out.end_hand(state, winner=None)
    elif view.decision == "offer":
        state.pile_closed = state.pending[0][0] != "offer"
    elif not state.pending and view.decision != "rejoin":
        state.next_turn()
    return Event(view.turn, view.seat, move)


def _rejoin(state: State, view: Knowledge, move: Move) -> Event:
    """The hand is over, so the answer changes only the match's standings."""
    return Event(view.turn, view.seat, move)


def _take(state: State, view: Knowledge, move: Move) -> Event:
    seat, depth = view.seat, move.number or 1
    cards = view.discards[-depth:]
    state.pick_up(seat, cards, duties_of_taking(view, depth))
    return Event(view.turn, seat, move, cards)


def _draw(state: State, view: Knowledge, move: Move) -> Event:
    state.pending = [("play", view.seat)]
    state.has_drawn[view.seat] = True
    return _from_stock(state, view, move, buying=False)


def _buy(state: State, view: Knowledge, move: Move) -> Event:
    state.pending = [("draw", state.mover)]
    event = _from_stock(state, view, move, buying=True)
    if event.cards and state.buys_left[view.seat] != UNLIMITED:
        state.buys_left[view.seat] -= 1
    return event


def _from_stock(state: State, view: Knowledge, move: Move, buying: bool) -> Event:
    seat, count = view.seat, state.rules.claims.penalty_cards if buying else 1
    enough = len(state.stock) >= count
    outcome, luck = (NOTHING_TO_TELL, None) if enough else _out_of_stock(state, buying)
    if state.result:
        return Event(view.turn, seat, move, (), outcome)
    cards: tuple[Card, ...] = (state.stock.pop(),)
    if buying:
        more = [state.stock.pop() for _ in range(min(count - 1, len(state.stock)))]
        cards = (state.discards.pop(), *cards, *more)
        outcome = outcome._replace(penalty_cards=len(cards) - 1)
    state.hands[seat] = Cards(view.hand + cards)
    state.drawn[seat] += cards
    return Event(view.turn, seat, move, cards, outcome, luck)


def _out_of_stock(state: State, buying: bool) -> tuple[Outcome, Cards | None]:
    """Make a new stock from the discards, or end the hand. A shuffle's order is returned too."""
    draw, rule = state.rules.draw, state.rules.draw.empty_stock
    top_stays = buying or rule == "shuffle"
    cards = state.discards[:-1] if top_stays else state.discards[:]
    if rule == "shuffle" and (state.refills or not cards):
        rule = draw.second_empty_stock
    if rule == "score":
        go_out.end_hand(state, winner=None)
    elif rule in ("void", "replay") or not cards:
        state.finish({"void": "void", "replay": "replayed"}.get(rule, "stalled"))
    if state.result:
        return Outcome(stock_ran_out=True), None

    shuffle = rule == "shuffle" or draw.shuffle_turned_pile
    shuffled = state.luck.new_stock(cards, state.refills) if shuffle else None
    state.stock[:0] = reversed(shuffled or cards)  # under any card that is left
    del state.discards[: len(cards)]
    state.refills += 1
    upcard = None
    if draw.fresh_upcard and not state.discards and len(state.stock) > 1:
        state.discards.append(upcard := state.stock.pop())
    told = Outcome(stock_ran_out=True, restocked=tuple(cards), shuffled=shuffle, upcard=upcard)
    return told, shuffled


def _discard(state: State, view: Knowledge, move: Move) -> Event:
    card = state.let_go(view.seat, move.card, state.discards)
    state.upcard_showing = False
    if state.rules.finish.ending == "out":
        return Event(view.turn, view.seat, move, (card,), go_out.after_discard(state, card))
    state.next_turn()
    return Event(view.turn, view.seat, move, (card,))


EFFECTS: dict[str, Effect] = {
    "cut": _cut,
    "pass": _pass,
    "take": _take,
    "draw": _draw,
    "buy": _buy,
    "discard": _discard,
    "rejoin": _rejoin,
    **go_out.EFFECTS,
    **knock.EFFECTS,
    **show.EFFECTS,
}
