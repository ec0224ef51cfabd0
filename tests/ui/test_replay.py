import json
import threading

import pytest

import rummylab as rl
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.review.verdicts import judge_move
from rummylab.cards import CARDS, read_cards
from tests.analysis.test_review import (
    DEFENDER,
    KNOCKER,
    LOSER,
    SHOWER,
    glance,  # noqa: F401
    over_other_hidden_cards,
    some_moves,
)
from tests.engine.scenes import at, play
from tests.ui.sitter import Sitter, text_of

pytestmark = pytest.mark.usefixtures("glance")

POOR = "arrange 7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s"


@pytest.fixture(scope="module")
def log():
    """Two matches, each with two hands finished and a third in play."""
    games = [rl.Game("gin", names, seed=2) for names in (["Asha", "Ben"], ["Cy", "Asha"])]
    for game in games:
        while len(game.results) < 2:
            game.play(rl.bots.simple(game.view()))
    return games[0].log + games[1].log


@pytest.fixture
def poor_show():
    game = at("indian", SHOWER, LOSER, wild="3", phase="play", players=["Asha", "Ben"])
    return play(game, "show Qs", POOR)


def sent(viewer):
    """All that the browser is told, but for the counts of repaints."""
    return json.dumps(Sitter(viewer).scene | {"revision": 0}, ensure_ascii=False)


def every_stop(viewer):
    sitter = Sitter(viewer)
    sitter.press("analysis")
    sitter.await_advice()
    for row in sitter.rows:
        sitter.go(row["move"])
        assert not [n for n in sitter.scene["notices"] if n["tone"] in ("trouble", "refusal")]
        yield sitter.scene


def test_buttons_keys_and_the_list_step_alike(log):
    viewer = rl.replay(log)
    sitter = Sitter(viewer)
    assert "back" not in sitter.buttons
    sitter.press("forward", "forward", "back")
    sitter.send("key", key="→")
    assert (sitter.scene["list"]["move"], len(viewer.game.view().history)) == (2, 2)
    sitter.go(4)
    assert repr(viewer).startswith("<Replay of Gin Rummy: match 1, hand 1, move 4 of ")
    sitter.press("end")
    assert sitter.scene["result"]["heading"] == "Hand 1" and len(sitter.scene["sheet"]["rows"]) == 1
    sitter.send("key", key="enter")
    assert "hand 2, move 0" in repr(viewer)
    sitter.press("back")
    assert repr(viewer).endswith("hand 1, the result>")


def test_a_player_is_followed_into_another_match(log):
    viewer = rl.replay(log, "Asha", hand=2, move=3)
    Sitter(viewer).field("match").value = 2
    assert Sitter(viewer).scene["own"]["seat"] == Sitter(viewer).field("seat").value == 1
    assert Sitter(viewer).field("hand").label.startswith("Hand 1")
    assert "match 2" in repr(rl.replay(log, "Cy"))


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_seats_view_sends_nothing_of_the_hidden_cards(name):
    game = some_moves(name, 12)
    told = []
    for each in (game, over_other_hidden_cards(game, 0)):
        viewer = rl.replay(each, 0)
        told.append(
            [(sent(viewer), viewer._repr_mimebundle_()["text/html"]) for _ in every_stop(viewer)]
        )
    assert len(told[0]) > 4 and told[0] == told[1]


def test_open_cards_show_every_hand_and_every_draw(log):
    viewer = rl.replay(log, move=6)
    assert "open" not in Sitter(viewer).scene["others"][0] and "from the stock" in sent(viewer)
    Sitter(viewer).press("open")
    shown = [CARDS[card["n"]] for card in Sitter(viewer).scene["others"][0]["open"]]
    assert sorted(shown) == sorted(viewer.game.view(1).hand)
    assert "from the stock" not in sent(viewer)


