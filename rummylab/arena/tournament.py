"""Bots compared on duplicate deals, so that the cards decide as little as they can."""

from __future__ import annotations

import math
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, islice
from statistics import fmean
from typing import TYPE_CHECKING

import pandas as pd

from rummylab.arena.apart.matches import play_apart
from rummylab.arena.apart.worker import MEGABYTES, read_seconds
from rummylab.arena.simulation import MOST_MATCHES, Bots, Fixture, Played, play_all, read_bots
from rummylab.bots.lineup import numbered
from rummylab.engine import Record, lowest_total_wins, read_players, read_seed
from rummylab.errors import RummyError, whole_number
from rummylab.formulas.frames import TextFrame
from rummylab.game import Game
from rummylab.intervals import Estimate, mean_within
from rummylab.records.log import Log
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A match is stopped once so many turns have gone by with no hand scored: two stalled hands.
MOST_IDLE_TURNS = 1000
#: A fresh seed is at least this, too large to search for, and under twice it, so JSON keeps it.
_LARGE_SEED = 2**52


def tournament(
    variant: str | Rules,
    bots: Bots,
    *,
    matches: int = 100,
    players: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    move_seconds: float | None = None,
    memory_mb: int | None = None,
) -> Tournament:
    """Each of the `bots` plays every other at a `variant`, on the same deals in each seat.

    Each pair plays at least so many `matches`. At a table of more than two `players`, the two
    bots take alternate seats. `jobs` is the number of workers, or -1 for one on each core.
    `seed` fixes the deals. A bot can work out a small one from its own cards, so by default it is
    large and random, and the result's `seed` tells it.

    A bot that raises an error or moves illegally forfeits that match. With `move_seconds`, each
    bot runs in a process of its own, and also forfeits if it takes longer over a move, exits, or
    uses more than `memory_mb` megabytes (by default 1,000). That is no sandbox: bots run with
    all your rights, so read one before you enter it.
    """
    rules, entered, drawn = rules_of(variant), read_bots(bots), seed is None
    seed = _LARGE_SEED + secrets.randbelow(_LARGE_SEED) if drawn else read_seed(seed)
    playing = None
    if move_seconds is not None:
        megabytes = MEGABYTES if memory_mb is None else whole_number(memory_mb, "memory_mb", 1)
        seconds = read_seconds(move_seconds, "move_seconds")
        playing = partial(play_apart, entered, seconds, megabytes)
    elif memory_mb is not None:
        raise RummyError("memory_mb needs move_seconds, which gives each bot its own process.")
    if len(entered) < 2:
        raise RummyError("A tournament needs at least two bots.")
    seatings = _seatings(len(read_players(players, rules)))
    deals = math.ceil(whole_number(matches, "matches", 1, MOST_MATCHES) / len(seatings))
    count = deals * math.comb(len(entered), 2) * len(seatings)
    if count > MOST_MATCHES:
        raise RummyError(
            f"{len(entered):,} bots would play {count:,} matches in all, and the limit is "
            f"{MOST_MATCHES:,}. Lower matches, or enter fewer bots."
        )

    def draw() -> Iterator[tuple[int, tuple[str, ...]]]:
        # Deal by deal, so that an interrupted event is still even.
        for deal in range(1, deals + 1):
            for pair in combinations(entered, 2):
                for seating in seatings:
                    yield deal, tuple(pair[side] for side in seating)

    fixtures = (
        Fixture(
            rules,
            numbered(names),
            tuple(entered[name] for name in names),
            seed,
            deal,
            most_idle_turns=MOST_IDLE_TURNS,
        )
        for deal, names in draw()
    )
    played = play_all(fixtures, count, jobs, "Tournament", playing)
    seated = [names for _, names in islice(draw(), len(played))]
    footnote = f"To repeat these deals, use seed={seed}." if drawn else ""
    return Tournament(rules, list(entered), seated, played, seed, footnote)


def _seatings(seats: int) -> list[tuple[int, ...]]:
    """Each way round for two sides in alternate seats. Each side has each seat equally often."""
    ways = [
        tuple(((seat + turn) % seats + side) % 2 for seat in range(seats))
        for turn in range(seats)
        for side in (0, 1)
    ]
    return list(dict.fromkeys(ways))


