"""A bot's side of a match. The referee is in another process, and sends only the bot's views."""

from __future__ import annotations

import pickle
import random
from collections.abc import Callable
from typing import Any

from rummylab.arena.apart.bot_file import BotFile
from rummylab.engine.moves import Move, read_move
from rummylab.engine.view import View

_HISTORY = View._fields.index("history")
#: The fields that are new since the seat's last view, by place, and the events that are.
Changes = tuple[dict[int, Any], tuple[Any, ...]]

# These belong to the bot's process.
_bot: Callable[[View], object]
_last_views: dict[int, View] = {}


def changes(view: View, last: View | None) -> Changes:
    """A whole view, with its rules and history, takes longer to send than most bots to move."""
    if last is None:
        return dict(enumerate(view)), ()
    fields: dict[int, Any] = {
        place: new for place, new in enumerate(view) if new is not last[place]
    }
    known = len(last.history)
    if view.history[:known] != last.history:
        return fields, ()
    fields.pop(_HISTORY, None)
    return fields, view.history[known:]


def sit_down(bot: bytes) -> None:
    global _bot
    _bot = pickle.loads(bot)
    if isinstance(_bot, BotFile):
        _bot = _bot.load()


def begin_match(random_state: tuple[Any, ...]) -> None:
    random.setstate(random_state)


def move_for(seat: int, fields: dict[int, Any], events: tuple[Any, ...]) -> Move:
    whole: dict[int, Any] = dict(enumerate(_last_views.get(seat, ()))) | fields
    whole[_HISTORY] += events
    _last_views[seat] = view = View(*whole.values())
    return read_move(_bot(view))
