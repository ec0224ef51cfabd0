"""Winning by a show, as in Indian Rummy: each loser pays for their cards, or for leaving."""

from __future__ import annotations

from typing import Literal

from rummylab.engine.events import Event, Outcome
from rummylab.engine.knowledge import Knowledge
from rummylab.engine.melding import with_every_card
from rummylab.engine.moves import Move
from rummylab.engine.scoring import Line
from rummylab.engine.state import Effect, Judge, State
from rummylab.optimiser import as_grouped
from rummylab.rules import Rules

Leaving = Literal["first drop", "middle drop", "wrong show"]


def score_leaving(rules: Rules, seat: int, how: Leaving) -> Line:
    """What a player pays for leaving the deal."""
    costs = {
        "first drop": rules.scoring.first_drop,
        "middle drop": rules.scoring.middle_drop,
        "wrong show": rules.scoring.wrong_show,
    }
    return Line(seat, how, costs[how])


def score_loser(seat: int, cards_cost: int) -> Line:
    """What a player pays who is still in when someone shows."""
    return Line(seat, "cards as arranged", cards_cost)


def score_deal_show(seat: int, cards_cost: int) -> Line:
    """What comes off the score of a loser who has had no turn, where `deal_show` is played."""
    return Line(seat, "deal show halves", cards_cost // 2 - cards_cost)


def loser_lines(rules: Rules, seat: int, cards_cost: int, has_drawn: bool) -> list[Line]:
    lines = [score_loser(seat, cards_cost)]
    if rules.scoring.deal_show and cards_cost and not has_drawn:
        lines.append(score_deal_show(seat, cards_cost))
    return lines


def _judge_show(view: Knowledge, move: Move) -> Move:
    """A wrong show is legal, though it costs the most."""
    view.duties.check_discard(move.card)
    return with_every_card(view, move)


def _show(state: State, view: Knowledge, move: Move) -> Event:
    seat = view.seat
    shown = state.shown[seat] = as_grouped(move.groups, state.rules)
    state.let_go(seat, move.card, state.aside if shown.complete else state.discards)
    if shown.complete:
        state.claimant = seat
        state.ask("arrange", state.others(seat))
        return Event(view.turn, seat, move, move.cards)
    return Event(view.turn, seat, move, move.cards, fail(state, seat))


def fail(state: State, seat: int) -> Outcome:
    """A wrong show, once its closed card is among the discards."""
    state.upcard_showing = False
    _leave(state, seat, "wrong show")
    return Outcome(wrong_show=True)


def _arrange(state: State, view: Knowledge, move: Move) -> Event:
    state.shown[view.seat] = as_grouped(move.groups, state.rules)
    pay(state, view.seat)
    return Event(view.turn, view.seat, move, move.cards)


def pay(state: State, seat: int) -> None:
    """Score a loser's cards. The last loser's end the hand."""
    state.lines += loser_lines(state.rules, seat, state.cost(seat), state.has_drawn[seat])
    if not state.pending:
        state.finish("show", state.claimant)


def _drop(state: State, view: Knowledge, move: Move) -> Event:
    _leave(state, view.seat, "middle drop" if state.has_drawn[view.seat] else "first drop")
    return Event(view.turn, view.seat, move)


def _leave(state: State, seat: int, how: Leaving) -> None:
    state.lines.append(score_leaving(state.rules, seat, how))
    state.playing = tuple(still and s != seat for s, still in enumerate(state.playing))
    if sum(state.playing) == 1:
        state.finish("last player", state.playing.index(True))
    else:
        state.next_turn()


JUDGES: dict[str, Judge] = {"show": _judge_show, "arrange": with_every_card}
EFFECTS: dict[str, Effect] = {"show": _show, "arrange": _arrange, "drop": _drop}
