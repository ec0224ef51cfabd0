"""Analyses with a row or a column for each player."""

from __future__ import annotations

from functools import partial

import pandas as pd

from rummylab.errors import RummyError
from rummylab.rules import Rules
from rummylab.season.result import Finding, draw_bars, draw_lines
from rummylab.season.scores import HAND, Scores, Source, scores_of


def standings(
    scores: Source, *, variant: str | Rules | None = None, lowest_wins: bool | None = None
) -> Finding:
    """The players in order of points a hand, so that missing a night is no gain or loss.

    `scores` is a Log, or a frame from `read_scores`. Where it does not say which score wins,
    name the `variant`, or set `lowest_wins` to True or False.
    """
    season = scores_of(scores, variant, lowest_wins)
    sign, hands = season.sign, season.hands
    players = hands.assign(won=_won_hand(season)).groupby("player", sort=False)
    frame = players.agg(
        hands=("points", "size"),
        hands_won=("won", "sum"),
        points=("points", "sum"),
        per_hand=("points", "mean"),
    )
    if "bonus" in hands and hands["bonus"].dtype.kind in "iuf" and hands["bonus"].any():
        frame["bonus"] = players["bonus"].sum()
    winners = season.match_winners()
    if len(winners):
        record = winners.groupby("player").agg(matches=("won", "size"), matches_won=("won", "sum"))
        frame = frame.join(record.reindex(frame.index, fill_value=0))
    frame.insert(0, "place", (sign * frame["per_hand"]).rank(method="min", ascending=False))
    frame = frame.astype({"place": "int64"}).sort_values("place", kind="stable")
    draw = partial(draw_bars, column="per_hand", label=f"Points a hand. {season.which_wins}")
    return Finding("Standings", f"Placed by points a hand. {season.which_wins}", frame, draw)


def _won_hand(season: Scores) -> pd.Series[bool]:
    """As recorded, or else whoever alone had the hand's best score."""
    hands = season.hands
    if "won" in hands and hands["won"].dtype.kind == "b":
        return hands["won"].fillna(False).astype(bool)
    keys = [hands[name] for name in HAND]
    gain = season.sign * hands["points"]
    best = gain == gain.groupby(keys).transform("max")
    return best & (best.groupby(keys).transform("sum") == 1)


def running_scores(
    scores: Source,
    *,
    match: object = None,
    variant: str | Rules | None = None,
    lowest_wins: bool | None = None,
) -> Finding:
    """Each player's points so far, after every hand of one match or of all of them.

    `scores` is a Log, or a frame from `read_scores`. Where it does not say which score wins,
    name the `variant`, or set `lowest_wins` to True or False. `match` picks one match.
    """
    season = scores_of(scores, variant, lowest_wins)
    hands = season.hands
    if match is not None:
        matches = hands["match"].unique().tolist()
        if not pd.api.types.is_scalar(match) or match not in matches:
            raise RummyError(
                f"There is no match {match!r}. They run from {matches[0]!r} to {matches[-1]!r}."
            )
        hands = hands[hands["match"] == match]
    hands = hands.assign(match=pd.factorize(hands["match"])[0])
    points = hands.set_index([*HAND, "player"])["points"].unstack(fill_value=0)
    frame = points[hands["player"].unique()].cumsum()
    frame.index = pd.RangeIndex(1, len(frame) + 1, name="hands")
    title = "Running scores" if match is None else f"Running scores in match {match}"
    draw = partial(draw_lines, across="Hands played", up=f"Points so far. {season.which_wins}")
    return Finding(title, season.which_wins, frame, draw)


def points_by_step(
    scores: Source, *, variant: str | Rules | None = None, lowest_wins: bool | None = None
) -> Finding:
    """Each player's mean points in a hand at each step of a contract game.

    `scores` is a Log, or a frame from `read_scores`. Where it does not say which score wins,
    name the `variant`, or set `lowest_wins` to True or False.
    """
    season = scores_of(scores, variant, lowest_wins)
    hands, rules = season.hands, season.rules
    if "step" not in hands and rules and rules.match.format == "steps":
        if not hands["hand"].isin(range(1, len(rules.contracts) + 1)).all():
            raise RummyError(
                f"{rules.title} has {len(rules.contracts)} steps, so these hand numbers are not "
                "steps. Add a column called step."
            )
        hands = hands.assign(step=hands["hand"])
    if "step" not in hands or hands["step"].isna().all():
        raise RummyError(
            "These scores have no steps. Add a column called step, or name a game in which each "
            "hand is the next step, as in variant='ten-step'."
        )
    means = hands.groupby(["step", "player"])["points"].mean().unstack()
    frame = means[[player for player in season.players if player in means]]
    draw = partial(draw_lines, across="Step", up=f"Points a hand. {season.which_wins}")
    return Finding(
        "Points by step", f"Mean points a hand. {season.which_wins}".strip(), frame, draw
    )


def points_lost(
    scores: Source, *, variant: str | Rules | None = None, lowest_wins: bool | None = None
) -> Finding:
    """What poor melding cost: the score of each hand as arranged, less the least possible.

    `scores` is a Log, or a frame from `read_scores`. Where it does not say which score wins,
    name the `variant`, or set `lowest_wins` to True or False.
    """
    hands = scores_of(scores, variant, lowest_wins).hands
    known = all(name in hands and hands[name].dtype.kind in "iuf" for name in ("shown", "best"))
    hands = hands.dropna(subset=["shown", "best"]) if known else hands[:0]
    if hands.empty:
        raise RummyError(
            "No hand here has both a score as its player arranged it (shown) and the least "
            "possible (best). A Log of Indian Rummy or gin has them."
        )
    lost = (hands["shown"] - hands["best"]).astype(hands["points"].dtype)
    players = hands.assign(lost=lost, poor=lost > 0).groupby("player", sort=False)
    frame = players.agg(
        hands=("lost", "size"),
        poor_hands=("poor", "sum"),
        lost=("lost", "sum"),
        per_hand=("lost", "mean"),
        worst=("lost", "max"),
    ).sort_values("per_hand", kind="stable")
    summary = (
        f"In {(lost > 0).sum():,} of {len(lost):,} arranged hands, the same cards could have "
        "counted less."
    )
    draw = partial(draw_bars, column="per_hand", label="Points lost in each hand arranged")
    return Finding("Points lost to poor melding", summary, frame, draw)
