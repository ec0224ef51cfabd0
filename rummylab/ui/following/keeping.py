"""The file of a board that was given none, so that nothing entered on it is lost."""

from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from rummylab.errors import RummyError
from rummylab.following import Followed

_STEM = "my-games"


class DefaultFile:
    """The same cell gets the same file each time that it is run, and so finds its match again.

    The file is made at the first entry on the board, so only looking leaves nothing behind.
    """

    def __init__(self, match: Followed) -> None:
        self._match, self._stem = match, _STEM
        self._is_plain = match.text == Followed().text
        if match.asked or not self._is_plain:
            digest = sha256(match.text.encode()).hexdigest()[:6]
            self._stem = f"{_STEM}-{match.rules.base}-{digest}"
        #: Why the match is not saved. Nobody asked for this file, so it must not stop the board.
        self.trouble = ""

    def _path(self, number: int) -> Path:
        return Path(f"{self._stem}{f'-{number}' if number > 1 else ''}.jsonl")

    @property
    def _free_number(self) -> int:
        return next(number for number in count(1) if not self._path(number).exists())

    def resume(self) -> bool:
        """Go on with the match in the latest of the cell's files. Says whether there was one."""
        match, begun, number = self._match, self._match.text, self._free_number - 1
        if match.file:
            return False
        if number:
            try:
                # The cell's own set-up and lines may since have been corrected on the board.
                match.go_on_from(self._path(number), {})
            except RummyError as error:
                self.trouble = f"{error} This board will use a new file."
        elif self._is_plain and (plain := Path(f"{_STEM}.jsonl")).exists():
            with suppress(RummyError):  # follow("gin") may have been saved there, or anything else
                match.go_on_from(plain, match.asked)
        if match.file and not (match.lines or match.log):
            match.retype(begun)
        return match.text != begun

    def save(self) -> None:
        """Begin to save, in a file that no other board has."""
        if self._match.lines and not self._match.file:
            try:
                self._match.save_to(self._path(self._free_number))
                self.trouble = ""
            except RummyError as error:
                self.trouble = f"This match is not being saved. {error}"
