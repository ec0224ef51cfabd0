"""What the shell promises for every widget."""

import sys
import threading
import warnings
from types import SimpleNamespace

import ipywidgets
import pytest
from IPython.core.formatters import DisplayFormatter

import rummylab as rl
from rummylab.course.answer_box import AnswerBox
from rummylab.course.exercise_widget import Exercise, Note
from rummylab.ui.board.felt import Felt
from rummylab.ui.shell import LOCK
from tests.ui.sitter import Sitter, find, find_all, text_of

HANDS = ["Ks Kc Kd 5s 6s 7s 9c Tc Jc 8d", "2c 2d 2h 3h 4h 5h 8s Kh Ad 4d"]
STEP = {"position": {"hands": ["2c Ks", 7]}, "task": "Draw.", "right": "draw"}


def missed_lay_offs():
    game = rl.position("gin", HANDS, stock="Qh")
    for move in ["draw", "knock Qh", "defend 2c 2d 2h / 3h 4h 5h / 8s Kh Ad 4d"]:
        game.play(move)
    return game


def puzzle():
    return rl.puzzle(missed_lay_offs(), {"match": 1, "hand": 1, "move_number": 3})


def answer_box():
    return AnswerBox(
        Exercise("Why?", lambda _: 1 / 0, "a", "b", "A clue.", Note("So."), example="a")
    )


#: For each widget: how to make it, a button's label, and a function that the button needs.
WIDGETS = {
    "table": (lambda: rl.play("gin", seed=1), "Hint", "rummylab.ui.board.advice.advise"),
    "walkthrough": (
        lambda: rl.walkthrough({"variant": "basic", "steps": [STEP]}),
        "Show me",
        "rummylab.ui.board.task.order_words",
    ),
    "puzzle": (puzzle, "Show me", "rummylab.ui.board.task.order_words"),
    "replay": (
        lambda: rl.replay(missed_lay_offs()),
        "Play from here",
        "rummylab.ui.board.tree.bots_beside",
    ),
    "analysis board": (
        lambda: rl.follow("gin", HANDS[0], upcard="Qh").board(),
        "Try a move",
        "rummylab.ui.board.tree.Tree.add",
    ),
    "hand lab": (rl.hand_lab, "Auto-arrange", "rummylab.ui.hand_lab.widget.explain_groups"),
    "score pad": (
        lambda: rl.score_pad("basic", 2),
        "Add this hand",
        "rummylab.ui.score_pad.form.Entry",
    ),
    "answer box": (answer_box, "Hint", "rummylab.course.answer_box.Exercise.hint"),
}
each_widget = pytest.mark.parametrize(("make", "label", "needed"), WIDGETS.values(), ids=WIDGETS)


def live():
    with warnings.catch_warnings(action="ignore"):
        return set(ipywidgets.Widget.widgets.values())


def assert_no_box_holds_a_closed_child(widgets):
    assert all(child.comm for box in widgets for child in getattr(box, "children", ()))


def button(shown, label):
    (found,) = find_all(shown, ipywidgets.Button, description=label)
    return found


def said(shown):
    notices = [notice for board in find_all(shown, Felt) for notice in board.scene["notices"]]
    return " ".join([text_of(shown), *(notice["text"] for notice in notices)])


@each_widget
def test_closing_frees_every_part_and_leaves_the_still_picture(make, label, needed):
    before, shown = live(), make()
    button(shown, label).click()
    bundle = shown._repr_mimebundle_()
    assert bundle.pop("application/vnd.jupyter.widget-view+json") and len(live() - before) > 10
    shown.close()
    shown.close()
    assert not live() - before
    assert shown._repr_mimebundle_() == bundle


def test_colab_is_told_which_widget_manager_to_use(monkeypatch):
    widgets = SimpleNamespace(_installed_url="manager.js")
    colab = SimpleNamespace(enable_custom_widget_manager=lambda: None, _widgets=widgets)
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    view = "application/vnd.jupyter.widget-view+json"
    for shown in (rl.hand_lab("gin"), rl.follow(), rl.course.exercise("start/which-card")):
        bundle, metadata = DisplayFormatter().format(shown)
        assert {view, "text/html"} <= bundle.keys()
        assert metadata[view] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}


