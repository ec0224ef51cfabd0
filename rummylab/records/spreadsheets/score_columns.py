"""What each column of a score sheet is: scores, a label of the hand, totals, or something known.

A column of numbers that is none of these gets a question.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from rummylab.errors import RummyError
from rummylab.records.spreadsheets import vocabulary as words
from rummylab.records.spreadsheets.arguments import place_of
from rummylab.records.spreadsheets.dates import is_date
from rummylab.records.spreadsheets.headings import LAYOUTS, is_name, under_headings
from rummylab.records.spreadsheets.numbers import is_gap, is_number, like_a_score, tally
from rummylab.records.spreadsheets.vocabulary import HAND_LABEL, is_total, score_word
from rummylab.records.spreadsheets.worksheet import Row, Worksheet, folded, key_of, quoted

_WHO = ("player|name|who|opponent|p", "team|home|away", "winner|loser")
_WHICH = r"(?: ?\d| [a-f])?"
_POINTS = re.compile(rf"(?:(?:{'|'.join(_WHO)}){_WHICH} (?:s )?)?(?:points|score|pts){_WHICH}")
_TOTAL_WORDS = {"total", "totals", "running", "cumulative", "cum", "sum", "so", "far"}
_GAME = re.compile(r"^g(?:ame)? ?[123]\W+|[\s.(_-]*(?:\bg(?:ame)? ?)?[123]\)?$| I{1,3}$", re.I)
_FILLERS = {"s", "points", "score", "pts", "hand", "round", "row", "game", "grand"}


class NoScores(RummyError):
    """The worksheet has headings, but seems to be about something else."""


class Scoring(NamedTuple):
    """A column of scores, and whose they are: a name, or the place of a column of names."""

    place: int
    who: str | int


@dataclass(frozen=True)
class ScoreColumns:
    table: Worksheet
    scores: Sequence[Scoring]
    totals: Sequence[int] = ()  # to be checked
    hand: int | None = None
    match: int | None = None
    date: int | None = None
    step: int | None = None
    games: Mapping[str, tuple[str, int]] = field(default_factory=dict)  # Hollywood: whose, which
    #: For "step" and "buys", if each player has their own: the column beside each one's scores.
    beside: Mapping[str, Mapping[int, int]] = field(default_factory=dict)

    @property
    def names(self) -> list[int]:
        return [who for _, who in self.scores if isinstance(who, int)]

    @property
    def players(self) -> list[str]:
        """Those who have a column of their own."""
        return [who for _, who in self.scores if isinstance(who, str)]

    @property
    def labels(self) -> list[int]:
        """The columns that say which hand a row is."""
        return [p for p in (self.hand, self.match, self.date, self.step) if p is not None]

    @property
    def used(self) -> list[int]:
        own = (place for places in self.beside.values() for place in places.values())
        return [*self.labels, *self.names, *own, *(place for place, _ in self.scores)]

    @property
    def repeated(self) -> dict[str, dict[int, int]]:
        """For each heading that follows every player's scores, the column beside each one's."""
        keys = self.table.keys
        spans = list(pairwise([*sorted(place for place, _ in self.scores), len(keys)]))
        found = defaultdict[str, dict[int, int]](dict)
        for start, end in spans:
            for place in range(start + 1, end):
                key = keys[place] or "total" * (place in self.totals)
                key = "step" if key in words.STEP else "buys" if key in words.BUYS else key
                found[key].setdefault(start, place)
        return {key: own for key, own in found.items() if key and len(own) == len(spans) > 1}

    @property
    def our_own(self) -> bool:
        """Whether rummylab wrote the file, which then leaves nothing in doubt."""
        return words.OUR_OWN in self.table.keys

    @property
    def like_our_card(self) -> bool:
        """Whether each player's scores are followed by one heading, as on a printed rules card."""
        after = {(*self.table.keys, "")[place + 1] for place, _ in self.scores}
        return len(self.players) > 1 and after in ({"buys"}, {"step"}, {"so far"})

    @property
    def row_a_score(self) -> bool:
        """Whether a hand takes a row for each of its players."""
        return len(self.names) == 1 and self.table.keys[self.names[0]] != "winner"


def columns_of(sheet: Worksheet, players: Sequence[str]) -> ScoreColumns:
    table = under_headings(sheet, players)
    if three := _three_games(table, players):
        games = {f"{name} (game {game})": (name, game) for name, game in three.values()}
        return _with_labels(ScoreColumns(table, list(map(Scoring, three, games)), games=games))
    # Where a name is merged over two columns, the second must be its totals.
    pairs = pairwise(["", *table.headings])
    table = replace(table, headings=["" if a == b and _is_person(a) else b for a, b in pairs])
    scores = _listed(table, players) or _beside_names(table)
    columns = _with_labels(ScoreColumns(table, scores))
    if not scores:
        columns = replace(columns, scores=_headed_by_names(columns))
    firsts: dict[str, int] = {}
    for place, who in columns.scores:
        if isinstance(who, str) and firsts.setdefault(folded(who), place) != place:
            answer = f"Rename one, or leave it out with {table.skip(None, place)}."
            raise RummyError(f"{table.name} has two columns for {who!r}. {answer}")
    columns = _with_own_columns(columns)
    return replace(columns, totals=_account_for_others(columns, bool(players)))


