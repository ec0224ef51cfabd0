"""`drill`: a queue of puzzles on one table, in which the missed ones come back."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import Any

import ipywidgets

from rummylab.analysis.questions import QUESTIONS, kinds_in, read_kind
from rummylab.analysis.review import records_of
from rummylab.analysis.review.kinds import KINDS
from rummylab.analysis.review.verdicts import SOUND, judge_move
from rummylab.engine.moves import Move
from rummylab.engine.seats import read_players
from rummylab.engine.view import View
from rummylab.errors import RummyError
from rummylab.game import Game
from rummylab.long_work.progress import without_bars
from rummylab.records.files import PathLike, path_of
from rummylab.records.log import Log
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.drawing.views import view_html
from rummylab.ui.drill.decks import FreshDeals, OwnMistakes
from rummylab.ui.drill.progress import Did, Progress
from rummylab.ui.shell import Action, Background, Job, Shell, styled
from rummylab.ui.table.widget import Table
from rummylab.ui.walkthrough.script import Script
from rummylab.ui.walkthrough.widget import StepGuide, Walkthrough, still_html


def drill(
    log: Log | Game | str | Rules | None = None,
    player: str | int | None = None,
    *,
    kind: str | None = None,
    variant: str | Rules | None = None,
    players: int | None = None,
    seed: int | None = None,
    file: PathLike | None = "rummylab.drills",
) -> Drill:
    """Puzzles to practise on. A missed one comes back until it is solved at the first try.

    With a `log` and a `player`, as for `review`, they are that player's clear mistakes.
    With no log they are fresh decisions in a `variant`, which may also stand in the log's place.
    `players` is then the number of seats, and the same `seed` gives the same puzzles.

    `kind` picks one kind of decision, such as "knocking", "dropping" or "buying".
    Progress is kept in `file`, which all drills can share. With None, it is not kept.
    """
    done = Progress(None if file is None else path_of(file).absolute())
    if isinstance(log, str | Rules) and variant is None and player is None:
        log, variant = None, log
    if log is not None:
        records = records_of(log)
        if player is None:
            raise RummyError('Say whose mistakes to drill, as in drill(log, "Me").')
        if any(given is not None for given in (variant, players, seed)):
            raise RummyError("A log has its own deals, so leave out variant, players and seed.")
        only = None if kind is None else read_kind(kind, KINDS)
        return Drill(OwnMistakes(records, player, only, done), done)
    if player is not None:
        raise RummyError("A player's mistakes come from a log, so give that first.")
    chosen = None if kind is None else read_kind(kind, list(QUESTIONS))
    rules = rules_of(QUESTIONS[chosen or "knocking"].usual_variant if variant is None else variant)
    offered = kinds_in(rules)
    if chosen and chosen not in offered:
        raise RummyError(f"{rules.title} has no {chosen}. Its kinds are {', '.join(offered)}.")
    chosen = chosen or offered[0]
    seats = len(read_players(_usual_seats(rules, chosen) if players is None else players, rules))
    names = ("You", "expert", *(f"expert {number}" for number in range(2, seats)))
    return Drill(FreshDeals(rules, names, chosen, seed, done), done)


def _usual_seats(rules: Rules, kind: str) -> int | None:
    """Between two players, a card is seldom for sale."""
    return min(max(rules.deal.min_players, 3), rules.deal.max_players) if kind == "buying" else None


class Drill(Shell):
    """Make one with `drill`, and display it."""

    def __init__(self, deck: OwnMistakes | FreshDeals, done: Progress) -> None:
        super().__init__("rl-drill")
        self._deck, self._done = deck, done
        self._name: str | None = None  # of the puzzle on the table
        self._marked = False  # whether that has been solved or missed
        self._puzzle: _OneTable | None = None
        self._ahead = Background()
        self._heading = self._controls.keep(styled(ipywidgets.HTML(), "rl-drill-heading"))
        self._again = self._controls.button(
            self.start_again, description="Start again", _dom_classes=["rl-do-again"]
        )
        self._next()

    @property
    def table(self) -> Table | None:
        """The table with the puzzle on it, or None if no puzzle is left."""
        return self._puzzle.table if self._puzzle and self._name else None

    @property
    def solved(self) -> int:
        """How many puzzles have been solved at the first try, on this visit or an earlier one."""
        return len(self._done.those("solved", self._deck.met()))

    @property
    def missed(self) -> int:
        """How many are waiting to come back."""
        return len(self._done.those("missed", self._deck.met()))

    @property
    def left(self) -> int | None:
        """How many are not yet solved. Fresh deals have no end, so there it is None.

        A long log is reviewed as the drill goes on, so asking this finishes the review.
        """
        with self._changing():
            self._deck.look_on(to_the_end=True)
        return self._left_so_far()

    def _left_so_far(self) -> int | None:
        unmet = self._deck.unmet()
        return None if unmet is None else unmet + self.missed

    def start_again(self) -> None:
        """Forget which of this drill's puzzles were solved or missed."""
        with self._changing():
            for did in ("solved", "missed"):
                for name in self._done.those(did, self._deck.met()):
                    self._done.add("reset", name)
            self._next()

    def close(self) -> None:
        """Take the drill off the screen."""
        with self._changing():
            self._ahead.want([])
            if self._puzzle:
                self._puzzle.close()
            super().close()

    def __repr__(self) -> str:
        return f"<Drill of {self._deck.title}: {self._standing()}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        shown = super()._repr_mimebundle_(**options)
        with self._changing():
            self._work_ahead()
        return shown

    # The queue

    def _next(self) -> None:
        with self._changing():
            while name := self._next_name():
                if script := self._script(name):
                    self._set(script)
                    break
                self._done.add("cleared", name)
            self._name, self._marked = name, False
            self._work_ahead()

    def _next_name(self) -> str | None:
        with self._quietly():
            self._deck.look_on()
        return self._done.next_of(self._deck.met(), self._deck.new())

    def _quietly(self) -> AbstractContextManager[None]:
        """A bar that a click opened would have no cell to show in."""
        return without_bars(lambda: None) if self._displayed else nullcontext()

    def _script(self, name: str) -> Script | None:
        job = Job(self._deck.script, (name,))
        if job not in self._ahead.answers or isinstance(self._ahead.answers[job], Exception):
            self._ahead.want([])
            with self._quietly():
                self._ahead.answers[job] = self._deck.script(name)
        script: Script | None = self._ahead.answers[job]
        return script

    def _work_ahead(self) -> None:
        """Make the next puzzle while this one is thought about."""
        if self._displayed and not self._closed:
            missed = self._done.those("missed", self._deck.met())
            names = [*islice(self._deck.new(), 2), *missed[:2]]
            scripts = [Job(self._deck.script, (name,)) for name in names]
            self._ahead.want([*scripts, *self._deck.jobs()])
            self._ahead.start()

    def _set(self, script: Script) -> None:
        if self._puzzle:
            self._puzzle.set(script)
        else:
            self._puzzle = _OneTable(script, self._mark, self._onwards)
            self._puzzle.table.on_drawn = self._leave_still

    def _mark(self, did: Did) -> None:
        """Only the first try counts, and it is kept at once, so that a restart cannot undo it."""
        if self._name and not self._marked:
            with self._changing():
                self._marked = True
                self._done.add(did, self._name)

    def _onwards(self) -> list[Action]:
        label = "Finish" if self._deck.whole and self._left_so_far() == 0 else "Next puzzle"
        return [Action("next", label, self._next, "n", primary=True)]

    # Output

    def _standing(self) -> str:
        count, whole = self._left_so_far(), self._deck.whole
        if whole and count == 0:
            return f"all {self.solved} solved" if self.solved else "no clear mistake was found"
        left = [] if count is None else [f"{count} left" + ("" if whole else " so far")]
        missed = [f"{self.missed} missed and coming back"] if self.missed else []
        return ", ".join([f"{self.solved} solved", *left, *missed])

    def _heading_html(self) -> str:
        return f"<b>Drill of {text_html(self._deck.title)}:</b> {self._standing()}."

    def _draw(self) -> None:
        if self._puzzle and self._name:
            self._lay_out(self._heading, self._puzzle.widget)
        else:
            self._lay_out(self._heading, *([self._again] if self.solved else []))

    def _show_notices(self) -> None:
        # The table shows whatever goes wrong in an action of its own.
        notices = [] if self.table else [notice.text for notice in self._notices]
        said = [text_html(text) for text in (self._done.trouble, *notices) if text]
        self._heading.value = "<br>".join([self._heading_html(), *said])

    def _still(self) -> str:
        picture = view_html(self._puzzle.view) if self._puzzle and self._name else ""
        return still_html(f"{self._heading_html()} <i>Run this cell to go on.</i>", picture)


