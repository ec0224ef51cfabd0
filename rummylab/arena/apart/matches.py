"""A tournament's matches, with each bot in a process of its own, so that the blame is clear."""

from __future__ import annotations

import math
import threading
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import islice
from random import Random
from typing import Any

from rummylab.arena.apart import seat
from rummylab.arena.apart.worker import Failed, Worker, packed
from rummylab.arena.simulation import Fixture, Forfeit, Played, play_match
from rummylab.bots import Bot
from rummylab.bots.lineup import BOTS
from rummylab.engine import Move, View
from rummylab.errors import RummyError

#: A bot that is stopped in so many matches running forfeits the rest, and is not waited for again.
STRIKES = 5
#: The time to run a bot's file, or to unpack a notebook's bot with all that it refers to.
LOADING_SECONDS = 60.0
#: How far down the list to look for a match whose bots are free.
_LOOK_AHEAD = 2000


class _Entrant:
    """A bot, and those of its processes that are not in a match."""

    def __init__(self, name: str, bot: Bot) -> None:
        try:
            self.packed = packed(bot)
        except Exception as error:
            raise RummyError(
                f"{name} cannot be sent to another process, as move_seconds needs: {error}. "
                "Have the bot make or open that thing itself, or put it in a file for load_bots."
            ) from error
        self.idle: list[_Player] = []
        self.strikes = 0


class _Player:
    """A bot for the referee to call, which passes each view to one of an entrant's processes."""

    def __init__(self, entrant: _Entrant, worker: Worker, seconds: float) -> None:
        self.entrant, self.worker, self._seconds = entrant, worker, seconds
        self._loaded = self._asked = self._withdrawn = False

    def begin(self, random_state: tuple[Any, ...]) -> None:
        self._random_state, self._asked = random_state, False
        self._withdrawn = self.entrant.strikes >= STRIKES
        if not self._withdrawn and not self.worker.running:
            self._loaded = False
            self.worker.start()

    def __call__(self, view: View) -> Move:
        if self._withdrawn:
            raise Forfeit(f"Withdrawn: it had to be stopped in {STRIKES} matches running.")
        first, self._asked = not self._asked, True
        try:
            if not self._loaded:
                self.worker.call(seat.sit_down, self.entrant.packed, seconds=LOADING_SECONDS)
                self._loaded = True
            if first:
                self.worker.call(seat.begin_match, self._random_state, seconds=LOADING_SECONDS)
            return self.worker.call(seat.move_for, view, seconds=self._seconds)
        except Failed as failure:
            raise Forfeit(str(failure)) from None

    def end(self) -> None:
        entrant = self.entrant
        if self._asked and entrant.strikes < STRIKES:
            entrant.strikes = 0 if self.worker.running else entrant.strikes + 1
        entrant.idle.append(self)


def play_apart(
    bots: Mapping[str, Bot], seconds: float, megabytes: int, fixtures: Iterable[Fixture], jobs: int
) -> Generator[list[Played], None, None]:
    """The matches in order, so many `jobs` at a time. No process outlives the generator."""
    entrants = {id(b): _Entrant(name, b) for name, b in bots.items() if b not in BOTS.values()}
    called_off, to_come = threading.Event(), enumerate(fixtures)
    waiting: dict[int, Fixture] = {}
    playing: dict[Future[Played], tuple[int, dict[int, _Player]]] = {}
    finished: dict[int, Played] = {}
    given = 0
    # On Linux a worker ends with the thread that started it, so the threads must be the last to go.
    with ThreadPoolExecutor(jobs) as threads, ExitStack() as cleanup:
        for entrant in entrants.values():
            # In a large field, one process each is enough to keep every job busy.
            for _ in range(min(jobs, math.ceil(2 * jobs / len(bots)))):
                worker = cleanup.enter_context(Worker(megabytes, called_off))
                entrant.idle.append(_Player(entrant, worker, seconds))
        cleanup.callback(wait, playing)
        cleanup.callback(called_off.set)
        while True:
            waiting.update(islice(to_come, _LOOK_AHEAD - len(waiting)))
            for place, fixture in list(waiting.items()):
                if len(playing) == jobs:
                    break
                needed = {id(bot): entrants[id(bot)] for bot in fixture.bots if id(bot) in entrants}
                if all(entrant.idle for entrant in needed.values()):
                    players = {key: entrant.idle.pop() for key, entrant in needed.items()}
                    playing[threads.submit(_play, waiting.pop(place), players)] = place, players
            if not playing:
                return
            # Without a timeout, Windows would not hear an interrupt.
            for future in wait(playing, timeout=0.5, return_when=FIRST_COMPLETED).done:
                place, players = playing.pop(future)
                finished[place] = future.result()
                for player in players.values():
                    player.end()
            while given in finished:
                yield [finished.pop(given)]
                given += 1


def _play(fixture: Fixture, players: Mapping[int, _Player]) -> Played:
    # A bot gets the generator's state, since its key would give away the event's seed.
    random_state = Random(fixture.random_key).getstate()
    for player in players.values():
        player.begin(random_state)
    seated = tuple(players.get(id(bot), bot) for bot in fixture.bots)
    return play_match(fixture._replace(bots=seated), lend_random=False)
