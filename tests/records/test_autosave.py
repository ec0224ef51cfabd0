"""A game that saves itself, and goes on after whatever stopped it."""

import errno
import gc
import json
import subprocess
import sys
import warnings
from pathlib import Path
from random import Random

import pytest

import rummylab as rl
from rummylab.ui.table.resuming import open_game
from tests.records.saved_games import kept, room_for, step

pytestmark = pytest.mark.filterwarnings("error")

PLAYER = """
import sys
import rummylab as rl
from rummylab.ui.table.resuming import open_game

game = open_game(sys.argv[1], rl.Game("gin", seed=1)).game
for number in range(1, 10_000):
    view = game.view()
    game.play({"draw": "draw", "offer": "pass"}.get(view.decision, f"discard {view.hand[0]}"))
    if number == 70:
        print("playing", flush=True)
        input()
    if number == 80:
        print("playing on", flush=True)
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "night.jsonl"


def gin(seed=1, **settings):
    return rl.Game(rl.variant("gin", **settings), seed=seed)


def as_saved(log, folder):
    (folder / "copy.jsonl").unlink(missing_ok=True)
    log.save(folder / "copy.jsonl")
    return (folder / "copy.jsonl").read_bytes()


def save_over(file):
    with pytest.warns(UserWarning, match="is kept as night-earlier-1"):
        kept("gin").save(file)


def test_the_file_is_the_saved_log_after_every_move_and_undo(file):
    rng = Random(1)
    saved = open_game(file, gin(turn_limit=2, hand_limit=3))
    game, moves = saved.game, 0
    while not game.over:
        moves += 1
        for change in ("play", "undo", "play"):
            game.undo() if change == "undo" else game.play(rng.choice(game.options()))
            assert file.read_bytes() == as_saved(game.log, file.parent)
    assert len(game.results) == 3
    for _ in range(moves):
        game.undo()
        assert file.read_bytes() == as_saved(game.log, file.parent)


def test_a_killed_process_loses_no_move_and_frees_the_file(file):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PLAYER, file], **pipes) as player:
        try:
            assert player.stdout.readline() == "playing\n"
            assert rl.read_log(file) == step(gin(), 70).log
            with pytest.raises(rl.RummyError, match="another notebook or program"):
                open_game(file, gin())
            with pytest.raises(rl.RummyError, match="A live table"):
                kept("gin").save(file)
            print(file=player.stdin, flush=True)
            assert player.stdout.readline() == "playing on\n"
        finally:
            player.kill()
    with warnings.catch_warnings(action="ignore"):  # the kill may have torn a line
        saved = open_game(file, gin())
    moves = sum(len(hand.events) for hand in saved.game.record.hands)
    assert moves >= 80
    step(saved.game, 5)
    assert rl.read_log(file) == step(gin(), moves + 5).log


@pytest.mark.parametrize("tail", [b'{"seat": 0, "mo', b"\0" * 20, b"Ben owes me tea\n"])
def test_play_goes_on_over_a_damaged_last_line_which_is_kept(tail, file):
    file.write_bytes(found := as_saved(step(gin(), 8).log, file.parent) + tail)
    with pytest.warns(UserWarning, match="line 13, was cut short"):
        saved = open_game(file, gin())
    assert "night-damaged.txt" in saved.notice
    assert file.with_name("night-damaged.txt").read_bytes() == found
    assert saved.log == rl.read_log(file) == step(gin(), 8).log


def test_a_file_cut_off_anywhere_resumes_with_all_its_whole_moves(file):
    first = step(gin(turn_limit=1, hand_limit=2), 8)
    whole = as_saved(first.log + step(gin(turn_limit=1, hand_limit=2), 2).log, file.parent)
    ends = [place + 1 for place, byte in enumerate(whole) if byte == ord("\n")]
    for size in [end - short for end in ends[1:] for short in (0, 1, 9)]:
        file.write_bytes(whole[:size])
        with warnings.catch_warnings(action="ignore"):
            saved = open_game(file, gin(turn_limit=1, hand_limit=2))
        moves = sum(b'"move"' in line and line.endswith(b"}") for line in whole[:size].split(b"\n"))
        assert sum(len(h.events) for r in saved.log.records for h in r.hands) == moves
        saved.flush()
        assert file.read_bytes() == as_saved(saved.log, file.parent)
        saved.close()


def test_a_resumed_game_can_undo_into_its_earlier_hands(file):
    step(gin(), 61).log.save(file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))  # by an editor
    game = open_game(file, gin()).game
    game.undo()
    game.undo()
    assert rl.read_log(file) == step(gin(), 59).log


def test_further_matches_go_in_the_same_file(file):
    saved = open_game(file, gin(hand_limit=1))
    first = step(saved.game, 60)
    assert first.over
    saved.next_match(gin(2, hand_limit=1))
    step(saved.game, 4).undo()
    log = first.log + step(gin(2, hand_limit=1), 3).log
    first.undo()  # no longer followed
    assert rl.read_log(file) == saved.log == log
    saved.close()
    assert open_game(file, gin(hand_limit=1)).log == log


def test_running_the_cell_again_takes_over_and_tells_the_old_table(file):
    told = []
    old = open_game(file, gin(None), any_seed=True, report=told.append)
    step(old.game, 5)
    new = open_game(file.parent / "." / file.name, gin(None), any_seed=True)
    assert new.log == old.log
    assert told == [old.trouble]
    assert "no longer saved" in old.trouble
    step(old.game, 3)
    old.next_match(gin())
    old.close()
    step(new.game)
    assert rl.read_log(file) == new.log
    with pytest.raises(rl.RummyError, match="A live table"):
        kept("gin").save(file)


def test_with_nobody_to_tell_playing_on_at_a_replaced_table_warns(file):
    old, new = open_game(file, gin()), open_game(file, gin())
    with pytest.warns(UserWarning, match="no longer saved"):
        step(old.game, 2)
    assert rl.read_log(file) == new.log


def moved(game, move):
    game.play(move)
    return game


OTHER_GAMES = {
    "Gin Rummy, not Basic": lambda: rl.Game("basic", seed=1),
    "undercut_bonus=25": lambda: gin(undercut_bonus=10),
    "players are Player 1, Player 2": lambda: rl.Game("gin", ["Asha", "Ben"], seed=1),
    "seed is 1": lambda: gin(2),
    "other cards": lambda: rl.position("gin", seed=1, phase="deal"),
    "or moves": lambda: moved(gin(), "take"),
}


@pytest.mark.parametrize("difference", OTHER_GAMES)
def test_a_different_game_is_never_overwritten_or_unseated(difference, file):
    saved = open_game(file, gin())
    step(saved.game, 4)
    with pytest.raises(rl.RummyError, match=f"different game: .*{difference}"):
        open_game(file, OTHER_GAMES[difference]())
    step(saved.game)
    assert rl.read_log(file) == step(gin(), 5).log


def test_a_position_resumes_only_as_that_position(file):
    def puzzle():
        return rl.position("gin", stock="7h", totals=[50, 0])

    step(open_game(file, puzzle()).game, 3)
    assert open_game(file, puzzle()).log == step(puzzle(), 3).log
    with pytest.raises(rl.RummyError, match="other cards"):
        open_game(file, gin(), any_seed=True)


@pytest.mark.parametrize(
    "text", ["my notes", '{"a": 1', "\n", '{"rummylab": "log", "format": 1}\n{"move": 1}\n']
)
def test_a_file_that_is_no_sound_log_is_left_alone_and_not_held(text, file):
    file.write_text(text)
    with pytest.raises(rl.RummyError, match=r"night\.jsonl"):
        open_game(file, gin())
    assert file.read_text() == text
    save_over(file)


def test_an_empty_file_starts_a_game(file):
    file.touch()
    open_game(file, gin())
    assert rl.read_log(file) == gin().log


def test_a_place_that_cannot_hold_a_log_is_refused(tmp_path):
    for path in (
        tmp_path,
        tmp_path / "lost" / "a.jsonl",
        tmp_path / "a.xlsx",
        tmp_path / ("n" * 999),
    ):
        with pytest.raises(rl.RummyError):
            open_game(path, gin())
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_game_playing_and_catches_up(file):
    told = []
    saved = open_game(file, gin(), report=told.append)
    step(saved.game, 5)
    with room_for(file.stat().st_size + 10):
        step(saved.game, 70).undo()
        assert rl.read_log(file) == step(gin(), 5).log
    assert "Play goes on" in saved.trouble
    step(saved.game)
    assert told[1:] == [saved.trouble] == [None]
    assert rl.read_log(file) == step(gin(), 75).log


def test_a_disk_that_is_full_from_the_start_warns_and_closing_catches_up(file):
    with room_for(0), pytest.warns(UserWarning, match="Could not write") as warned:
        saved = open_game(file, gin())
        step(saved.game, 3)
    assert len(warned) == 1
    saved.close()
    assert rl.read_log(file) == step(gin(), 3).log


def test_moves_that_a_full_disk_refused_pass_to_the_next_table(file):
    old = open_game(file, gin(), report=lambda trouble: None)
    with room_for(file.stat().st_size):
        step(old.game, 6)
    assert open_game(file, gin()).log == rl.read_log(file) == step(gin(), 6).log


def test_a_deleted_file_is_written_again_but_a_replaced_one_is_left(file):
    saved = open_game(file, gin(), report=lambda trouble: None)
    step(saved.game, 4)
    file.unlink()
    saved.game.undo()
    assert rl.read_log(file) == saved.log
    file.write_text("my notes")
    step(saved.game, 2)
    assert file.read_text() == "my notes"
    assert "Something else has changed" in saved.trouble
    assert rl.read_log(file.with_name("night-rescued-1.jsonl")) == saved.log


RESPELLINGS = {
    "line ends": lambda text: text.replace(b"\n", b"\r\n"),
    "a mark and no last line end": lambda text: b"\xef\xbb\xbf" + text.rstrip(),
    "blank lines": lambda text: text.replace(b"\n", b" \n\n"),
    "sorted keys of the same length": lambda text: b"".join(
        json.dumps(json.loads(line), sort_keys=True).encode() + b"\n" for line in text.splitlines()
    ),
}


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
def test_an_editors_respelling_or_its_older_copy_stops_no_saving(respell, file):
    saved = open_game(file, gin())
    step(saved.game, 8)
    in_the_editor = respell(file.read_bytes())
    for _ in range(2):
        file.write_bytes(in_the_editor)
        step(saved.game, 12).undo()
        assert rl.read_log(file) == saved.log
    file.write_bytes(in_the_editor)
    assert open_game(file, gin()).log == rl.read_log(file) == step(gin(), 30).log


def test_a_game_that_was_written_over_is_never_silently_lost(file):
    saved = open_game(file, gin(), report=lambda trouble: None)
    step(saved.game, 8)
    file.write_bytes(as_saved(moved(gin(), "take").log, file.parent))
    step(saved.game, 25)
    saved.close()
    with pytest.warns(UserWarning, match=r"later moves may be in night-rescued-1\.jsonl"):
        assert open_game(file, gin()).log == moved(gin(), "take").log
    assert open_game(file.with_name("night-rescued-1.jsonl"), gin()).log == step(gin(), 33).log


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_folder_without_locks_still_saves(code, file, monkeypatch):
    def refuse(*_):
        raise OSError(code, "no locks here")

    open_game(file, gin()).close()  # it may leave a lock file
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    for moves in (3, 6):
        saved = open_game(file, gin())
        step(saved.game, 3)
        assert rl.read_log(file) == step(gin(), moves).log
    saved.close()
    save_over(file)
    assert rl.read_log(file) == kept("gin")


def test_deleting_the_file_and_running_the_cell_again_starts_afresh(file):
    old = open_game(file, gin())
    step(old.game, 4)
    file.unlink()
    assert open_game(file, gin(2)).log == rl.read_log(file) == gin(2).log


def test_saving_follows_the_file_and_not_the_working_folder(file, monkeypatch):
    monkeypatch.chdir(file.parent)
    saved = open_game(file.name, gin())
    monkeypatch.chdir(Path(__file__).parent)
    step(saved.game, 2)
    assert rl.read_log(file) == saved.log


def test_save_may_not_replace_a_tables_file_until_the_table_is_gone(file):
    saved = open_game(file, gin(), ("person", "simple"))
    step(saved.game, 2).log.save(file)  # it would write the same, so it is no fault
    with pytest.raises(rl.RummyError, match="A live table"):
        kept("gin").save(file)
    del saved
    gc.collect()
    save_over(file)
    assert rl.read_log(file) == kept("gin")


def test_a_move_and_an_undo_change_only_the_end_of_the_file(file):
    game = open_game(file, rl.Game.from_record(kept("ten-step").records[0], 11, 0)).game
    with file.open("rb") as reader:  # it would not see a file that took this one's place
        reader.read()
        step(game, 3).undo()
        step(game)
        assert len(reader.readlines()) == 3


def test_a_rescued_game_that_was_played_on_is_not_written_over(file):
    saved = open_game(file, gin(), report=lambda trouble: None)
    file.write_text("my notes")
    step(saved.game, 2)
    step(open_game(file.with_name("night-rescued-1.jsonl"), gin()).game, 9)
    step(saved.game)
    assert rl.read_log(file.with_name("night-rescued-1.jsonl")) == step(gin(), 11).log
    assert rl.read_log(file.with_name("night-rescued-2.jsonl")) == saved.log


def test_a_followed_match_is_kept_when_another_is_typed_over_it_but_not_when_corrected(file):
    mine = rl.follow("gin", "2c 3c 4c 9d 9h 5s 6s Qs Kd 7h", upcard="Qh", first=1, file=file)
    mine.paste("take, discard 8d, draw Jc, discard Kd")
    mine.undo()
    mine.retype(mine.text.replace("9h", "Th"))
    before = mine.log
    other = rl.follow("gin", "Ac 3d 4c 9d 9h 5s 6s Qs Kd 7h", upcard="2h", first=0)
    with pytest.warns(UserWarning, match="typed over"):
        mine.retype(other.text)
    assert rl.read_log(file.with_name("night-earlier-1.jsonl")) == before
    assert rl.read_log(file) == other.log
