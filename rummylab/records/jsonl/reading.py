"""Reading saved games: find the files, read each a line at a time, and replay every move.

The referee judges each move as it did in play, so a log that opens holds only legal games.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO

from rummylab.cards import Card, Cards, read_card
from rummylab.engine import Match, Position, Record, Standings, read_move, read_players, scoring
from rummylab.errors import RummyError, one_or_many, whole_number
from rummylab.melds.groups import read_group
from rummylab.melds.laying import ways_to_lay
from rummylab.records.files import path_of, read_errors
from rummylab.records.jsonl.lines import (
    FORMAT,
    MOST_LINE_BYTES,
    MOST_TOTAL,
    Damaged,
    DealLine,
    Header,
    Line,
    MatchLine,
    MoveLine,
    ResultLine,
    RulesLine,
    SeenDealLine,
    decode,
)
from rummylab.records.jsonl.writing import cards_drawn, result_line
from rummylab.records.plain import entering
from rummylab.records.plain.entries import Deal
from rummylab.records.plain.reading import read_wild
from rummylab.rules import SETTINGS, Rules
from rummylab.rules.validation import check_rules
from rummylab.rules.variants import read_notes

#: Each setting that is newer than format 1, with the value that plays as games did before it.
#: A file without the setting gets this value, never the default, which may change.
LATER_SETTINGS: dict[str, Any] = {
    "buy_when_down": True,
    "penalty_cards": 1,
    "call_discard": False,
    "opening_meld": 0,
    "blind_bonus": 0,
    "pure_blind_bonus": 0,
    "deal_show": False,
    "rejoin": False,
    "hollywood": False,
    "ace_at_both_ends": True,
    "extra_card": False,
    "extra_melds": False,
}
#: A hand takes a few kB, so a club's year of play is some tens of MB at most.
MOST_BYTES = 1_000_000_000

_NO_LOG = (
    'This is not a rummylab log, which starts with {"rummylab": "log", "format": 3} and is saved '
    "as UTF-8, not UTF-16. For spreadsheets, use read_scores or read_hands."
)
_read_move = lru_cache(maxsize=4096)(read_move)
_read_card = lru_cache(maxsize=256)(read_card)


def files_named(paths: object) -> list[Path]:
    """The files named, with a folder standing for its logs, once they are known to fit."""
    files: list[Path] = []
    for path in map(path_of, one_or_many(paths)):
        with read_errors(path):
            files += _logs_in(path) if path.is_dir() else [path]
    if not files:
        raise RummyError("The list of logs is empty. Name a file, a folder or several of them.")
    size = 0
    for file in files:
        with suppress(OSError):  # reading the file will say what is wrong with it
            size += file.stat().st_size
        if size > MOST_BYTES:
            raise RummyError(
                f"{file} is too large: the limit is {MOST_BYTES // 10**6:,} MB of logs at once. "
                "Read fewer or smaller files."
            )
    return files


def open_log(file: Path) -> BinaryIO:
    """The file for reading. A pipe or a device is refused, as it might never end."""
    with read_errors(file):
        if not S_ISREG(file.stat().st_mode):
            raise RummyError(f"{file} is not an ordinary file, so it cannot be a log.")
        return files_named(file)[0].open("rb")


def _logs_in(folder: Path) -> list[Path]:
    # Hidden files are locks, drafts and other programs' sidecars.
    logs = (p for p in folder.iterdir() if p.suffix.lower() == ".jsonl" and p.name[0] != ".")
    if not (found := [p for p in logs if not p.is_dir()]):
        raise RummyError(f"The folder {folder} holds no logs. Their names end in .jsonl.")
    return sorted(found, key=_as_people_sort)


def _as_people_sort(file: Path) -> tuple[list[int | str], str]:
    """night-2 comes before night-10."""
    parts = re.split(r"([0-9]+)", file.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], file.name


class LogReader:
    """Iterating plays a log's matches again, and gives each one's record.

    Damaged lines at the end are left out, and `damage` then says so. Elsewhere one is an error,
    since the moves after it depend on what it held.
    """

    def __init__(self, stream: BinaryIO, name: object) -> None:
        self._stream, self._name = stream, name
        self.damage: str | None = None
        self._rules: Rules | None = None
        self._match: Match | None = None
        self._result_due = False

    def __iter__(self) -> Iterator[Record]:
        for number, line in self._lines():
            try:
                if self._result_due and not isinstance(line, ResultLine):
                    raise RummyError("The move before ended the hand, so its result belongs here.")
                if self._match and isinstance(line, (Header, RulesLine, MatchLine)):
                    record, self._match = self._match.record, None
                    if not record.hands:
                        raise RummyError("The match before this line has no deal.")
                    yield record
                self._take(line)
            except RummyError as error:
                raise self._fault(number, error) from None
        # A game that was cut off may lack its last result, or even its first deal.
        if self._match and (record := self._match.record).hands:
            yield record

    def _lines(self) -> Iterator[tuple[int, Line]]:
        begun, damaged = False, None
        # A longer line comes in pieces, which count as damaged. The margin is for a BOM and a CR.
        texts = iter(partial(self._stream.readline, MOST_LINE_BYTES + 4), b"")
        for number, text in enumerate(texts, 1):
            if text.isspace():
                continue
            try:
                line = decode(text)
            except RummyError as error:
                if not begun:
                    is_header = b'"rummylab"' in text and not isinstance(error, Damaged)
                    raise self._fault(number, error if is_header else _NO_LOG) from None
                if not isinstance(error, Damaged):
                    raise damaged or self._fault(number, error) from None
                if not damaged:
                    damaged = self._fault(number, error)
                    self.damage = (
                        f"{self._name}, line {number}, was cut short or damaged, so the log ends "
                        "before it."
                    )
                continue
            if damaged:
                raise damaged
            if not begun and not isinstance(line, Header):
                raise self._fault(number, _NO_LOG)
            begun = True
            yield number, line
        if not begun:
            raise RummyError(f"{self._name} is empty, so it is not a rummylab log.")

    def _fault(self, number: int, cause: object) -> RummyError:
        return RummyError(f"{self._name}, line {number}: {cause}")

    def _take(self, line: Line) -> None:
        match = self._match
        if match and isinstance(line, MoveLine):
            _play(line, match)
            self._result_due = not match.in_play
        elif match and isinstance(line, DealLine | SeenDealLine):
            _deal(line, match)
        elif match and isinstance(line, ResultLine):
            if not self._result_due or not match.hand.result:
                raise RummyError("A result belongs right after the move that ends its hand.")
            _compare(line, result_line(match.hand.result, match.standings))
            self._result_due = False
        elif isinstance(line, MatchLine):
            if self._rules is None:
                raise RummyError("A match needs a line of rules before it.")
            self._match = _match_in(line, self._rules)
            self._match.played_by, self._match.moves_given = line.played_by, line.moves_given
        elif isinstance(line, RulesLine):
            self._rules = _rules_in(line)
        elif isinstance(line, Header):
            _check_format(line)
            self._rules = None
        else:
            raise RummyError("A line that names the players must come first.")


def _check_format(header: Header) -> None:
    if header.format > FORMAT:
        raise RummyError(
            f"The log is in format {header.format}, which is newer than the format {FORMAT} that "
            "this version of rummylab reads. Upgrade rummylab to open it."
        )
    if header.format < 1 or header.rummylab != "log":
        raise RummyError(_NO_LOG)


def _rules_in(line: RulesLine) -> Rules:
    settings = LATER_SETTINGS | line.settings
    notes = read_notes(settings.pop("notes", ""))
    if unknown := [name for name in settings if name not in SETTINGS]:
        raise RummyError(
            f"There is no setting called {unknown[0]!r:.60}. If a newer version of rummylab wrote "
            "this log, upgrade to open it."
        )
    if missing := [name for name in SETTINGS if name not in settings]:
        raise RummyError(f"The rules lack these settings: {', '.join(missing)}.")
    try:
        rules = Rules(line.rules, line.title, line.base, notes=notes).changed(settings)
    except (OverflowError, RecursionError):
        raise RummyError("A setting is too large a number, or too deep a list.") from None
    check_rules(rules)
    return rules


def _match_in(line: MatchLine, rules: Rules) -> Match:
    players = read_players(line.players, rules)
    if len(line.played_by) not in (0, len(players)):
        raise RummyError(f"'played_by' must have a word for each of the {len(players)} players.")
    if line.known_seat is not None:
        whole_number(line.known_seat, "'known_seat'", 0, len(players) - 1)
    return Match(rules, players, line.seed, line.number, start_in(line, rules), line.known_seat)


def start_in(line: MatchLine, rules: Rules) -> Standings:
    players, pool = len(line.players), rules.match.format == "pool"
    playing = tuple(seat not in (line.out or ()) for seat in range(players))
    if sum(playing) < 2 or (line.out and not pool):
        raise RummyError("Only a pool has players who are 'out', and two must still be in.")
    limits = [rules.match.pool_limit - 1 if pool and is_in else MOST_TOTAL for is_in in playing]
    steps = _by_seat(line.steps, "steps", 1, [len(rules.contracts) or 1] * players)
    if rules.match.format == "steps" and len(set(steps)) > 1:
        raise RummyError(f"In {rules.title} everyone plays the same step.")
    scored = whole_number(line.hands_scored or 0, "'hands_scored'", 0, line.hands_dealt)
    start = Standings.start(players)
    return start._replace(
        totals=_by_seat(line.totals, "totals", -MOST_TOTAL, limits) or start.totals,
        steps=steps or start.steps,
        playing=playing,
        hands_dealt=line.hands_dealt,
        hands_scored=scored,
        hands_won=_by_seat(line.hands_won, "hands_won", 0, [scored] * players) or start.hands_won,
    )


def _by_seat(
    numbers: Sequence[int] | None, key: str, least: int, most: list[int]
) -> tuple[int, ...]:
    """A number for each seat, up to that seat's `most`, or none if the line leaves the key out."""
    if numbers is None:
        return ()
    if len(numbers) != len(most):
        raise RummyError(f"{key!r} must have a number for each of the {len(most)} players.")
    pairs = zip(numbers, most, strict=True)
    return tuple(whole_number(number, f"Each of {key!r}", least, top) for number, top in pairs)


