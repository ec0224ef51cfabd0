"""Bots playing each other, on one core or many, with every move kept."""

import random
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from joblib import Parallel, cpu_count, delayed, effective_n_jobs

from rummylab.arena.compiled_hands import CompiledHands
from rummylab.bots import Bot
from rummylab.bots.lineup import BOTS, bot_names, bot_of, played_by
from rummylab.engine import DEALT_AGAIN, Match, Record, read_players, read_seed
from rummylab.errors import RummyError, whole_number
from rummylab.game import Game
from rummylab.long_work.memory import must_fit, workers_that_fit
from rummylab.long_work.progress import progress
from rummylab.records.log import Log
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

#: Bots by name or as functions; a dict gives each a name of your own.
Bots: TypeAlias = Iterable[str | Bot] | Mapping[str, str | Bot]
#: Matches in one task: enough to outweigh sending it, few enough for a lively progress bar.
BATCH = 10
#: The most that one call plays. At a hundred matches a second, that is more than a day's work.
MOST_MATCHES, MOST_HANDS = 10_000_000, 100_000_000
#: Roughly the memory that a record takes. A test weighs every variant's against these.
BYTES_A_HAND, BYTES_A_MOVE = 5_000, 150
#: So many matches are enough to tell how much memory the rest will take.
FIRST_MATCHES = 20
#: Seconds that a match waits for its turn at the `random` module, before it plays on unseeded.
MOST_WAIT = 5.0
_RANDOM_MODULE = threading.RLock()


class Fixture(NamedTuple):
    """A match to be played. Its seed and number alone decide the cards."""

    rules: Rules
    players: tuple[str, ...]
    bots: tuple[Bot, ...]
    seed: int
    number: int
    most_hands: int | None = None
    most_idle_turns: int | None = None  # in hands running that are dealt again

    @property
    def random_key(self) -> str:
        """What seeds the `random` module for the match's bots."""
        return f"{self.seed}/{self.number}/random"


class Fault(NamedTuple):
    """A bot raised an error or made an illegal move."""

    seat: int
    error: str


class Played(NamedTuple):
    record: Record  # after a fault, it ends at the position that the bot faced
    fault: Fault | None = None


#: Another way to play fixtures. Given them and a number of workers, it yields them in batches.
Playing: TypeAlias = Callable[[Iterable[Fixture], int], Generator[list[Played], None, None]]


class Forfeit(Exception):
    """A bot in another process failed. The text is its whole fault."""


class BotError(RummyError):
    """A bot raised an error or moved illegally. `game` is the position that it faced."""

    game: Game


def simulate(
    variant: str | Rules,
    bots: Bots | None = None,
    *,
    matches: int | None = None,
    hands: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
) -> Log:
    """Let bots play a `variant`, and return the log. An interrupt keeps the finished matches.

    `bots` are names or functions, seated in the order given; by default `simple` fills the
    smallest table. They play so many `matches` (one by default), or until so many `hands` are
    finished. The same `seed` gives the same log. `jobs` is the number of workers, or -1 for one
    on each core, and changes no result. More play than would fit in memory is refused.
    """
    if matches is not None and hands is not None:
        raise RummyError("Give matches= or hands=, not both.")
    first = first_fixture(rules_of(variant), bots, read_seed(seed))
    wanted = None if hands is None else whole_number(hands, "hands", 0, MOST_HANDS)
    count = 1 if matches is None else whole_number(matches, "matches", 0, MOST_MATCHES)
    if wanted is not None:
        return Log(_so_many_hands(first, wanted, jobs))
    fixtures = (first._replace(number=number) for number in range(1, count + 1))
    return Log(faultless(play_all(fixtures, count, jobs, "Simulating")))


def read_bots(bots: Bots) -> dict[str, Bot]:
    """The bots as functions, each under a name of its own."""
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise RummyError(f"Give the bots as a list, such as ['expert', 'simple'], not {bots!r}.")
    if isinstance(bots, Mapping):
        return {str(name): bot_of(bot) for name, bot in bots.items()}
    listed = list(bots)
    functions = [bot_of(bot) for bot in listed]
    return dict(zip(bot_names(listed), functions, strict=True))


def first_fixture(rules: Rules, bots: Bots | None, seed: int) -> Fixture:
    seated = read_bots(["simple"] * rules.deal.min_players if bots is None else bots)
    return Fixture(rules, read_players(seated, rules), tuple(seated.values()), seed, number=1)


def faultless(played: Iterable[Played]) -> list[Record]:
    """The records, or BotError for the first match in which a bot failed."""
    records = []
    for record, fault in played:
        if fault:
            error = BotError(
                f"{record.players[fault.seat]} failed in hand {len(record.hands)} of match "
                f"{record.number}. {fault.error} (This error's .game is the position it faced.)"
            )
            error.game = Game.from_record(record)
            raise error
        records.append(record)
    return records


