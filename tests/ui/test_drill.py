import json
import re
from random import Random

import pytest
from ipywidgets import Button

import rummylab as rl
from rummylab.analysis.questions import QUESTIONS, deal_question
from rummylab.analysis.review.verdicts import SOUND, judge_move
from rummylab.engine import judge
from rummylab.ui.drill import decks
from rummylab.ui.report_card import ReportCard
from rummylab.ui.walkthrough.puzzles import script_of
from tests.engine.scenes import at, play
from tests.ui.sitter import Sitter, find, find_all, text_of

KNOCKER = "Ks Kc Kd 5s 6s 7s 9c Tc Jc 8d Qh"
#: Each overlooks two lay-offs, and is left with another card.
SPARE_CARDS = ["Ad", "Ac", "3d", "4c", "5d"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    budgets = {"knock": (1500, 0.7), "show": (600, 1.7), "out": (600, 4.0)}
    monkeypatch.setattr("rummylab.analysis.moves.weighing.BUDGETS", budgets)


def poor_defence(spare):
    hand = f"2c 2d 2h / 3h 4h 5h / 8s Kh 4d {spare}"
    game = at("gin", KNOCKER, hand.replace("/", ""), phase="play", players=["Asha", "Me"])
    return play(game, "knock Qh", f"defend {hand}").log


def log_of(count):
    return sum(map(poor_defence, SPARE_CARDS[:count]))


def cards(drill):
    return sorted(drill.table.game.view(1).start.position.hands[1])


def solve(drill):
    sitter = Sitter(drill)
    sitter.press("auto", "defend")
    assert "Right" in sitter.notices
    sitter.press("next")


def miss(drill):
    Sitter(drill).press("show-me", "next")


def test_a_missed_puzzle_comes_back_after_three_others_until_it_is_solved():
    drill, seen = rl.drill(log_of(5), "Me"), []
    for answer in (miss, solve, solve, solve, miss, solve, solve):
        seen.append(cards(drill))
        answer(drill)
    assert [seen.index(hand) for hand in seen] == [0, 1, 2, 3, 0, 5, 0]
    assert (drill.solved, drill.left, drill.table) == (5, 0, None)
    assert "All 5 solved" in text_of(drill)
    find(drill, "rl-do-again").click()
    assert (drill.solved, drill.left, cards(drill)) == (0, 5, seen[0])


@pytest.mark.filterwarnings("ignore:.*is damaged")
def test_progress_outlasts_a_restart_a_longer_log_and_a_damaged_line(tmp_path, monkeypatch):
    drill = rl.drill(log_of(2), "Me")
    solve(drill)
    Sitter(drill).press("show-me")
    with (tmp_path / "rummylab.drills").open("a") as file:
        file.write('{"drill": 1, "did": "sol')
    log_of(3).save("night.jsonl")
    with pytest.warns(UserWarning, match=r"rummylab\.drills, line \d+, is damaged"):
        again = rl.drill(rl.read_log("night.jsonl").pick([3, 2, 1]), "Me")
    assert (again.solved, again.missed, again.left) == (1, 1, 2)
    monkeypatch.setattr("rummylab.ui.drill.decks.judge_move", None)  # no hand is reviewed twice
    assert rl.drill(log_of(3), "Me").left == 2
    assert rl.drill(log_of(3), "Me", kind="knocking").table is None


def test_a_long_log_opens_after_a_short_review_and_goes_on(monkeypatch):
    judged = []
    monkeypatch.setattr(decks, "judge_move", lambda *made: judged.append(made) or judge_move(*made))
    log = rl.simulate("gin", ["simple", "expert"], hands=300, seed=1)
    drill = rl.drill(log, 0, file=None)
    assert drill.table and "left so far" in repr(drill) and len(judged) < 80
    assert "records" not in vars(log)  # which would have built every move
    first = len(judged)
    monkeypatch.setattr("rummylab.ui.drill.progress.COMES_BACK_AFTER", 99)  # or misses go round
    while len(judged) == first and drill.missed < 40:
        miss(drill)
    assert drill.table and first < len(judged) < 160


def test_a_wrong_try_is_a_miss_and_the_puzzle_can_still_be_finished():
    game = play(at("gin", KNOCKER, None, phase="play", players=["Me", "You"]), "discard 6s")
    drill = rl.drill(game, "Me", file=None)
    sitter = Sitter(drill)
    sitter.discard("6s")
    assert "the move in the game" in sitter.notices and drill.missed == 1
    sitter.press("show-me")
    assert (drill.solved, drill.left, sitter.offered) == (0, 1, ["next"])
    assert "costs about" in sitter.notices and "Right" not in sitter.notices
    assert not re.search(r"The move: ([^.]+)\. \1", sitter.notices)


def test_a_followed_mistake_is_set_among_cards_that_are_called_imagined():
    mine = rl.follow("gin", "Ks Kc Kd 5s 6s 7s 9c Tc Jc 2d", upcard="8s", players=["Me", "You"])
    for move in ("take", "discard 6s"):
        mine.play(move)
    drill = rl.drill(mine, "Me")
    assert drill.left == 1 and "never saw are imagined" in Sitter(drill).notices


def test_fresh_puzzles_go_on_after_a_restart_where_they_were_left():
    drill = rl.drill(kind="buy or pass")
    sitter = Sitter(drill)
    assert "Buy, or pass?" in sitter.notices and {"buy", "pass"} <= set(sitter.offered)
    miss(drill)
    again = rl.drill("ten-step", kind="buying")
    assert again.table.game.view() == drill.table.game.view()
    assert (again.missed, again.left) == (1, None)


def test_knock_or_wait_is_answered_by_one_button_or_the_other():
    drill = rl.drill("gin", kind="knocking", seed=1, file=None)
    waits = rl.bots.advise(drill.game.view()).move.action != "knock"
    Sitter(drill).press("wait")
    assert (drill.solved, drill.missed) == (waits, not waits)


def test_waiting_with_a_poor_discard_is_right_and_is_told_what_was_better():
    drills = (rl.drill("gin", kind="knocking", seed=seed, file=None) for seed in range(1, 9))
    drill, advice = next(
        (d, a) for d in drills if (a := rl.bots.advise(d.game.view())).move.action == "discard"
    )
    sitter = Sitter(drill)
    sitter.discard([[move for move in advice.weights if move.action == "discard"][-1].card])
    assert drill.solved == 1 and sitter.notices.startswith("Right to wait, but there was")


def test_a_missed_knock_of_ones_own_asks_the_question_and_says_that_waiting_is_wrong():
    game = at("gin", "Ks Kc Kd Kh 5s 6s 7s 9c Tc Jc Qh", None, phase="play", seed=1)
    sitter = Sitter(rl.drill(play(game, "discard Qh"), 0, kind="late knocks", file=None))
    assert "Knock, or wait?" in sitter.notices and "wait" in sitter.offered
    sitter.discard("6s")
    assert sitter.notices.startswith("This is not the time to wait.")


@pytest.mark.parametrize(
    ("loss_low", "said"), [(2, "Right to play on, but"), (-2, "Right, though")]
)
def test_passing_up_a_joker_gets_no_bare_right(loss_low, said):
    rules = rl.variant("indian", take_wild_discards=True)
    game = at(rules, "Ah 2h 3h Td Jd 4d Kc Ks 4s 9h 3c 7c 9c", None, wild="4", discards="4h")
    take, draw = (judge_move(game.view(), judge(game.view(), move)) for move in ("take", "draw"))
    take = take._replace(advised=take.move, verdict="best")
    draw = draw._replace(advised=take.move, verdict="close", loss_low=loss_low)
    step = script_of(game, take, [draw], "", "", QUESTIONS["dropping"]).steps[0]
    assert step.praise(game.view(), take.move).startswith("Right. ")
    assert step.praise(game.view(), draw.move).startswith(said)


def test_a_reports_habit_opens_its_examples_on_the_board_and_its_own_drill():
    card = ReportCard(rl.report(log_of(2), "Me"))
    find_all(card, Button, description="Open example 2")[0].click()
    sitter = Sitter(card)
    sitter.await_advice()
    assert "An exact loss" in sitter.notices and sitter.scene["own"]["name"] == "Me"
    find_all(card, Button, description="Drill it")[0].click()
    assert "my mistakes" in text_of(card) and "2 left" in text_of(card)


@pytest.mark.parametrize(("name", "kind"), [("oklahoma", "knocking"), ("indian", "dropping")])
def test_a_fresh_answer_holds_in_other_worlds(name, kind):
    game, verdicts = deal_question(rl.variant(name), ("You", "expert"), kind, Random(1))
    says_yes = rl.analyse(game, 200, seed=5).best.action == QUESTIONS[kind].action
    right = [found.move for found in verdicts if found.verdict in SOUND]
    assert {move.action == QUESTIONS[kind].action for move in right} == {says_yes}


def test_where_discards_are_often_level_several_may_be_right():
    _, verdicts = deal_question(rl.variant("basic"), ("You", "expert"), "discarding", Random(1))
    wrong = [found for found in verdicts if found.verdict not in SOUND]
    assert verdicts[0].verdict == "best" and wrong
    assert all(found.figures[1].clearly_worse for found in wrong)


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((), {"kind": "bluffing"}, "The kinds are"),
        (("gin",), {"kind": "buying"}, "has no buying"),
        (("kalooki",), {"kind": "feeding"}, "has no feeding"),
        ((None, "Me"), {}, "come from a log"),
        (("night.jsonl", "Me"), {}, "read_log"),
        ((rl.Game("gin"),), {}, "whose mistakes"),
        ((rl.Game("gin"), 0), {"seed": 1}, "leave out"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused(arguments, options, words):
    with pytest.raises(rl.RummyError, match=words):
        rl.drill(*arguments, **options)


def test_another_kind_of_file_is_left_alone_and_an_unwritable_one_is_told_of(tmp_path):
    (tmp_path / "notes.json").write_text(notes := json.dumps({"mine": 1}))
    with pytest.raises(rl.RummyError, match="left alone"):
        rl.drill(log_of(1), "Me", file="notes.json")
    assert (tmp_path / "notes.json").read_text() == notes
    drill = rl.drill(log_of(1), "Me", file="notes.json/inside")
    solve(drill)
    assert drill.solved == 1 and "not being saved" in text_of(drill)
