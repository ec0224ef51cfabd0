"""`report`: how well a player played, how lucky they were, and where their points went."""

from __future__ import annotations

from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from rummylab.analysis.coach.reading import Reading
from rummylab.analysis.moves.standard import assumption, opponents
from rummylab.analysis.report.costs import costs_in_a_hand
from rummylab.analysis.report.rates import HAND, change_between, grade_of, hands_to_settle, rate_of
from rummylab.analysis.review.frame import frame_of, records_of, seats_of
from rummylab.analysis.review.habits import HABITS, habit_of
from rummylab.analysis.review.verdicts import FAULTS, Judgement, decisions, judge_move
from rummylab.bots.lineup import YARDSTICKS
from rummylab.display import Drawn, display_of
from rummylab.engine import Match, Move, Record, View
from rummylab.errors import counted
from rummylab.game import Game
from rummylab.intervals import Estimate, mean
from rummylab.long_work.progress import progress
from rummylab.playouts.value import leads
from rummylab.records.dtypes import TEXT
from rummylab.records.log import Log

#: A habit is worth telling if it costs so many points a hand, and the page tells so many habits.
WORTH_TELLING, TOLD = 0.5, 3
#: For each kind and each habit, so many of the costliest decisions serve as examples.
EXAMPLES = 3
_GRADES = {
    "expert": "about as well as the expert bot",
    "above simple": "better than the simple bot, but not as well as the expert",
    "simple": "about as well as the simple bot",
    "below simple": "less well than the simple bot",
    "random": "little better than by chance",
}
#: These have no cost in a hand's points that a view can show.
UNMEASURED = ("cut", "rejoin")
_EXAMPLE = "match {match}, hand {hand}, move {move_number}: {move} instead of {advised}"


def report(log: Log | Game, player: str | int) -> Report:
    """A player's report card: their costliest habits, a grade, luck and the trend.

    `log` is a Log, or whatever keeps one, such as a Game. `player` is a name or a seat.
    Each part is measured when it is first asked for. docs/analysis.md has the method.
    """
    records = records_of(log)
    seated = zip(records, seats_of(player, records), strict=True)
    matches = {m: (r, seat) for m, (r, seat) in enumerate(seated, 1) if seat is not None}
    return Report(matches, Log(records), player)


