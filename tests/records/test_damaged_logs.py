"""A damaged log is refused by line, and only ever with RummyError."""

import json
import warnings
from contextlib import suppress
from random import Random

import pytest

import rummylab as rl
from rummylab.rules import SETTINGS
from tests.records.saved_games import FORMAT_1, entries_of, step, written

GIN = (FORMAT_1 / "gin.jsonl").read_bytes()
START = b"".join(GIN.splitlines(keepends=True)[:4])
REST = GIN.removeprefix(START)
# fmt: off
ODD_VALUES = [
    None, True, False, 0, 1, 2, -1, 7, 30, 2**63, -(10**400), 1.0, 0.5, 1e308, float("nan"),
    float("inf"), "", " ", "X", "Ks", "2c 2c", "play", "draw", "deal", "out", "knock", "show",
    "steps", "pool", "R4", "\0", "\ud800", "Ks " * 500, "run", "set X X X", "3c 4c 5c 6c",
    "__import__('os').mkdir('ran')", [], [[]], [0], [1, 1], [True, None], [[2, 6]], [["K", []]],
    ["Ks", "X"], [10**30, 0], {}, {"2": 1}, {"a": {}}, json.loads("[" * 300 + "]" * 300),
]
# fmt: on


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "night.jsonl"


@pytest.mark.parametrize(
    ("line", "change", "message"),
    [
        (1, {"format": "1"}, "Expected `int`, got `str` for `format`"),
        (1, {"format": 0}, "not a rummylab log"),
        (3, {"played_by": ["person"]}, "a word for each"),
        (3, {"played_by": [1, 2]}, "Expected `str`, got `int` for `played_by"),
        (3, {"moves_given": -1}, "moves_given"),
        (2, {"settings": {"magic": 1}}, "no setting called 'magic'.*newer version"),
        (3, {"players": ["Asha", "Asha"]}, "Two players"),
        (3, {"players": ["Asha", "\ud800"]}, "surrogate"),
        (3, {"totals": [2**63, 0]}, "for `totals"),
        (3, {"steps": [1, 2]}, "Each of 'steps'"),
        (4, {"hand": 2}, "Hand 1 is due"),
        (4, {"discards": "Ks Ks"}, "but the pack has 1"),
        (4, {"dealer": True}, "got `bool` for `dealer`"),
        (5, {"move": "discard Ks"}, "The move 'discard Ks' fails.*on offer"),
        (5, {"move": "pass " * 1000}, "length <= 4000 for `move`"),
        (5, {"seat": 5}, "The move 'pass' fails. It is for seat"),
        (5, {"lifted": 20}, "where the rules have none"),
        (5, {"colour": "red"}, "unknown field `colour`"),
        (7, {"cards": "X"}, "The move 'draw' fails. It draws .., not X"),
        (65, {"points": [9, 0]}, r"has points \[9, 0\], but the moves give \[0, 0\]"),
        (65, {"ending": "gin"}, "the moves give 'void'"),
        (65, {"match_won_by": [0]}, "the moves give None"),
        (66, {"dealer": 7}, "not the deal that the rules call for"),
    ],
)
def test_a_fault_is_named_with_its_line(line, change, message, file):
    entries = entries_of("gin")
    entries[line - 1] |= change
    with pytest.raises(rl.RummyError, match=rf"night\.jsonl, line {line}: .*{message}"):
        rl.read_log(written(file, entries))


@pytest.mark.parametrize("line", [1, 2, 3, 4, 7, 64, 65, 66])
def test_a_lost_line_is_noticed_at_once(line, file):
    entries = entries_of("gin")
    del entries[line - 1]
    with pytest.raises(rl.RummyError, match=f"line {line}: "):
        rl.read_log(written(file, entries))


@pytest.mark.parametrize("key", ["new_stock", "lifted"])
def test_luck_that_the_file_lacks_is_not_made_up(key, file):
    entries = entries_of("ten-step")
    line = next(n for n, entry in enumerate(entries, 1) if entry.pop(key, None))
    with pytest.raises(rl.RummyError, match=f"line {line}: The move .* The record"):
        rl.read_log(written(file, entries))


UNREADABLE = {
    "is empty": b" \n",
    "not a rummylab log": b"Asha,Ben\n10,0\n",
    "line 1: This is not a rummylab log": b"\0" * 200_000,
    "UTF-16": GIN.decode().encode("utf-16"),
    "line 3: This is not UTF-8": GIN.replace(b"Ben", "Zoë".encode("cp1252")),
    "line 5: This is not a JSON object": START + b'{"seat": 0, "mo\n' + REST,
    "line 5: .* invalid character": START + b"my own\nnotes\n" + REST,
    "line 5: .* recursion": START + b'{"a": ' + b"[" * 50_000 + b"\n" + REST,
    "line 5: .* out of range": START + b'{"seat": ' + b"9" * 50_000 + b"}\n" + REST,
    "line 5: .* got `array`": START + b"[]\n" + REST,
    "line 5: .* missing required field `seat`": START + b'{"move": "take"}',
    "line 5: This line is not a move": START + b"{}",
}


