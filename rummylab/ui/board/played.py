"""A line that people and bots play: who is shown what, and which moves make themselves."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from rummylab.bots import Bot, expert, lineup, simple
from rummylab.bots.lineup import BOTS
from rummylab.engine import DRAW, PASS, Move, Record, View, judge
from rummylab.game import Game
from rummylab.records.log import Log
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.line import Line, Ply
from rummylab.ui.board.narration import does
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.shell import Action

if TYPE_CHECKING:
    from rummylab.ui.board.task import Task


def bot_called(name: str) -> Bot | None:
    """The built-in bot that `bot_names` would give this name, such as "simple 2"."""
    return BOTS.get(re.sub(r" \d+$", "", name))


def bots_beside(game: Game, seat: int, style: Bot | None = None) -> dict[int, Bot]:
    """A bot for each other seat: of this `style`, or as the record says, or else the expert."""
    names = game.record.played_by or game.players
    return {s: style or bot_called(name) or expert for s, name in enumerate(names) if s != seat}


def played_by(game: Game, bots: Mapping[int, Bot]) -> tuple[str, ...]:
    """Who plays each seat, as a record has it."""
    return lineup.played_by(map(bots.get, range(len(game.players))))


class PlayedLine(Line):
    """Seats with no bot are people's. Under a `task`, only its moves are made."""

    game: Game

    def __init__(
        self,
        game: Game,
        bots: Mapping[int, Bot],
        task: Task | None = None,
        earlier: Sequence[Record] = (),
    ) -> None:
        self.people = [seat for seat in range(len(game.players)) if seat not in bots]
        super().__init__(earlier, self.people[0])
        self.game, self.bots, self.task = game, bots, task
        self.unread: int | None = None  # the hand whose result is on show: the line ends there
        self.paused = False  # then no card shows, and nobody moves
        self.not_buying: dict[int, str] = {}  # by seat: until its "turn", or for the "hand"
        self.will_draw: tuple[int, int] | None = None  # the seat and the turn
        self.hands: dict[tuple[int, int], HeldHand] = {}  # by the hand's number and the seat
        # These two go by the hands before a move, and the moves before it in its own hand.
        self.automatic: set[tuple[int, int]] = set()  # moves that the board made for a person
        self.layouts: dict[tuple[int, int], list[list[int]]] = {}  # the groups before a move
        self._uncovered: int | None = None
        self._results = len(game.results)
        self.follow()

    @property
    def log(self) -> Log:
        return self.game.log

    @property
    def end(self) -> Ply:
        return Ply.ending(self.matches, self.game.record, self.unread)

    def view(self, ply: Ply) -> View:
        live = ply == self.end and not self.reading
        return self.game.view(self.seat) if live else super().view(ply)

    def held_by(self, seat: int) -> HeldHand:
        view = self.game.view(seat)
        held = self.hands.setdefault((view.hand_number, seat), HeldHand())
        # In a task, finding the melds may be the point.
        held.keep_up(view, finds_melds=view.rules.finish.ending == "knock" and not self.task)
        return held

    @property
    def reading(self) -> bool:
        """Whether play waits for a result to be read. Offers to rejoin are answered beside it."""
        return bool(self.unread) and self.game.view().decision != "rejoin"

    @property
    def covered(self) -> bool:
        shared = len(self.people) > 1 and self._uncovered != self.seat and not self.unread
        return self.paused or (shared and bool(self.game.view(self.seat).hand))

    @property
    def due(self) -> bool:
        """Whether the next move is one that no person need make."""
        if self.paused or self.game.over:
            return False
        if self.task:
            return self.task.reply(self.game.view()) is not None
        return self.game.decider in self.bots or self._standing_order() is not None

    @property
    def deciding(self) -> bool:
        """Whether the person at the screen has a move to make."""
        waits = self.reading or self.covered or self.due or (self.task and self.task.move)
        return self.game.decider == self.seat and not waits

    @property
    def pause(self) -> float:
        """How long to wait before the move that is due, as a share of the board's pace."""
        view = self.game.view()
        if view.seat not in self.bots:
            return 0.1
        return 0.5 if view.decision == "buy" or view.pile_closed else 1

    # Moves

    def play(self, move: Move | str) -> None:
        """A person's move. One that is refused, by the referee or the task, changes nothing."""
        view, held, made = self.game.view(self.seat), self.held_by(self.seat), self._now
        move = self.task.accept(view, move, held) if self.task else judge(view, move)
        self.layouts[made] = [list(row) for row in held.rows]
        self.automatic.discard(made)
        if move.action == "meld":
            held.select_groups(move.groups)  # of two copies, the one in the meld leaves
        if view.decision == "offer" and move == PASS:
            self.will_draw = (view.seat, view.turn)
        self.trouble = ""
        self.make(move)
        if not self.unread:
            self.held_by(view.seat)
        held.selected = set()

    def tick(self) -> None:
        """Make the next move worth seeing. A round of passes on a buy counts as one."""
        while self.due and not self.reading:
            buying = self.game.view().decision == "buy"
            if self._make_due_move() != PASS or not buying:
                return

    def settle(self, *, past_results: bool = False) -> None:
        """Make every move that is due, without a pause."""
        while self.due and (past_results or not self.reading) and self._make_due_move():
            pass

    def _make_due_move(self) -> Move | None:
        view = self.game.view()
        if self.task:
            move = self.task.replies.pop(0)[1]
        else:
            move = self._standing_order() or self._bot_move(view)
        # While a bot thinks, a cell on another thread can change the game. Its `catch_up` is next.
        if self.game.record.moves != self._made or self.game.view().history != view.history:
            return None
        if view.seat not in self.bots:
            self.automatic.add(self._now)
        self.make(move)
        return move

    def _standing_order(self) -> Move | None:
        """What a person has said already, or need not be asked."""
        view = self.game.view()
        if view.seat in self.bots:
            return None
        if view.decision == "buy" and (view.seat in self.not_buying or _threw_the_top_card(view)):
            return PASS
        if view.decision == "draw" and self.will_draw == (view.seat, view.turn):
            return DRAW if view.check(DRAW) else None
        return None

    def _bot_move(self, view: View) -> Move:
        try:
            return judge(view, self.bots[view.seat](view))
        except Exception as error:  # a bot is the user's own code, and may raise anything
            self.trouble = (
                f"{view.players[view.seat]} failed, so the simple bot moved for it. "
                f"{type(error).__name__}: {error}"
            )
            return judge(view, simple(view))

    def make(self, *moves: Move) -> None:
        for move in moves:
            try:
                self.game.play(move)
            finally:  # another watcher of the game may raise once the move is made
                self.follow()

    def follow(self) -> None:
        """Note the end of a hand, and turn the table to whichever person must decide."""
        record, view, before = self.game.record, self.game.view(), self._results
        self._made, self._results = record.moves, len(self.game.results)
        self._now = len(record.hands) - 1, len(record.hands[-1].events)
        if self._results > before or record.hands[-1].result:
            self.unread = self._results
            self.not_buying, self.will_draw, self._uncovered = {}, None, None
        if self.not_buying.get(view.mover) == "turn":
            del self.not_buying[view.mover]
        if view.decider in self.people and view.seat != self.seat and not self._standing_order():
            self.seat, self._uncovered = view.seat, None

    # Going back

    def _moves_before(self, ply: Ply) -> int:
        hands = self.game.record.hands[: ply.hand]
        return sum(len(hand.events) for hand in hands) - len(self.events_after(ply))

    def moves_to_undo(self) -> int:
        """How far back a person last made a choice, or 0 if none has."""
        if self.paused:
            return 0
        first = self._moves_before(self.start) if self.parent else 0
        hands = reversed(list(enumerate(self.game.record.hands)))
        moves = ((h, n, each.events[n]) for h, each in hands for n in range(len(each.events))[::-1])
        for count, (hand, number, event) in enumerate(islice(moves, max(self._made - first, 0)), 1):
            if event.seat in self.people and (hand, number) not in self.automatic:
                return count
        return 0

    def undo(self, to: Ply | None = None) -> None:
        """Take back a person's last move and all that followed it, or else go back `to` a ply."""
        if moves := self._made - self._moves_before(to) if to else self.moves_to_undo():
            self.game.undo(moves)
        self._went_back()

    def _went_back(self) -> None:
        self.not_buying, self.will_draw, self.unread = {}, None, None
        self.follow()
        if self._now in self.layouts and self.game.decider == self.seat:
            held = self.held_by(self.seat)
            held.rows, held.selected = self.layouts.pop(self._now), set()

    def catch_up(self) -> None:
        """Follow a move or an undo made in a cell. Bots answer at once, so a person is next."""
        if self.game.record.moves >= self._made:
            self.unread = None
            self.follow()
        else:
            self._went_back()
            if self.game.decider in self.bots or self._now in self.automatic:
                self.undo()
        self.settle(past_results=True)

    def copy(self, ply: Ply | None = None) -> Line | None:
        if ply and ply.match < self.matches:
            return None
        game = Game.from_record(self.game.record)
        if ply and (later := self._made - self._moves_before(ply)):
            game.undo(later)
        return PlayedLine(game, self.bots, None, self.earlier)

    def take_from(self, tried: Line) -> None:
        assert isinstance(tried, PlayedLine)
        self.undo(tried.fork)
        events = [event for hand in tried.game.record.hands for event in hand.events]
        self.make(*(event.move for event in events[self._made :]))
        self.unread, self.will_draw = tried.unread, tried.will_draw
        self.hands, self.layouts, self.automatic = tried.hands, tried.layouts, tried.automatic

    # Prompts

    def waiting(self) -> Prompt:
        """For when the person at the screen is not `deciding`."""
        view, name = self.game.view(), self.game.players[self.seat]
        if not self.due:
            # Not the green button: Enter pressed twice would discard, and then show the next hand.
            uncover = Action("uncover", f"I am {name}: show my cards", self._uncover, "i")
            return Prompt(f"Pass the screen to {name}.", [uncover])
        decider = view.players[view.seat]
        if view.decision == "rejoin":
            return Prompt(f"Wait while {does(decider, 'decide')} to rejoin or not.")
        if any(view.playing[seat] for seat in self.people):
            who = "the others may buy" if view.decision == "buy" else does(decider, "play")
            return Prompt(f"Wait while {who}; you can arrange your cards.")
        skip = Action("skip", "Skip to the end of the hand", self.settle, "n", True)
        return Prompt("You are out of this hand: watch the others, or skip to its end.", [skip])

    def _uncover(self) -> None:
        self._uncovered = self.seat

    def buying_actions(self) -> list[Action]:
        if self.game.view().decision == "buy":
            return [
                Action("pass-turn", "Pass until my turn", partial(self._pass_for, "turn"), "m"),
                Action("pass-hand", "Pass all this hand", partial(self._pass_for, "hand"), "n"),
            ]
        if self.not_buying.get(self.seat) == "hand":
            ask_again = partial(self.not_buying.__delitem__, self.seat)
            return [Action("ask-buys", "Offer me buys again", ask_again, "b")]
        return []

    def _pass_for(self, span: str) -> Move:
        self.not_buying[self.seat] = span
        return PASS


def _threw_the_top_card(view: View) -> bool:
    last = next((event for event in reversed(view.history) if event.move != PASS), None)
    return last is not None and (last.seat, last.move.action) == (view.seat, "discard")
