"""Hints and reviews assume the bot that really sat there, and say whom they assume."""

import rummylab as rl
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.review.verdicts import decisions


def simple(view):
    return rl.bots.simple(view)


def first_view(log):
    return next(iter(decisions(log.records[0], 1, 0).values()))[0]


def test_a_saved_log_says_which_built_in_bot_sat_there_and_a_name_proves_nothing(tmp_path):
    rl.simulate("gin", ["hasty", "simple"], hands=1, seed=1).save(tmp_path / "real.jsonl")
    real = rl.read_log(tmp_path / "real.jsonl")
    namesake = rl.simulate("gin", ["hasty", simple], hands=1, seed=1)
    assert real == namesake
    assert standard_look(first_view(real)).bots == (rl.bots.expert, rl.bots.simple)
    assert standard_look(first_view(namesake)).bots == (rl.bots.expert, rl.bots.expert)
    review = rl.review(real, 0)
    assert set(review.against) == {"simple"}
    assert review.reason[0].endswith("This assumes simple opposition.")
    assert rl.report(real, 0).assumes == "This assumes simple opposition."
    assert rl.report(namesake, 0).assumes == "This assumes expert opposition."


def test_a_bot_that_is_not_compiled_is_taken_for_the_expert():
    log = rl.simulate("basic", ["expert", "simple", "hasty"], hands=1, seed=1)
    assert rl.bots.advise(first_view(log)).reason.endswith("assumes expert and hasty opposition.")


def test_the_hint_and_the_review_of_a_saved_table_assume_the_same_bot(tmp_path):
    file, hands = tmp_path / "night.jsonl", {"You": "As Ah Js Jc Tc 2h Ac Ad Qs 3h", "simple": None}
    table = rl.play(rl.position("gin", hands, turns=4), players=["You"], bots="stubborn", file=file)
    view = table.game.view()
    hint = rl.bots.advise(view)
    assert hint.reason.endswith("This assumes stubborn opposition.")
    assert hint.weights == rl.bots.advise(view, against="stubborn").weights
    assert hint.weights != rl.bots.advise(view, against="expert").weights
    table.game.play(hint.move)
    for log in (table.log, rl.read_log(file)):
        row = rl.review(log, "You").iloc[0]
        assert (row.verdict, row.against) == ("best", "stubborn")


def test_a_person_called_simple_is_taken_for_the_expert():
    table = rl.play("gin", players=["You", "simple"], bots=[], seed=1)
    assert rl.bots.advise(table.game.view()).reason.endswith("This assumes expert opposition.")


def test_an_analysis_names_any_opponent_but_the_expert():
    view = rl.Game("gin", seed=1).view()
    assert "This assumes hasty opposition." in repr(rl.analyse(view, 4, against="hasty"))
    assert "assumes" not in repr(rl.analyse(view, 4))
