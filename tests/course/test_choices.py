"""The coach's decisions, questions on fresh cards, and the trees to step through."""

import re
import tomllib
from pathlib import Path
from random import Random

import pytest
from ipywidgets import HTML, Button, RadioButtons

import rummylab as rl
from rummylab import course
from rummylab.course.answer_box import AnswerBox
from rummylab.course.catalogue import listed, outline

EXERCISES = listed("EXERCISES")
ENTRIES = tomllib.loads(Path(course.__file__).with_name("choices.toml").read_text("utf-8"))
WRITTEN = {f"{lesson}/{key}": each for lesson in ENTRIES for key, each in ENTRIES[lesson].items()}


def parts(widget, kind):
    inside = (part for child in getattr(widget, "children", ()) for part in parts(child, kind))
    return [widget] * isinstance(widget, kind) + list(inside)


def press(box, label):
    (button,) = (each for each in parts(box.widget, Button) if each.description == label)
    button.click()


def text(box):
    return re.sub("<.*?>", "", " ".join(each.value for each in parts(box.widget, HTML)))


@pytest.mark.parametrize("lesson", outline()[2:8], ids=lambda lesson: lesson.name)
def test_a_lesson_on_a_game_ends_with_three_decisions(lesson):
    assert all(EXERCISES[name].explain for name in list(lesson.tasks)[-3:])


@pytest.mark.parametrize("name", [name for name in WRITTEN if "at" in WRITTEN[name]])
def test_the_coach_finds_each_wrong_move_clearly_worse(name, monkeypatch):
    seen, real = [], course.choices.analysis_of

    def spy(*given, **options):
        seen.append(real(*given, **options))
        return seen[-1]

    monkeypatch.setattr(course.choices, "analysis_of", spy)
    assert "<img" in EXERCISES[name].explain(EXERCISES[name].slip)
    best, *others = seen[0].figures
    assert str(best.move).startswith(WRITTEN[name]["answer"])
    assert min(each.loss_low for each in others) > 2


@pytest.mark.parametrize(
    "name",
    [name for name in WRITTEN if "options" in WRITTEN[name]]
    + ["least-score/why-80", "counting/too-high", "inference/takes-anything"],
)
def test_fresh_cards_differ_and_so_does_the_right_answer(name):
    fresh = [EXERCISES[name].another(Random(seed)) for seed in range(12)]
    assert len({(each.question, each.picture, each.choices) for each in fresh}) > 9
    assert len({each.choices.index(each.answer) for each in fresh}) > 1
    assert all([bool(each.mark(c)) for c in each.choices].count(True) == 1 for each in fresh)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("start/which-card", "7♥"),
        ("melds/which-is-a-meld", "The third"),
        ("basic/lay-off", "10♣"),
        ("indian/pure-run", "The second"),
        ("ten-step/which-run", "The second"),
        ("twelve-step/wilds-apart", "The second"),
        ("twelve-step/two-runs", "7♠ 8♠ 9♠ 10♠"),
        ("twelve-step/next-step", "Asha and Ben"),
        ("gin/oklahoma", "Knock, and the hand counts double"),
        ("five-hundred/who-wins", "Ben"),
        ("decisions/buy", "6♥"),
    ],
)
def test_an_answer_saved_by_an_earlier_release_is_still_right(name, answer):
    assert EXERCISES[name].answer == answer


@pytest.mark.parametrize("name", ["start/which-card", "gin/take-or-draw"])
def test_practice_changes_no_answer_that_was_given(name):
    exercise = course.exercise(name)
    box = AnswerBox(exercise)
    (radio,) = parts(box.widget, RadioButtons)
    radio.value = exercise.slip
    press(box, "Another")
    assert radio.value is None and "Practice" in text(box) and "No." not in text(box)
    radio.value = radio.options[0]
    assert re.search(r"(Yes|No)\. ", text(box))
    press(box, "Go back")
    assert radio.value == exercise.slip and "No." in text(box)
    assert len(exercise.journal.of("answer")) == 1
    box.close()


def test_the_search_tree_steps_to_the_least_score_by_way_of_the_cache():
    hand, said = "4d 5d 6d 7d 8d 7c 7s", []
    tree = course.show("optimiser/search", hand)
    while text(tree) not in said[-1:]:
        said.append(text(tree))
        press(tree, "Next")
    assert "The top card is 8♦" in said[0] and any("the cache says 0" in each for each in said)
    assert said[-1].endswith(f"Keep the least: {rl.optimise(hand, 'gin').score}.")
    tree.close()


@pytest.mark.parametrize("cards", ["7c 7c 8c", "7c X 9c", "Ac 2c 3c 4c 5c 6c 7c 8c 9c"])
def test_the_search_tree_refuses_cards_that_it_cannot_draw(cards):
    with pytest.raises(rl.RummyError, match="at most eight different"):
        course.show("optimiser/search", cards)
