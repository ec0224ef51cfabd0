"""`analyse`: what each move is worth, measured by playing it out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rummylab.analysis.coach import Why, explain
from rummylab.analysis.moves.candidates import alike, sensible_moves
from rummylab.analysis.moves.standard import assumed, assumption
from rummylab.analysis.moves.typed import typed_position
from rummylab.analysis.moves.weighing import (
    Weighed,
    less_luck,
    played,
    usual_budget,
    weigh,
    weighed,
)
from rummylab.analysis.play_out import Playouts, view_of, with_dice_of
from rummylab.bots import Bot, expert
from rummylab.bots.habits import check_asked
from rummylab.bots.lineup import Against, bot_of, played_by
from rummylab.cards import CARDS
from rummylab.display import Drawn
from rummylab.engine import PASS, Move, View, judge, read_seed
from rummylab.errors import RummyError, whole_number
from rummylab.long_work.threads import thread_count
from rummylab.playouts.value import is_one_deal

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = Weighed._fields[: Weighed._fields.index("value_high") + 1]
CLOSER_LOOK = "This is a closer look than a hint or a review takes, so its figures may differ."


class Analysis(Drawn):
    """The moves open to one seat, each with what came of it in imagined worlds."""

    def __init__(self, view: View, figures: Sequence[Weighed], hands: Playouts) -> None:
        self.view, self.figures, self._hands = view, tuple(figures), hands

    @property
    def best(self) -> Move:
        return self.figures[0].move

    @property
    def too_close(self) -> tuple[Move, ...]:
        """The other moves that the playouts cannot tell from the best."""
        return tuple(each.move for each in self.figures[1:] if not each.clearly_worse)

    @cached_property
    def reason(self) -> str:
        """The words of `why()`."""
        return str(self.why())

    def why(self, move: Move | str | None = None) -> Why:
        """Why the best move is best, or why `move` is not as good. It may be any legal move."""
        asked = move is not None and judge(self.view, move) != self.best
        beside_best = partial(self._beside_best, asked=asked)
        return explain(self.view, move, self.figures, beside_best, self._hands.bots)

    def _beside_best(self, move: Move, *, asked: bool) -> tuple[Weighed, Weighed]:
        best = self.figures[0]
        for each in (each for each in self.figures if alike(each.move, move)):
            # A move that dropped out early may be too close to call only for want of playouts.
            if not asked or each.clearly_worse or each.playouts >= best.playouts:
                return best, each
        count = min(best.playouts, usual_budget(self._hands, 0.25))
        both = played(self._hands, range(count), [best.move, move], thread_count(-1))
        ours, theirs = map(less_luck, both.swapaxes(0, 1))
        return weighed(best.move, ours, ours, count), weighed(move, theirs, ours, count)

    @cached_property
    def moves(self) -> pd.DataFrame:
        """A row for each move, best first. docs/analysis.md describes the columns."""
        import pandas as pd

        rows = [(str(each.move), *each[1 : len(COLUMNS)]) for each in self.figures]
        return pd.DataFrame(rows, columns=list(COLUMNS))

    @cached_property
    def holdings(self) -> pd.DataFrame:
        """For each other seat and each card, the chance that it holds one or more."""
        import pandas as pd

        view, chances = self.view, self._hands.holdings()
        cards = [card for card in CARDS if card < 52 or view.rules.deal.jokers_per_pack]
        others = [seat for seat, held in enumerate(view.counts) if held and seat != view.seat]
        rows = [(seat, str(card), chances[seat, card]) for seat in others for card in cards]
        frame = pd.DataFrame(rows, columns=["seat", "card", "chance"])
        return frame.astype({"seat": np.int64, "chance": float})

    def __repr__(self) -> str:
        table = self.moves[["move", "value", "loss", "lead", "wins_hand", "wins_match"]]
        rows = table.round(2).to_string(index=False)
        return f"{self.reason}\n{rows}\n{self.note}"

    @property
    def note(self) -> str:
        """What the figures mean, and what a typed position may not have meant."""
        view, scoring = self.view, self.view.rules.scoring
        note = f"{value_words(view)} {CLOSER_LOOK}"
        if rivals := played_by(bot for bot in self._hands.bots if bot is not expert):
            note += f" {assumption(rivals)}"
        typed = view.has_drawn[view.seat] and view.start.position.turns is None and not view.history
        if typed and any(each.move.action == "drop" for each in self.figures):
            first, middle = scoring.first_drop, scoring.middle_drop
            note += (
                f" This position is set in mid-hand, so a drop is a middle drop, for {middle}. "
                f"With turns=0 it is a first drop, for {first}."
            )
        return note


def value_words(view: View) -> str:
    """What `value` is under these rules."""
    rules = view.start.rules
    if is_one_deal(rules) and rules.finish.ending == "show":
        return "Value is the chips that you win or pay."
    if is_one_deal(rules) or rules.scores_three_games:
        return "Value is how many points better than the others you do in this hand."
    return "Value is your chance of winning the match, put on the scale of points."


def analyse(
    view: Any,
    playouts: int | None = None,
    against: str | Bot = "expert",
    seed: int | None = None,
    *,
    jobs: int | None = -1,
    **position: Any,
) -> Analysis:
    """What each move is worth to the seat that must decide, with its 95% interval.

    It is a closer look than the one that hints, reviews and drills share.
    `view` is a view, a game or a table. `playouts` is the most that any one move gets; by default
    there are as many as it takes to tell the top two apart, or about two seconds' worth. The
    expert plays on for this seat, and `against` for the others. The same `seed` gives the same
    figures, and by default it comes from the position. `jobs` is the number of threads, by default
    one for each core, and changes no figure.

    `view` may also be a position's line, or your cards with a `variant` and any other arguments
    of `position`. With no past that is the deal, and with one card more you have drawn.
    """
    seen, moves = view_of(view), None
    if seen is None and (position or isinstance(view, str)):
        seen, moves = typed_position(view, position)
    elif seen is None:
        raise RummyError(f"Give a view, a game, a table or cards to analyse, not {view!r:.60}.")
    elif position:
        raise RummyError(f"{next(iter(position))}= goes only with cards that are given as text.")
    most = None if playouts is None else whole_number(playouts, "playouts", 2, 10**7)
    return analysis_of(seen, moves, most=most, against=bot_of(against), seed=seed, jobs=jobs)


analyze = analyse


def analysis_of(
    view: View,
    moves: Sequence[Move] | None = None,
    *,
    most: int | None = None,
    share: float = 1.0,
    against: Bot = expert,
    seed: int | None = None,
    jobs: int | None = -1,
) -> Analysis:
    """As `analyse`, with a `share` of the usual playouts."""
    check_asked(view)
    bots = [expert if seat == view.seat else against for seat in range(len(view.players))]
    seen, view = view, with_dice_of(seed, view)
    hands = Playouts(view, bots, view.dice if seed is None else read_seed(seed))
    return Analysis(
        seen, weigh(hands, moves or sensible_moves(view), most, share, thread_count(jobs)), hands
    )


def outlook(view: View, share: float, against: Against | None = None) -> Weighed:
    """How the hand stands for this seat, whoever must decide."""
    hands = Playouts(view, assumed(view, against), view.dice)
    count = usual_budget(hands, share)
    measures = less_luck(played(hands, range(count), [None], thread_count(-1))[:, 0])
    return weighed(PASS, measures, measures, count)
