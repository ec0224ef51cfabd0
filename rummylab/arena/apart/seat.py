"""A bot's side of a match. The referee is in another process, and sends only the bot's views."""

import pickle
import random
from collections.abc import Callable
from typing import Any

from rummylab.arena.apart.bot_file import BotFile
from rummylab.engine import Move, View, read_move

_bot: Callable[[View], object]  # each process has one


def sit_down(bot: bytes) -> None:
    global _bot
    _bot = pickle.loads(bot)
    if isinstance(_bot, BotFile):
        _bot = _bot.load()


def begin_match(random_state: tuple[Any, ...]) -> None:
    random.setstate(random_state)


def move_for(view: View) -> Move:
    return read_move(_bot(view))
