"""Analyses of two players at a time, over the hands that both played."""

import math
from typing import Any

import pandas as pd

from rummylab.errors import RummyError
from rummylab.intervals import Estimate, mean, mean_difference, proportion
from rummylab.records.dtypes import TEXT
from rummylab.rules import Rules
from rummylab.season.result import Finding, draw_grid, draw_intervals
from rummylab.season.scores import HAND, Scores, Source, scores_of

FEWEST_HANDS = 6  # winning five in five happens to one of two equals once in 16 times
FEWEST_MATCHES = 3  # fewer say too little about how matches vary
_PAIR = ["player", "opponent"]


def head_to_head(
    scores: Source, *, variant: str | Rules | None = None, lowest_wins: bool | None = None
) -> Finding:
    """For each player and opponent, how often the player had the better score in a hand.

    `scores` is a Log, or a frame from `read_scores`. Where it does not say which score wins,
    name the `variant`, or set `lowest_wins` to True or False.
    """
    margins = _margins(scores_of(scores, variant, lowest_wins))
    margin = margins["margin"]
    frame = (
        margins.assign(ahead=margin > 0, level=margin == 0, behind=margin < 0)
        .groupby(_PAIR)
        .agg(
            hands=("margin", "size"),
            ahead=("ahead", "sum"),
            level=("level", "sum"),
            behind=("behind", "sum"),
            margin=("margin", "mean"),
        )
    )
    frame["share"] = (frame["ahead"] + frame["level"] / 2) / frame["hands"]
    summary = "The margin is points a hand in the player's favour. A level hand is half a share."
    return Finding("Head to head", summary, frame, draw_grid)


def who_is_better(
    scores: Source,
    player: str | None = None,
    opponent: str | None = None,
    *,
    variant: str | Rules | None = None,
    lowest_wins: bool | None = None,
) -> Finding:
    """The margin in points a hand with its 95% interval, for one pair or for every pair.

    `scores` is a Log, or a frame from `read_scores`. Where it does not say which score wins,
    name the `variant`, or set `lowest_wins` to True or False.
    Name a `player` to see only their pairs, and an `opponent` too for one pair in words.
    """
    season = scores_of(scores, variant, lowest_wins)
    margins = _margins(season)
    for column, name in zip(_PAIR, (player, opponent), strict=True):
        if name is not None:
            margins = margins[margins[column] == season.player(name)]
    if margins.empty:
        raise RummyError("Name two different players who have played a hand together.")
    rows = {}
    for (one, other), hands in margins.groupby(_PAIR):
        lead = hands["margin"].sum()
        # Unless a name fixes the order, a pair appears once, with its leader first.
        if player or opponent or lead > 0 or (lead == 0 and str(one) < str(other)):
            rows[str(one), str(other)] = _comparison(hands, str(one), str(other))
    frame = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=_PAIR))
    frame = frame.astype({"better": TEXT}).sort_values("margin", ascending=False, kind="stable")
    if len(rows) == 1:
        ((pair, row),) = rows.items()
        lines = [_verdict(*pair, row), _match_record(season, *pair)]
    else:
        lines = [
            f"The 95% interval leaves out zero for {frame['better'].notna().sum()} of "
            f"{len(rows)} pairs. Between equals, luck does that for up to one pair in twenty."
        ]
    if (frame["matches"] < FEWEST_MATCHES).any():
        lines.append(
            f"With under {FEWEST_MATCHES} matches together, hands are taken as independent, so "
            "one good night can pass for skill."
        )
    return Finding("Who is really better?", "\n".join(filter(None, lines)), frame, draw_intervals)


def _margins(season: Scores) -> pd.DataFrame:
    """A row for each hand, player and opponent, with the points in the player's favour."""
    seats = season.hands[[*HAND, "player", "points"]]
    others = seats.rename(columns={"player": "opponent", "points": "against"})
    pairs = seats.merge(others, on=HAND)
    pairs = pairs[pairs["player"] != pairs["opponent"]]
    if pairs.empty:
        raise RummyError("No hand here has scores for two players, so nobody can be compared.")
    return pairs.assign(margin=season.sign * (pairs["points"] - pairs["against"]))


def _comparison(hands: pd.DataFrame, player: str, opponent: str) -> dict[str, Any]:
    margin = margin_of(hands)
    return {
        "hands": len(hands),
        "matches": hands["match"].nunique(),
        "margin": margin.value,
        "low": margin.low,
        "high": margin.high,
        "better": player if margin.low > 0 else opponent if margin.high < 0 else None,
    }


def margin_of(hands: pd.DataFrame) -> Estimate:
    """The mean of the `margin` column, for hands that each have their `match`."""
    by_hand = mean_difference(hands["margin"])
    if len(hands) < FEWEST_HANDS:
        return Estimate(by_hand.value, -math.inf, math.inf)
    matches = hands.groupby("match")["margin"].agg(["sum", "size"])
    if len(matches) < FEWEST_MATCHES:
        return by_hand
    # Hands of one match share a night's form, so the match is the unit. Matches differ in
    # length, so each is judged by how far the margin moves when it is left out (the jackknife).
    without = (matches["sum"].sum() - matches["sum"]) / (len(hands) - matches["size"])
    surplus = (len(matches) - 1) * (without.mean() - without)
    by_match = mean(by_hand.value + surplus)
    # A few matches can agree by luck, and must not then claim more than their hands would.
    return Estimate(by_hand.value, min(by_hand.low, by_match.low), max(by_hand.high, by_match.high))


def _verdict(player: str, opponent: str, row: dict[str, Any]) -> str:
    margin = Estimate(row["margin"], row["low"], row["high"])
    if margin.value < 0:
        player, opponent = opponent, player
        margin = Estimate(-margin.value, -margin.high, -margin.low)
    if row["hands"] < FEWEST_HANDS:
        return f"Too early to say: it takes at least {FEWEST_HANDS} hands together."
    if math.isinf(margin.high):
        return f"{player} and {opponent} have been level in every hand."
    if margin.value == 0:
        return f"{player} and {opponent} are level: the margin is {margin:.1f} points a hand."
    lead = f"{player} leads {opponent} by {margin:.1f} points a hand"
    if row["better"]:
        return f"{lead}. The 95% interval leaves out zero, so {player} is very likely better."
    return f"{lead}. The 95% interval includes zero, so the lead could be luck."


def _match_record(season: Scores, player: str, opponent: str) -> str:
    """Points and matches can disagree, so the matches get a sentence of their own."""
    seats = season.match_winners()
    mine, theirs = (
        seats[seats["player"] == p].set_index("match")["won"] for p in (player, opponent)
    )
    lead = (mine.astype(int) - theirs.astype(int)).dropna()
    won, decided = int((lead > 0).sum()), int((lead != 0).sum())
    if decided < 2:
        return ""
    return (
        f"Of the {decided:,} matches that just one of them won, {player} won {won:,}: "
        f"{proportion(won, decided):.0%}."
    )
