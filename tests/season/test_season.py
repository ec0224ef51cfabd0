import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from rummylab import season
from rummylab.arena.simulation import simulate
from rummylab.errors import RummyError
from rummylab.records.export import export
from rummylab.records.spreadsheets.hand_lists import read_hands
from rummylab.records.spreadsheets.score_sheets import read_scores


def sheet(matches=None, **points):
    wide = pd.DataFrame(points).rename_axis("hand").rename(index=lambda n: n + 1)
    keys = ["hand"] if matches is None else ["match", "hand"]
    wide = wide.assign(**{} if matches is None else {"match": matches}).reset_index()
    return wide.melt(keys, var_name="player", value_name="points").dropna()


NIGHT = sheet([1, 1, 2, 2], Asha=[0, 10, 0, 5], Ben=[20, 0, 30, 5], Cy=[40, 10, None, None])
ANALYSES = [getattr(season, name) for name in season.__all__ if name.islower()]


def test_standings_follow_the_direction_and_count_only_hands_played():
    low = season.standings(NIGHT, variant="indian").frame
    assert list(low.index) == ["Asha", "Ben", "Cy"]
    assert low.loc["Asha"].to_dict() == {
        "place": 1, "hands": 4, "hands_won": 2, "points": 15, "per_hand": 3.75,
        "matches": 2, "matches_won": 2,
    }  # fmt: skip
    high = season.standings(NIGHT, lowest_wins=False).frame
    assert list(high.index) == ["Cy", "Ben", "Asha"]
    assert list(high.matches_won) == [1, 1, 0]


@pytest.mark.parametrize(("name", "suffix"), [("gin", "xlsx"), ("indian", "csv")])
@pytest.mark.filterwarnings("error::UserWarning")
def test_a_log_and_its_export_give_the_same_findings(tmp_path, name, suffix):
    log = simulate(name, ["simple", "simple"], matches=3, seed=1)
    table = season.standings(log).frame
    assert table.matches_won.to_dict() == log.matches.groupby("player").won.sum().to_dict()
    frames = {"moves": log.moves[:40], "hands": log.hands, "matches": log.matches}
    files = export(frames, tmp_path / f"night.{suffix}")
    file = files[len(files) // 2]
    for analysis in (season.standings, season.points_lost, season.who_is_better):
        assert repr(analysis(read_scores(file))) == repr(analysis(log))
    sheet_name = "hands" if suffix == "xlsx" else None
    assert list(read_hands(file, sheet=sheet_name).hand) == list(log.hands.cards)


def test_level_players_share_a_place():
    frame = season.standings(sheet(A=[5, 0], B=[0, 5], C=[1, 1]), variant="gin").frame
    assert list(frame.place) == [1, 1, 3]
    assert "matches" not in frame


@pytest.mark.parametrize("analysis", [season.standings, season.head_to_head, season.who_is_better])
def test_the_direction_is_never_guessed(analysis):
    with pytest.raises(RummyError, match=r"variant=.*lowest_wins="):
        analysis(NIGHT)
    with pytest.raises(RummyError, match="disagree"):
        analysis(NIGHT.assign(lowest_wins=True), variant="gin")
    with pytest.raises(RummyError, match="mix"):
        analysis(NIGHT.assign(lowest_wins=NIGHT.match == 1))
    assert analysis(NIGHT.assign(lowest_wins=True)).frame.equals(
        analysis(NIGHT, variant="indian").frame
    )


def test_head_to_head_counts_shared_hands_and_halves_ties():
    frame = season.head_to_head(NIGHT, lowest_wins=True).frame
    assert list(frame.loc["Asha", "Ben"]) == [4, 2, 1, 1, 10, 0.625]
    assert list(frame.loc["Cy", "Asha"]) == [2, 0, 1, 1, -20, 0.25]


def test_running_scores_hold_while_a_player_sits_out():
    assert list(season.running_scores(NIGHT).frame.Cy) == [40, 50, 50, 50]
    assert season.running_scores(NIGHT, match=2).frame.to_dict("list") == {
        "Asha": [0, 5],
        "Ben": [30, 35],
    }


def test_hands_dealt_again_do_not_count():
    scores = NIGHT.assign(ending=np.where(NIGHT.hand == 3, "void", "out"))
    assert season.standings(scores, variant="gin").frame.hands["Asha"] == 3


def test_hands_are_steps_only_where_everyone_plays_the_same_step():
    assert list(season.points_by_step(NIGHT, variant="ten-step").frame.Ben) == [20, 0, 30, 5]
    assert list(season.points_by_step(NIGHT.assign(step=NIGHT.match)).frame.Ben) == [10, 17.5]
    with pytest.raises(RummyError, match="no steps"):
        season.points_by_step(NIGHT, variant="twelve-step")


def test_points_lost_are_shown_less_best():
    scores = sheet(A=[45, 0, 30], B=[0, 20, 0]).assign(
        shown=[45, None, 30, None, 20, None], best=[28, None, 30, None, 20, None]
    )
    frame = season.points_lost(scores).frame
    assert frame.values.tolist() == [[1, 0, 0, 0, 0], [2, 1, 17, 8.5, 17]]


def test_one_match_gives_the_paired_t_interval_with_room_for_a_hand_not_yet_seen():
    a, b = [30, 0, 25, 40, 0, 31, 28] * 2, [0, 4, 0, 0, 9, 0, 0] * 2
    found = season.who_is_better(sheet(A=a, B=b), "B", "A", variant="gin")
    row = found.frame.iloc[0]
    low = stats.ttest_rel([*b, row.margin - 40], [*a, 0]).confidence_interval().low
    high = stats.ttest_rel([*b, 40], [*a, 0]).confidence_interval().high
    assert (row.low, row.high) == pytest.approx((low, high))
    assert row.better == "A"
    assert "A leads B by 20.1" in found.summary and "independent" in found.summary


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ({"A": [20] * 3, "B": [0] * 3}, "Too early"),
        ({"A": [9, 0] * 4, "B": [0, 9] * 4}, "are level"),
        ({"A": [9] * 8, "B": [9] * 8}, "level in every hand"),
    ],
)
def test_no_verdict_from_a_few_hands_or_a_tie(points, words):
    found = season.who_is_better(sheet(**points), variant="gin")
    assert words in found.summary
    assert found.frame.better.isna().all()


