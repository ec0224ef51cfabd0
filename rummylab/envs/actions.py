"""The actions, which are the same in every game, and the move that each one makes.

An action says what to do and with which card. Where a move needs more, such as the melds of a
knock, the optimiser fills it in. docs/formats.md lists what is left to it.
"""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from rummylab.bots.habits import leave_the_discard
from rummylab.bots.near_melds import makes_a_meld, stretches
from rummylab.cards import CARDS, Card, without
from rummylab.engine import Move, View
from rummylab.engine.ending_a_turn import (
    going_out,
    opening_moves,
    swaps_of,
    way_to_end,
    why_unfinished,
)
from rummylab.engine.melding import after, may_lay_off, melds_freely, must_open
from rummylab.engine.moves import DISCARDS
from rummylab.engine.options import best_lay_down, endings, first_legal
from rummylab.errors import IllegalMove, whole_number
from rummylab.melds.laying import lay_offs
from rummylab.melds.meld import Group, can_be_natural
from rummylab.optimiser import arrange

#: These come first, each with an action for every card, in the order of the cards' numbers.
WITH_A_CARD = ("discard", "knock", "show", "take", "set", "run", "lay", "swap", "give")
ALONE = ("draw", "take", "pass", "buy", "drop", "call", "rejoin", "knock", "meld", "go out", "owed")
#: Each action's name, by its number.
ACTIONS = (*(f"{verb} {card}" for verb in WITH_A_CARD for card in CARDS), *ALONE)

FIRST = dict(zip(WITH_A_CARD, count(0, len(CARDS))))
NUMBER = {verb: ACTIONS.index(verb) for verb in ALONE}
#: These decisions have one best answer, so no agent is asked.
ROUTINE = ("cut", "defend", "arrange")

Mask = NDArray[np.int8]
#: An action, and the moves that it could stand for. It makes the first that the referee accepts.
Candidates = Iterator[tuple[int, Iterable[Move]]]

_TAKE = Move("take")


def routine_move(view: View) -> Move:
    if view.decision == "cut":
        return Move("cut", number=view.exact_cut)
    return Move(str(view.decision))  # with no cards named, the referee finds the best arrangement


def legal_actions(view: View) -> dict[int, Move]:
    """The actions open to the seat that must decide, each with its move. There is always one."""
    if view.decision != "play":
        move = leave_the_discard(view)
        moves, candidates = {NUMBER[move.action]: move}, _answers(view)
    elif view.rules.finish.ending == "out":
        moves, candidates = {} if why_unfinished(view) else _discards(view), _table_plays(view)
    else:
        return _discards(view) | {_number_of(move): move for move in endings(view)}
    for action, tries in candidates:
        if action not in moves and (legal := first_legal(view, tries)):
            moves[action] = legal
    return moves


def mask_of(actions: Iterable[int]) -> Mask:
    """For every action, 1 if it is among these."""
    flags = bytearray(len(ACTIONS))
    for action in actions:
        flags[action] = 1
    return np.frombuffer(flags, np.int8)


def read_action(action: object) -> int:
    """An action's number. Libraries often hand it over in an array or a tensor of one."""
    if type(action) is int and 0 <= action < len(ACTIONS):
        return action
    if hasattr(action, "item") and np.prod(getattr(action, "shape", 0)) == 1:
        action = action.item()
    return whole_number(action, "An action", 0, len(ACTIONS) - 1)


def not_allowed(action: int, legal: Iterable[int]) -> IllegalMove:
    allowed = ", ".join(f"{each} ({ACTIONS[each]})" for each in sorted(legal))
    return IllegalMove(
        f"The mask forbids action {action} ({ACTIONS[action]}). It allows {allowed}."
    )


def _number_of(move: Move) -> int:
    return FIRST[move.action] + move.card if move.card else NUMBER[move.action]


def _discards(view: View) -> dict[int, Move]:
    first, taken = FIRST["discard"], view.duties.taken
    return {first + card: DISCARDS[card] for card in view.hand if card is not taken}


