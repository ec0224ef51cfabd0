"""A tournament that no bot can hang. Each process costs half a second, so cases share events."""

import _thread
import ctypes
import importlib
import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
import zlib
from pathlib import Path
from types import SimpleNamespace

import proclimits
import psutil
import pytest

import rummylab as rl
from rummylab.arena.apart import matches, worker

SHORT_GIN = rl.variant("gin", target=1)


@pytest.fixture(autouse=True)
def _no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    left = set(psutil.Process().children(recursive=True)) - before
    assert [p for p in left if "resource_tracker" not in " ".join(p.cmdline())] == []


def has_gone(pid):
    try:
        for _ in range(200):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return True
    return False


def test_each_runaway_forfeits_by_name_and_the_others_play_on(monkeypatch, tmp_path):
    monkeypatch.setattr(matches, "STRIKES", 1)
    kept = []

    def loops(view):
        while True:
            print("thinking")

    def leaks(view):  # it stops at 200 MB, in case the limit does not work
        if len(kept) < 10:
            kept.append(b"x" * 20_000_000)
        return rl.bots.simple(view)

    def leaves_a_child(view):
        child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
        (tmp_path / "child").write_text(str(child.pid))
        os._exit(3)

    runaways = {
        "loops": (loops, "still thinking after 0.3 seconds"),
        "loops in C": (lambda view: re.match("(a+)+b", "a" * 60), "still thinking"),
        "sleeps": (lambda view: time.sleep(2), "still thinking"),
        "exits": (leaves_a_child, "exited with code 3"),
        "crashes": (lambda view: ctypes.string_at(0), "ProcessEnded"),
        "leaks": (leaks, "more than 50 MB"),
    }
    bots = {"simple": "simple", "random": "random"} | {n: bot for n, (bot, _) in runaways.items()}
    event = rl.tournament("gin", bots, matches=2, seed=1, move_seconds=0.3, memory_mb=50, jobs=2)
    errors = event.forfeits.groupby("bot")["error"]
    assert set(errors.groups) == set(runaways)
    for name, (_, says) in runaways.items():
        assert says in errors.first()[name]
        assert errors.last()[name].startswith("Withdrawn")
    assert event.standings.set_index("bot").loc["simple", ["matches", "won"]].tolist() == [14, 14]
    game = event.position(event.forfeits["match"][0])
    assert game.players[game.decider] == "loops"
    assert has_gone(int((tmp_path / "child").read_text()))


def test_a_bot_that_is_stopped_once_plays_its_next_match(tmp_path):
    def once(view):
        if not (tmp_path / "been").exists():
            (tmp_path / "been").touch()
            os._exit(0)
        return rl.bots.simple(view)

    event = rl.tournament(SHORT_GIN, [once, "simple"], matches=4, seed=1, move_seconds=5)
    assert event.forfeits["match"].tolist() == [1]


def test_a_time_limit_changes_no_view_and_no_result():
    def by_the_whole_view(view):
        if view.turn == 9 and view.hand_number == 2:
            sys.exit(zlib.crc32(f"{random.random()} {[*view[1:-1], *view.start[1:]]}".encode()))
        return random.choice(view.options()) if view.turn < 3 else rl.bots.simple(view)

    rules, bots = rl.variant("ten-step", hand_limit=2), [by_the_whole_view, "simple"]
    here = rl.tournament(rules, bots, matches=1, players=4, seed=1)
    apart = rl.tournament(rules, bots, matches=1, players=4, seed=1, move_seconds=5, jobs=2)
    assert apart.log.records == here.log.records
    assert len(here.forfeits) and apart.forfeits.equals(here.forfeits)


def test_loading_the_expert_takes_neither_a_bots_time_nor_its_memory():
    bots = {"borrower": lambda view: rl.bots.expert(view), "simple": "simple"}
    event = rl.tournament(SHORT_GIN, bots, matches=2, seed=1, move_seconds=0.25, memory_mb=60)
    assert event.forfeits.empty


