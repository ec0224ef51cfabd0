"""Winning by going out: melds go on the table until a player has no cards.

What the last card may do is decided here, and so is calling rummy on a discard that fits a meld.
"""

from __future__ import annotations

from collections.abc import Sequence

from rummylab.cards import Card, Cards, without
from rummylab.engine.ending_a_turn import (
    after_taking,
    duties_of_taking,
    must_go_out,
    way_to_end,
    why_unfinished,
)
from rummylab.engine.events import NOTHING_TO_TELL, Event, Outcome
from rummylab.engine.knowledge import NO_DUTIES, Duties, Knowledge
from rummylab.engine.melding import after, must_open
from rummylab.engine.moves import Move
from rummylab.engine.scoring import Line, Score, bonus_line
from rummylab.engine.state import Effect, Judge, State
from rummylab.errors import IllegalMove
from rummylab.melds.laying import lay_offs
from rummylab.rules import Rules
from rummylab.rules.validation import spare_cards


def score(
    rules: Rules,
    winner: int | None,
    held: Sequence[int],
    played: Sequence[int],
    in_one_turn: bool = False,
    no_wild: bool = False,
) -> Score:
    """From the value that each seat holds and has played. With no winner, the stock ran out.

    The winner may have played every card `in_one_turn`, and with `no_wild` standing for another.
    """
    score_by = rules.scoring.score_by
    going_rummy = in_one_turn and rules.scoring.going_rummy_doubles and score_by == "winnings"
    lines = []
    if score_by == "penalties":
        lines += [Line(seat, "cards left", value) for seat, value in enumerate(held) if value]
    elif score_by == "melds":
        lines += [Line(seat, "cards played", value) for seat, value in enumerate(played) if value]
        lines += [Line(seat, "cards left", -value) for seat, value in enumerate(held) if value]
    elif winner is not None:
        lines.append(Line(winner, "cards left in the other hands", sum(held)))
        if going_rummy:
            lines.append(Line(winner, "going rummy doubles", sum(held)))
    if winner is not None and in_one_turn:
        lines += _blind_bonus(rules, winner, no_wild)
    return Score("stock" if winner is None else "rummy" if going_rummy else "out", winner, lines)


def _blind_bonus(rules: Rules, winner: int, no_wild: bool) -> list[Line]:
    label, bonus = "out blind", rules.scoring.blind_bonus
    if no_wild and rules.scoring.pure_blind_bonus:
        label, bonus = "out blind with no wild card", rules.scoring.pure_blind_bonus
    return [bonus_line(rules, winner, label, bonus)] if bonus else []


def end_hand(state: State, winner: int | None) -> None:
    held = [state.cost(seat) for seat in range(len(state.hands))]
    in_one_turn = winner is not None and state.first_played.get(winner) == state.turn
    no_wild = winner not in state.used_wild
    ending, _, lines = score(state.rules, winner, held, state.played, in_one_turn, no_wild)
    state.lines += lines
    state.finish(ending, winner)


def check_taking(view: Knowledge, depth: int) -> None:
    """Refuse a draw from the discards whose deepest card must be played, and cannot be."""
    owed = duties_of_taking(view, depth).owed
    if not owed or way_to_end(after_taking(view, depth)) is not None:
        return
    opening = f" open with {view.rules.laying.opening_meld}," if must_open(view) else ""
    cannot = f"you could not{opening} play {owed[0].subject} and end your turn."
    if not view.hand:
        reason = f"Floating, you may take a discard only to lay it off, and {cannot}"
        raise IllegalMove(reason, "last_card")
    if depth > 1:
        reason = f"The deepest card taken must be played at once, and {cannot}"
        raise IllegalMove(reason, "deep_draw")
    raise IllegalMove(f"The top discard must be played at once, and {cannot}", "meld_top_discard")


def check_discard(view: Knowledge) -> None:
    if fault := why_unfinished(view):
        raise IllegalMove(str(fault), fault.setting or _owing_setting(view))


def _owing_setting(view: Knowledge) -> str:
    """The setting by which the player owes the table a card."""
    for turn, _, move, cards, *_ in view.history:
        if turn == view.turn and move.action == "call" and cards == view.duties.owed[:1]:
            return "call_discard"
        if turn == view.turn and move.action == "take" and move.card in view.duties.owed[:1]:
            if move.number:
                return "deep_draw"
            if view.rules.draw.meld_top_discard:
                return "meld_top_discard"
            if len(view.hand) == 1 and view.rules.floats:
                return "last_card"
    return "free_wilds"


