import threading
import time

import pytest

import rummylab as rl
from rummylab.long_work.progress import progress
from tests.analysis.test_review import (
    DEFENDER,
    KNOCKER,
    LOSER,
    SHOWER,
    over_other_hidden_cards,
    some_moves,
)
from tests.engine.scenes import at, play
from tests.ui.sitter import Sitter
from tests.ui.test_replay import POOR


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    from rummylab.analysis.moves.weighing import BUDGETS

    for ending, most in {"knock": 100, "show": 20, "out": 20}.items():
        monkeypatch.setitem(BUDGETS, ending, (most, BUDGETS[ending][1]))


def analysis_on(shown):
    sitter = Sitter(shown)
    found = sitter.await_advice()
    assert "Error" not in sitter.notices, sitter.notices
    return found


def test_the_figures_end_as_those_of_a_hint():
    game = at("gin", KNOCKER, DEFENDER, phase="play")
    hint, found = rl.bots.advise(game.view()), analysis_on(rl.replay(game))
    rows, analysis = found["choices"], rl.analyse(game, 2)
    assert [row["move"] for row in rows] == list(map(str, hint.weights))
    losses = [float(row["figure"].replace("−", "-")) for row in rows[1:]]
    assert losses == pytest.approx(list(hint.weights.values())[1:], abs=0.051)
    assert "match" in found["standing"]["means"]
    assert found["holdings"][0]["chances"] == pytest.approx(analysis.holdings.chance, abs=0.001)


def test_the_opponents_style_is_chosen_beside_the_analysis():
    game = at("gin", KNOCKER, DEFENDER, phase="play")
    sitter = Sitter(rl.replay(game))
    sitter.field("against").label = "Against stubborn"
    losses = [row.get("figure", "0").replace("−", "-") for row in sitter.await_advice()["choices"]]
    advice = rl.bots.advise(game.view(), "stubborn")
    assert list(map(float, losses)) == pytest.approx(list(advice.weights.values()), abs=0.051)


def test_the_graph_ends_on_the_result_and_a_played_move_is_tagged():
    game = play(at("gin", KNOCKER, DEFENDER, phase="play"), "knock Qh", "defend")
    found, (own, other) = analysis_on(rl.replay(game, move=1)), game.results[0].points
    (played,) = [row for row in found["choices"] if row["played"]]
    assert played["move"].startswith("knock Qh") and found["title"] == "Last choice"
    points = found["graph"]["points"]
    assert [each["move"] for each in points] == [0, 1, 3]
    assert points[-1]["value"] == pytest.approx(own - other, rel=0.4)


@pytest.mark.parametrize("name", ["gin", "ten-step"])
def test_the_analysis_sends_nothing_of_the_hidden_cards(name):
    game = some_moves(name, 7)
    twins = game, over_other_hidden_cards(game, 0)
    first, second = (analysis_on(rl.replay(each, 0, move=7, review=False)) for each in twins)
    assert first == second and first["graph"]["points"] and first["holdings"]


def test_a_click_on_a_choice_gives_its_reason_and_marks_and_a_second_tries_it():
    game = at("gin", "Ks Kc Kd 5s 6s 7s 8d 8h 4c 2d Qh", None, phase="play")
    why = rl.bots.advise(game.view()).why("discard 8d")
    viewer = rl.replay(play(game, "discard Ks"), move=1)
    sitter = Sitter(viewer)
    sitter.send("choose", text="discard 8d")
    assert sitter.notices == str(why) and viewer.table is None
    marks = {each["n"]: each["mark"] for each in sitter.scene["marks"]}
    assert marks == {rl.Card("8d"): "meant"} | why.marks
    sitter.send("choose", text="discard 8d")
    assert str(viewer.table.game.view().history[0].move) == "discard 8d"


def test_playing_the_move_that_was_played_only_steps_forward():
    viewer = rl.replay(play(at("gin", KNOCKER, DEFENDER, phase="play"), "discard Ks"), move=1)
    for _ in range(2):
        Sitter(viewer).send("choose", text="discard Ks")
    assert viewer.table is None and "move 1 of 1" in repr(viewer)