def test_imports_have_a_time_limit_of_their_own(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(worker, "IMPORT_SECONDS", 1.2)
    for name, seconds in {"slow": 0.4, "stuck": 60}.items():
        (tmp_path / f"{name}_module.py").write_text(f"import time; time.sleep({seconds})")

    def slow(view):
        importlib.import_module("slow_module")
        return rl.bots.simple(view)

    bots = {"slow": slow, "stuck": lambda view: __import__("stuck_module")}
    monkeypatch.setattr(matches, "STRIKES", 1)
    event = rl.tournament(SHORT_GIN, bots, matches=2, seed=1, move_seconds=0.2)
    assert set(event.forfeits["bot"]) == {"stuck"}
    assert "still importing after 1.2 seconds" in event.forfeits["error"][0]


def test_a_bot_is_stopped_before_it_fills_a_container(monkeypatch):
    def hoards(view):
        hoard = b"x" * 200_000_000
        time.sleep(20)
        return hoard

    monkeypatch.setattr(matches, "STRIKES", 1)
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(available=10**8))
    event = rl.tournament(SHORT_GIN, [hoards, "simple"], matches=2, seed=1, move_seconds=10)
    assert "more than 75 MB" in event.forfeits["error"][0]


@pytest.fixture
def _interruptible():
    """A job that a shell starts in the background ignores interrupts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("_interruptible")
def test_an_interrupt_keeps_what_was_played_and_ends_the_bots(tmp_path):
    def hangs_in_seat_1(view):
        if view.seat:
            (tmp_path / "hanging").touch()
            time.sleep(600)
        return rl.bots.simple(view)

    def interrupt():
        while not (tmp_path / "hanging").exists():
            time.sleep(0.05)
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.warns(UserWarning, match="keeping the 1 of 4"):
        event = rl.tournament(SHORT_GIN, [hangs_in_seat_1, "simple"], matches=4, move_seconds=20)
    assert len(event.log.records) == 1


@pytest.mark.parametrize(
    ("options", "says"),
    [
        *(({"move_seconds": bad}, "above 0") for bad in (0, -1, "1", True, float("nan"))),
        ({"memory_mb": 100}, "needs move_seconds"),
        ({"move_seconds": 1, "memory_mb": 0}, "memory_mb must be"),
        ({"move_seconds": 1}, "locked cannot be sent"),
    ],
)
def test_limits_that_cannot_be_kept_are_refused(options, says):
    bots = {"locked": lambda view, lock=threading.Lock(): "draw", "simple": "simple"}  # noqa: B008
    with pytest.raises(rl.RummyError, match=says):
        rl.tournament("gin", bots, **options)


def test_a_folder_gives_the_bots_that_load_and_says_why_the_rest_do_not(tmp_path):
    sound = "from rummylab.bots import simple as bot\n"
    files = {
        "random.py": f"import random\nrandom.random()\n{sound}if __name__ == '__main__': 1 / 0",
        "Ben Okafor/bot.py": f"\ufeff{sound}",
        "__pycache__/bot.py": "",
    }
    faulty = {
        "empty.py": ("\n", "empty"),
        "notes.ipynb": ("{}", "not a Python file"),
        "colon.py": ("\ndef bot(view)\n", "SyntaxError on line 2"),
        "loops.py": ("sum(range(10**15))", "still thinking after 0.3"),
        "exits.py": ("import os; os._exit(0)", "exited with code 0"),
        "misnamed.py": ("def my_bot(view): pass", "no function called bot"),
    }
    for name, source in (files | {name: source for name, (source, _) in faulty.items()}).items():
        Path(tmp_path, name).parent.mkdir(exist_ok=True)
        Path(tmp_path, name).write_text(source, encoding="utf-8")
    with pytest.warns(UserWarning, match="Left out colon.py. SyntaxError"):
        bots = rl.load_bots(tmp_path, seconds=0.3)
    assert list(bots) == ["Ben Okafor", "random"]
    assert bots.problems.keys() == faulty.keys()
    for name, (_, says) in faulty.items():
        assert says in bots.problems[name]
    assert rl.tournament(SHORT_GIN, bots, matches=2).standings["won"].tolist() == [1, 1]
    with pytest.raises(rl.RummyError, match="no file or folder"):
        rl.load_bots(tmp_path / "nowhere")


def test_a_bot_that_imports_and_then_hangs_gets_no_time_for_the_import(monkeypatch):
    def hangs(view):
        import wave  # noqa: F401

        time.sleep(5)

    monkeypatch.setattr(matches, "STRIKES", 1)
    event = rl.tournament(SHORT_GIN, [hangs, "simple"], matches=2, seed=1, move_seconds=0.2)
    assert "still thinking after 0.2 seconds" in event.forfeits["error"][0]