@pytest.mark.parametrize("message", UNREADABLE)
def test_text_that_is_no_entry_is_refused(message, file):
    file.write_bytes(UNREADABLE[message])
    with pytest.raises(rl.RummyError, match=message):
        rl.read_log(file)


def read_or_refused(file):
    """The log, or None if it was refused."""
    with warnings.catch_warnings(action="ignore"), suppress(rl.RummyError):
        return rl.read_log(file)
    return None


def check_usable(log, file):
    """Whatever was accepted must also save, play on and make frames."""
    file.unlink()
    log.save(file)
    assert rl.read_log(file) == log
    for game in map(rl.Game.from_record, log.records):
        if not game.over:
            game.play(game.options()[-1])
    assert len(log.hands) == log.matches.hands.sum()


def short_games():
    """Each match of the kept positions as a file of its own, and the start of each variant's."""
    header, *entries = entries_of("positions")
    starts = [n for n, entry in enumerate(entries) if "rules" in entry]
    games = [[header, *entries[a:b]] for a, b in zip(starts, [*starts[1:], None], strict=True)]
    return [json.dumps(game) for game in games + [entries_of(v)[:12] for v in rl.VARIANTS]]


def with_odd_value(entries, rng):
    entry = rng.choice([entries[1]["settings"], entries[2], entries[3], rng.choice(entries)])
    extra = ["totals", "steps", "phase", "melds", "owners", "buys_left", "taken", "open_joker"]
    key = rng.choice([*entry, rng.choice([*extra, "lifted", "new_stock"])])
    if isinstance(entry.get(key), list) and entry[key] and rng.random() < 0.5:
        entry, key = entry[key], rng.randrange(len(entry[key]))
    entry[key] = rng.choice(ODD_VALUES)


def with_lines_astray(entries, rng):
    line = entries.pop(rng.randrange(len(entries)))
    for _ in range(rng.randrange(3)):
        entries.insert(rng.randrange(len(entries) + 1), line)


def with_cards_moved(entries, rng):
    """A deal with every card of the pack, but in other places. Its moves are left out."""
    deal = entries[3]
    piles = [pile.split() for pile in (*deal["hands"], deal["stock"], deal["discards"])]
    source, target = rng.sample(piles, 2)
    for _ in range(min(len(source), rng.choice([1, 3, 15]))):
        target.append(source.pop())
    *deal["hands"], deal["stock"], deal["discards"] = map(" ".join, piles)
    deal |= {"phase": rng.choice(["deal", "draw", "play"]), "mover": rng.randrange(2)}
    del entries[4:]


def with_words_astray(entries, rng):
    moves = [entry for entry in entries if "move" in entry]
    words = (entry := rng.choice(moves))["move"].split()
    others = [
        *rng.choice(moves)["move"].split(),
        "/",
        ":",
        "on",
        "0",
        "999",
        "X=X",
        "=",
        "²",
        "run",
    ]
    place = rng.randrange(len(words) + 1)
    words[place : place + rng.randrange(2)] = rng.sample(others, rng.randrange(1, 3))
    entry["move"] = " ".join(words)


def fuzz(damage, trials, file, seed=0):
    rng, games, read = Random(seed), short_games(), 0
    for _ in range(trials):
        entries = json.loads(rng.choice(games))
        damage(entries, rng)
        if (log := read_or_refused(written(file, entries))) is not None:
            check_usable(log, file)
            read += 1
    return read


@pytest.mark.parametrize(
    ("damage", "trials"),
    [
        (with_odd_value, 500),
        (with_lines_astray, 150),
        (with_cards_moved, 100),
        (with_words_astray, 300),
    ],
)
def test_damaged_entries_only_ever_raise_rummy_error(damage, trials, file):
    assert 0 < fuzz(damage, trials, file) < trials
    assert not (file.parent / "ran").exists()


def test_no_value_of_any_setting_raises_anything_else(file):
    entries, refused = entries_of("ten-step")[:2], 0
    usual = entries[1]["settings"]
    # Settings that share a reader fail alike, so one of each kind stands for the rest.
    kinds = {getattr(s.read, "__qualname__", ""): name for name, s in SETTINGS.items()}
    for name in kinds.values():
        for value in ODD_VALUES:
            entries[1]["settings"] = usual | {name: value}
            refused += read_or_refused(written(file, entries)) is None
    assert refused > len(kinds) * len(ODD_VALUES) / 2


def test_damaged_bytes_only_ever_raise_rummy_error(file):
    rng, refused = Random(1), 0
    step(rl.Game("liverpool", seed=1), 12).log.save(file)
    whole = file.read_bytes()
    for _ in range(400):
        start = rng.randrange(len(whole))
        end = rng.choice([start, start + 1, start + 40, len(whole)])
        file.write_bytes(whole[:start] + rng.randbytes(rng.randrange(3)) + whole[end:])
        refused += read_or_refused(file) is None
    assert 200 < refused < 400