def _with_own_columns(columns: ScoreColumns) -> ScoreColumns:
    """Find the steps and the buys, if a column of them follows each player's scores."""
    table, beside = columns.table, {}
    for name, places in columns.repeated.items():
        cells = [cell for place in places.values() for cell in table.column(place)]
        if cells and (name == "step" or (name == "buys" and None not in map(tally, cells))):
            beside[name] = places
    return replace(columns, beside=beside, step=None if "step" in beside else columns.step)


def _three_games(table: Worksheet, players: Sequence[str]) -> dict[int, tuple[str, int]]:
    """Hollywood's columns, three under each name, with the player and the game of each."""
    places = defaultdict(list)
    for place, heading in enumerate(table.headings):
        if _is_person(name := _GAME.sub("", heading[:200])) and not _holds_names(table, place):
            places[name].append(place)
    threes = {name: three for name, three in places.items() if len(three) == 3}
    if len(threes) < 2 or (players and {*map(folded, players)} != {*map(folded, threes)}):
        return {}
    games = {p: (name, game) for name, three in threes.items() for game, p in enumerate(three, 1)}
    return dict(sorted(games.items()))


def _is_person(heading: str) -> bool:
    key = key_of(heading)
    return is_name(heading) and key not in words.PLAYER and not words.is_of_the_game(key.split())


def _holds_names(table: Worksheet, place: int) -> bool:
    cells = table.column(place)
    return 2 * sum(is_name(cell) and not score_word(cell) for cell in cells) > len(cells)


def _listed(table: Worksheet, players: Sequence[str]) -> list[Scoring]:
    """The columns that `players=` names. It may name the people in a column instead."""
    if not players:
        return []
    short = [_player_in(heading) for heading in table.headings]
    among = set(map(folded, [*table.headings, *short]))
    if not among & set(map(folded, players)) and (scores := _beside_names(table)):
        people = [name for _, who in scores for name in dict.fromkeys(table.column(int(who)))]
        for name in players:
            place_of(name, people, "column or player", table.name)
        return scores
    named: dict[int, str] = {}
    for name in players:
        headings = table.headings if folded(name) in map(folded, table.headings) else short
        free = ["" if place in named else heading for place, heading in enumerate(headings)]
        place = place_of(name, free, "column", table.name)
        named[place] = headings[place]
    names = [p for p in sorted(named) if not any(map(like_a_score, table.column(p)))]
    names = [place for place in names if _holds_names(table, place)]
    points = [place for place in sorted(named) if place not in names]
    if names and len(names) == len(points):
        return list(map(Scoring, points, names))
    return [Scoring(place, named[place]) for place in sorted(named)]