def _deal(line: DealLine | SeenDealLine, match: Match) -> None:
    if isinstance(line, DealLine):
        if match.known_seat is not None:
            raise RummyError("A followed match has only the cards 'dealt' to its known seat.")
        match.deal(_position_in(line, match))
    else:
        if match.known_seat is None:
            raise RummyError("Only a match with a 'known_seat' may leave the other hands out.")
        wild = None if line.wild is None else read_wild(line.wild)
        mover = whole_number(line.mover, "'mover'", 0, len(match.players) - 1)
        entering.begin(match, Deal(_cards_in(line.dealt), _card_in(line.upcard), wild, mover))
    if line.hand != (due := len(match.finished) + 1):
        raise RummyError(f"Hand {due} is due, not hand {line.hand}.")


def _position_in(line: DealLine, match: Match) -> Position:
    open_joker = _card_in(line.open_joker)
    rules = match.rules.with_wild(open_joker)
    groups = [read_group(text) for text in line.melds]
    rules.check_copies(card for group in groups for card in group.cards)
    discards, (start, stop) = _cards_in(line.discards), line.buried or (0, 0)
    if not 0 <= start <= stop <= len(discards):
        raise RummyError("'buried' must be where a stretch of the discards starts and stops.")
    buys = [rules.buys(step) for step in match.standings.steps]
    return Position(
        dealer=line.dealer,
        mover=line.mover,
        hands=tuple(map(_cards_in, line.hands)),
        stock=_cards_in(line.stock),
        discards=discards,
        open_joker=open_joker,
        knock_card=_card_in(line.knock_card),
        phase=line.phase or "deal",
        melds=tuple(ways_to_lay(group, rules)[0] for group in groups),
        owners=line.owners,
        buys_left=_by_seat(line.buys_left, "buys_left", 0, buys),
        taken=_card_in(line.taken),
        buried=range(start, stop),
        dice=None if line.dice is None else int(line.dice),
        picked_up=tuple(map(_cards_in, line.picked_up)),
        threw=tuple(map(_cards_in, line.threw)),
        turns=line.turns,
        first_upcard=_card_in(line.first_upcard),
        played=line.played,
        lines=tuple(scoring.Line(*each) for each in line.lines),
        refills=line.refills,
    )


