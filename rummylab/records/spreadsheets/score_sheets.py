"""Score sheets, as people keep them in spreadsheets.

Every number is accounted for: first by its column, then by its row, and then against the sheet's
own totals. What is left over gets a question, and each judgement on the way is noted.
"""

from collections import Counter
from collections.abc import Mapping
from typing import IO, Any, Literal

import pandas as pd

from rummylab.errors import RummyError
from rummylab.records.dtypes import TEXT
from rummylab.records.files import PathLike
from rummylab.records.spreadsheets import arguments, data_frame, doubts, hollywood, totals
from rummylab.records.spreadsheets.arguments import Addresses, Answers, Fit, Sheets
from rummylab.records.spreadsheets.headings import NoHeadings
from rummylab.records.spreadsheets.loading import load
from rummylab.records.spreadsheets.numbers import is_gap, is_number, tally
from rummylab.records.spreadsheets.running_totals import check_not_running, take_differences
from rummylab.records.spreadsheets.score_columns import NoScores, ScoreColumns, columns_of
from rummylab.records.spreadsheets.score_rows import (
    ScoreRow,
    count_in,
    date_hands,
    number_hands,
    read_rows,
    spellings,
)
from rummylab.records.spreadsheets.spaced_text import parted_by_spaces
from rummylab.records.spreadsheets.vocabulary import RUNNING, SUMMARIES
from rummylab.records.spreadsheets.worksheet import Row, Worksheet, folded, key_of, listed, quoted
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of


def read_scores(
    path: PathLike | IO[Any],
    *,
    sheet: Sheets = None,
    players: list[str] | None = None,
    running_totals: bool | None = None,
    totals_row: bool | None = None,
    check_totals: bool = True,
    blanks: Literal["zero", "absent"] | None = None,
    day_first: bool | None = None,
    year: int | None = None,
    thousands: Literal[",", ".", " "] | None = None,
    encoding: str | None = None,
    variant: str | Rules | None = None,
    words: Mapping[str, int | None] | None = None,
    new_matches: Addresses = None,
    skip: Addresses = None,
    hidden: bool | None = None,
) -> pd.DataFrame:
    """A row for each hand and player, from a score sheet in text, a workbook or Parquet.

    The columns are `hand`, `player` and `points`, with `match`, `date`, `step`, `bonus` and the
    sheet's other columns where it has them. `path` is a file's name or an open file. The other
    arguments settle what a sheet leaves open, and a message asks for each when it is needed.

    `sheet` names a worksheet, or several in a list, or all with "*". `players` lists the players.
    `running_totals` says whether each number is a total so far, and `new_matches` lists the rows
    that begin a match. `totals_row` says whether unlabelled rows hold totals. With `check_totals`
    False, totals need not add up. `blanks` is "zero" if a blank or a dash scored nothing, or
    "absent" if the player sat out. `variant` gives the rules that say what Drop or Full Count
    costs, and `words` gives any text its points, as in {"Drop": 25}, or None for sitting out.
    `skip` leaves out rows, columns or cells, as in [4, "D", "May!D4"]. `hidden` says whether to
    read the rows, columns and worksheets that a workbook hides.

    `day_first` says whether 3/4 is the third of April, and `year` is for dates that have none.
    `thousands` is the mark in 1,200, 1.200 or 1 200. `encoding` names a text file's, as "cp1251".
    """
    answers = Answers(
        None if variant is None else rules_of(variant),
        day_first,
        year,
        thousands,
        () if players is None else arguments.names_in(players, "players"),
        arguments.words_in(words),
        None if new_matches is None else arguments.addresses_in(new_matches, "new_matches"),
        running_totals,
        totals_row,
        check_totals,
        blanks,
    )
    tables = [parted_by_spaces(table) for table in load(path, encoding)]
    tables = arguments.chosen_cells(tables, sheet, skip, hidden, _fit, bool(players))
    sheets = [columns_of(table, _present(table, tables, answers)) for table in tables]
    usual, frames, played = spellings(sheets), [], 0
    for columns in sheets:
        rows = _checked_rows(columns, usual, answers)
        frames.append(_frame(columns, rows))
        played += len({(line.match, line.hand) for line in rows if line.kind == "hand"})
    frame = _with_matches(data_frame.joined(tables, frames)) if len(frames) > 1 else frames[0]
    names = listed(list(frame["player"].unique()), 12)
    return data_frame.explained(frame, tables, played, f"for {names}")


def _checked_rows(columns: ScoreColumns, usual: dict[str, str], answers: Answers) -> list[ScoreRow]:
    rows = read_rows(columns, usual, answers)
    doubts.settle_words(columns, rows, answers)
    if not columns.games and (not answers.running_totals or answers.totals_row):
        totals.mark_bare_totals(columns, rows, answers.totals_row)
    hands = [line for line in rows if line.kind == "hand"]
    date_hands(columns, hands, answers)
    number_hands(columns, hands, answers)
    if columns.games:
        hollywood.as_single_hands(columns, rows, answers)
        return rows
    if fault := totals.wrong_total_column(columns, rows, answers.check_totals):
        raise fault
    if answers.running_totals:
        take_differences(columns, hands, answers)
    elif answers.running_totals is None:
        check_not_running(columns, rows, answers.check_totals)
    doubts.settle_gaps(columns, hands, answers.blanks)
    if not answers.players:
        doubts.check_players(columns, rows)
    if answers.check_totals and (fault := totals.wrong_total(columns, rows)):
        raise fault
    return rows