class Report(Drawn):
    """The result of `report`. It displays as one page."""

    def __init__(self, matches: dict[int, tuple[Record, int]], log: Log, player: str | int) -> None:
        """`matches` has, by its number, each match that the player sat in, and their seat."""
        self._matches, self._log, self._player = matches, log, player
        self._hands = [
            (match, number)
            for match, (record, seat) in matches.items()
            for number, hand in enumerate(record.hands, 1)
            if hand.before.playing[seat]
        ]
        #: Whose report it is, and of which games.
        self.player = ", ".join(dict.fromkeys(r.players[seat] for r, seat in matches.values()))
        self.title = ", ".join(dict.fromkeys(r.rules.title for r, _ in matches.values()))
        #: How many finished hands were followed from one seat. Only their deals' luck is known.
        self.followed = sum(
            record.known_seat is not None and hand.result is not None and hand.before.playing[seat]
            for record, seat in matches.values()
            for hand in record.hands
        )

    # Skill

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each decision, with its `kind`, `loss` and `habit`, and each bot's loss.

        One loss is noisy, and may be below zero. They are for adding up.
        """
        rows = []
        with progress(len(self._hands), "Report: decisions") as advance:
            for match, hand in self._hands:
                choices = self._choices(match, hand)
                costs = costs_in_a_hand(choices.values())
                for number, (found, losses) in zip(choices, costs, strict=True):
                    rows.append((match, hand, number, found.kind, *losses, habit_of(found)))
                    advance(0)
                advance(1)
        types = dict.fromkeys([*HAND, "move_number"], "int64") | {"kind": TEXT}
        types |= dict.fromkeys(["loss", *YARDSTICKS], "float64") | {"habit": TEXT}
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    @property
    def assumes(self) -> str:
        """Whom the losses take the other players for, in a sentence."""
        views = (Match.resume(r, 1, 0).hand.view(seat) for r, seat in self._matches.values())
        return assumption(name for view in views for name in opponents(view))

    def _choices(self, match: int, hand: int) -> dict[int, tuple[View, Move]]:
        record, seat = self._matches[match]
        chosen = decisions(record, hand, seat).items()
        return {number: each for number, each in chosen if each[0].decision not in UNMEASURED}

    @property
    def error_rate(self) -> float:
        """Points lost a decision. It is NaN if the player has made none."""
        return rate_of(self.decisions).value

    @property
    def error_interval(self) -> tuple[float, float]:
        """The 95% interval of `error_rate`."""
        return rate_of(self.decisions)[1:]

    @cached_property
    def anchors(self) -> pd.DataFrame:
        """By bot, the `error_rate` that it would have had at the player's own decisions."""
        rates = [rate_of(self.decisions, bot) for bot in YARDSTICKS]
        bots = pd.Index(list(YARDSTICKS), name="bot")
        return pd.DataFrame(rates, index=bots, columns=["error_rate", "low", "high"])

    @property
    def grade(self) -> str | None:
        """One of expert, above simple, simple, below simple and random. None with no decisions."""
        rates = dict(self.anchors["error_rate"])
        return None if self.decisions.empty else grade_of(self.error_rate, rates)

    @property
    def grade_words(self) -> str:
        """The grade, what it rests on, and how sure it is."""
        scale, bots = self.decisions_a_hand, self.anchors["error_rate"]
        rate, low, high = (end * scale for end in rate_of(self.decisions))
        simple, expert = bots["simple"] * scale, bots["expert"] * scale
        words = (
            f"You played {_GRADES[str(self.grade)]}. Your choices cost {rate:.1f} points a hand. "
            f"In your place, the simple bot would lose {simple:.1f}, and the expert {expert:.1f}."
        )
        if not isfinite(high):
            return f"{words} One hand is too few to be sure of this."
        if len({grade_of(end, dict(bots)) for end in self.error_interval}) == 1:
            return words
        wanted = max(min((simple - expert) / 2, 0.7 * (high - low)), rate / 2, 1)  # about a grade
        more = hands_to_settle(self._played, high - low, wanted)
        return (
            f"{words} In the long run your figure may be anything from {low:.0f} to {high:.0f}. "
            f"About {more} more hands would narrow that to a range of {wanted:.0f}."
        )

    @cached_property
    def faults(self) -> dict[tuple[int, int, int], Judgement]:
        """The verdicts behind `examples`, in the same order, by match, hand and move number."""
        costly = self.decisions.query("loss > 0").sort_values("loss", ascending=False)
        worst = pd.concat([costly.groupby(by).head(EXAMPLES) for by in ("kind", "habit")])
        places = worst[[*HAND, "move_number"]].itertuples(index=False)
        found = {(m, h, n): judge_move(*self._choices(m, h)[n]) for m, h, n in places}
        faults = [fault for fault in found.items() if fault[1].verdict in FAULTS]
        return dict(sorted(faults, key=lambda f: -(f[1].exact_loss or f[1].estimated_loss or 0)))

    @cached_property
    def examples(self) -> pd.DataFrame:
        """The worst faults of each kind and each habit, costliest first, as rows of a `review`."""
        return frame_of(self.faults)

    @property
    def _played(self) -> int:
        return self.decisions.groupby(HAND).ngroups

    @property
    def decisions_a_hand(self) -> float:
        return len(self.decisions) / self._played

    def _costs(self, names: pd.Series[str]) -> pd.DataFrame:
        """By each decision's name, how many they were and their cost a hand, costliest first."""
        made, by, rows = self.decisions, str(names.name), []
        for name, count in names.value_counts(sort=False).items():
            rate = rate_of(made.assign(loss=made["loss"].where(names.isin([name]), 0.0)))
            rows.append((name, count, *(end * self.decisions_a_hand for end in rate)))
        types = {by: TEXT, "decisions": "int64"} | dict.fromkeys(["cost", "low", "high"], "float64")
        table = pd.DataFrame(rows, columns=list(types)).astype(types)
        return table.sort_values(["cost", by], ascending=[False, True], ignore_index=True)

    @cached_property
    def leaks(self) -> pd.DataFrame:
        """A row for each kind of decision, costliest first. `cost` is in points a hand."""
        firsts = self.examples.drop_duplicates("kind").to_dict("records")
        worst = {row["kind"]: _EXAMPLE.format_map(row) for row in firsts}
        leaks = self._costs(self.decisions["kind"])
        return leaks.assign(worst=leaks["kind"].map(worst).astype(TEXT))

    @cached_property
    def habits(self) -> pd.DataFrame:
        """The habits with a clear fault and a cost worth telling, costliest first, with `words`."""
        habits = self._costs(self.decisions["habit"])
        told = (habits["cost"] >= WORTH_TELLING) & habits["habit"].isin(self.examples["habit"])
        habits = habits[told].reset_index(drop=True)
        words = [self._habit_words(*row) for row in habits.itertuples(index=False)]
        return habits.assign(words=pd.Series(words, dtype=TEXT))

    @property
    def shares(self) -> pd.DataFrame:
        """As the page charts the cost: each habit that it tells, and the other choices by kind."""
        made, told = self.decisions, self.habits[:TOLD].set_index("habit")["words"]
        habits = made["habit"].map({name: words.partition(":")[0] for name, words in told.items()})
        kinds = made["kind"].replace("feeding", "discarding")  # a habit of feeding spans both
        kinds = kinds.mask(kinds.isin(kinds[habits.notna()]), "other " + kinds).str.capitalize()
        return self._costs(kinds.mask(habits.notna(), habits).rename("share"))

    def _habit_words(self, habit: str, times: int, cost: float, low: float, high: float) -> str:
        faults = zip(self.faults.values(), self.examples["habit"].isin([habit]), strict=True)
        first = min(Reading(found.view).turn for found, fits in faults if fits)
        words = HABITS[habit].words.format(when=f" after turn {first - 1}" if first > 3 else "")
        words += f": about {cost:.1f} points a hand."
        words += f" It came up {({1: 'once', 2: 'twice'}).get(times, f'{times} times')}"
        words += f" in {counted(self._played, 'hand')}."
        if low > 0 or not isfinite(high):
            return words
        more = hands_to_settle(self._played, high, 2 * cost)
        return f"{words} About {more} more hands would settle whether it costs you."

    # Luck

    @cached_property
    def hands(self) -> pd.DataFrame:
        """A row for each finished hand: its `result`, its `luck`, and the one less the other.

        A part of the luck that is not known is NaN, and is left out of `luck`.
        """
        from rummylab.analysis.report.luck import HandLuck, luck_in, share_scored

        rows = []
        with progress(len(self._hands), "Report: luck") as advance:
            for match, hand in self._hands:
                record, seat = self._matches[match]
                if result := record.hands[hand - 1].result:
                    playing = record.hands[hand - 1].before.playing
                    lead = float(leads(record.rules, playing, np.array(result.points))[seat])
                    rows.append((match, hand, lead, *luck_in(record, hand, seat)))
                advance(1)
        parts = [f"luck_{part}" for part in HandLuck._fields]
        types = dict.fromkeys(HAND, "int64") | dict.fromkeys(["result", *parts], "float64")
        hands = pd.DataFrame(rows, columns=list(types)).astype(types)
        hands[parts] *= share_scored(hands[parts].sum(axis=1), hands["result"])
        hands.insert(3, "luck", hands[parts].sum(axis=1))
        hands.insert(4, "adjusted", hands["result"] - hands["luck"])
        return hands

    @property
    def result(self) -> float:
        """How many points a hand better the player scored than the others' average."""
        return float(self.hands["result"].mean())

    @property
    def luck(self) -> float:
        """How many points a hand of `result` the deals and draws gave."""
        return float(self.hands["luck"].mean())

    @property
    def adjusted(self) -> float:
        """The `result` less the `luck`: what average cards would have brought."""
        return float(self.hands["adjusted"].mean())

    @property
    def luck_words(self) -> str:
        """The result, the luck and the adjusted result, explained."""
        result, adjusted = (
            f"{abs(points):.1f} points a hand {'worse' if points < 0 else 'better'} than the others"
            for points in (self.result, self.adjusted)
        )
        cards = "Bad cards cost you" if self.luck < 0 else "Good cards gave you"
        known = " In a followed hand the stock is not known, so only the deal's luck is counted."
        return (
            f"You did {result}. {cards} {abs(self.luck):.1f} a hand. With average cards you would "
            f"have done about {adjusted}: that is your adjusted result."
        ) + known * bool(self.followed)

    @cached_property
    def results(self) -> pd.DataFrame:
        """`result`, `luck` and `adjusted` as rows, in `points` a hand, with 95% intervals."""
        names = pd.Index(["result", "luck", "adjusted"], name="figure")
        rows = [mean(self.hands[name]) for name in names]
        return pd.DataFrame(rows, index=names, columns=["points", "low", "high"])

    # Over time

    @cached_property
    def trend(self) -> pd.DataFrame:
        """A row for each match: its error rate, and its result and luck in points a hand."""
        rows, figures = [], ["result", "luck", "adjusted"]
        for match in self._matches:
            made, hands = (f[f["match"] == match] for f in (self.decisions, self.hands))
            rows.append((match, len(hands), len(made), *rate_of(made), *hands[figures].mean()))
        columns = ["match", "hands", "decisions", "error_rate", "low", "high", *figures]
        return pd.DataFrame(rows, columns=columns)

    @property
    def change(self) -> Estimate:
        """The error rate of the later half of the matches less that of the earlier half."""
        made, numbers = self.decisions, list(self._matches)
        later = made["match"] >= numbers[len(numbers) // 2]
        return change_between(made[~later], made[later])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With habits to open on a board, the page is a widget."""
        live = not self.decisions.empty and len(self.habits)
        return display_of(self, "Live report")._repr_mimebundle_(**options) if live else None

    def __repr__(self) -> str:
        heading = f"{self.player} at {self.title}"
        if self.decisions.empty:
            return f"{heading}: no decisions yet."
        luck = [self.luck_words] if len(self.hands) else []
        return "\n".join([f"{heading}.", *self.habits["words"][:TOLD], self.grade_words, *luck])