def test_a_hand_in_play_is_neither_opened_nor_seen_from_another_seat(log):
    viewer = rl.replay(log, "Asha", open_cards=True)
    Sitter(viewer).field("seat").value = 1
    viewer.go(hand=3)
    Sitter(viewer).send("key", key="o")
    assert Sitter(viewer).scene["own"]["name"] == "Asha" and Sitter(viewer).field("seat").disabled
    assert "open" not in Sitter(viewer).scene["others"][0]
    with pytest.raises(rl.RummyError, match="Only a finished hand"):
        rl.replay(log, hand=3, open_cards=True)


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_whole_hand_can_be_stepped_through_under_review(name):
    rules = rl.variant(name, turn_limit=16)
    viewer = rl.replay(some_moves(rules, 999, rl.bots.random), 1, open_cards=True)
    assert "result" in list(every_stop(viewer))[-1]


def test_a_rejoin_is_a_move_and_a_line_on_the_sheet():
    game = rl.position("pool-101", [None] * 3, players=["A", "B", "C"], totals=[90, 10, 10], seed=1)
    *_, rejoined, result = every_stop(rl.replay(play(game, "drop", "drop", "rejoin"), "A"))
    assert rejoined["prompt"] == "A rejoined the pool."
    assert ["Rejoin", -79, 0, 0] in result["sheet"]["rows"]


def test_house_rules_are_named_and_hollywood_has_its_three_games():
    game = at(rl.variant("hollywood", gin_bonus=20), KNOCKER, DEFENDER, phase="play")
    while not game.results:
        game.play(rl.bots.simple(game.view()))
    viewer = rl.replay(game)
    assert "House rules: gin bonus: 20." in text_of(viewer)
    assert len(list(every_stop(viewer))[-1]["sheet"]["games"]) == 3


def test_playing_on_leaves_the_log_as_it_was(log):
    records, viewer = log.records, rl.replay(log, "Ben", move=5, review=False)
    sitter = Sitter(viewer)
    sitter.press("play")
    game = viewer.table.game
    assert game.record.hands[0].events[:5] == records[0].hands[0].events[:5]
    assert game.players[game.decider] == "Ben"
    game.play(game.options()[-1])
    sitter.press("return")
    assert log.records == records and len(viewer.game.view().history) == 5
    assert len(viewer.table.log.moves) > 5 and "keep" not in sitter.buttons


def test_tried_lines_stay_in_the_tree_until_they_are_dropped(log):
    viewer = rl.replay(log, "Ben", move=5, review=False)
    sitter, games = Sitter(viewer, paced=True), []
    for _ in range(2):
        sitter.press("play")
        games.append(viewer.table.game)
        games[-1].play(games[-1].options()[0])
        sitter.press("return", "forward")
    assert [row["move"] for row in sitter.rows if "lines" in row] == [5, 6]
    sitter.send("open", line=0)
    assert viewer.table.game is games[0] and sitter.scene["list"]["move"] == 6
    sitter.press("back", "back")
    assert "move 4 of" in repr(viewer) and "return" not in sitter.buttons
    sitter.send("key", key="g")
    assert viewer.table.game is games[1]
    sitter.press("forget")
    assert [row["move"] for row in sitter.rows if "lines" in row] == [5]


def test_a_line_in_which_nothing_was_tried_is_not_kept(log):
    viewer = rl.replay(log)
    Sitter(viewer, paced=True).press("play", "return")
    assert viewer.table is None


def set_budget(monkeypatch, playouts):
    from rummylab.analysis.moves.weighing import BUDGETS

    monkeypatch.setitem(BUDGETS, "knock", (playouts, 0.7))


def test_a_solved_puzzle_can_be_played_on_and_begun_again(log, monkeypatch):
    set_budget(monkeypatch, 300)
    events = enumerate(log.records[0].hands[0].events, 1)
    number = next(n for n, event in events if (event.seat, event.move.action) == (1, "discard"))
    walk = rl.puzzle(log, {"match": 1, "hand": 1, "move_number": number})
    sitter, start = Sitter(walk), len(walk.table.game.view().history)
    assert "play-on" not in sitter.buttons
    sitter.press("show-me")
    groups = sitter.groups
    assert walk.finished and walk.table.game.view().waiting_for.startswith("Asha")
    sitter.press("play-on")
    assert walk.table.game.view().waiting_for.startswith("Ben") and sitter.groups == groups
    sitter.press("draw")
    assert len(sitter.cards) == 11 and "hint" in sitter.buttons and walk.finished
    walk.go(1)
    assert len(walk.table.game.view().history) == start and "show-me" in sitter.buttons


