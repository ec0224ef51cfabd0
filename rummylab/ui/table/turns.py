"""People and bots at one game: who is shown what, and which moves make themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from rummylab.bots.lineup import BOTS
from rummylab.engine.moves import DRAW, PASS, Move
from rummylab.engine.referee import judge
from rummylab.engine.view import View
from rummylab.errors import RummyError
from rummylab.game import Game
from rummylab.ui.board.held_hand import HeldHand, best_order
from rummylab.ui.table.guide import Guide, judge_attempt

Bots = Mapping[int, Callable[[View], Any]]
#: A place in a match: the hands before this one, and the moves made in it.
Ply = tuple[int, int]

# By the game's id. Running a cell again makes a second table, and only one may move the bots.
_NEWEST: WeakValueDictionary[int, Turns] = WeakValueDictionary()


class Turns:
    """Seats with no bot are people's. While any are `unknown`, no card shows and nobody moves.

    `on_change` is called after every move and undo, and when a newer table takes the game over.
    Unless `moving`, the change came from elsewhere, and `catch_up` must follow.
    """

    def __init__(
        self,
        game: Game,
        bots: Bots,
        guide: Guide,
        on_change: Callable[[], None],
        unknown: Sequence[int] = (),
    ) -> None:
        self.game, self.bots, self.guide, self.unknown = game, bots, guide, unknown
        self.people = [seat for seat in range(len(game.players)) if seat not in bots]
        self.seat = self.people[0]  # the table is drawn from here
        self._results = len(game.results)
        self.reviewing = self._results if self.result_stays else None  # the hand whose end is shown
        self.trouble = ""
        self.not_buying: dict[int, str] = {}  # by seat: until its "turn", or for the "hand"
        self._uncovered: int | None = None
        self.will_draw: tuple[int, int] | None = None  # the seat and the turn
        self._hands: dict[tuple[int, int], HeldHand] = {}
        self._layouts: dict[Ply, list[list[int]]] = {}  # the groups before each person's move
        self.automatic: set[Ply] = set()  # moves that the table made for a person
        self._ply, self.moving, self.on_change = self._now(), False, on_change
        self.retired, self._unwatch = False, game.watch(on_change)
        earlier, _NEWEST[id(game)] = _NEWEST.get(id(game)), self
        if earlier and not earlier.retired:
            earlier.retire()
            earlier.on_change()
        self._follow()

    def retire(self) -> None:
        """Leave the game for good."""
        self.retired = True
        self._unwatch()

    @property
    def view(self) -> View:
        return self.game.view(self.seat)

    @property
    def held(self) -> HeldHand:
        return self.held_by(self.seat)

    def held_by(self, seat: int) -> HeldHand:
        view = self.game.view(seat)
        held = self._hands.setdefault((view.hand_number, seat), HeldHand())
        held.keep_up(view.hand, view.rules, best_order(view.contract))
        return held

    @property
    def hands_held(self) -> dict[int, HeldHand]:
        """By seat, the cards of this hand as each person last had them."""
        number = self.view.hand_number
        return {seat: held for (hand, seat), held in self._hands.items() if hand == number}

    @property
    def result_stays(self) -> bool:
        """Whether the last hand has ended, and no other has been dealt."""
        return self.game.record.hands[-1].result is not None

    @property
    def reading(self) -> bool:
        """Whether play waits for a result to be read. Offers to rejoin are answered beside it."""
        return bool(self.reviewing) and self.game.view().decision != "rejoin"

    @property
    def has_moved_in_this_hand(self) -> bool:
        """Whether any person has."""
        return any(event.seat in self.people for event in self.view.history)

    @property
    def covered(self) -> bool:
        """Whether the cards are face down until the right person has the screen."""
        shared = len(self.people) > 1 and self._uncovered != self.seat
        return bool(self.unknown) or (shared and bool(self.view.hand))

    @property
    def due(self) -> bool:
        """Whether the next move is one that no person need make."""
        decider = self.game.decider
        if decider is None or self.guide.paused or self.retired or self.unknown:
            return False
        return decider in self.bots or self._standing_order(self.game.view()) is not None

    @property
    def has_played(self) -> bool:
        """Whether a person has made a move at this table."""
        return bool(self._layouts)

    @property
    def pause(self) -> float:
        """How long to wait before the move that is due, as a share of the table's pace."""
        view = self.game.view()
        if view.seat not in self.bots:
            return 0.1
        return 0.5 if view.decision == "buy" or view.pile_closed else 1

    def uncover(self) -> None:
        self._uncovered = self.seat

    def next_hand(self) -> None:
        self.reviewing = None

    def stop_buying(self, seat: int, span: str) -> None:
        """Pass every buy for the seat until its "turn", or for the rest of the "hand"."""
        self.not_buying[seat] = span
        self._follow()

    def play(self, move: Move) -> None:
        """A person's move. One that is refused, by the referee or the guide, changes nothing."""
        view, held = self.view, self.held
        move = judge_attempt(view, move)
        if objection := self.guide.objection(view, move):
            raise RummyError(objection)
        self._layouts[self._ply] = [list(row) for row in held.rows]
        self.automatic.discard(self._ply)
        if move.action == "meld":
            held.select_groups(move.groups)  # of two copies, the one in the meld leaves
        if view.decision == "offer" and move == PASS:
            self.will_draw = (view.seat, view.turn)
        self.trouble = ""
        self._make(view, move)
        if not self.reviewing:
            held.keep_up(self.game.view(view.seat).hand, view.rules)
        held.selected = set()

    def tick(self, *, hurry: bool) -> None:
        """Make the next move worth seeing. A round of passes on a buy counts as one."""
        while self.due and not self.reading:
            buying = self.game.view().decision == "buy"
            if not self._step():
                return
            view = self.game.view()
            passed = buying and bool(view.history) and view.history[-1].move == PASS
            if not hurry and not passed:
                return

    def settle(self, *, past_results: bool = False) -> None:
        """Make every move that is due, without a pause."""
        while self.due and (past_results or not self.reading) and self._step():
            pass

    def _step(self) -> bool:
        """Make the move that is due. Says whether it did."""
        view, ply = self.game.view(), self._now()
        move = self._bot_move(view) if view.seat in self.bots else self._standing_order(view)
        # While a bot thinks, a cell on another thread can change the game. Its `catch_up` is next.
        if move is None or self._now() != ply or self.game.view().history != view.history:
            return False
        if view.seat not in self.bots:
            self.automatic.add(self._ply)
        self._make(view, move)
        return True

    def moves_to_undo(self) -> int:
        """How far back a person last made a choice, or 0 if none has."""
        count = 0
        for finished, hand in reversed(list(enumerate(self.game.record.hands))):
            for index in reversed(range(len(hand.events))):
                count += 1
                by_a_person = hand.events[index].seat in self.people
                if by_a_person and (finished, index) not in self.automatic:
                    return count
        return 0

    def undo(self) -> None:
        """Take back a person's last move, and everything that followed it."""
        if moves := self.moves_to_undo():
            with self._moving():
                self.game.undo(moves)
        self._went_back()

    def _went_back(self) -> None:
        self.not_buying, self.will_draw, self.reviewing = {}, None, None
        self._follow()
        if self._ply in self._layouts and self.game.decider == self.seat:
            held = self.held
            held.rows, held.selected = self._layouts.pop(self._ply), set()

    def _standing_order(self, view: View) -> Move | None:
        if view.decision == "buy" and view.seat in self.not_buying:
            return PASS
        if view.decision == "draw" and self.will_draw == (view.seat, view.turn):
            return DRAW if view.check(DRAW) else None
        return None

    def _bot_move(self, view: View) -> Move:
        try:
            return judge(view, self.guide.move_for(view) or self.bots[view.seat](view))
        except Exception as error:  # a bot is the user's own code, and may raise anything
            self.trouble = (
                f"{view.players[view.seat]} failed, so the simple bot moved for it. "
                f"{type(error).__name__}: {error}"
            )
            return judge(view, BOTS["simple"](view))

    def _make(self, view: View, move: Move) -> None:
        try:
            with self._moving():
                self.game.play(move)
        finally:  # another watcher of the game may raise once the move is made
            self._follow()
        self.guide.played(view, move)

    @contextmanager
    def _moving(self) -> Iterator[None]:
        self.moving = True
        try:
            yield
        finally:
            self.moving = False

    def _now(self) -> Ply:
        hands = self.game.record.hands
        return len(hands) - 1, len(hands[-1].events)

    def _follow(self) -> None:
        """Note the end of a hand, and turn the table to whichever person must decide."""
        before, self._results, self._ply = self._results, len(self.game.results), self._now()
        if self._results > before or self.result_stays:
            self.reviewing = self._results
            self.not_buying, self.will_draw, self._uncovered = {}, None, None
        view = self.game.view()
        if self.not_buying.get(view.mover) == "turn":
            del self.not_buying[view.mover]
        asks_a_person = view.decider in self.people and self._standing_order(view) is None
        if asks_a_person and view.seat != self.seat:
            self.seat, self._uncovered = view.seat, None

    def catch_up(self) -> None:
        """Follow a move or an undo made in a cell. Bots answer at once, so a person is next."""
        if (now := self._now()) >= self._ply:
            self.reviewing = None
            self._follow()
        elif self.game.decider in self.bots or now in self.automatic:
            self.undo()
        else:
            self._went_back()
        self.settle(past_results=True)
