import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rummylab as rl
from rummylab.engine.moves import EXAMPLES, Move, read_move
from rummylab.melds.laying import LayOff
from rummylab.melds.meld import Group
from tests.engine.scenes import at, everything, holds, idle_hand, idle_turn, play, refused, table

JUNK = [None, "", "?", -1, 2.5, True, b"a", [], [None], {"a": 1}, np.array([1, 2]), pd.NA, len]


def in_mid_turn():
    return at("liverpool", "7c 8c 5h X Ks", melds=["4h X 6h 7h"], phase="play")


def test_a_game_says_who_must_decide_what():
    game = rl.position("gin", players=["Asha", "Ben"], phase="deal")
    assert repr(game) == "<Gin Rummy, hand 1: Asha to take or pass>"
    assert game.view("Ben") == game.view(np.int64(1)) != game.view()


def test_a_seed_decides_the_deals_whatever_is_played():
    rules = rl.variant("basic", turn_limit=1)
    drawing, taking = rl.Game(rules, seed=5), play(rl.Game(rules, seed=5), "take")
    play(taking, taking.options()[-1])
    assert idle_turn(drawing).view() == taking.view()
    assert rl.Game("basic").seed != rl.Game("basic").seed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"players": "Asha"}, "as a list"),
        ({"players": {"Asha", "Ben"}}, "as a list"),
        ({"players": ["Asha", "Asha"]}, "Two players"),
        ({"players": ["Asha", " "]}, "not blank"),
        ({"players": ["Asha", "B\ud800n"]}, "broken character"),
        ({"players": 3}, "for 2 players"),
        ({"seed": -1}, "seed must be"),
        ({"seed": "7"}, "seed must be"),
    ],
)
def test_bad_players_and_seeds_are_refused(arguments, words):
    with pytest.raises(rl.RummyError, match=words):
        rl.Game("gin", **arguments)


@pytest.mark.parametrize("seat", [2, -1, "Nobody", 0.5, True])
def test_an_unknown_seat_is_refused(seat):
    with pytest.raises(rl.RummyError, match=r"seat must be|players are"):
        rl.Game("gin").view(seat)


def test_undo_goes_back_through_hands_and_from_the_end_of_the_match():
    game = at("basic", turn_limit=1, hand_limit=2)
    start, calls = everything(game), []
    with pytest.raises(rl.RummyError, match="nothing to undo"):
        game.undo()
    idle_hand(idle_hand(game))
    refused(game, "draw", "game is over")
    game.undo()
    assert (game.over, game.view().decision) == (False, "play")
    with pytest.raises(rl.RummyError, match="from 1 to 3"):
        game.undo(4)
    game.watch(lambda: calls.append(game.view().hand_number))
    game.undo(3)
    assert (everything(game), calls) == (start, [1])


@pytest.mark.parametrize("twin_of", [copy.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_is_a_game_of_its_own(twin_of):
    game = idle_turn(rl.Game("indian", seed=1))
    before, twin = everything(game), twin_of(game)
    assert everything(twin) == before
    idle_turn(twin)
    assert everything(game) == before != everything(twin)


@pytest.mark.parametrize("text", EXAMPLES.values())
def test_a_moves_text_reads_back(text):
    assert read_move(str(read_move(text))) == read_move(text)


@pytest.mark.parametrize(
    ("move", "text"),
    [
        ("  DISCARD k♠ ", "discard Ks"),
        ("draw from the stock", "draw"),
        ("lay off 5h on meld 1 LOW", "lay 5h on 1 low"),
        ("go down 7c,8c,9c | 10h jh qh", "meld 7c 8c 9c / Th Jh Qh"),
        (Move("discard", "Ks"), "discard Ks"),
        (Move("discard Ks"), "discard Ks"),
        (Move("swap", np.uint8(30), number=np.int64(1)), "swap 5h on 1"),
        (Move("meld", groups="7c 8c 9c"), "meld 7c 8c 9c"),
        (Move("meld", groups=[rl.check_meld("7c X 9c", "500").cards]), "meld 7c X=8c 9c"),
        (Move("lay", lay_offs=[("5h", 1)]), "lay 5h on 1"),
    ],
    ids=range(10),
)
def test_a_move_is_read_as_people_write_it(move, text):
    assert read_move(move) == read_move(text)


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("discrad Ks", "Did you mean 'discard'"),
        ("discard", "written as 'discard Ks'"),
        ("lay 5h", "written as 'lay 5h on 2'"),
        ("swap 5h", "written as 'swap 5h on 2'"),
        (None, "not a move"),
    ],
)
def test_a_badly_written_move_shows_how_to_write_it(move, words):
    refused(in_mid_turn(), move, words)