def test_a_puzzle_that_ends_its_match_has_nothing_to_play_on(poor_show):
    sitter = Sitter(rl.puzzle(poor_show, rl.review(poor_show, "Ben")))
    sitter.press("show-me")
    assert sitter.table.finished and not sitter.offered


def test_a_game_played_on_from_a_puzzle_waits_too():
    game = at("pool-101", SHOWER, LOSER, wild="3", phase="play", players=["Asha", "Ben"])
    viewer = rl.replay(play(game, "show Qs", POOR), "Ben")
    sitter = Sitter(viewer)
    sitter.press("next-fault")
    sitter.await_advice()
    sitter.press("puzzle")
    assert "analysis" not in sitter.scene and "forward" not in sitter.buttons
    sitter.press("show-me", "play-on", "next", "return", "resume")
    assert viewer.table.game.results[0].points[1] == 28
    assert sitter.scene["own"]["name"] == "Ben"


def test_in_a_browser_the_table_opens_on_the_very_position(log):
    first = log.records[0].hands[0].events[0].seat
    viewer = rl.replay(log, 1 - first)
    Sitter(viewer, paced=True).press("play")
    assert not viewer.table.game.view().history and "wait" in Sitter(viewer, paced=True).scene


def test_a_fault_is_found_marked_and_explained(poor_show):
    viewer = rl.replay(poor_show, "Ben")
    sitter = Sitter(viewer)
    sitter.press("next-fault")
    sitter.await_advice()
    assert "17 points" in sitter.notices and "28 is possible" in sitter.notices
    assert sitter.scene["hand"]["score"]["value"] == 45
    assert [row.get("mark") for row in sitter.rows] == [
        None,
        None,
        "−17",
        None,
    ]
    sitter.press("next-fault")
    assert "no later fault" in sitter.notices
    sitter.press("end", "last-fault", "puzzle")
    assert "show-me" in sitter.buttons and "next-fault" not in sitter.buttons


def test_a_review_row_opens_in_the_viewer_and_as_a_puzzle(poor_show):
    frame = rl.review(poor_show, "Ben")
    for row in (frame, frame.iloc[0], next(frame.itertuples()), frame.to_dict("records")[0]):
        assert "move 2 of" in repr(rl.replay(poor_show, at=row))
    walk = rl.puzzle(poor_show, frame.iloc[0])
    sitter = Sitter(walk)

    def attempt(move):
        sitter.lay_out([read_cards(cards) for cards in move.removeprefix("arrange").split("/")])
        sitter.press("arrange")
        return sitter.notices

    assert "the move in the game" in attempt(POOR) and not walk.finished
    assert "can cost less" in attempt("arrange 6c 3d 8c") and not walk.finished
    assert "Right" in attempt("arrange Ts 3d 8s 7s / 9c 8c 7c 6c") and walk.finished


def test_a_puzzle_comments_on_a_try_without_giving_the_answer(monkeypatch):
    set_budget(monkeypatch, 1000)
    game = play(at("gin", KNOCKER, DEFENDER, phase="play"), "discard Ks")
    sitter = Sitter(rl.puzzle(game, {"match": 1, "hand": 1, "move_number": 1}))
    sitter.discard("6s")
    assert "Try again" in sitter.notices and "Q♥" not in sitter.notices


