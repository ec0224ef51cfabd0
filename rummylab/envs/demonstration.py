"""A bot's move as an agent's actions, so that an agent can learn from the bot's play."""

import warnings
from collections import Counter
from heapq import heappop, heappush

from rummylab.engine import Move, View, judge
from rummylab.engine.melding import after
from rummylab.envs.actions import FIRST, NUMBER, ROUTINE, legal_actions
from rummylab.errors import RummyError
from rummylab.melds.meld import Meld
from rummylab.optimiser import as_grouped

#: The search for a way to put the same cards down gives its best after so many positions.
_MOST_POSITIONS = 60
# The words never change, so that a loop over many hands shows them once.
_NOT_EXACT = (
    "No actions make exactly this move, so these are the nearest: the optimiser picks other cards "
    "or places. Step with them, and not with the move. To leave such moves out, give strict=True."
)


def action(view: View, move: Move | str, *, strict: bool = False) -> list[int]:
    """The actions that make a `move` from this `view`. Each is in the mask when its turn comes.

    Most moves are one action, a long meld or several lay-offs are more, and a cut, a defence or
    an arrangement is none. A wrong show has no action.

    An action leaves some choices to the optimiser, such as the cards of a contract. Where it would
    choose otherwise than the move did, this gives the nearest actions and warns, or with `strict`
    raises a RummyError.
    """
    if not isinstance(view, View):
        raise RummyError(f"Give the view that the move was made from, not {view!r:.60}.")
    move = judge(view, move)
    if view.decision in ROUTINE:
        return []
    if move.action in ("meld", "lay"):
        found, is_exact = _putting_down(view, move)
    else:
        is_alone = move.card is None or (move.action in ("take", "buy") and not move.number)
        number = NUMBER[move.action] if is_alone else FIRST[move.action] + (move.card or 0)
        made = legal_actions(view).get(number)
        found = [number] if made else []
        is_exact = made is not None and _effect(view, judge(view, made)) == _effect(view, move)
    if not found or (strict and not is_exact):
        raise RummyError(f"'{move}' is legal, but no action makes it.")
    if not is_exact:
        warnings.warn(_NOT_EXACT, stacklevel=2)
    return found


def _effect(view: View, move: Move) -> object:
    """Knocks or shows are the same move if their groups leave the same score."""
    return as_grouped(move.groups, view.rules).score if move.groups else move


def _putting_down(view: View, move: Move) -> tuple[list[int], bool]:
    """Best-first search for the move's table, or else for the nearest hand, and which it found."""
    goal, _ = after(view, move)
    kept, wanted = Counter(goal.hand), [_places(meld) for meld in goal.melds]

    def misplaced(melds: tuple[Meld, ...]) -> int:
        old, count = len(view.melds), max(0, len(melds) - len(wanted))
        for number, places in enumerate(map(_places, melds)):
            homes = wanted[number : number + 1] if number < old else wanted[old:]
            count += min(((places - home).total() for home in homes), default=0)
        return count

    waiting: list[tuple[int, int, int, list[int], View]] = [(0, 0, 0, [], view)]
    reached: dict[object, tuple[int, int, int, list[int]]] = {}
    for _ in range(_MOST_POSITIONS):
        if not waiting:
            break
        *_, actions, now = heappop(waiting)
        for number, step in sorted(legal_actions(now).items()):  # one that names its card first
            if step.action not in ("meld", "lay"):
                continue
            then, _ = after(now, step)
            hand, path = Counter(then.hand), [*actions, number]
            extra, left, off = (kept - hand).total(), (hand - kept).total(), misplaced(then.melds)
            if not (extra or left or off):
                return path, True
            if then.melds not in reached:
                reached[then.melds] = extra + left, off, len(path), path
                if left:
                    heappush(waiting, (extra, off, left, path, then))
    return min(reached.values())[-1] if reached else [], False


def _places(meld: Meld) -> Counter[object]:
    return Counter(zip(meld.cards, meld.meanings, strict=True))
