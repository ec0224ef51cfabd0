import json
import threading
import time

import pytest

import rummylab as rl
from rummylab.long_work.progress import progress
from tests.analysis.test_review import DEFENDER, KNOCKER, over_other_hidden_cards, some_moves
from tests.engine.scenes import at, play
from tests.ui.sitter import Sitter, find, send


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    from rummylab.analysis.moves.weighing import BUDGETS

    for ending, most in {"knock": 100, "show": 20, "out": 20}.items():
        monkeypatch.setitem(BUDGETS, ending, (most, BUDGETS[ending][1]))


def figures(shown):
    """Ask for news as a browser does, until there is no more to come."""
    panel = find(shown, "rl-figures")
    while "poll" in panel.scene:
        send(panel, do="poll")
        time.sleep(0.002)
    assert "trouble" not in panel.scene, panel.scene["trouble"]
    return panel.feed.backdrop


def points(shown):
    return find(shown, "rl-graph").scene["points"]


def test_the_figures_end_as_those_of_a_hint():
    game = at("gin", KNOCKER, DEFENDER, phase="play")
    hint, found = rl.bots.advise(game.view()), figures(rl.replay(game))
    rows, analysis = found["moves"]["rows"], rl.analyse(game, 2)
    assert [row["move"] for row in rows] == list(map(str, hint.weights))
    losses = [float(row["figure"].replace("−", "-")) for row in rows[1:]]
    assert losses == pytest.approx(list(hint.weights.values())[1:], abs=0.051)
    assert found["moves"]["reason"] == hint.reason and "match" in found["standing"]["means"]
    assert found["holdings"][0]["chances"] == pytest.approx(analysis.holdings.chance, abs=0.001)


def test_the_graph_ends_on_the_result_and_a_played_move_is_tagged():
    game = play(at("gin", KNOCKER, DEFENDER, phase="play"), "knock Qh", "defend")
    viewer, (own, other) = rl.replay(game, move=1), game.results[0].points
    found = figures(viewer)
    (played,) = [row for row in found["moves"]["rows"] if row["played"]]
    assert played["move"].startswith("knock Qh") and found["title"].startswith("Last choice")
    assert [each["move"] for each in points(viewer)] == [0, 1, 3]
    assert points(viewer)[-1]["value"] == pytest.approx(own - other, rel=0.4)


@pytest.mark.parametrize("name", ["gin", "ten-step"])
def test_the_panel_sends_nothing_of_the_hidden_cards(name):
    game, told = some_moves(name, 7), []
    for each in (game, over_other_hidden_cards(game, 0)):
        viewer = rl.replay(each, 0, move=7, review=False)
        told.append(json.dumps([figures(viewer), points(viewer)]))
    assert told[0] == told[1] and points(viewer) and figures(viewer)["holdings"]


def test_a_click_on_a_move_plays_on_from_it():
    viewer = rl.replay(play(at("gin", KNOCKER, DEFENDER, phase="play"), "discard Ks"), move=1)
    send(find(viewer, "rl-figures"), do="try", move=0, text="discard Qh")
    assert str(viewer.table.game.view().history[0].move) == "discard Qh"


@pytest.mark.parametrize("leave", [lambda viewer: viewer.go(move=3), lambda viewer: viewer.close()])
def test_stale_work_is_dropped_and_holds_up_no_click(monkeypatch, leave):
    begun, dropped = threading.Event(), threading.Event()

    def endless(view, **_):
        try:
            with progress(None, "Analysing") as advance:
                while True:
                    begun.set()
                    advance(1)
                    time.sleep(0.001)
        finally:
            dropped.set()

    monkeypatch.setattr("rummylab.ui.analysis_panel.jobs.standard_look", endless)
    game = some_moves("gin", 6)
    viewer = rl.replay(game, game.record.hands[0].events[0].seat, review=False)
    send(find(viewer, "rl-figures"), do="poll")
    assert begun.wait(60)
    Sitter(viewer).press("colours")
    assert not dropped.is_set()
    leave(viewer)
    assert dropped.wait(60)
    viewer.close()


def test_a_failure_shows_in_the_panel(monkeypatch):
    monkeypatch.setattr("rummylab.ui.analysis_panel.jobs.unknowns", lambda _: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        figures(rl.replay(at("gin", KNOCKER, DEFENDER, phase="play")))


def test_a_finished_hand_on_the_table_is_reviewed_without_the_next_deal():
    table = rl.play(at("gin", KNOCKER, DEFENDER, phase="play"))
    sitter = Sitter(table)
    assert "review-hand" not in sitter.offered
    table.game.play("knock Qh")
    sitter.press("review-hand")
    assert find(table, "rl-move-list").feed.backdrop["title"].startswith("Review")
    assert len(Sitter(table).field("hand").options) == 1
    sitter.press("leave-review", "next")
    assert not find(table, "rl-figures") and sitter.scene["facts"]["heading"] == "Hand 2"
