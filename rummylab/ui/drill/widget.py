"""`drill`: a queue of puzzles on one table, in which the missed ones come back."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from typing import Self

import ipywidgets

from rummylab.analysis.questions import QUESTIONS, kinds_in, read_kind
from rummylab.analysis.review import records_of
from rummylab.analysis.review.kinds import KINDS
from rummylab.analysis.review.verdicts import judge_move
from rummylab.engine import read_players
from rummylab.errors import RummyError
from rummylab.game import Game
from rummylab.long_work.progress import without_bars
from rummylab.records.files import PathLike, path_of
from rummylab.records.log import Log
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of
from rummylab.ui.board.played import PlayedLine
from rummylab.ui.board.task import Task
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.drawing.views import view_html
from rummylab.ui.drill.decks import FreshDeals, OwnMistakes
from rummylab.ui.drill.progress import Progress
from rummylab.ui.shell import Action, Notice, Scene
from rummylab.ui.walkthrough.widget import Solving, still_html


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
    if players is None and chosen == "buying":  # between two players, a card is seldom for sale
        players = min(max(rules.deal.min_players, 3), rules.deal.max_players)
    seats = len(read_players(players, rules))
    names = ("You", "expert", *(f"expert {number}" for number in range(2, seats)))
    return Drill(FreshDeals(rules, names, chosen, seed, done), done)


class Drill(Solving):
    """Make one with `drill`, and display it."""

    def __init__(self, deck: OwnMistakes | FreshDeals, done: Progress) -> None:
        super().__init__()
        self._deck, self._done = deck, done
        self._name: str | None = None  # of the puzzle on the table
        self._marked = False  # whether that has been solved or missed
        self._ending = self._controls.keep(ipywidgets.HTML())  # for when no puzzle is left
        self._again = self._controls.button(
            self.start_again, description="Start again", _dom_classes=["rl-do-again"]
        )
        self._controls.keep(self._toolbar.frame)
        self._next()

    @property
    def table(self) -> Self | None:
        """The board with the puzzle on it, which is the drill itself, or None if none is left."""
        return self if self._name else None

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

    def __repr__(self) -> str:
        return f"<Drill of {self._deck.title}: {self._standing()}>"

    # The queue

    def _next(self) -> None:
        # A progress bar that a click opened would have no cell to show in.
        with self._changing(), without_bars(lambda: None) if self._displayed else nullcontext():
            while name := self._next_name():
                if script := self._background.now(self._deck.script, name):
                    self._set(Task(script.steps[0], on_try=self._mark))
                    break
                self._done.add("cleared", name)
            self._name, self._marked = name, False

    def _next_name(self) -> str | None:
        self._deck.look_on()
        return self._done.next_of(self._deck.met(), self._deck.new())

    def _work_ahead(self) -> None:
        """Make the next puzzles while this one is thought about."""
        missed = self._done.those("missed", self._deck.met())
        for name in (*islice(self._deck.new(), 2), *missed[:2]):
            self._background.ask(self._deck.script, name, later=True)
        for decision in self._deck.coming:
            self._background.ask(judge_move, *decision, later=True)

    def _mark(self, right: bool) -> None:
        """Only the first try counts, and it is kept at once, so that a restart cannot undo it."""
        if self._name and not self._marked:
            self._marked = True
            self._done.add("solved" if right else "missed", self._name)

    def _after_the_task(self, line: PlayedLine) -> list[Action]:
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

    def _title_html(self) -> str:
        heading = f"Drill of {text_html(self._deck.title)}"
        return f'{heading} <span class="rl-house">{self._standing().capitalize()}.</span>'

    def _standing_notices(self) -> Iterator[Notice]:
        yield Notice(self._done.trouble, "trouble")

    def _make_scene(self) -> Scene:
        if self._name:
            self._lay_out(self._toolbar.frame)
            self._work_ahead()
            return super()._make_scene()
        said = [self._done.trouble, *(notice.text for notice in self._notices)]
        self._ending.value = "<br>".join([self._title_html(), *map(text_html, filter(None, said))])
        self._lay_out(self._ending, *([self._again] if self.solved else []))
        return {}

    def _still(self) -> str:
        start = self._name and Game.from_record(self._task.step.start)
        picture = view_html(start.view(self._task.step.seat)) if start else ""
        heading = f"<b>Drill of {text_html(self._deck.title)}:</b> {self._standing()}."
        return still_html(f"{heading} <i>Run this cell to go on.</i>", picture)