def _beside_names(table: Worksheet) -> list[Scoring]:
    """The scores whose players are named in another column: one pair of columns, or several."""
    keys = table.keys
    points = [place for place, key in enumerate(keys) if _POINTS.fullmatch(key)]
    for who in _WHO:
        pattern = f"(?:{who}){_WHICH}(?: name)?{_WHICH}"
        names = [place for place, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if len(names) == len(points) > 1:
            own = [[p for p in points if keys[p].startswith(f"{keys[n]} ")] for n in names]
            places = [found[0] for found in own] if all(len(f) == 1 for f in own) else points
            pairs = list(map(Scoring, places, names))
            sides = [
                sorted((r.cells[n], r.cells[p]) for r in table.rows)
                for p, n in zip(places, names, strict=True)
            ]
            # An opponent who has a row of their own must not be counted twice.
            if keys[names[1]] != "opponent" or sides[0] != sides[1]:
                table.note(f"Read {len(pairs)} names and scores to a row")
                return pairs
    name, place = table.find(words.PLAYER), table.find(words.POINTS)
    if name is None:
        name = table.find(words.TEAM) if place is not None else None
    elif place is None and _holds_names(table, name):
        place = table.find(words.RUNNING)
    return [] if name is None or place is None else [Scoring(place, name)]


def _with_labels(columns: ScoreColumns) -> ScoreColumns:
    table = columns.table
    taken: list[int | None] = [*columns.used]

    def find(names: tuple[str, ...], numbers: bool = False) -> int | None:
        place = table.find(names, but=taken)
        if numbers and place is not None and not any(map(_is_count, table.column(place))):
            return None  # a "round" of words, such as "two sets", is kept as it stands
        taken.append(place)
        return place

    hand, date, step = find(words.HAND, True), find(words.DATE), find(words.STEP, True)
    match = find(words.MATCH, hand is None and table.find(words.MATCH) == table.find(words.HAND))
    if hand is None and match is not None and _game_is_a_hand(columns, match, date):
        hand, match = match, None
    elif hand is None and match is not None and table.keys[match].startswith("match"):
        hand = find(words.GAME, True)
    if hand is None and not columns.row_a_score:
        hand = find(words.COUNT, True)
    for place in range(len(table.keys)):
        column = [] if place in taken else table.column(place)
        cells = [cell for cell in column if words.kind_of(cell) == "hand"]
        if not cells or table.keys[place].startswith(("unnamed", "index")):
            continue
        if date is None and all(map(is_date, cells)):
            date = place
        elif hand is None and not columns.row_a_score and _counts_hands(table, place, cells):
            hand = place
            if table.keys[place]:
                table.note(f"Took {quoted(table.headings[place])} for the hands' numbers")
        else:
            break
    return replace(columns, hand=hand, match=match, date=date, step=step)


def _is_count(text: str) -> bool:
    return bool(HAND_LABEL.fullmatch(text)) or is_number(text)


def _game_is_a_hand(columns: ScoreColumns, place: int, date: int | None) -> bool:
    """People say "game" for a hand and for a match. A match takes several rows running."""
    table = columns.table
    if not table.keys[place].startswith(("game", "spiel")):
        return False
    last: dict[str, tuple[str, str]] = {}
    day = ""
    for _, cells in table.rows:
        if any(map(is_total, cells)):
            continue
        player = cells[columns.names[0]] if columns.row_a_score else ""
        day = day if date is None else cells[date] or day
        if not _is_count(cells[place]) or last.get(player) == (day, cells[place]):
            return False
        last[player] = day, cells[place]
    return True


def _counts_hands(table: Worksheet, place: int, cells: list[str]) -> bool:
    """Whether a leading column, whatever its heading, just counts the rows."""
    counts = [int(found[1]) if (found := HAND_LABEL.fullmatch(cell)) else -1 for cell in cells]
    if key := table.keys[place]:
        if sum(map(bool, table.keys[place:])) < 3:  # it would leave a player alone
            return False
        known = words.is_of_the_game(key.split()) and not re.match(r"(s[lr]?|serial|row)\b", key)
        return len(counts) > 1 and not known and counts == list(range(1, len(counts) + 1))
    return counts[0] in (0, 1) and all(new in (1, old + 1) for old, new in pairwise(counts))


def _without_name(key: str, names: set[str]) -> list[str]:
    """The words of a heading, less any player's name: "Asha's total" beside "Asha" is "s total"."""
    rests = (f" {key} ".replace(f" {name} ", " ", 1) for name in names if name != key)
    return min([key.split(), *map(str.split, rests)], key=len)


def _player_in(heading: str) -> str:
    """The name in a heading such as "Asha's score"."""
    found = re.fullmatch(r"(.+?)(?:['’]s)?[ _]\(?(?:score|points|pts)\)?", heading[:200], re.I)
    vague = found and re.fullmatch(r"winner|loser|winning|losing|home|away|p\d", key_of(found[1]))
    return found[1] if found and not vague else heading


def _headed_by_names(columns: ScoreColumns) -> list[Scoring]:
    """The columns that hold scores under a heading which is no word of the game."""
    table = columns.table
    names = {key_of(_player_in(heading)) for heading in table.headings} - words.PLAIN_WORDS
    labels = {*words.HAND, *words.MATCH, *words.COUNT, *words.STEP, *words.DATE}
    scores = []
    for place, heading in enumerate(table.headings):
        name, cells = _player_in(heading), table.column(place)
        key = key_of(name)
        if not name or place in columns.labels or key in labels or (is_number(name) and not cells):
            continue
        numbers = any(map(like_a_score, cells))
        if numbers and name == heading and re.fullmatch(rf"(\w+ )?(score|points|pts){_WHICH}", key):
            raise _whose_scores(columns, place)
        said = [cell for cell in cells if not is_gap(cell)]
        scored = numbers or 2 * sum(bool(score_word(cell)) for cell in said) >= len(said)
        if scored and not words.is_of_the_game(_without_name(key, names)):
            scores.append(Scoring(place, name))
    if scores and _players_may_run_down(columns, scores):
        raise _whose_scores(columns, scores[0].place)
    if not scores:
        raise NoScores(f"{table.name} has no scores under its headings. {LAYOUTS}")
    return scores


def _players_may_run_down(columns: ScoreColumns, scores: list[Scoring]) -> bool:
    table = columns.table
    occasions = all(set(table.keys[place].split()) <= words.TIMES for place, _ in scores)
    for place in range(scores[0].place):
        key, cells = table.keys[place], table.column(place)
        each_once = len(set(cells)) == len(cells) and not columns.labels
        if _holds_names(table, place):
            if key in words.PLAYER or (each_once and (occasions or key in words.TEAM)):
                return True
            if each_once and not words.is_of_the_game(key.split()):
                table.note(f"Did not take {quoted(cells[0])} and those below for players")
    return False


def _whose_scores(columns: ScoreColumns, place: int) -> NoScores:
    table = columns.table
    row = next((row for row in table.rows if like_a_score(row.cells[place])), table.rows[0])
    wordy = [p for p in range(len(table.keys)) if p not in columns.used and _holds_names(table, p)]
    answer = LAYOUTS
    if wordy:
        names = min(wordy, key=lambda p: table.keys[p] not in (*words.PLAYER, "winner"))
        people = [name for name in table.column(names) if not is_total(name)]
        answer = f"If they are those of that row's {quoted(table.headings[names])}, pass "
        if len(set(people)) == len(people) and not _POINTS.fullmatch(table.keys[place]):
            answer += f"players={people[:50]}."
        else:
            answer += f"players={[table.headings[names], table.headings[place]]}."
    return NoScores(
        f"{table.name}, {table.where(row, place)}: no heading says whose points these are. {answer}"
    )


def _account_for_others(columns: ScoreColumns, listed: bool) -> list[int]:
    """Give the columns of totals, note the other columns of numbers, and ask about the rest."""
    table, totals = columns.table, []
    people = {key_of(name) for place in columns.names for name in set(table.column(place))}
    names = set(map(key_of, columns.players))
    for place, (heading, key) in enumerate(zip(table.headings, table.keys, strict=True)):
        if place in columns.used or columns.our_own:
            continue
        rows = [row for row in table.rows if like_a_score(row.cells[place])]
        said = {word for word in _without_name(key, names) if not word.isdigit()}
        if not rows:
            if is_number(heading) and not listed:
                raise RummyError(
                    f"{table.name}: {quoted(heading)} stands among the headings with nothing "
                    f"under it. Leave it out with {table.skip(None, place)}."
                )
            if len(names) == 1 and heading and not listed and not words.is_of_the_game([*said]):
                row = next(row for row in table.rows if row.cells[place])
                raise ask_for_players(columns, row, place, "is not a number, so one player is left")
        elif said & _TOTAL_WORDS and said <= _TOTAL_WORDS | _FILLERS:
            totals.append(place)
        elif not heading and not listed and not _is_index(columns, place):
            totals.append(place)  # nothing else that lacks a heading can be accounted for
        elif columns.names and not listed and (key in people or _more_points(columns, place)):
            pairs = [columns.names[0], columns.scores[0].place, place - 1, place]
            by_name = [h for h in table.headings if key_of(h) in people]
            both = by_name if key in people else [table.headings[p] for p in pairs]
            answer = f"pass players={both}. If not, leave it out with {table.skip(None, place)}."
            raise table.doubt(rows[0], place, f"looks like a score. If it is, {answer}")
        else:
            table.note(f"Did not count {quoted(heading) if heading else 'the row numbers'}")
    return totals


def _more_points(columns: ScoreColumns, place: int) -> bool:
    """Whether the column is a second one of points: headed alike, or with names of its own."""
    keys = columns.table.keys
    if keys[place].rstrip(" 0123456789") == keys[columns.scores[0].place].rstrip(" 0123456789"):
        return True
    named = place - 1 not in columns.used and _holds_names(columns.table, place - 1)
    known = set(keys[place - 1].split()) & {"team", *words.PLAIN_WORDS}
    return named and not known and bool({*keys[place].split()} & {"points", "score", "pts"})


def _is_index(columns: ScoreColumns, place: int) -> bool:
    """Whether a column with no heading holds row numbers, as pandas writes them."""
    cells = columns.table.column(place)
    if place > min(columns.used) or not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        return False
    numbers = list(map(int, cells))
    in_turn = all(new == 0 or new == old + 1 for old, new in pairwise(numbers))
    distinct = len(set(numbers)) == len(numbers) and max(numbers) < 3 * len(numbers)
    return place < max([*columns.labels, *columns.names], default=0) or in_turn or distinct


def ask_for_players(columns: ScoreColumns, row: Row, place: int, doubt: str) -> RummyError:
    """The question whether a column is a player's, with the argument for each answer."""
    table = columns.table
    others = [who for p, who in columns.scores if p != place]
    everyone = [*others, table.headings[place]]
    more = "" if table.sheet is None else " Add the players of any other worksheet that is read."
    answer = f"Pass players={others} if the column is no player's, or players={everyone} if it is."
    return table.doubt(row, place, f"{doubt}. {answer}{more}")
