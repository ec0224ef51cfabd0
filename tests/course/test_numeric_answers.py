import pytest

import rummylab as rl
from rummylab.course import exercise, exercises, number
from rummylab.course.numerals import read_number

TYPED = {
    274: [
        *["274 ways", "274ways", "There are 274 different ways.", "Answer: 274!", "274?"],
        *["286 - 12", "n = 274", "286−12=274", "comb(13, 3) - 12", "C(13,3)-12",],
        *["13C3 - 12", "13*12*11/6 - 12", "13 × 12 × 11 ÷ 6 – 12", "13 x 22 - 12", "274,0"],
        *["two hundred and seventy-four", "it's 274, I think", "274 (ways)", "0274", 274.0],
        "13 choose 3 minus 12",
    ],
    3000: ["3,000", "3 000", "3\u202f000", "3'000", "3,000.0", "3.000,0", "3k", "3e3"],
    1_000_000: ["1,000,000", "1.000.000", "10,00,000", "a million", "10^6", "10**6", "1000²"],
    300: ["30√100", "30 * sqrt(100)", "30 times √(100)", "three hundred points", "±300", "+300"],
    0.25: ["25%", "25 %", "25 percent", "twenty-five per cent", "1/4", "¼", ".25", "0,25", "0,250"],
    1 / 4: ["1 in 4", "one in four", "1 chance in 4", "10 out of 40", "1 - 75%", "(1/2)(1/2)"],
    23.1: ["23·1", "23 point 1", "23,1", "23.1 (to a tenth)", "at least one: 23.1", "77x3/10"],
    0.231: ["0.231 or 23.1%", "0.231 (23.1%)", "0.231, to a tenth of a per cent"],
    2: ["2 or more", "2 more buys", "2 (two)"],
    -28.5: ["-28.5", "−28,5 points", "minus 28.5", "negative 28½", "-114/4", "-(33+29+27+25)/4"],
    6: ["six", "a 6-card hand", "at least 6", "6 cards in all", "Six cards."],
}  # fmt: skip


@pytest.mark.parametrize("value", TYPED)
def test_a_number_is_read_as_people_write_it(value):
    assert {typed: read_number(typed) for typed in TYPED[value]} == dict.fromkeys(
        TYPED[value], value
    )


def test_what_is_not_one_number_is_refused():
    for typed in [
        *["not 25", "25 or 29", "2 5", "25, 29", "more than 25", "> 25", "it isn't 25", "ways"],
        *["half of 25", "25 squared", "two five", "twenty thirty", "1/0", "9**9**9", "(-1)^.5"],
        *["inf", "nan", "1e999", "25 +", "open('x')", "(" * 250, "1" * 400, "1.2.3", [25, 29]],
    ]:
        with pytest.raises(rl.RummyError, match="Answer with a number"):
            read_number(typed)


@pytest.mark.parametrize(
    "typed",
    ["23.1", "23,1", "23.1 %", "0.231", "23,127%", "1 - 93/106*92/105", "1 - C(104,13)/C(106,13)"],
)
def test_a_right_chance_is_given_its_true_figure(typed):
    verdict = exercise("counting/either-copy").check(typed)
    assert verdict
    assert verdict.reason.startswith(f"It is 23.1% ({1 - 93 / 106 * 92 / 105:.3%}).")


@pytest.mark.parametrize("name", exercises().query("question.str.contains('tenth of a per')").index)
def test_just_what_rounds_to_the_answer_is_right(name):
    asked = exercise(name)
    tenths = round(asked.answer * 1000)
    right = [n for n in range(1000, 3000) if asked.mark(f"{n / 100:.2f}%")]
    assert right == list(range(10 * tenths - 5, 10 * tenths + 5))
    assert "too rough" in asked.check(f"{asked.answer:.0%}").reason


def test_where_no_precision_is_asked_a_whole_per_cent_will_do():
    asked = exercise("inference/the-rest")
    right = [
        typed
        for typed in ["20.7", "21", "0.21", "21.1", "21.14", "21.2", "21.5"]
        if asked.check(typed)
    ]
    assert right == ["21", "0.21", "21.1", "21.14"]


def test_a_loss_in_words_is_negative_only_where_the_answer_is():
    assert exercise("search/knock").check("I lose 28.5 points")
    assert not exercise("search/knock").check("28.5")
    assert exercise("decisions/adding-up").check("I lose 28 points")


def test_a_per_cent_sign_may_be_left_out_only_where_the_question_is_of_a_share():
    assert number("What is the chance of a heart?", answer=0.25).check("25")
    assert number("What percentage are hearts?", answer=25).check("25%")
    assert number("Points a hand?", answer=0.25).check("25").reason == "Did you mean 25%?"
    assert not number("Points a hand?", answer=25).check("25%")
