"""The hands that an analysis starts from, checked, and which way their points count."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from rummylab.engine import DEALT_AGAIN
from rummylab.errors import RummyError, did_you_mean
from rummylab.records.dtypes import TEXT
from rummylab.records.log import Log, warn_of_repeats
from rummylab.rules import Rules
from rummylab.rules.settings import flag
from rummylab.rules.variants import rules_of

Source: TypeAlias = Log | pd.DataFrame
HAND = ["match", "hand"]


@dataclass(frozen=True)
class Scores:
    hands: pd.DataFrame  # a row for each scored hand and player
    matches: pd.DataFrame | None  # a Log's own
    has_matches: bool
    rules: Rules | None
    lowest_wins: bool | None  # None if that is not known

    @property
    def players(self) -> list[str]:
        return list(self.hands["player"].unique())

    @property
    def sign(self) -> int:
        """What to multiply points by so that more is better."""
        if self.lowest_wins is None:
            raise RummyError(
                "These scores do not say whether the highest or the lowest wins. Name the game, "
                "as in variant='gin', or pass lowest_wins=True or lowest_wins=False."
            )
        return -1 if self.lowest_wins else 1

    @property
    def which_wins(self) -> str:
        if self.lowest_wins is None:
            return ""
        return "Lowest wins." if self.lowest_wins else "Highest wins."

    def match_winners(self) -> pd.DataFrame:
        """match, player and won, for the matches that were finished."""
        hands = self.hands
        if self.matches is not None:
            seats = self.matches[["match", "player", "won"]].astype({"player": TEXT})
        elif "won_match" in hands:
            recorded = hands.groupby(["match", "player"], sort=False)["won_match"].any()
            seats = recorded.reset_index(name="won")
        else:
            # Bonuses are left out: at gin they follow the win and do not decide it.
            by_seat = hands.groupby(["match", "player"], sort=False)["points"]
            totals = self.sign * by_seat.sum()
            best = totals == totals.groupby("match").transform("max")
            seats = best.reset_index(name="won")
            if not self.has_matches:
                seats = seats.head(0)
        seats = seats.assign(won=seats["won"].fillna(False).astype(bool))
        return seats[seats.groupby("match")["won"].transform("any")]

    def player(self, name: object) -> str:
        if name not in self.players:
            raise RummyError(
                f"Nobody is called {name!r}.{did_you_mean(name, self.players)} "
                f"The players are {', '.join(self.players[:20])}."
            )
        return str(name)


def scores_of(source: Source, variant: str | Rules | None, lowest_wins: bool | None) -> Scores:
    frame = source if isinstance(source, pd.DataFrame) else getattr(source, "hands", None)
    if not isinstance(frame, pd.DataFrame):
        raise RummyError(
            "Give a Log, such as game.log, or a DataFrame, such as read_scores('sheet.csv'), "
            f"not {source!r:.60}."
        )
    if missing := [name for name in ("hand", "player", "points") if name not in frame]:
        raise RummyError(
            f"The scores need the columns hand, player and points, and lack {', '.join(missing)}. "
            "read_scores gives them from a sheet with a column for each player."
        )
    if isinstance(source, Log):
        warn_of_repeats(source, "log.without_repeats()", stacklevel=3)
    hands = _scored(frame.reset_index(drop=True))
    rules = None if variant is None else rules_of(variant)
    matches = None if isinstance(source, pd.DataFrame) else source.matches
    return Scores(hands, matches, "match" in frame, rules, _lowest_wins(hands, rules, lowest_wins))


def _scored(hands: pd.DataFrame) -> pd.DataFrame:
    """Without the hands that were dealt again or are unfinished, and players who sat out."""
    if "ending" in hands:
        hands = hands[~hands["ending"].isin([*DEALT_AGAIN, "unfinished"])]
    hands = hands[hands["points"].notna()]
    if hands.empty:
        raise RummyError("No hand has been scored yet, so there is nothing to analyse.")
    points = hands["points"]
    if points.dtype.kind not in "iuf" or not np.isfinite(points).all():
        raise RummyError("The points must all be numbers. read_scores shows where one is not.")
    hands = hands.assign(match=hands.get("match", 1))
    for name in (*HAND, "player"):
        if hands[name].isna().any():
            raise RummyError(f"Row {hands[name].isna().idxmax()} has points but no {name}.")
    wide = "float64" if points.dtype.kind == "f" else "int64"
    hands = hands.astype({"player": TEXT, "points": wide})
    if (twice := hands.duplicated([*HAND, "player"])).any():
        row = hands[twice].iloc[0]
        raise RummyError(
            f"{row['player']} has two scores for hand {row['hand']}. If the rows come from "
            "several matches, give each its own number in a column called match."
        )
    return hands


def _lowest_wins(hands: pd.DataFrame, rules: Rules | None, lowest_wins: bool | None) -> bool | None:
    said = {}
    if "lowest_wins" in hands:
        recorded = {flag(value, "lowest_wins") for value in hands["lowest_wins"].dropna().unique()}
        if len(recorded) > 1:
            raise RummyError(
                "These scores mix games that the highest score wins with games that the lowest "
                "wins. Take one at a time, as in log.hands.query(\"variant == 'gin'\")."
            )
        if recorded:
            said["the scores' own lowest_wins column"] = recorded.pop()
    if rules is not None:
        said[f"variant={rules.name!r}"] = rules.lowest_wins
    if lowest_wins is not None:
        said[f"lowest_wins={lowest_wins}"] = flag(lowest_wins, "lowest_wins")
    if len(set(said.values())) > 1:
        raise RummyError(
            f"On which score wins, {' and '.join(said)} disagree. Give only what is right."
        )
    return next(iter(said.values()), None)
