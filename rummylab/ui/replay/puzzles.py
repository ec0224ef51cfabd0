"""`puzzle`: a decision from a log, set on the table to be tried again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.review import records_of
from rummylab.analysis.review.verdicts import COUNTED, SOUND, Judgement, judge_move
from rummylab.engine.match import Match, Record
from rummylab.engine.options import endings
from rummylab.engine.view import View
from rummylab.errors import RummyError, whole_number
from rummylab.game import Game, game_at
from rummylab.optimiser import MAX_CARDS
from rummylab.records.log import Log, only_known
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.narration import order_words
from rummylab.ui.replay.cursor import place_of
from rummylab.ui.replay.scenes import cost_words
from rummylab.ui.shell import Action
from rummylab.ui.table.gestures import auto_arrange
from rummylab.ui.table.guide import Guide
from rummylab.ui.table.seating import bots_for
from rummylab.ui.walkthrough.script import Script, loosely, read_script
from rummylab.ui.walkthrough.widget import Walkthrough

#: For each action that answers a puzzle alone: its task, and what to say of any other try.
_LAYING_OUT = {
    "arrange": ("Group the cards so that they cost the least.", "They can cost less than that."),
    "defend": ("Answer the knock with the least deadwood.", "Less deadwood is possible."),
}
_ANY_MOVE = ("Find the best move.", "That is legal, but there is a better move.")


def puzzle(log: Log | Game, row: Any) -> Puzzle:
    """A decision to make again, on a live table that comments on each try.

    `log` is the log or game that was reviewed, and `row` is the decision's row in that `review`.
    Every move that is too close to call counts as right.
    Once it is solved, the game can be played on against bots.
    """
    records, (match, hand, move) = records_of(log), place_of(row)
    if not records:
        raise RummyError("The log has no matches, so the row cannot be from it.")
    record = records[whole_number(match, "The row's match", 1, len(records)) - 1]
    hand = whole_number(hand, "The row's hand", 1, len(record.hands))
    events = record.hands[hand - 1].events
    return puzzle_at(record, hand, whole_number(move, "The row's move_number", 1, len(events)))


def puzzle_at(record: Record, hand: int, number: int) -> Puzzle:
    game, played = decision_at(record, hand, number)
    title = f"{record.rules.title}, hand {hand}, move {number}"
    return Puzzle(
        script_of(game, played, every_try(played.view), title, opening_of(record, played))
    )


def decision_at(record: Record, hand: int, number: int) -> tuple[Game, Judgement]:
    """The game just before a move, and the review's verdict on that move."""
    event = record.hands[hand - 1].events[number - 1]
    if record.known_seat not in (None, event.seat):
        raise only_known(record)
    view = Match.resume(record, hand, number - 1).hand.view(event.seat)
    return game_at(record, hand, number - 1), judge_move(view, event.move)


def opening_of(record: Record, played: Judgement) -> str:
    imagined = "" if record.known_seat is None else " The cards that you never saw are imagined."
    return f"You are {record.players[played.view.seat]}.{imagined}"


def script_of(
    game: Game,
    played: Judgement,
    others: Sequence[Judgement],
    title: str,
    opening: str,
    question: str = "",
) -> Script:
    """The decision that `game` stands at. Its task is the `opening`, and then the `question`."""
    view = game.view()
    tries = [played, *(found for found in others if found.move != played.move)]
    right = [played.advised, *(found.move for found in tries if found.verdict in SOUND)]
    if any(move.action == "show" for move in right):  # one valid show is as good as another
        right += endings(view)
    accepted = [loosely(view, move) for move in right]
    wrong = {
        found.move: _feedback(found, found is played)
        for found in tries
        if not any(each.matches(view, found.move) for each in accepted)
    }
    task, otherwise = _LAYING_OUT.get(played.advised.action, _ANY_MOVE)
    step = {
        "position": game,
        "task": f"{opening} {question or task}",
        "right": right,
        "done": f"Right. The advised move: {order_words(played.advised)}. {played.reason}",
        "wrong": wrong,
        "otherwise": f"{otherwise} Try again.",
    }
    script, held = read_script({"title": title, "steps": [step]}), HeldHand([view.hand])
    only = script.steps[0]._replace(explanation=played.reason)
    grouping_is_the_task = played.kind == "arranging" or played.exact_loss
    if not grouping_is_the_task and 0 < len(view.hand) <= MAX_CARDS:
        auto_arrange(view, held)
        only = only._replace(groups=held.groups)
    return script._replace(steps=(only,))


def every_try(view: View) -> list[Judgement]:
    """The verdict that a review would give on each move."""
    if view.decision in COUNTED:
        return []
    return [judge_move(view, each.move) for each in standard_look(view).told()[0]]


def _feedback(found: Judgement, in_the_game: bool) -> str:
    opening = "That was the move in the game. " if in_the_game else ""
    return f"{opening}{cost_words(found)} Try again."


class Puzzle(Walkthrough):
    """A walkthrough of one step, whose game can go on once the step is done."""

    #: Whether the puzzle has given way to an ordinary game on its `table`.
    playing_on = False

    def _begin(self, index: int, praise: str = "") -> None:
        super()._begin(index, praise)
        self.playing_on = False

    def _last_actions(self) -> list[Action]:
        if self.table.game.over:
            return []
        return [Action("play-on", "Play on", self._play_on, "p", primary=True)]

    def _play_on(self) -> None:
        self.playing_on = True
        game = self.table.game
        solver = game.players[self._script.steps[0].seat]
        self.table.lead(game, bots_for(game, [solver], None), Guide(), self.table.held.groups)