def _play(line: MoveLine, match: Match) -> None:
    try:
        if match.known_seat is None:
            _replay(line, match)
        elif line != MoveLine(line.seat, line.move):
            raise RummyError("In a followed match, a move has no keys but 'seat' and 'move'.")
        else:
            seat = whole_number(line.seat, "'seat'", 0, len(match.players) - 1)
            entering.play(match, seat, line.move)
    except RummyError as error:
        raise RummyError(f"The move {line.move[:200]!r} fails. {error}") from None


def _replay(line: MoveLine, match: Match) -> None:
    if match.in_play and line.seat != (decider := match.hand.pending[0][1]):
        raise RummyError(f"It is for seat {decider} to decide, not {line.seat}.")
    if line.new_stock is not None and line.lifted is not None:
        raise RummyError("No move both cuts and reshuffles.")
    luck = line.lifted if line.new_stock is None else _cards_in(line.new_stock)
    drawn = cards_drawn(match.replay(_read_move(line.move), luck))
    if drawn != (line.cards or None):
        raise RummyError(f"It draws {drawn or 'no card'}, not {line.cards or 'none':.60}.")


def _compare(saved: ResultLine, replayed: ResultLine) -> None:
    for key in saved.__struct_fields__:
        said, true = getattr(saved, key), getattr(replayed, key)
        if said != true:
            raise RummyError(f"The result has {key} {said!r:.60}, but the moves give {true!r}.")


def _card_in(text: str | None) -> Card | None:
    return None if text is None else read_card(text)


def _cards_in(text: str) -> Cards:
    return Cards(map(_read_card, text.split()))