def _judge_putting_down(view: Knowledge, move: Move) -> Move:
    then, move = after(view, move)
    if way_to_end(then) is not None:
        return move
    fault = why_unfinished(then)
    assert fault is not None
    if then.duties.owed and not must_go_out(then):
        raise IllegalMove(f"{fault} After this move you could not play it.", _owing_setting(then))
    raise fault


def _put_down(state: State, view: Knowledge, move: Move) -> Event:
    seat, (then, _), contract = view.seat, after(view, move), view.contract
    state.hands[seat], state.duties, state.played = then.hand, then.duties, then.played
    state.melds, state.owners, state.down = then.melds, then.owners, then.down
    state.drawn[seat] = tuple(card for card in view.drawn if card in then.hand)
    state.first_played.setdefault(seat, state.turn)
    if state.rules.scoring.pure_blind_bonus and _stand_ins(then) > _stand_ins(view):
        state.used_wild |= {seat}
    if then.hand:
        state.pending = [("play", seat)]
        outcome = Outcome(freed=then.hand[-1]) if move.action == "swap" else NOTHING_TO_TELL
        return Event(view.turn, seat, move, move.cards, outcome)
    if state.rules.floats and not (contract and contract.whole_hand):
        state.next_turn(discarded=False)  # floating: only a discard, on a later turn, goes out
    else:
        end_hand(state, seat)
    return Event(view.turn, seat, move, move.cards, _announced(state, seat))


def _stand_ins(view: Knowledge) -> int:
    return sum(sum(meld.wild) for meld in view.melds)


def after_discard(state: State, card: Card) -> Outcome:
    seat = state.mover
    if not state.hands[seat]:
        end_hand(state, seat)
    elif (callers := _callers(state)) and any(lay_offs(card, state.melds, state.rules)):
        state.claimant, state.duties = seat, NO_DUTIES
        state.ask("call", callers)
    else:
        state.next_turn()
    return _announced(state, seat)


def _callers(state: State) -> Sequence[int]:
    """Who may call, if the card just discarded fits a meld."""
    claims, discarder = state.rules.claims, state.mover
    if claims.call_rummy and state.down[discarder]:
        return state.others(discarder)
    if claims.call_discard and state.top_may_be_claimed():
        return [s for s in state.others(discarder) if state.down[s] or not state.rules.melds_first]
    return ()


def _announced(state: State, seat: int) -> Outcome:
    held = len(state.hands[seat])
    if held > 1 or state.result:
        return NOTHING_TO_TELL
    return Outcome(cards_left=held)


def _call(state: State, view: Knowledge, move: Move) -> Event:
    if state.rules.claims.call_discard:
        return _call_and_take(state, view, move)
    state.ask("give", (seat for seat in state.others(state.mover) if state.hands[seat]))
    if not state.pending:
        state.next_turn()
    return Event(view.turn, view.seat, move)


def _call_and_take(state: State, view: Knowledge, move: Move) -> Event:
    """The caller has the next turn, with the discard for a draw. The card fits, so it can end."""
    state.drawn[state.mover] = ()
    state.start_turn(view.seat, state.mover, for_sale=False)
    if state.result:
        return Event(view.turn, view.seat, move)
    cards = view.discards[-1:]
    state.pick_up(view.seat, cards, Duties(owed=cards))
    return Event(state.turn, view.seat, move, cards)


def _judge_gift(view: Knowledge, move: Move) -> Move:
    left, contract, down = len(view.hand) - 1, view.contract, view.down[view.seat]
    if not left and not (down and view.rules.floats):
        raise IllegalMove("You may not give away your last card.", "last_card")
    if contract and not down:
        bought = view.rules.cards_bought(view.buys_left[view.seat])
        most = left + bought + spare_cards(view.rules, contract)
        if most < contract.size:
            raise IllegalMove(
                f"The contract takes {contract.size} cards. With your draw and your buys left "
                f"you could then gather only {most}.",
                "call_rummy",
            )
    return move


def _give(state: State, view: Knowledge, move: Move) -> Event:
    seat, offender, cards = view.seat, state.mover, move.cards
    state.hands[seat] = without(view.hand, cards)
    state.drawn[seat] = tuple(card for card in view.drawn if card in state.hands[seat])
    state.hands[offender] = Cards(state.hands[offender] + cards)
    if not state.pending:
        state.next_turn()
    return Event(view.turn, seat, move, cards, _announced(state, seat)._replace(receiver=offender))


_PUTTING_DOWN = ("meld", "lay", "swap")
JUDGES: dict[str, Judge] = {
    **dict.fromkeys(_PUTTING_DOWN, _judge_putting_down),
    "give": _judge_gift,
}
EFFECTS: dict[str, Effect] = {
    **dict.fromkeys(_PUTTING_DOWN, _put_down),
    "call": _call,
    "give": _give,
}
