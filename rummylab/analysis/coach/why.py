"""`Why`: one or two facts that tell a move from its rival, chosen by what the playouts saw."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rummylab.analysis.coach import words
from rummylab.analysis.coach.facts import CAUSES, MARKED, Fact, Mark, facts_of
from rummylab.analysis.coach.reading import PARTNER, Choice, Reading
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.orders import briefly
from rummylab.analysis.play_out import Playouts
from rummylab.bots import Bot, expert
from rummylab.bots.expert import stand_in
from rummylab.cards import Card, Cards
from rummylab.display import Drawn
from rummylab.engine import Move, View
from rummylab.game import Game
from rummylab.playouts.value import leads

if TYPE_CHECKING:
    import pandas as pd

#: That leaves room, within 50, for a hint to say whom it assumes.
MOST_WORDS = 45
#: A fact is told if it is worth so many points, and a second if it is this share of the first.
WORTH_TELLING, SECOND = 0.7, 0.2
#: After the first turn, nobody thinks of a drop that is so many points behind.
UNTHINKABLE = 12
#: By the way to win, the most points that a move may seem to lose and be called as good.
LITTLE = {"knock": 1.5, "show": 2.5, "out": 3.0}
#: A typical line is the middle one of so many.
LINES = 7
Cited = tuple[Move, Fact]  # a fact, after the move that it is about


class Line(NamedTuple):
    """An imagined game at the decision, and the moves that take its hand to the end."""

    game: Game
    moves: tuple[Move, ...]


@dataclass(frozen=True, repr=False)
class Why(Drawn):
    """Why the `advised` move is better than its `rival`, or as good. `str` gives the words."""

    view: View
    advised: Move
    rival: Move | None
    words: str
    cited: tuple[Cited, ...] = ()
    bots: Sequence[Bot] = ()  # by seat, who was assumed, if not the expert

    def __repr__(self) -> str:
        return self.words

    @property
    def facts(self) -> pd.DataFrame:
        """A row for each fact in the words: its `move`, the `fact`, its `value` and its `cards`."""
        import pandas as pd

        rows = [(str(m), f.name, float(f.value), str(Cards(f.cards))) for m, f in self.cited]
        return pd.DataFrame(rows, columns=["move", "fact", "value", "cards"])

    @property
    def marks(self) -> dict[Card, Mark]:
        """The cards to point at: each is a "live" out, a "dead" one, or a "danger"."""
        marked = ((m, fact) for _, fact in self.cited for m in MARKED if fact.name in MARKED[m])
        return {card: mark for mark, fact in marked for card in fact.cards}

    def line(self, move: Move | str | None = None) -> Line:
        """A typical way for the hand to go after `move`, by default the advised one."""
        view, bots, lines = self.view, self.bots or [expert] * len(self.view.players), []
        worlds = Playouts(view, bots, view.dice)
        for number in range(LINES):
            match = (start := worlds.world(number)).copy()
            hand, moves = match.hand, [match.play(move or self.advised).move]
            while not hand.result:
                seat = hand.pending[0][1]
                moves.append(match.play(bots[seat](hand.view(seat))).move)
            lead = leads(view.rules, view.start.before.playing, np.array(hand.result.points))
            lines.append((lead[view.seat], number, Line(Game.from_match(start), tuple(moves))))
        return sorted(lines)[LINES // 2][-1]


def rival_of(view: View, figures: Sequence[Weighed]) -> Weighed:
    """Of these moves, best first, the other side of the question that a player would ask."""
    best, *others = figures
    if others[1:] and any(event.seat == view.seat for event in view.history):
        others = [e for e in others if e.move.action != "drop" or e.loss < UNTHINKABLE]
    for side in words.ENDS, ("drop",), words.PUTS, ("pass", "draw"):
        if across := [e for e in others if (e.move.action in side) != (best.move.action in side)]:
            others = across
            break
    # Beside a knock, the question is only the best way to wait.
    tempts, ends = Reading(view).tempts, best.move.action in words.ENDS
    return min(others, key=lambda e: (0 if ends else -tempts(e.move), e.clearly_worse, e.loss))


def compared(
    view: View, best: Weighed, rival: Weighed, *others: Weighed, costed: bool = True
) -> Why:
    """The reason for `best` beside `rival` or a riskier of the `others`: with none, as asked."""
    reading, moves, asked = Reading(view), (best.move, rival.move), not others
    ours, theirs = Choice(reading, best, rival.move), Choice(reading, rival, best.move)
    throws, cited = ours.action == theirs.action == "discard", _apart(ours, theirs, asked=asked)
    if ours.action == "take" and theirs.action == "drop" and best.move not in dict(cited):
        cited[1:] = [(best.move, fact) for fact in _merits(ours)[:1]] or cited[1:]
    if throws and others[1:] and not any(_surely_feeds(fact) for _, fact in cited):
        shown = reading.picked_up(reading.others[0])[1:]
        risky = [e for e in others if e.clearly_worse and (shown or e.feeds > best.feeds + 0.05)]
        for each in sorted(risky, key=lambda each: -each.feeds):
            told = _apart(ours, Choice(reading, each, best.move))
            spare = reading.tempts(each.move) >= reading.tempts(best.move) - 2 * PARTNER
            if any(f.name in MARKED["danger"] and (spare or _surely_feeds(f)) for _, f in told[:1]):
                return compared(view, best, each, each, costed=costed)
    wait = _passed_over(reading, best, cited) if throws else ""
    caution = stand_in(view.start.rules, len(view.players))
    # A short look leaves wide intervals, so moves are level only if the estimate is small too.
    level = costed and not rival.clearly_worse and rival.loss <= LITTLE[view.rules.finish.ending]
    if not rival.clearly_worse and {ours.action, theirs.action} <= {*words.PUTS}:
        plan = words.in_turn(view, *moves) or words.in_turn(view, *reversed(moves))
        if 0 < len(plan.split()) <= MOST_WORDS:
            return Why(view, *moves, words.joined(plan))
    if level and (both := _level(ours, theirs)):
        text = words.joined(wait, words.either(view, *moves), *(f.words for _, f in both), caution)
        if len(text.split()) <= MOST_WORDS:
            return Why(view, *moves, text, tuple(both))
    if not cited and not (costed and rival.clearly_worse):
        shared = {f.name for f in facts_of(theirs) if f.words and costed}
        cited = [e for e in _own(ours, theirs) or _own(ours, theirs, 0) if e[1].name not in shared]
    opening = words.advice(view, *moves, asked=asked)
    if costed and not cited:
        alike = [fact.both for _, fact in _level(ours, theirs)[:1] if fact.words == fact.both]
        opening = words.joined(opening, *alike, words.unexplained(best, rival))
    cost, score = words.cost(ours, theirs, level=level) if costed else ("", "")
    of_score = [(best.move, Fact("wins the match", cost, best.wins_match))] * bool(score)
    # To fit, it loses the second fact, the caution, the cost, and then what was passed over.
    one = ([each for each in cited if asked and wait and each[0] == rival.move] or cited)[:1]
    tries = [(cited, [cost, caution]), (one, [cost, caution]), (one, [cost]), (one, [])]
    for first, (kept, ending) in product([wait, ""], tries):
        text = words.joined(first, opening, *(fact.words for _, fact in kept), *ending)
        if len(text.split()) <= MOST_WORDS:
            break
    return Why(view, *moves, text, (*kept, *of_score[: len(ending)]))


def _passed_over(reading: Reading, best: Weighed, told: Sequence[Cited]) -> str:
    """Why the advised discard comes before any knock or meld, unless that is `told` anyway."""
    options = [move for move in reading.view.options() if move.action in words.ENDS + words.PUTS]
    if not (move := max(options, key=reading.tempts, default=None)):
        return ""
    unplayed = best._replace(move=move, undercut=0)
    plans = _apart(Choice(reading, best, move), Choice(reading, unplayed, best.move))
    plan = "".join(fact.words for _, fact in plans[:1] if (best.move, fact) not in told)
    opening = f"don't {briefly(reading.view, move)} yet."
    return words.joined(opening, plan if plans else "the playouts favour waiting.")


def _surely_feeds(fact: Fact) -> bool:
    return fact.name == "picked up" and fact.value > 1


def _bearing(cause: str, best: Weighed, rival: Weighed) -> float:
    """How far the playouts put the gap down to this cause."""
    wins, safer = best.wins_hand - rival.wins_hand, rival.feeds - best.feeds
    # Value follows the match, and lead only the hand. So this much of the gap is the score's.
    of_score = best.value - rival.value - (best.lead - rival.lead)
    return {
        "melds": 1.5 if wins > 0.02 else 1 if wins > -0.02 else 0.5,
        "points": 0.7 if wins > 0.02 else 1.5,
        "feeding": min(safer / 0.1, 2.5) if safer >= 0.03 else 0,
        "score": 2 if of_score >= 1 else 1 if of_score > -1 else 0.6,
    }.get(cause, 1)


def _apart(ours: Choice, theirs: Choice, *, asked: bool = False) -> list[Cited]:
    """The strongest merit of ours or drawback of theirs, and one more on another point."""
    found, ranked = {c: {fact.name: fact for fact in facts_of(c)} for c in (ours, theirs)}, []
    for choice, other, sign in (ours, theirs, 1), (theirs, ours, -1):
        for name, fact in found[choice].items():
            beside, cause = found[other].get(name), CAUSES[name]
            worth = sign * (fact.worth - (beside.worth if beside else 0))
            worth *= max(_bearing(cause, ours.figures, theirs.figures), 2 * _surely_feeds(fact))
            if fact.words and sign * fact.worth > 0 and worth >= WORTH_TELLING:
                said = fact.words[:-1] + beside.beside if beside and beside.beside else fact.words
                ranked.append((worth, cause, choice.move, fact._replace(words=said)))
    ranked.sort(key=lambda each: -each[0])
    first = [each for each in ranked if each[1] != "sequel"][:1]
    more = [e for top in first for e in ranked if e[1:3] != top[1:3]]
    more = [each for each in more if each[0] >= SECOND * first[0][0] or each[1] == "sequel"]
    if asked and first and first[0][2] != theirs.move:
        more = [each for each in ranked if each[2] == theirs.move] or more
    return [each[2:] for each in first + more[:1]]


def _merits(choice: Choice, least: float = 1) -> list[Fact]:
    """What is good about a move whatever its rival, best first. Only many points are a merit."""
    less = {"points": 0.25, "feeding": 0, "sequel": 0}
    worths = [(f.worth * less.get(CAUSES[f.name], 1), f) for f in facts_of(choice) if f.words]
    return [fact for worth, fact in sorted(worths, key=lambda each: -each[0]) if worth > least]


def _own(choice: Choice, rival: Choice, least: float = 1) -> list[Cited]:
    """What the score says for it, a merit that its rival has no more of, or what it is spared."""
    apart, theirs = _apart(choice, rival), {f.name: f.worth for f in facts_of(rival)}
    beaten = {name: theirs.get(name, 0) for name in ("points shed", "few outs")}
    fair = [f for f in _merits(choice, least) if f.worth >= beaten.get(f.name, 0)]
    score = [each for each in apart if CAUSES[each[1].name] == "score"]
    return (score or [(choice.move, fact) for fact in fair] or apart)[:1]


def _level(ours: Choice, theirs: Choice) -> list[Cited]:
    """A point for each, or nothing if the rival has none or a player would not think of it."""
    tempts, alike = ours.reading.tempts, ours.action == theirs.action
    if alike and tempts(theirs.move) < tempts(ours.move) - 3:
        return []
    mine, other = _merits(ours), _merits(theirs)
    shared = [f for f in mine if f.both and (f.name, f.both) in {(e.name, e.both) for e in other}]
    if shared and shared[0] is mine[0]:
        told = [(ours.move, fact._replace(words=fact.both)) for fact in shared]
        told += [(theirs.move, fact) for fact in other] + [(ours.move, fact) for fact in mine]
        return told[:1] + [e for e in told if CAUSES[e[1].name] != CAUSES[shared[0].name]][:1]
    first, second = _own(ours, theirs), _own(theirs, ours)
    if alike or not (first and second):
        return first + second if alike and second and ours.action in words.THROWS else []
    (_, one), (move, two) = *first, *second
    # Nearly any meld opens a lay-off or could be regrouped. Only a prize makes a case for waiting.
    if ours.action in words.PUTS and theirs.action == "discard" and CAUSES[two.name] != "ending":
        return []
    # The same cards cannot be the point for both sides, and a pick-up needs one of its own.
    if (one.cards and one.cards == two.cards) or (theirs.action == "take" and move != theirs.move):
        return []
    return [*first, (move, two._replace(words=words.but(two.words, ours.reading.names)))]
