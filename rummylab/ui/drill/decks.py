"""Where a drill's puzzles come from: a player's own mistakes, or fresh deals.

A puzzle's name is all that is kept of it, so the same name must always give the same puzzle.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from math import inf
from random import Random
from typing import NamedTuple

from rummylab.analysis.questions import QUESTIONS, deal_question
from rummylab.analysis.review import seats_of
from rummylab.analysis.review.habits import HABITS, habit_of
from rummylab.analysis.review.verdicts import COUNTED, FAULTS, decisions, judge_move
from rummylab.bots import expert
from rummylab.engine import Move, Record, View, read_seed
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.long_work.progress import progress
from rummylab.rules import Rules
from rummylab.rules.sheet import house_changes
from rummylab.ui.drill.progress import Progress
from rummylab.ui.walkthrough.puzzles import decision_at, every_try, opening_of, script_of
from rummylab.ui.walkthrough.script import Script

#: A stretch of review is about a second's work: so many hands, or so many decisions to play out.
HANDS_IN_A_STRETCH, STRETCH = 60, {"knock": 20, "show": 5, "out": 3}

_OWN = {"You": "your mistakes", "Me": "my mistakes"}


class _Fault(NamedTuple):
    loss: float
    match: int
    hand: int
    number: int


class OwnMistakes:
    """The faults that a review finds, costliest first. The review goes a stretch at a time."""

    def __init__(
        self, records: Sequence[Record], player: object, kind: str | None, done: Progress
    ) -> None:
        self._records, self._kind, self._done = records, kind, done
        seats = enumerate(zip(records, seats_of(player, records), strict=True), 1)
        sat = [(match, record, seat) for match, (record, seat) in seats if seat is not None]
        names = ", ".join(dict.fromkeys(record.players[seat] for _, record, seat in sat))
        mistakes = _OWN.get(names, f"the mistakes of {names}")
        self.title = f"{mistakes} in {kind}" if kind else mistakes
        self._faults: dict[str, _Fault] = {}
        #: The decisions whose verdicts would shorten the next stretch.
        self.coming: list[tuple[View, Move]] = []
        self._review = (
            work
            for match, record, seat in sat
            for hand in range(1, len(record.hands) + 1)
            for work in self._review_hand(match, hand, seat)
        )
        #: Whether the whole log has been reviewed.
        self.whole = False

    def look_on(self, *, to_the_end: bool = False) -> None:
        """If no new puzzle is ready, review a stretch, and then on until there is one."""
        left = inf if to_the_end else 0 if self.unmet() else 1
        with progress(None, "Review", unit="moves") as advance:
            while not self.whole and (left > 0 or not self.unmet()):
                work = next(self._review, None)
                self.whole, left = work is None, left - (work or 0)
                advance(1)

    def _review_hand(self, match: int, hand: int, seat: int) -> Iterator[float]:
        """Note its faults. Before each piece of work, give the share of a stretch that it is."""
        yield 1 / HANDS_IN_A_STRETCH
        record = self._records[match - 1]
        name = _name_of(record, hand, seat, None)

        def note(number: int, kind: str, loss: float) -> None:
            if self._kind in HABITS:  # the file of progress keeps only each fault's kind
                kind = habit_of(judge_move(*decisions(record, hand, seat)[number])) or ""
            if self._kind in (None, kind):
                fault = _Fault(loss, match, hand, number)
                self._faults[_name_of(record, hand, seat, number)] = fault

        faults = list(self._done.faults.get(name, ()))
        for fault in faults:
            note(*fault)
        if name in self._done.faults:
            return
        # No table can be set where the cards that ended the hand were left out.
        made = {n: d for n, d in decisions(record, hand, seat).items() if not cards_left_out(d[0])}
        self.coming = list(made.values())
        # Nearly every fault is a move that the expert would not have made.
        for number in sorted(made, key=lambda n: made[n][1] == expert(made[n][0])):
            view, move = made[number]
            yield 0 if view.decision in COUNTED else 1 / STRETCH[view.rules.finish.ending]
            if (found := judge_move(view, move)).verdict in FAULTS:
                loss = round(found.exact_loss or found.estimated_loss or 0, 1)
                faults.append((number, found.kind, loss))
                note(*faults[-1])
        self._done.add("reviewed", name, faults=sorted(faults))
        self.coming = []

    def met(self) -> set[str]:
        return self._faults.keys() & self._done.last.keys()

    def new(self) -> Iterator[str]:
        names = (name for name in self._faults if name not in self._done.last)
        return iter(sorted(names, key=lambda name: -self._faults[name].loss))

    def unmet(self) -> int | None:
        return len(self._faults.keys() - self._done.last.keys())

    def script(self, name: str) -> Script | None:
        """None if it was an earlier release's review that found the fault, and today's does not."""
        _, match, hand, number = self._faults[name]
        record = self._records[match - 1]
        game, played = decision_at(record, hand, number)
        if played.verdict not in FAULTS:
            return None
        opening = f"Match {match}, hand {hand}, move {number}. {opening_of(record, played)}"
        return script_of(game, played, every_try(played.view), self.title, opening)


class FreshDeals:
    """Decisions of one kind, without end. With no `seed`, it goes on from the last one used."""

    whole, coming = True, ()

    def __init__(
        self, rules: Rules, players: tuple[str, ...], kind: str, seed: int | None, done: Progress
    ) -> None:
        self._rules, self._players, self._kind, self._done = rules, players, kind, done
        self.title = f"{kind} in {rules.title}"
        self._stem = f"{_digest(_rules_in_words(rules), len(players), kind)}/"
        if seed is None:
            used = [name for name in done.last if name.startswith(self._stem)]
            self._stem = f"{used[-1].rpartition('/')[0]}/" if used else self._stem
        if self._stem.count("/") == 1:
            self._stem += f"{read_seed(seed)}/"

    def met(self) -> set[str]:
        return {name for name in self._done.last if name.startswith(self._stem)}

    def new(self) -> Iterator[str]:
        names = (f"{self._stem}{number}" for number in count(1))
        return (name for name in names if name not in self._done.last)

    def unmet(self) -> int | None:
        return None

    def look_on(self, *, to_the_end: bool = False) -> None:
        """There is always another."""

    def script(self, name: str) -> Script | None:
        game, tries = deal_question(self._rules, self._players, self._kind, Random(name))
        return script_of(game, tries[0], tries, self.title, "", QUESTIONS[self._kind])


def _name_of(record: Record, hand: int, seat: int, number: int | None) -> str:
    """Of a decision, or with no `number` of the whole hand. Later play and joining logs keep it."""
    played = record.hands[hand - 1]
    moves = [(event.seat, str(event.move), *map(int, event.cards)) for event in played.events]
    dealt = sorted(map(int, played.position.hands[seat]))
    return _digest(_rules_in_words(record.rules), played.before.totals, seat, dealt, moves[:number])


def _rules_in_words(rules: Rules) -> str:
    # Only house settings count, so that a later release's new settings change no name.
    return f"{rules.name} {sorted(house_changes(rules).items())}"


def _digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:16]
