"""Winning by a knock, as in Gin: the knocker shows their melds, and the defender answers."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rummylab.cards import Cards
from rummylab.engine.events import Event, Outcome
from rummylab.engine.knowledge import Knowledge
from rummylab.engine.melding import lay_all, with_every_card
from rummylab.engine.moves import Move
from rummylab.engine.scoring import Line, Score
from rummylab.engine.state import Effect, Judge, State
from rummylab.errors import IllegalMove
from rummylab.optimiser import arrange, as_grouped
from rummylab.rules import Rules


def score(
    rules: Rules,
    knocker: int,
    knocker_deadwood: int,
    defender_deadwood: int,
    *,
    big_gin: bool = False,
    doubled: bool = False,
) -> Score:
    scoring, defender = rules.scoring, 1 - knocker
    if big_gin:
        ending, winner, bonus = "big gin", knocker, scoring.big_gin_bonus
    elif knocker_deadwood == 0:
        ending, winner, bonus = "gin", knocker, scoring.gin_bonus
    elif knocker_deadwood < defender_deadwood:
        ending, winner, bonus = "knock", knocker, None
    elif knocker_deadwood > defender_deadwood or scoring.tie_undercuts:
        ending, winner, bonus = "undercut", defender, scoring.undercut_bonus
    else:
        return Score("tie", None, [])
    lines = [Line(winner, "difference", abs(defender_deadwood - knocker_deadwood))]
    if bonus is not None:
        lines.append(Line(winner, f"{ending} bonus", bonus))
    if doubled:
        lines.append(Line(winner, "spade upcard doubles", sum(line.points for line in lines)))
    return Score(ending, winner, lines)


def limit_setting(rules: Rules) -> str:
    """The setting that decides the knock limit."""
    return "upcard_sets_limit" if rules.finish.upcard_sets_limit else "knock_limit"


def against_gin(view: Knowledge) -> bool:
    """Whether the knock to be answered left no deadwood, so that nothing may be laid off."""
    return view.decision == "defend" and view.history[-1].outcome.deadwood == 0


def _judge_knock(view: Knowledge, move: Move) -> Move:
    view.duties.check_discard(move.card)
    if not move.card and not view.rules.finish.big_gin:
        raise IllegalMove("A knock needs a discard: name it, as in 'knock Ks'.", "big_gin")
    move = with_every_card(view, move)
    shown = as_grouped(move.groups, view.rules)
    if not move.card and shown.leftover:
        raise IllegalMove("Big gin melds every card. Otherwise name a discard.", "big_gin")
    check_deadwood(view, shown.score)
    return move


def check_deadwood(view: Knowledge, deadwood: int) -> None:
    if deadwood > (limit := view.knock_limit):
        needs = f"deadwood of {limit} or less" if limit else "gin in this hand"
        reason = f"A knock needs {needs}, and this leaves {deadwood}."
        raise IllegalMove(reason, limit_setting(view.rules))


def _knock(state: State, view: Knowledge, move: Move) -> Event:
    seat = state.claimant = view.seat
    if move.card:
        state.let_go(seat, move.card, state.discards)
    shown = state.shown[seat] = as_grouped(move.groups, state.rules)
    state.hands[seat] = shown.leftover
    state.melds, state.owners = shown.melds, (seat,) * len(shown.melds)
    state.ask("defend", state.others(seat))
    return Event(view.turn, seat, move, move.cards, counted(shown.score))


def _judge_defence(view: Knowledge, move: Move) -> Move:
    if move.lay_offs and against_gin(view):
        raise IllegalMove("Nothing may be laid off against gin.")
    if not move.cards:
        best = arrange(view.hand, view.rules, table=() if against_gin(view) else view.melds)
        move = Move("defend", None, best.groups, best.lay_offs)
    _, lay_offs = lay_all(move.lay_offs, view.melds, view.rules)
    return with_every_card(view, move._replace(lay_offs=lay_offs))


def _defend(state: State, view: Knowledge, move: Move) -> Event:
    shown = replace(as_grouped(move.groups, state.rules), lay_offs=move.lay_offs)
    state.shown[view.seat] = shown
    settle(state, view.history[-1], view.seat)
    return Event(view.turn, view.seat, move, move.cards, counted(shown.score))


def settle(state: State, knock: Event, defender: int) -> None:
    """Score the knock against its defence, and end the hand."""
    deadwoods = state.cost(knock.seat), state.cost(defender)
    ending, winner, lines = score(
        state.rules,
        knock.seat,
        *deadwoods,
        big_gin=is_big_gin(knock, state.hands[defender]),
        doubled=state.doubled,
    )
    state.lines += lines
    held = list(state.hands)
    if knocked := state.shown[knock.seat]:
        held[knock.seat] = knocked.cards
    state.finish(ending, winner, held)


def is_big_gin(knock: Event, defender_holds: Cards) -> bool:
    """Whether the knock laid out the card drawn too. With real cards, a discard may go unseen."""
    return knock.move.card is None and len(knock.cards) > len(defender_holds)


@cache
def counted(deadwood: int) -> Outcome:
    """What everyone sees come of a knock or its defence."""
    return Outcome(deadwood=deadwood)


JUDGES: dict[str, Judge] = {"knock": _judge_knock, "defend": _judge_defence}
EFFECTS: dict[str, Effect] = {"knock": _knock, "defend": _defend}