def test_only_the_pairs_with_a_verdict_are_counted_in_the_summary():
    found = season.who_is_better(sheet(A=[40, 50] * 9, B=[0, 9] * 9, C=[9, 0] * 9), variant="gin")
    assert found.frame.better.isna().tolist() == [False, False, True]
    assert "for 2 of 3 pairs" in found.summary


def test_a_night_s_form_is_not_taken_for_skill():
    chance, verdicts, naive = np.random.default_rng(1), 0, 0
    for _ in range(60):
        matches = np.repeat(np.arange(12), chance.integers(4, 16, 12))
        lead = chance.normal(0, 20, 12)[matches] + chance.normal(0, 10, len(matches))
        found = season.who_is_better(sheet(matches, A=lead, B=0), variant="gin")
        verdicts += found.frame.better.notna().sum()
        naive += stats.ttest_1samp(lead, 0).pvalue < 0.05
    assert verdicts <= 7 and naive >= 20


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: season.standings("sheet.csv"), "read_scores"),
        (lambda: season.standings(NIGHT[["player"]]), "lack hand, points"),
        (lambda: season.standings(NIGHT[:0]), "No hand"),
        (lambda: season.standings(NIGHT.assign(points="x")), "numbers"),
        (lambda: season.standings(pd.concat([NIGHT, NIGHT])), "two scores"),
        (lambda: season.running_scores(NIGHT, match=9), "no match 9"),
        (lambda: season.points_lost(NIGHT), "shown"),
        (lambda: season.who_is_better(NIGHT, "asha", variant="gin"), "Did you mean 'Asha'"),
        (lambda: season.who_is_better(NIGHT, "Ben", "Ben", variant="gin"), "two different"),
    ],
)
def test_what_cannot_be_analysed_is_explained(call, message):
    with pytest.raises(RummyError, match=message):
        call()


@pytest.mark.parametrize("analysis", ANALYSES)
def test_any_name_is_shown_as_text_and_pictures_repeat(analysis):
    scores = NIGHT.replace({"Asha": r"_$\nope$<i>"}).assign(step=1, shown=5, best=2)
    found = analysis(scores, variant="gin")
    assert "<i>" not in found._repr_html_() and "<i>" in repr(found)
    pictures = [io.BytesIO(), io.BytesIO()]
    for picture in pictures:
        ax = found.plot(Figure().subplots())
        ax.figure.savefig(picture, dpi=30)
    labels = ax.get_legend().texts if ax.get_legend() else ax.get_yticklabels()
    assert any("nope" in label.get_text() for label in labels)
    assert pictures[0].getvalue() == pictures[1].getvalue()