class _OneTable(Walkthrough):
    """A walkthrough that is given one puzzle after another, so that the keys stay with it."""

    def __init__(
        self, script: Script, mark: Callable[[Did], None], onwards: Callable[[], list[Action]]
    ) -> None:
        self._mark, self._onwards = mark, onwards
        super().__init__(script)

    def set(self, script: Script) -> None:
        self._script = script
        self._begin(0)

    @property
    def view(self) -> View:
        """The puzzle as it was set."""
        step = self._script.steps[0]
        return Game.from_record(step.start).view(step.seat)

    def _new_guide(self, *arguments: Any) -> StepGuide:
        return _Marking(self._mark, *arguments)

    def _last_actions(self) -> list[Action]:
        return self._onwards()


class _Marking(StepGuide):
    """Tells `mark` of each right or wrong try. A move that the referee refuses is neither."""

    def __init__(self, mark: Callable[[Did], None], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._mark = mark

    def objection(self, view: View, move: Move) -> str | None:
        objection = super().objection(view, move)
        # The analysis lists only some of the ways to lay cards down, and others may be as good.
        unlisted = move.action in ("meld", "lay", "swap") and move not in view.options()
        if objection and unlisted and judge_move(view, move).verdict in SOUND:
            objection = None
        self._mark("missed" if objection else "solved")
        return objection

    def _show_me(self) -> Move:
        self._mark("missed")
        return super()._show_me()

    def tools(self, usual: list[Action]) -> list[Action]:
        return [action for action in usual if action.name in ("rules", "colours")]
