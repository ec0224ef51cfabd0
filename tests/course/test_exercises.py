from itertools import combinations

import pytest

import rummylab as rl
from rummylab import course
from rummylab.course import questions
from rummylab.course.catalogue import listed

EXERCISES = listed("EXERCISES")
assert EXERCISES  # or the test of each would pass by testing nothing
PUBLISHED = "7c 8c 9c 6c 3d 8c Ts 8s 7s 5h 7h 4c 4s"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_solution_passes_and_each_slip_is_explained(name):
    exercise = course.exercise(name)
    right, wrong = exercise.check(exercise.answer), exercise.check(exercise.slip)
    assert right, right.reason
    assert not wrong
    assert len({right.reason, wrong.reason, exercise.check(...).reason}) == 3
    assert exercise.hint().text
    assert exercise.solution().text


def test_a_discards_solution_names_every_card_that_is_as_good():
    asked = course.discard("2c 3c 4c 5d 6d 7d 8s 8h 8c Kd Qh", "gin")
    assert asked.solution().text == "Discard K♦ or Q♥, for 10."


def test_a_misspelt_exercise_suggests_the_right_one():
    name = next(iter(EXERCISES))
    with pytest.raises(rl.RummyError, match=f"Did you mean '{name}'"):
        course.exercise(name + "x")


@pytest.mark.parametrize(
    ("answer", "right", "says"),
    [
        ("6c 7c 8c 9c / 7s 8s 3d Ts", True, "scores 28"),
        ("7c 8c 9c / 7s 8s 3d Ts", False, "scores 34, and 6 more"),
        ("7c 8c 9c / 7s 8s Ts", False, "7♠ 8♠ 10♠ is no meld"),
        ("6c 7c 8c 9c", False, "lacks another run"),
        ("7c 8c 9c / 7c 7s 7h", False, "no spare 7♣"),
        ("7c 8c 9z", False, "'9z' is not a card"),
        (" ", False, "no answer yet"),
    ],
)
def test_a_grouping_gets_specific_feedback(answer, right, says):
    verdict = questions.grouping(PUBLISHED, "indian", wild="3").check(answer)
    assert bool(verdict) is right
    assert says in verdict.reason


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("25%", "why"),
        ("1/4", "why"),
        (0.251, "why"),
        (0.5, "half"),
        (1, "too high"),
        ("nan", "a number"),
    ],
)
def test_a_number_is_read_as_people_type_it(answer, says):
    asked = questions.number("?", answer=0.25, within=0.01, why="why", hint="", slips={0.5: "half"})
    assert says in asked.check(answer).reason
    assert bool(asked.check(answer)) is (says == "why")


@pytest.mark.parametrize("kind", ["grouping", "discard"])
@pytest.mark.parametrize("variant", rl.VARIANTS)
def test_each_student_gets_a_puzzle_that_the_key_answers(variant, kind):
    key = course.answer_key(variant, ["Asha", "Ben", 3], kind=kind)
    assert key["hand"].is_unique
    for row in key.itertuples():
        puzzle = course.puzzle(variant, row.seed, kind=kind)
        verdict = puzzle.check(row.answer)
        assert verdict
        assert f" {row.score}" in verdict.reason
        assert not puzzle.check(puzzle.slip)


def test_a_name_gives_the_same_puzzle_however_it_is_typed():
    assert course.puzzle("gin", " asha").question == course.puzzle("gin", "Asha").question


def test_the_real_optimiser_passes_its_check():
    assert course.check_optimiser(lambda cards: rl.optimise(cards, "gin").score)


def test_the_check_shrinks_to_the_five_cards_that_share_one():
    def counts_a_card_twice(cards):
        melded = {c for trio in combinations(cards, 3) if rl.check_meld(trio, "gin") for c in trio}
        return sum(min(card.rank + 1, 10) for card in cards if card not in melded)

    verdict = course.check_optimiser(counts_a_card_twice)
    assert not verdict
    assert len(verdict.cards) == 5
    assert counts_a_card_twice(verdict.cards) != rl.optimise(verdict.cards, "gin").score


def test_the_check_reports_an_error_with_its_hand():
    verdict = course.check_optimiser(lambda cards: min(card.rank for card in cards))
    assert "(no cards) your function raised ValueError" in verdict.reason


@pytest.mark.parametrize(
    ("name", "typed", "right"),
    [
        *(
            ("start/winnings", typed, True)
            for typed in ["25 points", "25pts", " 25 Points.", "I win 25", "= 25", "25,0"]
        ),
        *(
            ("start/winnings", typed, False)
            for typed in ["29 points", "not 25", "25 or 29", "2 5", "25k", "-25 points", "points"]
        ),
        ("ten-step/the-cut", "56 cards", True),
        ("ten-step/buys-needed", "at least two buys", True),
        ("discards/two-draws", "about 18.8 per cent", True),
        ("discards/two-draws", "154 in 820", True),
        ("discards/two-draws", "0,188", True),
        ("discards/two-draws", "18.8", True),
        ("melds/let-one-go", "Discard the Qd", True),
    ],
)
def test_an_answer_may_come_with_its_unit_and_small_words(name, typed, right):
    assert bool(course.exercise(name).check(typed)) is right


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("Kd Kh Kh / 7s 8s 2c Ts Js", "nothing scores less"),
        ("Kd Kh Kh / 7s 8s 2c Ts Js / 4c 4d 4h 5h", "nothing scores less"),
        ("Kd Kh Kh / 7s 8s 2c Ts Js / 4c 4d 4h", "no other meld may be laid"),
        ("4c 4d 4h / Kd Kh Kh / 7s 8s 2c Ts Js / 5h", "no other meld may be laid"),
        ("Kd Kh Kh / 7s 8s 2c Ts Js / 4c 4d 5h", "is no meld"),
    ],
)
def test_a_go_down_is_right_only_if_it_could_be_laid(answer, says):
    verdict = course.exercise("ten-step/go-down").check(answer)
    assert says in verdict.reason
    assert bool(verdict) is (says == "nothing scores less")


def test_a_contracts_own_answer_leaves_out_a_spare_meld():
    asked = questions.grouping("4c 4d 4h 9c 9d 9h Kc Kd Kh", "ten-step", step=1)
    assert asked.check(asked.answer)
    assert "4c" not in asked.answer
