"""A file that defines `bot(view)`, as a bot. It is run only where it is first asked to move."""

import sys
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from rummylab.bots.lineup import Bot, bot_of
from rummylab.engine import Move, View


@dataclass(frozen=True)
class BotFile:
    path: Path
    source: bytes = field(repr=False)

    def __call__(self, view: View) -> Move | str:
        return self.load()(view)

    def load(self) -> Bot:
        return bot_of(_module(self).bot)

    def fault(self) -> str:
        """What keeps the file from being a bot, if anything. This runs it."""
        try:
            if not hasattr(_module(self), "bot"):
                return "It defines no function called bot. Write def bot(view)."
            self.load()
        except SyntaxError as error:
            return f"{type(error).__name__} on line {error.lineno or 1}: {error.msg}"
        except BaseException as error:
            frames = extract_tb(error.__traceback__)
            lines = [f" on line {f.lineno}" for f in frames if f.filename == str(self.path)]
            return f"{type(error).__name__}{lines[-1] if lines else ''}: {error}"[:1000]
        return ""


@cache
def _module(file: BotFile) -> ModuleType:
    # Under its own name, a student's random.py would take the place of Python's.
    module = ModuleType(f"bot_{zlib.crc32(bytes(file.path)):x}")
    module.__file__ = str(file.path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(file.source, file.path, "exec", dont_inherit=True), vars(module))
    return module
