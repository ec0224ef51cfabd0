"""What is played, by whom and from what standings: a match with no deal yet, and its lines."""

import ast
import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from itertools import product
from typing import Any

from rummylab.cards import plain
from rummylab.engine import Match, Record, Standings, read_players, read_seat
from rummylab.engine.set_up import BySeat, standings_from
from rummylab.errors import RulesError, RummyError, is_blank
from rummylab.records.plain.entries import as_written
from rummylab.rules import Rules
from rummylab.rules.sheet import house_changes
from rummylab.rules.variants import as_saved, rules_of, variant

_HEADING = re.compile(
    r"(?:[0-9]{1,4}[.)] |[-*•] )?(game|players|seat|step|totals)(\s*:\s*|\s+)(.+)", re.I
)


def first_start() -> Match:
    """Where a follower begins who has asked for nothing."""
    return Match(rules_of("gin"), ("Me", "Player 2"), 0, known_seat=0)


def start_of(record: Record) -> Match:
    """The record's match before its first deal."""
    rules, players, seed, number, *_ = record
    return Match(rules, players, seed, number, record.standings_after(0), record.known_seat)


def set_up(
    old: Match,
    variant: str | Rules | None = None,
    players: Iterable[str] | int | None = None,
    seat: int | str | None = None,
    step: int | BySeat | None = None,
    totals: BySeat | None = None,
) -> Match:
    """A match with no deal yet. What is not given stays as it was in `old`, where it can."""
    rules = old.rules if variant is None else rules_of(variant)
    was = old.known_seat or 0
    names = read_players(resized(old, rules) if players is None else players, rules)
    numbered = players is not None and not isinstance(plain(players), Iterable)
    if seat is not None and not (numbered and seat == "Me"):
        known = read_seat(seat, names)
    elif numbered:
        known = was if was < len(names) else 0
    elif (known := _same_people(old.players, names, {}).get(was, -1)) < 0:
        raise RummyError(f"You are {old.players[was]}, so keep that name or give your seat.")
    if numbered or (players is None and names == _numbered(len(names), was)):
        names = _numbered(len(names), known)
    start = Match(rules, names, 0, old.number, known_seat=known)
    if rules.base == old.rules.base:
        before, seats = old.standings, new_seats(old, start).items()
        if is_blank(step) and max(before.steps) > 1:
            step = dict.fromkeys(range(len(names)), before.steps[was])
            step |= {now: before.steps[then] for then, now in seats}
        if totals is None:
            totals = {now: before.totals[then] for then, now in seats}
    start.standings = standings_from(rules, names, step, () if totals is None else totals)
    return start


def new_seats(old: Match, new: Match) -> dict[int, int]:
    """By their old seat, where each player sits after `set_up`. Some may have left the table."""
    was, known = old.known_seat or 0, new.known_seat or 0
    if new.players[known] in set(old.players) - {old.players[was]}:
        # The follower turns out to be one of the others, so it is the names that were wrong.
        return {seat: seat for seat in range(min(len(old.players), len(new.players)))}
    return _same_people(old.players, new.players, {was: known})


def _same_people(old: Sequence[str], new: Sequence[str], seats: dict[int, int]) -> dict[int, int]:
    """A name that is kept is the same person. A new name renames someone, in place if it can."""

    def likeness(pair: tuple[int, int]) -> tuple[bool, ...]:
        a, b = old[pair[0]], new[pair[1]]
        return a == b, as_written(a).casefold() == as_written(b).casefold(), pair[0] == pair[1]

    for then, now in sorted(product(range(len(old)), range(len(new))), key=likeness, reverse=True):
        if then not in seats and now not in seats.values():
            seats[then] = now
    return seats


def resized(match: Match, rules: Rules, count: int | None = None) -> list[str]:
    """The players, with the last ones but for the follower left out, or with more added.

    By default, as few change as the rules allow.
    """
    names, own = list(match.players), match.players[match.known_seat or 0]
    count = count or min(max(len(names), rules.deal.min_players), rules.deal.max_players)
    names += [n for n in _numbered(2 * count, -1)[len(names) :] if n not in names]
    return names[:count] if own in names[:count] else [*names[: count - 1], own]


def _numbered(count: int, known: int) -> tuple[str, ...]:
    return tuple("Me" if n == known else f"Player {n + 1}" for n in range(count))


