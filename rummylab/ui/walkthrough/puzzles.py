"""`puzzle`: a decision from a log, set on the table to be tried again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.questions import QUESTIONS, Question, right_and_wrong
from rummylab.analysis.review import records_of
from rummylab.analysis.review.verdicts import COUNTED, SOUND, Judgement, judge_move
from rummylab.engine import Match, Move, Record, View
from rummylab.engine.options import endings
from rummylab.errors import RummyError, whole_number
from rummylab.game import Game, game_at
from rummylab.records.log import Log, only_known
from rummylab.ui.board.advice_scene import cost_words
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.walkthrough.script import Script, loosely, read_script
from rummylab.ui.walkthrough.widget import Walkthrough

#: For each action that answers a puzzle alone: its task, and what to say of any other try.
_LAYING_OUT = {
    "arrange": ("Group the cards so that they cost the least.", "They can cost less than that."),
    "defend": ("Answer the knock with the least deadwood.", "Less deadwood is possible."),
}
_DECLINING = {"knock": "Wait", "meld": "Hold the cards"}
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
    number = whole_number(move, "The row's move_number", 1, len(events))
    return Puzzle(puzzle_at(record, hand, number))


def place_of(row: Any) -> tuple[Any, Any, Any]:
    """The match, the hand and the move's number in a row of a review."""
    names = ("match", "hand", "move_number")
    if getattr(row, "ndim", 1) == 2 and len(row) == 1 and hasattr(row, "iloc"):
        row = row.iloc[0]
    try:
        match, hand, move = (row[n] if hasattr(row, "keys") else getattr(row, n) for n in names)
    except (KeyError, AttributeError):
        match = hand = move = None
    if any(part is None or hasattr(part, "__len__") for part in (match, hand, move)):
        raise RummyError(
            "Give one row of a review, such as review.iloc[0], with its match, hand and "
            "move_number."
        )
    return match, hand, move


def puzzle_at(record: Record, hand: int, number: int) -> Script:
    game, played = decision_at(record, hand, number)
    title = f"{record.rules.title}, hand {hand}, move {number}"
    return script_of(game, played, every_try(played.view), title, opening_of(record, played))


def decision_at(record: Record, hand: int, number: int) -> tuple[Game, Judgement]:
    """The game just before a move, and the review's verdict on that move."""
    event = record.hands[hand - 1].events[number - 1]
    if record.known_seat not in (None, event.seat):
        raise only_known(record)
    view = Match.resume(record, hand, number - 1).hand.view(event.seat)
    return game_at(record, hand, number - 1), judge_move(view, event.move)


def opening_of(record: Record, played: Judgement) -> str:
    imagined = "" if record.known_seat is None else " The cards that you never saw are imagined."
    name = record.players[played.view.seat]
    return f"{'' if name in ('Me', 'You') else f'You are {name}.'}{imagined}".strip()


def script_of(
    game: Game,
    played: Judgement,
    others: Sequence[Judgement],
    title: str,
    opening: str,
    question: Question | None = None,
) -> Script:
    """The decision that `game` stands at. Its task is the `opening`, and then the `question`.

    If that is whether to knock or to meld, a button answers no, with the best of the other moves.
    """
    view = game.view()
    if "knock" in {played.move.action} ^ {played.advised.action}:
        question = QUESTIONS["knocking"]
    asks_to, answers = (question.action, question.answers) if question else ("", ())
    tries = [played, *(found for found in others if found.move != played.move)]
    right = [played.advised, *(found.move for found in tries if found.verdict in SOUND)]
    if any(move.action == "show" for move in right):  # one valid show is as good as another
        right += endings(view)
    accepted = [loosely(view, move) for move in right]
    # Where the answer itself is wrong, the fault of one card must not send the reader to the next.
    noes = {yes: f"This is not the time to {words}." for yes, words in enumerate(answers)}
    noes |= {move.action == asks_to: "" for move in right}
    wrong = {
        found.move: _feedback(found, found is played, noes.get(found.move.action == asks_to, ""))
        for found in tries
        if not any(each.matches(view, found.move) for each in accepted)
    }
    task, otherwise = _LAYING_OUT.get(played.advised.action, _ANY_MOVE)
    step = {
        "position": game,
        "task": f"{opening} {(question and question.words) or task}",
        "right": right,
        "done": f"Right. {played.reason}",
        "wrong": wrong,
        "otherwise": f"{otherwise} Try again.",
    }
    script, held = read_script({"title": title, "steps": [step]}), HeldHand([view.hand])
    only = script.steps[0]._replace(explanation=played.reason, also_right=_is_as_good)
    told = []  # a move may answer the question rightly, and yet not be the advised one
    for found in (each for each in tries[1:] if each.verdict == "close"):
        words = f"Right, though the coach leans to another move. {played.reason}"
        if answers and (found.loss_low or 0) > 0:
            answer = answers[found.move.action == asks_to]
            words = f"Right to {answer}, but there was better. {found.reason}"
        told.append(loosely(view, found.move, words))
    only = only._replace(right=(only.right[0], *told, *only.right[1:]))
    if label := _DECLINING.get(asks_to):
        rest = (each for each in tries if each.move.action != asks_to)
        only = only._replace(declining=(label, min(rest, key=lambda e: e.estimated_loss or 0).move))
    if played.kind != "arranging" and not played.exact_loss:  # or grouping is the task
        held.auto_arrange(view)
        only = only._replace(groups=held.groups)
    return script._replace(steps=(only,))


def _is_as_good(view: View, move: Move) -> bool:
    """The analysis lists only some of the ways to lay cards down, and others may be as good."""
    unlisted = move.action in ("meld", "lay", "swap") and move not in view.options()
    return unlisted and judge_move(view, move).verdict in SOUND


def every_try(view: View) -> list[Judgement]:
    """The verdict that a review would give on each move."""
    if view.decision in COUNTED:
        return []
    return [judge_move(view, each.move) for each in standard_look(view).figures()]


def _feedback(found: Judgement, in_the_game: bool, no: str) -> str:
    opening = "That was the move in the game. " if in_the_game else ""
    right, wrong = right_and_wrong(found)
    return opening + " ".join(filter(None, [right or no, cost_words(found), wrong, "Try again."]))


class Puzzle(Walkthrough):
    """A walkthrough of one step, whose game can go on once the step is done."""

    _may_play_on = True
