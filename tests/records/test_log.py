"""A log and its three frames."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import rummylab as rl
from rummylab.engine.match import Match
from rummylab.records import frames
from rummylab.records.dtypes import TEXT
from tests.records.saved_games import kept, step

FRAMES = ("moves", "hands", "matches")


def test_frames_lead_with_the_promised_columns():
    log = kept("gin")
    assert " ".join(log.moves).startswith("match hand turn seat player action cards")
    assert " ".join(log.hands).startswith("match hand seat player points ending")
    assert " ".join(log.matches).startswith("match seat player total won")


@pytest.mark.parametrize("frame", FRAMES)
def test_dtypes_are_the_same_for_every_variant_and_when_empty(frame):
    dtypes = getattr(rl.Log(), frame).dtypes
    assert "object" not in set(map(str, dtypes))
    for log in (rl.Game("gin", seed=1).log, *map(kept, rl.VARIANTS)):
        pd.testing.assert_series_equal(getattr(log, frame).dtypes, dtypes)


@pytest.mark.parametrize("frame", FRAMES)
def test_the_manual_lists_every_column_in_order(frame):
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    section = manual.split(f"## `log.{frame}`")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \| (\w+) \|", section, re.M)
    listed = [(name, kind) for names, kind in rows for name in re.findall(r"\w+", names)]
    dtypes = getattr(rl.Log(), frame).dtypes
    assert listed == [(name, "str" if kind == TEXT else str(kind)) for name, kind in dtypes.items()]


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_points_add_up_to_the_totals(name):
    hands, matches = kept(name).hands, kept(name).matches
    assert hands.total.equals(hands.groupby("seat").points.cumsum())
    by_seat = hands.groupby("seat")
    assert (by_seat.points.sum() + matches.bonus).tolist() == matches.total.tolist()
    assert by_seat.size().tolist() == matches.hands.tolist()
    assert by_seat.won.sum().tolist() == matches.hands_won.tolist()
    itemised = [sum(map(int, re.findall(r"-?\d+", lines))) for lines in hands.lines]
    assert itemised == hands.points.tolist()
    assert (hands.best <= hands.shown.fillna(hands.held)).all()


@pytest.mark.parametrize("name", [*rl.VARIANTS, "positions", "house-rules"])
def test_each_move_shows_the_cards_as_its_player_saw_them(name):
    log, seen = kept(name), []
    for record in log.records:
        for number, hand in enumerate(record.hands, 1):
            match = Match.resume(record, number, 0)
            for event in hand.events:
                view = match.hand.view(event.seat)
                seen.append((sorted(map(str, view.hand)), str(view.top or ""), view.stock))
                match.replay(event.move, event.luck)
    moves = log.moves.fillna("")
    held = [sorted(cards.split()) for cards in moves.holding]
    assert list(zip(held, moves.top_discard, moves.stock, strict=True)) == seen


def test_hands_give_the_cards_dealt_the_order_of_play_and_the_kind_of_drop():
    game = rl.Game("indian", 3, seed=1)
    first = game.decider
    dealt = sorted(game.view().hand)
    step(game, 2).play("drop")
    step(game, 2).play("drop")
    hands = game.log.hands.sort_values("order")
    assert hands.seat.tolist() == [first, (first + 1) % 3, (first + 2) % 3]
    assert hands.order.tolist() == [1, 2, 3]
    assert hands.dropped.fillna("").tolist() == ["middle", "first", ""]
    assert sorted(map(rl.Card, hands.dealt.iloc[0].split())) == dealt


def test_missing_text_is_a_gap_and_not_a_word():
    hands = kept("basic").hands
    assert hands[["arranged", "wild"]].isna().all(axis=None)
    assert hands.query("wild == 'None' or wild == 'nan'").empty


def test_shown_stands_beside_the_best():
    loser = kept("positions").pick(3).hands.iloc[1]
    assert (loser.points, loser.shown, loser.best, loser.wild) == (45, 45, 28, "3")
    assert loser.arranged == "7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s"


def test_a_defenders_best_counts_lay_offs():
    knocker, defender = kept("positions").pick(4).hands.itertuples()
    assert (knocker.shown, knocker.best, knocker.won) == (2, 2, True)
    assert (defender.shown, defender.best) == (24, 6)  # Kh and 8s could have been laid off


def test_the_best_against_gin_counts_no_lay_offs():
    hands = ["Ks Kc Kd 5s 6s 7s 9c Tc Jc Qc Qh", "Kh 8s 2c 3c 4c 7d 7h 7c Ah 5d"]
    game = rl.position("gin", hands)
    game.play("knock Qh")
    game.play("defend")
    assert game.log.hands.best.tolist() == [0, 24]


@pytest.mark.parametrize(
    ("variant", "left", "melds", "best"),
    [
        ("basic", "9c 9d 9h 4s", None, 4),
        ("twelve-step", "9c 9d 9h 4s", None, 31),
        ("twelve-step", "9c 9d 9h 4s 4c 4d 5h", None, 5),
        ("twelve-step", "9c 9d 9h 4s 4c 4d 5h", "Qc Qd Qh / Jc Jd Jh", 44),
    ],
)
def test_where_nobody_arranges_the_best_is_what_melding_would_have_left(variant, left, melds, best):
    game = rl.position(variant, ["3h", left], melds=["Kc Kd Kh / 8c 8d 8h", melds], phase="play")
    game.play("discard 3h")
    hands = game.log.hands
    assert hands.shown.isna().all()
    assert hands.best.tolist() == [0, best]


def test_a_player_out_of_the_pool_has_no_more_rows():
    hands = kept("indian").hands
    assert hands.groupby("hand").size().is_monotonic_decreasing
    assert set(hands.groupby("hand").size()) == {2, 3}
    assert (hands.total - hands.points < 101).all()
    assert set(hands.house_rules) == {"format='pool'"}


def test_chips_are_totals_in_which_the_highest_wins():
    game = rl.Game(rl.variant("indian", format="deals", deals=1), seed=1)
    game.play("drop")
    hands, matches = game.log.hands, game.log.matches
    assert sorted(hands.points) == [0, 20]
    assert sorted(matches.total) == [-20, 20]
    assert hands.lowest_wins.all()
    assert not matches.lowest_wins.any()


def test_an_unfinished_match_is_marked_and_its_hand_has_only_moves():
    game = rl.position("gin", stock="7h", players=["Asha", "Ben"])
    game.play("draw")
    log = game.log
    assert log.moves.iloc[0].tolist()[:9] == [1, 1, 1, 0, "Asha", "draw", "7h", "draw", ""]
    assert log.hands.empty
    assert log.matches[["finished", "won"]].to_numpy().tolist() == [[False, False]] * 2


def test_a_log_is_not_changed_by_later_play_or_by_editing_its_frames():
    game = step(rl.Game("gin", seed=1), 70)
    log = game.log
    before = [getattr(game.log, name) for name in FRAMES]
    step(game, 3)
    for name, untouched in zip(FRAMES, before, strict=True):
        frame = getattr(log, name)
        frame.loc[0, "seat"] = 9
        frame["player"].array[0] = "Nobody"
        del frame["match"]
        pd.testing.assert_frame_equal(getattr(log, name), untouched)


def test_frames_built_in_pieces_are_the_same(monkeypatch):
    whole = kept("gin").moves
    monkeypatch.setattr(frames, "ROWS_AT_ONCE", 50)
    pd.testing.assert_frame_equal(rl.Log(kept("gin").records).moves, whole)


def test_logs_add_compare_and_pick():
    gin, basic = kept("gin"), kept("basic")
    log = gin + basic + gin
    assert len(log) == 3
    assert log == sum([gin, basic, gin]) != gin + gin + basic
    assert log.matches.match.tolist() == [1, 1, 2, 2, 3, 3]
    assert log.pick(2) == basic
    assert log.pick([2, 1]) == basic + gin
    assert log.pick(log.matches.query("variant == 'gin'").match) == gin + gin
    assert {pickle.loads(pickle.dumps(gin))} == {gin}


@pytest.mark.parametrize("number", [0, 2, -1, "1", True, None, [1.5]])
def test_only_a_match_that_is_there_can_be_picked(number):
    with pytest.raises(rl.RummyError, match="from 1 to 1"):
        kept("gin").pick(number)


@pytest.mark.parametrize("records", ["night.jsonl", 5, [rl.Game("gin")]])
def test_a_log_is_made_of_records(records):
    with pytest.raises(rl.RummyError, match=r"game\.record"):
        rl.Log(records)


def test_a_log_describes_itself():
    assert repr(rl.Log()) == "<Log: 0 matches, 0 hands, 0 moves>"
    assert repr(kept("gin")) == "<Log of Gin Rummy: 1 match, 10 hands, 338 moves>"
    assert repr(kept("positions")) == (
        "<Log of 5 variants: 5 matches (2 unfinished), 3 hands, 23 moves>"
    )


def test_export_writes_the_three_frames(tmp_path):
    log = kept("positions")
    files = log.export(tmp_path / "night.parquet")
    assert len(files) == 3
    for name in FRAMES:
        found = pd.read_parquet(tmp_path / f"night-{name}.parquet")
        texts = [column for column in found if found[column].dtype == object]  # before pandas 3
        found = found.astype(dict.fromkeys(texts, TEXT))
        pd.testing.assert_frame_equal(found, pd.DataFrame(getattr(log, name)))


def test_a_name_like_a_formula_stays_text_in_a_workbook(tmp_path):
    from openpyxl import load_workbook

    step(rl.Game("gin", ["=1+1", "Ben"], seed=1), 60).log.export(tmp_path / "night.xlsx")
    book = load_workbook(tmp_path / "night.xlsx")
    for sheet in (book["hands"], book["matches"], book["moves"]):
        assert {cell.data_type for row in sheet for cell in row if cell.value == "=1+1"} == {"s"}


def test_saving_and_reading_load_no_pandas(tmp_path):
    script = (
        "import sys, rummylab as rl; rl.Game('gin').log.save('a.jsonl');"
        "print(rl.read_log('a.jsonl'), {'pandas', 'numpy'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert run.stdout.strip().endswith(b"0 moves> set()"), run.stderr


def test_an_open_file_is_not_taken_for_a_list_of_names(tmp_path):
    kept("gin").save(tmp_path / "night.jsonl")
    with (tmp_path / "night.jsonl").open() as stream:
        with pytest.raises(rl.RummyError, match="Give the name of a file"):
            rl.read_log(stream)
        assert stream.tell() == 0
