"""The hint, the analysis and the review. They get only views, so betray no hidden card."""

from typing import NamedTuple

from rummylab.analysis.coach import Why
from rummylab.analysis.moves.analysis import outlook
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.review.verdicts import FAULTS, Judgement, judge_move
from rummylab.bots import Bot, advise
from rummylab.engine import Move, View, judge
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.ui.board import advice_scene
from rummylab.ui.board.advice_scene import verdict_words
from rummylab.ui.board.line import Ply, SeenHand
from rummylab.ui.board.tree import Tree
from rummylab.ui.drawing.analyses import points_words
from rummylab.ui.shell import Background, Notice, Scene

#: The shares of a full analysis that a position's value gets in turn.
BUDGETS = (0.03, 0.12)


class Choice(NamedTuple):
    """A decision of the seat's, after so many `moves` of the hand, and what it `played` there."""

    moves: int
    view: View
    played: Move | None


class Reason(NamedTuple):
    """What the coach says of a `move`."""

    move: Move
    why: Why
    words: str
    is_hint: bool = False


class Adviser:
    """Advice on the place that the `tree` shows. Any figure is None until it is worked out."""

    def __init__(self, tree: Tree, background: Background) -> None:
        self.tree, self.ask = tree, background.ask
        self.analysing = self.reviewing = False
        self.reason: Reason | None = None
        self.choice: Choice | None = None  # whose moves the analysis lists
        self.seeking = 0  # the direction in which a fault is sought

    # Reasons

    def hint(self) -> None:
        advice = advise(self.tree.view, self.tree.against)
        self.reason = Reason(advice.move, advice.why(), f"Hint: {advice.reason}", is_hint=True)

    def explain(self, view: View, text: str) -> None:
        why = standard_look(view, self.tree.against).why(move := judge(view, text))
        self.reason = Reason(move, why, str(why))

    def show_typical_line(self, reason: Reason) -> None:
        game, moves = reason.why.line(reason.move)
        line = self.tree.add_game(game, reason.why.view.seat, "A typical line, on imagined cards")
        line.make(*moves)
        self.tree.open(line)

    # The review

    def review_hand(self) -> None:
        self.reviewing = self.analysing = True
        self.tree.go_to_move(0)

    def verdict(self, hand: SeenHand, move: int, *, later: bool = False) -> Judgement | None:
        return self.ask(judge_move, *hand.decisions[move], self.tree.against, later=later)

    def verdicts(self) -> dict[int, Judgement | None]:
        """Those on the hand on show. They are reached from the move on show onwards."""
        hand, move = self.tree.seen, self.tree.ply.move
        order = sorted(hand.decisions, key=lambda number: number < move)
        return {number: self.verdict(hand, number, later=number != move) for number in order}

    def seek(self) -> str:
        """Go to the fault that is sought if it is known yet, or else say how the search stands."""
        tree, by = self.tree, self.seeking
        match, first, _ = tree.ply
        for number in range(first, tree.last_hand + 1 if by > 0 else 0, by):
            hand = tree.line.seen(Ply(match, number))
            for ply in (Ply(match, number, move) for move in list(hand.decisions)[::by]):
                if ply > tree.ply if by > 0 else ply < tree.ply:
                    if not (found := self.verdict(hand, ply.move)):
                        return f"Looking for a fault: hand {number}, move {ply.move}…"
                    if found.verdict in FAULTS:
                        self.seeking = 0
                        tree.go(ply)
                        return ""
        self.seeking = 0
        return f"The review finds no {'later' if by > 0 else 'earlier'} fault in this match."

    def remark(self, verdicts: dict[int, Judgement | None] | None) -> tuple[Notice, Scene]:
        """The reason that was asked for, or else the verdict on the move on show, and its marks."""
        if reason := self.reason:
            marks = advice_scene.marks_scene(reason.why, reason.move)
            return Notice(reason.words, "hint"), {"marks": marks, "chosen": str(reason.move)}
        if found := (verdicts or {}).get(self.tree.ply.move):
            marks = advice_scene.marks_scene(found.why())
            return Notice(verdict_words(found), found.verdict), {"marks": marks}
        return Notice(""), {}

    # The analysis

    def latest_choice(self) -> Choice | None:
        """The seat's decision in the position on show, or else its last one before that."""
        tree = self.tree
        views, events, stops = tree.seen.views, tree.played.events, tree.stops()
        for moves in reversed(range(tree.made + 1)):
            if is_to_choose(view := views[moves]) and (moves == tree.made or moves + 1 in stops):
                return Choice(moves, view, events[moves].move if moves < len(events) else None)
        return None

    def analysis(self, coming: View | None) -> Scene:
        """Of the position on show. A choice that is `coming` after passes is weighed already."""
        tree, view, scene = self.tree, self.tree.view, Scene()
        self.choice = choice = Choice(tree.made, coming, None) if coming else self.latest_choice()
        if choice:
            figures = self.ask(_figures, choice.view, choice.played, self.tree.against)
            earlier = "Last choice" if choice.moves < tree.made else "Choices"
            scene["title"] = "If they pass" if coming else earlier
            scene["choices"] = figures and advice_scene.choices(choice.view, figures, choice.played)
        result = advice_scene.real_value(tree)
        if tree.at_result:
            scene["standing"] = {"value": points_words(result or 0, "+"), "under": "the result"}
        elif can_be_played_out(view):
            found = self._value(view)
            scene["standing"] = found and advice_scene.standing(found, view)
            scene["holdings"] = self.ask(advice_scene.holdings, view, self.tree.against)
        return scene | {"graph": advice_scene.graph(self._course(), tree.last, result)}

    def _value(self, view: View, *, later: bool = False) -> Weighed | None:
        rough = self.ask(outlook, view, BUDGETS[0], self.tree.against, later=later)
        return rough and (
            self.ask(outlook, view, BUDGETS[1], self.tree.against, later=True) or rough
        )

    def _course(self) -> dict[int, Weighed | None]:
        """A value before and after each of the seat's moves tells its doing from the others'."""
        hand, stops = self.tree.seen, self.tree.stops()
        in_play = [n for n, view in enumerate(hand.views) if can_be_played_out(view)]
        own = {n for n, event in enumerate(hand.played.events, 1) if event.seat == hand.seat}
        marked = {n - back for n in own.intersection(stops) for back in (0, 1)}
        marked |= {*in_play[:1], *in_play[-1:]}
        return {n: self._value(hand.views[n], later=True) for n in in_play if n in marked}


def can_be_played_out(view: View) -> bool:
    return view.decision not in (None, "cut", "rejoin") and not cards_left_out(view)


def is_to_choose(view: View) -> bool:
    return view.decider == view.seat and (view.decision == "rejoin" or can_be_played_out(view))


def _figures(view: View, played: Move | None, against: Bot | None) -> list[Weighed]:
    return standard_look(view, against).figures(played)