@dataclass(repr=False, eq=False)
class Tournament:
    """The results of `tournament`. It displays as its standings. `seed` repeats its deals."""

    rules: Rules
    _bots: list[str]
    _seated: list[tuple[str, ...]]  # by match, the bot in each seat
    _played: list[Played]
    seed: int
    _footnote: str

    @cached_property
    def log(self) -> Log:
        """Every match. A forfeited one ends where its bot failed."""
        return Log([played.record for played in self._played])

    @property
    def results(self) -> pd.DataFrame:
        """A row for each match and side. `won` is 1 or 0, or a share when players end level.

        `margin` is how many points better the side's total was. A forfeited match has none.
        `stalled` marks a match that was stopped because nobody scored: whoever led has won it.
        """
        rows = []
        for match, (record, fault) in enumerate(self._played, 1):
            names = self._seated[match - 1]
            sides = list(dict.fromkeys(names))
            stalled = not fault and not record.standings.over
            winners = [names[seat] for seat in record.standings.leaders(record.rules)]
            for bot, opponent in (sides, sides[::-1]):
                failed = fault is not None and names[fault.seat] == bot
                won = float(not failed) if fault else winners.count(bot) / len(winners)
                margin = math.nan if fault else _margin(record, [name == bot for name in names])
                rows.append((match, record.number, bot, opponent, won, failed, margin, stalled))
        columns = ["match", "deal", "bot", "opponent", "won", "forfeited", "margin", "stalled"]
        types = {"won": float, "forfeited": bool, "margin": float, "stalled": bool}
        return TextFrame(rows, columns=columns).astype(types)

    @property
    def standings(self) -> pd.DataFrame:
        """Win rates with 95% intervals. Only a bot whose whole interval is higher ranks higher."""
        results, rows = self.results, []
        for bot in self._bots:
            own = results[results["bot"] == bot]
            rows.append((bot, len(own), own["won"].sum(), *_win_rate(own), own["forfeited"].sum()))
        columns = ["bot", "matches", "won", "win_rate", "low", "high", "forfeits"]
        table = TextFrame(rows, columns=columns)
        table.insert(0, "rank", [1 + int((table["low"] > high).sum()) for high in table["high"]])
        return table.sort_values(["rank", "win_rate"], ascending=[True, False], ignore_index=True)

    @property
    def head_to_head(self) -> pd.DataFrame:
        """The share of its matches that each row's bot won against each column's."""
        order = self.standings["bot"]
        rates = self.results.pivot_table("won", index="bot", columns="opponent", aggfunc="mean")
        return rates.reindex(index=order, columns=order.rename("opponent"))

    @property
    def forfeits(self) -> pd.DataFrame:
        """A row for each forfeit. `position(match)` opens the game where it happened."""
        rows = [
            (match, self._seated[match - 1][fault.seat], len(record.hands), fault.error)
            for match, (record, fault) in enumerate(self._played, 1)
            if fault
        ]
        return TextFrame(rows, columns=["match", "bot", "hand", "error"])

    def position(self, match: int) -> Game:
        """The game as `match`, from 1, ended. After a forfeit, its view is what the bot saw."""
        number = whole_number(match, "match", 1, len(self._played))
        return Game.from_record(self._played[number - 1].record)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each bot's win rate with its interval, on the axes `ax` or on a new figure."""
        import matplotlib.pyplot as plt
        from matplotlib.ticker import PercentFormatter

        table = self.standings[::-1]
        ax = ax or plt.subplots(figsize=(6, 1.2 + 0.3 * len(table)), layout="constrained")[1]
        rate, rows = table["win_rate"], range(len(table))
        ax.errorbar(
            rate, rows, xerr=[rate - table["low"], table["high"] - rate], fmt="o", capsize=3
        )
        ax.axvline(0.5, color="grey", linewidth=0.8, linestyle="--")
        ax.set_yticks(rows, table["bot"], parse_math=False)
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.6, len(table) - 0.4), title=self.rules.title)
        ax.set_xlabel("Matches won, with 95% intervals")
        ax.spines[["top", "right"]].set_visible(False)
        return ax

    def __repr__(self) -> str:
        return f"{self.standings.round(3).to_string(index=False)}\n{self._footnote}".rstrip()

    def _repr_html_(self) -> str:
        footnote = self._footnote and f"<p>{self._footnote}</p>"
        return self.standings.round(3).to_html(index=False, border=0) + footnote


def _margin(record: Record, on_side: list[bool]) -> float:
    """How much better the mean total of the side's seats is than that of the others."""
    seats = list(zip(record.standings.totals, on_side, strict=True))
    ours = fmean(total for total, own in seats if own)
    theirs = fmean(total for total, own in seats if not own)
    return theirs - ours if lowest_total_wins(record.rules) else ours - theirs


def _win_rate(results: pd.DataFrame) -> Estimate:
    """Matches on one deal share their luck, so the deal is the unit of evidence."""
    rate = float(results["won"].mean())
    _, low, high = mean_within(0, 1, results.groupby("deal")["won"].mean())
    # After an interrupt the last deal may be short of matches, and so weigh less in the rate.
    return Estimate(rate, min(low, rate), max(high, rate))