def _fit(table: Worksheet) -> Fit:
    try:
        columns = columns_of(table, ())
    except NoHeadings:
        grid = sum(sum(map(is_number, row.cells)) > 1 for row in table.rows) > 1
        return Fit.PERHAPS if grid else Fit.NONE
    except NoScores:
        return Fit.NONE
    except RummyError:
        return Fit.PLAINLY  # reading it will ask the question
    keys, summary = columns.table.keys, key_of(table.sheet or "") in SUMMARIES
    if not columns.row_a_score:
        return Fit.PERHAPS if summary else Fit.PLAINLY
    names = columns.table.column(columns.names[0])
    totalled = keys[columns.scores[0].place] in RUNNING
    if totalled and (columns.hand is None or keys[columns.hand].endswith("s")):
        return Fit.NONE  # standings
    if totalled or (columns.hand is None and len(set(names)) == len(names)):
        return Fit.NONE if summary else Fit.PERHAPS
    return Fit.PLAINLY


def _present(table: Worksheet, tables: list[Worksheet], answers: Answers) -> list[str]:
    """The listed players, less those who are only on other worksheets."""

    def has(table: Worksheet, name: str) -> bool:
        return any(folded(name) in map(folded, row.cells) for row in table.rows)

    return [n for n in answers.players if has(table, n) or not any(has(t, n) for t in tables)]


def _with_matches(frame: pd.DataFrame) -> pd.DataFrame:
    """Hand numbers start again on each worksheet, so its matches need numbers of their own."""
    keys = [frame[name].astype(TEXT).fillna("") for name in ("sheet", "match") if name in frame]
    matches = (frame.groupby(keys, sort=False).ngroup() + 1).rename("match")
    return pd.concat([matches, frame.drop(columns="match", errors="ignore")], axis=1)


def _frame(columns: ScoreColumns, lines: list[ScoreRow]) -> pd.DataFrame:
    table = columns.table
    scored = [(line, player) for line in lines if line.kind == "hand" for player in line.points]
    cells = [line.cells[player] for line, player in scored]
    hands, rows = [line for line, _ in scored], [row for row, _ in cells]
    frame: dict[str, Any] = {}
    if any(line.match for line in hands):
        frame["match"] = data_frame.typed([line.match for line in hands])
    frame["hand"] = pd.Series([line.hand for line in hands], dtype="int64")
    frame["player"] = pd.Series([player for _, player in scored], dtype=TEXT)
    frame["points"] = pd.Series([line.points[player] for line, player in scored], dtype="int64")
    if columns.date is not None:
        frame["date"] = pd.Series([line.date for line in hands], dtype="datetime64[us]")
    if steps := columns.beside.get("step"):
        frame["step"] = pd.Series([_step(table, row, steps[p]) for row, p in cells], dtype="Int64")
    elif columns.step is not None:
        frame["step"] = pd.Series([_step(table, row, columns.step) for row in rows], dtype="Int64")
    if buys := columns.beside.get("buys"):
        frame["buys"] = [tally(row.cells[buys[place]]) for row, place in cells]
    if bonuses := _bonuses(columns, lines):
        frame["bonus"] = [bonuses[score] for score in scored]
    for line in lines:
        if line.kind != "hand":
            table.note("Left out totals" if line.kind == "total" else "Read bonuses", line.row)
    for place in columns.totals:
        heading = table.headings[place] or table.title_of(place)
        table.note(f"Did not count the totals under {quoted(heading)}")
    used = columns.used
    for key, places in columns.repeated.items():
        own, name = [row.cells[places[place]] for row, place in cells], key.replace(" ", "_")
        if any(own) and name not in frame and not {*used} & {*places.values()}:
            frame[name] = data_frame.typed(own, table.decimal)
            used += places.values()
    return data_frame.with_other_columns(frame, table, rows, used)


def _step(table: Worksheet, row: Row, place: int) -> int | None:
    if (step := count_in(row, place)) is None and not is_gap(row.cells[place]):
        answer = f"Write 1, 2, 3 and so on, or pass {table.skip(row, place)}."
        raise table.doubt(row, place, f"is not a number. {answer}")
    return step


def _bonuses(columns: ScoreColumns, lines: list[ScoreRow]) -> Counter[tuple[ScoreRow, str]]:
    """The rows of bonuses, each set beside its player's latest hand."""
    bonuses: Counter[tuple[ScoreRow, str]] = Counter()
    latest: dict[str, ScoreRow] = {}
    for line in lines:
        if line.kind == "hand":
            latest |= dict.fromkeys(line.points, line)
        for player, points in line.points.items() if line.kind == "bonus" else ():
            if player not in latest:
                doubt = f"{quoted(player)} has a bonus before any hand."
                answer = f"Move it below one, or leave it out with {columns.table.skip(line.row)}."
                raise columns.table.fault(*line.cells[player], f"{doubt} {answer}")
            bonuses[latest[player], player] += points
    return bonuses