def test_a_move_built_from_anything_is_refused_in_words():
    game, card = in_mid_turn(), rl.Card("7c")
    before = everything(game)
    for junk in JUNK:
        moves = [Move(junk), Move("discard", junk), Move("swap", card, number=junk)]
        groups = [junk, [junk], [Group(junk)], [Group((card,), junk)], [Group((card,), (), junk)]]
        moves += [Move("meld", groups=each) for each in groups]
        lay_offs = [junk, [junk], [LayOff(junk, 1)], [LayOff(card, junk)], [LayOff(card, 1, junk)]]
        moves += [Move("lay", lay_offs=each) for each in lay_offs]
        for move in moves:
            with pytest.raises(rl.RummyError):
                game.play(move)
    assert everything(game) == before


def test_a_position_starts_exactly_there():
    game = rl.position(
        "ten-step",
        {"Asha": "5h Kd", "Ben": 4},
        melds={"Ben": "9c 9d 9s / 4h X 6h 7h"},
        discards="3c Qs",
        stock="Ad",
        step=np.int64(2),
        turn="Ben",
        buys_left=0,
        totals=np.array([10, -20]),
    )
    view = play(game, "draw").view()
    assert holds(game, "Asha", "5h Kd")
    assert table(game) == ["9c 9d 9s", "4h X=5h 6h 7h"]
    assert (view.seat, view.counts, view.down, view.step) == (1, (2, 5), (False, True), 2)
    assert (str(view.discards), str(view.drawn[0]), view.totals) == ("3c Qs", "Ad", (10, -20))


@pytest.mark.parametrize(
    ("hands", "counts"),
    [
        ("2c", (1, 10)),
        (None, (10, 10)),
        ({"Asha": "2c"}, (1, 10)),
        ({2: "2c"}, (7, 7, 1)),
        (np.array([[0, 1], [2, 3]], dtype=np.uint8), (2, 2)),
        ([np.int64(3), None], (3, 10)),
    ],
    ids=range(6),
)
def test_hands_that_are_not_given_are_dealt(hands, counts):
    assert rl.position("basic", hands).view().counts == counts


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("basic", {"hands": ["2c", "2c"]}, "appears 2 times"),
        ("basic", {"hands": ["2c", ""]}, "no cards"),
        ("basic", {"hands": [30, 30]}, "only 22 remain"),
        ("basic", {"melds": ["7c 7d"]}, "not a meld"),
        ("basic", {"step": 2}, "no contracts"),
        ("basic", {"phase": "later"}, "phase must be"),
        ("basic", {"hands": ["2c 3c"], "taken": "4c"}, "taken="),
        ("gin", {"hands": [9]}, "must hold 10"),
        ("gin", {"melds": ["7c 7d 7h"]}, "no melds lie"),
        ("ten-step", {"step": [1, 2]}, "same step"),
        ("ten-step", {"step": 11}, "from 1 to 10"),
    ],
)
def test_a_position_that_cannot_be_is_refused(name, arguments, words):
    with pytest.raises(rl.RummyError, match=words):
        rl.position(name, **arguments)


@pytest.mark.parametrize("argument", ["hands", *sorted(set(rl.position.__kwdefaults__))])
def test_a_position_made_from_anything_is_playable_or_refused_in_words(argument):
    refusals = 0
    for junk in JUNK:
        for value in (junk, [junk]):
            try:
                assert rl.position("ten-step", **{argument: value}).options()
            except rl.RummyError:
                refusals += 1
    assert refusals > len(JUNK) / 2


@pytest.mark.parametrize("arguments", [(2,), (0,), ("1",), (1, 5), (1, "all")])
def test_a_game_cannot_go_on_from_outside_its_record(arguments):
    with pytest.raises(rl.RummyError, match="whole number"):
        rl.Game.from_record(idle_turn(rl.Game("basic", seed=1)).record, *arguments)


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_copy_plays_on_alone_and_meets_the_same_luck(name):
    game = rl.Game(name, seed=3)
    told = []
    game.watch(lambda: told.append(game.decider))
    for _ in range(12):
        before, views = game.record, [game.view(seat) for seat in game.players]
        twin, moves = game.copy(), []
        while len(moves) < 25 and not twin.over:
            moves.append(rl.bots.simple(twin.view()))
            twin.play(moves[-1])
        assert (game.record, [game.view(seat) for seat in game.players]) == (before, views)
        assert told == []
        for move in moves:
            game.play(move)
        assert game.record == twin.record
        told.clear()
