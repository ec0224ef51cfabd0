"""A score pad: hands go in, and may be corrected. Every change is saved."""

from collections.abc import Iterable

import pandas as pd

from rummylab.engine import Standings, read_players
from rummylab.errors import RummyError, whole_number
from rummylab.formulas.frames import keeping_text
from rummylab.records.files import PathLike
from rummylab.records.score_pad.entries import Entry, Scored, Seat, score_entry
from rummylab.records.score_pad.saving import PadFile
from rummylab.records.score_pad.sheet import Entries, PadMatch, score_match, score_rows
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

Place = tuple[int, int]  # a match and a hand in it, both from 1
#: In these formats a match is so many hands, whatever their scores.
_FIXED_LENGTH = ("points", "deals", "steps")


class Pad:
    def __init__(
        self, variant: str | Rules, players: Iterable[str] | int, file: PathLike | None = None
    ) -> None:
        self.rules = rules_of(variant)
        names = [name.strip() for name in read_players(players, self.rules)]
        self.players = read_players(names, self.rules)  # "Ben" and "Ben " would be one on a sheet
        self.file: PadFile | None = None
        self.unsaved = ""  # why the last change is not in the file
        self._entries: Entries = ()
        self._earlier: list[tuple[Entries, Entry | None]] = []  # each with any hand then added
        if file is not None:
            self.file = PadFile(file, self.rules, self.players)
            self._entries = self.file.read()
            self.rules = self.file.rules
            if not self._entries:
                self.file.write(())  # find out now, not after the first hand, if it cannot be saved

    @property
    def matches(self) -> list[PadMatch]:
        return [score_match(match, self.rules, self.players) for match in self._entries]

    @property
    def open_places(self) -> list[Place]:
        """Where a new hand can go. The last is the usual place."""
        matches = self.matches
        places = [(n, len(m.hands) + 1) for n, m in enumerate(matches, 1) if not m.standings.over]
        if not matches or matches[-1].standings.over:
            places.append((len(matches) + 1, 1))
        return places

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def entry_at(self, place: Place) -> Entry | None:
        hands = self._hands_around(place)
        return hands[place[1] - 1] if place[1] <= len(hands) else None

    def standings_before(self, place: Place) -> Standings:
        earlier = self._hands_around(place)[: place[1] - 1]
        return score_match(earlier, self.rules, self.players).standings

    def score(self, entry: Entry, place: Place) -> Scored:
        """What the entry would score there. Nothing changes."""
        before = self.standings_before(place)
        if before.over:
            raise RummyError("The match was over before this hand. Correct an earlier one.")
        return score_entry(_tidied(entry), self.rules, self.players, before)

    def write(self, entry: Entry, place: Place | None = None) -> None:
        """Add the next hand, or put this one at a place. A refusal changes nothing."""
        place = place or self.open_places[-1]
        self.score(entry, place)
        added = None if self.entry_at(place) else entry
        self._change(self._spliced(place, 1, _tidied(entry)), added)

    def insert(self, entry: Entry, place: Place) -> None:
        """Put a forgotten hand before the one at a place."""
        self.score(entry, place)
        matches = self._spliced(place, 0, _tidied(entry))
        if self.rules.match.format in _FIXED_LENGTH:
            matches = self._carried_over(matches, place[0])
        self._change(matches)

    def erase(self, place: Place) -> None:
        if self.entry_at(place) is None:
            raise RummyError(f"Match {place[0]} has no hand {place[1]} to delete.")
        self._change(self._spliced(place, 1))

    def undo(self) -> Entry | None:
        """Take back the last change. If that added the next hand, give the hand."""
        if not self._earlier:
            raise RummyError("There is no change to undo.")
        self._entries, added = self._earlier.pop()
        self._save()
        return added

    def save_as(self, path: PathLike) -> None:
        """Save to a new file, now and at every later change."""
        file = PadFile(path, self.rules, self.players)
        if self.file and file.path == self.file.path:
            file = self.file
        elif file.path.exists():
            raise RummyError(
                f"{file.path.name} already exists. Give this game another file name. To go on "
                f"with the game in that file, run {file.resuming_call}"
            )
        file.write(self.matches)
        self.file, self.unsaved = file, ""

    def frame(self) -> pd.DataFrame:
        rows = score_rows(self.matches, self.rules, self.players)
        scored = [row for row in rows if row["points"] is not None]
        if not scored:
            types = {"match": "int64", "hand": "int64", "player": "str", "points": "int64"}
            return pd.DataFrame(columns=list(types)).astype(types)
        frame = pd.DataFrame(scored)
        with_gaps = frame.columns.intersection(["step", "shown", "best", "rejoined_on"])
        frame = frame.astype(dict.fromkeys(with_gaps, "Int64"))
        return keeping_text(frame.dropna(axis="columns", how="all"))

    def _hands_around(self, place: Place) -> tuple[Entry, ...]:
        match = whole_number(place[0], "The match", 1, len(self._entries) + 1)
        hands = self._entries[match - 1] if match <= len(self._entries) else ()
        whole_number(place[1], "The hand", 1, len(hands) + 1)
        return hands

    def _spliced(self, place: Place, gone: int, *new: Entry) -> Entries:
        """The matches, with `new` hands for so many that are `gone` from a place."""
        (match, hand), hands = place, self._hands_around(place)
        hands = (*hands[: hand - 1], *new, *hands[hand - 1 + gone :])
        return (*self._entries[: match - 1], hands, *self._entries[match:])

    def _carried_over(self, matches: Entries, first: int) -> Entries:
        """From the `first` match on, a hand for which there is no room opens the next match."""
        done, waiting = list(matches[: first - 1]), list(matches[first - 1 :])
        while waiting:
            hands = waiting.pop(0)
            scored = score_match(hands, self.rules, self.players).hands
            room = sum(not hand.before.over for hand in scored)
            done.append(hands[:room])
            if hands[room:]:
                waiting[:1] = [hands[room:] + (waiting[0] if waiting else ())]
        return tuple(done)

    def _change(self, matches: Entries, added: Entry | None = None) -> None:
        self._earlier.append((self._entries, added))
        self._entries = tuple(filter(None, matches))
        self._save()

    def _save(self) -> None:
        """A file that fails must not stop the game: the next change tries again."""
        try:
            if self.file:
                self.file.write(self.matches)
            self.unsaved = ""
        except RummyError as error:
            self.unsaved = str(error)


def _tidied(entry: Entry) -> Entry:
    seats = tuple(Seat(*(" ".join(text.split()) for text in seat)) for seat in entry.seats)
    return entry._replace(seats=seats, card=entry.card.strip())