@each_widget
def test_a_closed_widget_leaves_the_users_own_box(make, label, needed):
    shown, beside = make(), ipywidgets.HTML()
    box = ipywidgets.HBox([shown.widget, beside])
    shown.close()
    assert box.children == (beside,)


@each_widget
def test_a_callback_holds_the_lock_and_shows_its_error(make, label, needed, monkeypatch):
    def fail(*_, **__):
        other = threading.Thread(target=lambda: LOCK.acquire(blocking=False) and free())
        other.start()
        other.join()
        raise ValueError("torn card")

    def free():
        unlocked.append(True)
        LOCK.release()

    unlocked = []
    shown = None if make is answer_box else make()  # the box takes its hint when it is made
    monkeypatch.setattr(needed, fail)
    shown = shown or make()
    button(shown, label).click()
    assert "ValueError: torn card" in said(shown) and not unlocked


def test_a_fields_error_shows_too():
    box = answer_box()
    find_all(box, ipywidgets.Text)[0].value = "a"
    assert "ZeroDivisionError" in said(box)
    button(box, "Hint").click()
    assert "A clue." in said(box) and "ZeroDivisionError" not in said(box)


@pytest.mark.parametrize(("name", "place"), [("replay", "hand"), ("walkthrough", "step")])
def test_a_methods_error_is_raised_and_shown(name, place):
    shown = WIDGETS[name][0]()
    with pytest.raises(rl.RummyError) as refusal:
        shown.go(**{place: 9})
    assert str(refusal.value) in said(shown)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        *((name, lambda shown: shown.close()) for name in WIDGETS),
        ("replay", lambda viewer: viewer.go(move=1)),
        ("walkthrough", lambda walk: walk.go(1)),
        ("table", lambda table: table.game.play(table.game.options()[0])),
    ],
)
def test_a_method_waits_for_the_lock(name, change):
    shown = WIDGETS[name][0]()
    cell = threading.Thread(target=change, args=[shown])
    with LOCK:
        before = shown.widget.comm, [board.scene for board in find_all(shown, Felt)]
        cell.start()
        cell.join(0.05)
        assert (shown.widget.comm, [board.scene for board in find_all(shown, Felt)]) == before
    cell.join()
    assert (shown.widget.comm, [board.scene for board in find_all(shown, Felt)]) != before


def test_an_undo_from_a_cell_while_a_bot_thinks_drops_the_bots_move():
    game, undone = rl.position("basic", ["2c 9d", None], phase="play"), threading.Event()
    cell = threading.Thread(target=game.undo)

    def slow(view):
        undone.clear()
        cell.start()
        undone.wait()
        return "draw"

    game.watch(undone.set)
    sitter = Sitter(rl.play(game, bots=slow), paced=True)
    sitter.discard("9d")
    sitter.send("tick")
    cell.join()
    assert (game.view().history, sitter.groups, sitter.notices) == ((), "2c 9d", "")


def test_set_up_panels_and_their_house_rules_are_freed_as_they_are_replaced():
    before, table = live(), rl.play()
    sitter, counts = Sitter(table), []
    for _ in range(3):
        sitter.press("house-rules")
        for title in ("Ten Step", "Gin Rummy"):
            find(table, "rl-variant-field").label = title
            assert_no_box_holds_a_closed_child(live() - before)
        sitter.press("close" if counts else "deal")
        assert_no_box_holds_a_closed_child(live() - before)
        counts.append(len(live() - before))
        sitter.press("new")
    assert counts[1] == counts[2]
    table.close()
    assert not live() - before


def test_a_table_that_cannot_open_its_file_leaves_nothing_behind(tmp_path):
    rl.play("gin", file=tmp_path / "night.jsonl").close()
    before = live()
    with pytest.raises(rl.RummyError):
        rl.play("basic", file=tmp_path / "night.jsonl")
    assert live() == before