def test_a_typical_line_is_stepped_through_and_leaves_the_game_alone():
    table = rl.play(at("gin", KNOCKER, DEFENDER, phase="play"))
    sitter = Sitter(table)
    sitter.press("hint", "typical", "end")
    assert sitter.scene["result"] and "keep" not in sitter.buttons
    assert "on imagined cards" in sitter.notices
    sitter.press("return")
    assert not table.game.view().history and "typical line" in sitter.rows[0]["lines"][0]["name"]


def test_moves_that_merely_break_a_meld_are_folded_unless_played():
    game = play(at("gin", KNOCKER, DEFENDER, phase="play"), "discard Ks")
    rows = analysis_on(rl.replay(game, move=1))["choices"]
    melded = {f"discard {card}" for card in ("Kc", "Kd", "5s", "6s", "7s", "9c", "Tc", "Jc")}
    worse = {row["move"] for row in rows if row["tone"] == "worse"}
    assert {row["move"] for row in rows if row["folded"]} == worse & melded != set()


def test_a_choices_reason_has_the_lists_figure_and_a_poor_ones_button_names_it():
    hands = {"Me": "5s 6s 7s 2c 2d 2h 9h Th Kc Kd Ad", "Ben": None}
    game = rl.position("gin", hands, phase="play", picked_up={"Ben": "Ac As"}, turns=4, seed=1)
    sitter = Sitter(rl.replay(game))
    best, *_, worst = sitter.await_advice()["choices"]
    sitter.send("choose", text=best["move"])
    assert sitter.notices.startswith(str(rl.bots.advise(game.view()).why()))
    assert "Play it" in sitter.labels
    sitter.send("choose", text=worst["move"])
    assert worst["words"] in sitter.labels and "Play it" not in sitter.labels


def test_the_choices_after_a_show_are_short():
    game = play(at("indian", SHOWER, LOSER, wild="3", phase="play"), "show Qs", POOR)
    rows = analysis_on(rl.replay(game, 1, move=1))["choices"]
    assert [row["words"] for row in rows] == ["Lay down for 28", "Lay down for 45"]


@pytest.mark.parametrize("leave", [lambda viewer: viewer.go(move=3), lambda viewer: viewer.close()])
def test_stale_work_is_dropped_and_holds_up_no_click(monkeypatch, leave):
    begun, dropped = threading.Event(), threading.Event()

    def endless(*_):
        try:
            with progress(None, "Analysing") as advance:
                while True:
                    begun.set()
                    advance(1)
                    time.sleep(0.001)
        finally:
            dropped.set()

    monkeypatch.setattr("rummylab.ui.board.advice.standard_look", endless)
    game = some_moves("gin", 6)
    viewer = rl.replay(game, game.record.hands[0].events[0].seat, review=False)
    Sitter(viewer).send("poll")
    assert begun.wait(60)
    Sitter(viewer).press("colours")
    assert not dropped.is_set()
    leave(viewer)
    assert dropped.wait(60)
    viewer.close()


def test_a_failure_shows_in_the_panel(monkeypatch):
    monkeypatch.setattr("rummylab.ui.board.advice_scene.unknowns", lambda _: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        analysis_on(rl.replay(at("gin", KNOCKER, DEFENDER, phase="play")))


def test_a_finished_hand_on_the_table_is_reviewed_without_the_next_deal():
    table = rl.play(at("gin", KNOCKER, DEFENDER, phase="play"))
    sitter = Sitter(table)
    assert "review-hand" not in sitter.offered
    table.game.play("knock Qh")
    sitter.press("review-hand")
    sitter.await_advice()
    assert sitter.scene["list"]["title"] == "Player 1's review" and sitter.rows[1]["verdict"]
    sitter.press("end")
    assert "forward" not in sitter.buttons and not sitter.field("hand")
    sitter.press("next")
    assert sitter.scene["facts"]["heading"] == "Hand 2"