def same_rules(a: Rules, b: Rules) -> bool:
    """Whether the two play alike. A setting that never comes into play may differ."""
    return a.base == b.base and house_changes(a) == house_changes(b)


def heading(rules: Rules, players: Sequence[str], seat: int, start: Standings) -> list[str]:
    changes = house_changes(rules) | ({"title": rules.title} if rules.name != rules.base else {})
    game = ", ".join([rules.base, *(f"{name}={value!r}" for name, value in changes.items())])
    lines = [f"game {game}", f"players {', '.join(_quoted(name) for name in players)}"]
    lines += [f"seat {as_written(players[seat])}"] if seat else []
    steps = start.steps if len(set(start.steps)) > 1 else start.steps[:1]
    lines += [f"step {', '.join(map(str, steps))}"] if max(steps) > 1 else []
    return lines + ([f"totals {', '.join(map(str, start.totals))}"] if any(start.totals) else [])


def _quoted(name: str) -> str:
    csv.writer(text := StringIO(), lineterminator="").writerow([as_written(name)])
    return text.getvalue()


def read_heading(line: str, players: Sequence[str]) -> dict[str, Any]:
    """What a line of the heading sets, as an argument of `set_up`. Other lines set nothing."""
    found = _HEADING.fullmatch(as_written(line))
    if not found or (found[1] in players and ":" in found[2]):
        return {}
    key, text = found[1].lower(), found[3]
    if key == "game":
        return {"variant": _read_game(text)}
    if key == "players":
        names = [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]
        return {key: int(text) if re.fullmatch("[0-9]{1,2}", text) else names}
    if key == "seat":
        return {key: text}
    numbers = text.replace(",", " ").split()
    if not numbers or not all(re.fullmatch(r"-?[0-9]{1,9}", number) for number in numbers):
        raise RummyError(f"'{key}' takes a whole number for each player, as in '{key} 2, 3'.")
    return {key: int(numbers[0]) if key == "step" and not numbers[1:] else [*map(int, numbers)]}


def _read_game(text: str) -> Rules:
    name, _, changes = text.partition(",")
    try:
        call = ast.parse(f"rules({changes})", mode="eval").body
        if not isinstance(call, ast.Call) or call.args or not isinstance(call.func, ast.Name):
            raise SyntaxError
        settings = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise RulesError(
            "House rules follow the variant's name, as in 'game gin, knock_limit=5, big_gin=True'."
        ) from None
    return variant(name.strip(), **settings) if settings else rules_of(name.strip())


def under_heading(start: Match, asked: dict[str, Any]) -> Match:
    """The match that a heading asks for. One that lists the players says all about them."""
    if "variant" in asked and same_rules(asked["variant"], start.rules):
        asked = asked | {"variant": start.rules}
    if "players" in asked:
        start = Match(start.rules, start.players, 0, start.number, known_seat=0)
        asked = {"seat": 0} | asked
    return set_up(start, **asked)


def check_agrees(match: Match, asked: Mapping[str, Any]) -> None:
    """Refuse any arguments of `set_up` that would change the match, and say how it stands."""
    rules, names, standings = match.rules, match.players, match.standings
    variant, players = asked.get("variant"), plain(asked.get("players"))
    if variant is not None and not same_rules(as_saved(rules_of(variant), rules.settings), rules):
        raise RummyError(f"Its rules are '{heading(rules, names, 0, standings)[0]}'.")
    if players is not None:
        numbered = not isinstance(players, Iterable)
        said = read_players(players, rules)
        if len(said) != len(names) if numbered else said != names:
            raise RummyError(f"Its players are {', '.join(names)}.")
    if "seat" in asked and read_seat(asked["seat"], names) != match.known_seat:
        raise RummyError(f"Your seat in it is {match.known_seat}: {names[match.known_seat or 0]}.")
    start = standings_from(rules, names, asked.get("step"), asked.get("totals", ()))
    if not is_blank(asked.get("step")) and start.steps != standings.steps:
        raise RummyError(f"Its players are at steps {', '.join(map(str, standings.steps))}.")
    if "totals" in asked and start.totals != standings.totals:
        raise RummyError(f"Its totals are {', '.join(map(str, standings.totals))}.")