def test_every_move_that_is_too_close_to_call_solves_a_puzzle(monkeypatch):
    set_budget(monkeypatch, 300)
    game = at("gin", "2c 3c 4c 6d 6h 6s Kh Kd Qs 9c 8d", None, phase="play", seed=1)
    level = [each.move for each in standard_look(game.view()).figures() if not each.clearly_worse]
    walk = rl.puzzle(play(game, "discard 3c"), {"match": 1, "hand": 1, "move_number": 1})
    assert level[1:]
    for move in level:
        walk.go(1)
        Sitter(walk).discard([move.card])
        assert walk.finished


def test_the_viewer_answers_clicks_while_a_move_is_being_judged(monkeypatch):
    log, may_judge = some_moves("gin", 10).log, threading.Event()

    def slow(*decision):
        may_judge.wait()
        return judge_move(*decision)

    monkeypatch.setattr("rummylab.ui.board.advice.judge_move", slow)
    viewer = rl.replay(log, 1, move=5, analysis=False)
    sitter = Sitter(viewer, paced=True)
    sitter.send("poll")
    sitter.press("next-fault", "back")  # which calls the search off
    assert "hand 1, move 4 " in repr(viewer) and "to go" in sitter.scene["list"]["title"]
    may_judge.set()
    sitter.await_advice()
    assert "hand 1, move 4 " in repr(viewer) and "poll" not in sitter.scene
    review = rl.review(log, 1)
    rows = [row for row in sitter.rows if "verdict" in row]
    assert [(row["move"], row["verdict"]) for row in rows] == list(
        zip(review.move_number, review.verdict, strict=True)
    )


def test_only_the_hand_on_show_is_replayed(log):
    unplayable = log.records[1]._replace(rules=None)
    viewer = rl.replay(rl.Log([unplayable] * 999 + [log.records[0]]), "Ben", analysis=False)
    Sitter(viewer).await_advice()
    assert "match 1000" in repr(viewer) and Sitter(viewer).scene["list"]["tally"]


@pytest.mark.parametrize(("name", "title", "drew"), [("You", "Your", "You"), ("Me", "My", "I")])
def test_you_and_me_are_spoken_of_as_such(name, title, drew):
    game = play(at("gin", DEFENDER, None, players=[name, "Ben"]), "draw")
    sitter = Sitter(rl.replay(game, name, analysis=False))
    sitter.await_advice()
    assert (sitter.scene["list"]["title"], sitter.rows[1]["who"]) == (f"{title} review", drew)
    assert repr(game.view()).startswith(f"<{drew} hold ")
    puzzle = rl.puzzle(game, {"match": 1, "hand": 1, "move_number": 1})
    assert Sitter(puzzle).notices == "Find the best move."


def test_the_still_picture_is_stable_and_shows_names_as_text():
    game = rl.Game("gin", ["<b>$A$</b>", "Ben"], seed=1)
    first, second = (rl.replay(game)._repr_mimebundle_() for _ in range(2))
    assert first["text/html"] == second["text/html"] and "<b>$A" not in first["text/html"]
    assert first["text/plain"] == "<Replay of Gin Rummy: match 1, hand 1, move 0 of 0>"


def test_an_error_shows_in_the_viewer(log, monkeypatch):
    sitter = Sitter(rl.replay(log, analysis=False))
    monkeypatch.setattr("rummylab.ui.board.advice.judge_move", lambda *_: 1 / 0)
    sitter.press("review")
    sitter.await_advice()
    assert "ZeroDivisionError" in sitter.notices and sitter.scene["hand"]
    sitter.press("review")
    assert not sitter.notices


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"player": "Dee"}, "Nobody is called"),
        ({"match": 3}, "from 1 to 2"),
        ({"hand": 9}, "from 1 to 3"),
        ({"move": -1}, "move must be"),
        ({"at": 3}, "one row of a review"),
        ({"at": {"match": 1, "hand": 1, "move_number": 999}}, "move_number"),
        ({"at": {}, "hand": 1}, "leave out"),
    ],
)
def test_bad_places_are_refused(log, options, words):
    with pytest.raises(rl.RummyError, match=words):
        rl.replay(log, **options)