def _answers(view: View) -> Candidates:
    """What a seat may do before its draw or out of turn, besides letting the discard lie."""
    decision = view.decision
    if decision in ("draw", "offer"):
        yield NUMBER["take"], [_TAKE]
        if view.rules.finish.ending == "show":
            yield NUMBER["drop"], [Move("drop")]
        if view.rules.draw.deep_draw:
            for depth, card in enumerate(reversed(view.discards[:-1]), 2):
                yield FIRST["take"] + card, [Move("take", number=depth)]
    elif decision == "give":
        yield from ((FIRST["give"] + card, [Move("give", card)]) for card in view.hand)
    else:
        yield NUMBER[str(decision)], [Move(str(decision))]


def _table_plays(view: View) -> Candidates:
    rules, held = view.rules, dict.fromkeys(view.hand)
    yield NUMBER["owed"], (way_to_end(view) or ())[:1]
    if melds_freely(view):
        yield NUMBER["go out"], (going_out(view) or ())[:1]
        yield NUMBER["meld"], _best_melds(view)
        for card in held:
            others = without(view.hand, [card])
            if can_be_natural(card, rules) and makes_a_meld(card, others, rules):
                yield FIRST["set"] + card, _sets(card, view)
                yield FIRST["run"] + card, _runs(card, view)
    elif not view.down[view.seat] and (go_down := best_lay_down(view)):
        yield NUMBER["meld"], [go_down]
    if may_lay_off(view):
        for card in held:
            yield FIRST["lay"] + card, _lays(card, view)
            yield FIRST["swap"] + card, swaps_of(card, view)


def _best_melds(view: View) -> Iterator[Move]:
    """All of the optimiser's melds. Where that is too many, the best, or else any opening."""
    melds = sorted(arrange(view.hand, view.rules).melds, key=view.rules.value, reverse=True)
    for size in range(len(melds), 0, -1):
        yield Move("meld", groups=tuple(meld.group for meld in melds[:size]))
    if must_open(view):
        yield from opening_moves(view)


def _sets(card: Card, view: View) -> Iterator[Move]:
    """The smallest set with this card, with the fewest wild cards."""
    rules, others = view.rules, without(view.hand, [card])
    mates = [other for other in others if other.rank == card.rank]
    # The next suits round come first, so that each choice of three from four has an action.
    mates.sort(key=lambda mate: (mate.suit - card.suit) % 4)
    if not rules.melds.repeat_suits:
        mates = [mate for mate in dict.fromkeys(mates) if mate is not card]
    cards = (card, *mates, *_wilds(without(others, mates), view))[: rules.melds.min_set]
    if len(cards) == rules.melds.min_set:
        yield Move("meld", groups=(Group(cards, kind="set"),))


def _runs(card: Card, view: View) -> Iterator[Move]:
    """The shortest runs with this card: by fewest wild cards, and then with it lowest."""
    rules = view.rules
    held = {each for each in view.hand if can_be_natural(each, rules)}
    runs = [run for run in stretches(rules.melds.min_run, rules) if card in run]
    for run in sorted(runs, key=lambda run: (-len(held.intersection(run)), run.index(card))):
        naturals = held.intersection(run)
        wilds = _wilds(without(view.hand, naturals), view)
        if len(naturals) + len(wilds) >= len(run):
            cards = tuple(each if each in held else wilds.pop(0) for each in run)
            meanings = tuple("" if each in held else str(each) for each in run)
            yield Move("meld", groups=(Group(cards, meanings, "run"),))


def _wilds(cards: Iterable[Card], view: View) -> list[Card]:
    """The wild ones among the cards, those that cost most first."""
    wilds = sorted(card for card in cards if view.rules.wild[card])
    return sorted(wilds, key=view.rules.values.__getitem__, reverse=True)


def _lays(card: Card, view: View) -> list[Move]:
    """Each place for the card. First comes the one that lets most of the hand follow it."""

    def stranded(move: Move) -> int:
        then, _ = after(view, move)
        return arrange(then.hand, view.rules, table=then.melds, new_melds=False).score

    moves = [Move("lay", lay_offs=(lay,)) for lay in lay_offs(card, view.melds, view.rules)]
    return sorted(moves, key=stranded) if len(moves) > 1 else moves