def _so_many_hands(first: Fixture, wanted: int, jobs: int | None) -> list[Record]:
    """Whole matches in order, with the last cut short, so that workers change nothing."""
    records: list[Record] = []
    left, judged = wanted, False
    while left:
        # Each wave is sized from the matches so far, and a little short, so none is wasted.
        done = len(records)
        wave = max(1, min(int(0.9 * left * done / (wanted - left)), 50 * done)) if done else 1
        if done >= FIRST_MATCHES and not judged:
            must_fit(bytes_of(records) * left // (wanted - left), f"{wanted:,} hands")
            judged = True
        fixtures = [first._replace(number=done + n + 1, most_hands=left) for n in range(wave)]
        played = play_all(fixtures, wave, jobs, "Simulating")
        for record, fault in played:
            if len(record.hands) > left:
                record, fault = Match.resume(record, hand=left).record, None
            records += faultless([Played(record, fault)])
            left -= len(record.hands)
            if not left:
                break
        if len(played) < wave:
            break
    return records


def play_match(fixture: Fixture, *, lend_random: bool = True) -> Played:
    """Play to the end of the match, to one of the fixture's limits, or to a bot's first fault."""
    rules, players, bots, seed, number, most_hands, most_idle_turns = fixture
    match = Match(rules, players, seed, number)
    seated = played_by(bots)  # for the record alone: no bot is told whom it plays
    # The built-in bots use `view.rng()`, and so need nothing of the process.
    lend_random = lend_random and not all(bot in BOTS.values() for bot in bots)
    seeded = MatchRandom(fixture.random_key).in_the_module if lend_random else nullcontext
    compiled, idle_turns = CompiledHands(match, bots), 0
    while not match.standings.over and len(match.finished) != most_hands:
        if most_idle_turns and idle_turns >= most_idle_turns:
            break
        turns = compiled.play_next()
        if match.in_play:
            with seeded():
                fault = _play_hand(match, bots)
            if fault:
                return Played(compiled.record._replace(played_by=seated), fault)
            turns = match.hand.turn
        result = match.finished[-1].result
        idle_turns = idle_turns + turns if result and result.ending in DEALT_AGAIN else 0
    return Played(compiled.record._replace(played_by=seated))


def _play_hand(match: Match, bots: Sequence[Bot]) -> Fault | None:
    hand = match.hand
    while hand.pending:
        seat = hand.pending[0][1]
        try:
            match.play(bots[seat](hand.view(seat)))
        except Forfeit as forfeit:
            return Fault(seat, str(forfeit))
        except (Exception, SystemExit) as error:
            return Fault(seat, f"{type(error).__name__}: {error}")
    return None


class MatchRandom:
    """Students reach for `random.choice`, so a match has its own state for the `random` module.

    The module belongs to the whole process, so matches borrow it in turn, a hand at a time.
    Borrowing it for each move would double the time that a quick bot takes.
    """

    def __init__(self, key: str) -> None:
        self._state, self._gave_up = random.Random(key).getstate(), False

    @contextmanager
    def in_the_module(self) -> Iterator[None]:
        # The bot that has the module may be waiting for this very match, so do not wait for ever.
        if self._gave_up or not _RANDOM_MODULE.acquire(timeout=MOST_WAIT):
            self._gave_up = True
            yield
            return
        found = random.getstate()
        try:
            random.setstate(self._state)
            yield
            self._state = random.getstate()
        finally:
            random.setstate(found)
            _RANDOM_MODULE.release()


def _play_batch(fixtures: Sequence[Fixture]) -> list[Played]:
    return [play_match(fixture) for fixture in fixtures]


def play_all(
    fixtures: Iterable[Fixture],
    count: int,
    jobs: int | None,
    label: str,
    playing: Playing | None = None,
    summary: Callable[[Played], Any] | None = None,
) -> list[Any]:
    """The `count` matches in order, or only a `summary` of each. An interrupt ends it early.

    The first few show whether the rest would fit in memory.
    """
    workers, waiting, kept = _workers(jobs, here=bool(playing)), iter(fixtures), []
    size = 1 if workers == 1 else max(1, min(BATCH, count // (4 * workers)))
    tasks = (delayed(_play_batch)(list(islice(waiting, size))) for _ in range(0, count, size))
    try:
        parallel = Parallel(n_jobs=workers, return_as="generator", batch_size=1)
        batches = playing(waiting, workers) if playing else parallel(tasks)
        with progress(count, label, unit="matches") as advance, closing(batches):
            for match in chain.from_iterable(batches):
                kept.append(summary(match) if summary else match)
                if len(kept) == FIRST_MATCHES and not summary:
                    each = bytes_of(record for record, _ in kept) // FIRST_MATCHES
                    must_fit(each * (count - FIRST_MATCHES), f"{count:,} matches")
                advance(1)
    except KeyboardInterrupt:
        finished = f"the {len(kept):,} of {count:,} matches that finished"
        warnings.warn(f"Interrupted: keeping {finished}.", stacklevel=3)
    return kept


def _workers(jobs: int | None, here: bool) -> int:
    """How many to start. Under Dask joblib counts the cluster's, unless they must run `here`."""
    if jobs is not None:
        # Each worker is a Python of its own, and many to a core would only fill the memory.
        jobs = min(whole_number(jobs, "jobs", -64), 4 * cpu_count())
        if not jobs:
            raise RummyError("jobs is a number of workers, or -1 for one on each core, but not 0.")
    workers = effective_n_jobs(jobs)
    if here:
        workers = jobs if jobs and jobs > 0 else min(workers, cpu_count() + 1 + (jobs or -1))
    return workers_that_fit(workers)


def bytes_of(records: Iterable[Record]) -> int:
    """Roughly how many bytes the records take."""
    return sum(BYTES_A_HAND * len(each.hands) + BYTES_A_MOVE * each.moves for each in records)
