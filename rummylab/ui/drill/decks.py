"""Where a drill's puzzles come from: a player's own mistakes, or fresh deals.

A puzzle's name is all that is kept of it, so the same name must always give the same puzzle.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from random import Random
from typing import NamedTuple

from rummylab.analysis.questions import QUESTIONS, deal_question
from rummylab.analysis.review import seats_of
from rummylab.analysis.review.verdicts import FAULTS, decisions, judge_move
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.engine.match import Record
from rummylab.engine.seats import read_seed
from rummylab.long_work.progress import progress
from rummylab.rules import Rules
from rummylab.rules.sheet import house_changes
from rummylab.ui.drill.progress import Progress
from rummylab.ui.replay.puzzles import decision_at, every_try, opening_of, script_of
from rummylab.ui.walkthrough.script import Script


class _Fault(NamedTuple):
    loss: float
    match: int
    hand: int
    number: int


class OwnMistakes:
    """The faults that a review finds, costliest first. Each hand is reviewed only once."""

    def __init__(
        self, records: Sequence[Record], player: object, kind: str | None, done: Progress
    ) -> None:
        self._records, self._done = records, done
        seats = enumerate(zip(records, seats_of(player, records), strict=True), 1)
        sat = [(match, record, seat) for match, (record, seat) in seats if seat is not None]
        names = ", ".join(dict.fromkeys(record.players[seat] for _, record, seat in sat))
        self.title = f"the mistakes of {names}" + (f" in {kind}" if kind else "")
        faults = {}
        with progress(sum(len(record.hands) for _, record, _ in sat), "Review") as advance:
            for match, record, seat in sat:
                for hand in range(1, len(record.hands) + 1):
                    for number, its_kind, loss in self._faults_in(record, hand, seat):
                        if kind in (None, its_kind):
                            name = _name_of(record, hand, seat, number)
                            faults[name] = _Fault(loss, match, hand, number)
                    advance(1)
        self._faults = dict(sorted(faults.items(), key=lambda each: -each[1].loss))

    def _faults_in(self, record: Record, hand: int, seat: int) -> list[tuple[int, str, float]]:
        name = _name_of(record, hand, seat, None)
        if name not in self._done.faults:
            faults = [
                (number, found.kind, round(found.exact_loss or found.estimated_loss or 0, 1))
                for number, (view, move) in decisions(record, hand, seat).items()
                # No table can be set where the cards that ended the hand were left out.
                if not cards_left_out(view) and (found := judge_move(view, move)).verdict in FAULTS
            ]
            self._done.add("reviewed", name, faults=faults)
        return self._done.faults[name]

    def met(self) -> set[str]:
        return self._faults.keys() & self._done.last.keys()

    def new(self) -> Iterator[str]:
        return (name for name in self._faults if name not in self._done.last)

    def unmet(self) -> int | None:
        return sum(1 for _ in self.new())

    def script(self, name: str) -> Script | None:
        """None if a full analysis does not bear the review out."""
        _, match, hand, number = self._faults[name]
        record = self._records[match - 1]
        game, played = decision_at(record, hand, number)
        tries = every_try(played.view, played.move)
        if not played.exact_loss:
            played = next(found for found in tries if found.move == played.move)
        if played.verdict not in FAULTS:
            return None
        opening = f"Match {match}, hand {hand}, move {number}. {opening_of(record, played)}"
        return script_of(game, played, tries, self.title, opening)


class FreshDeals:
    """Decisions of one kind, without end. With no `seed`, it goes on from the last one used."""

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

    def script(self, name: str) -> Script | None:
        game, tries = deal_question(self._rules, self._players, self._kind, Random(name))
        return script_of(game, tries[0], tries, self.title, "", QUESTIONS[self._kind].words)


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
