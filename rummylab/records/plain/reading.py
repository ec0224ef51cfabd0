"""The entries in lines that somebody wrote, by one grammar. Its words are in wording.py.

line    = clause, {separator, clause}, [comment]
clause  = [marks], [player], {auxiliary}, verb, rest
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rummylab.cards import Card, read_card, read_cards, read_rank, words
from rummylab.engine import Match, read_seat
from rummylab.engine.moves import EXAMPLES
from rummylab.errors import CardError, IllegalMove, RummyError, blaming, did_you_mean, is_blank
from rummylab.melds.groups import read_groups, readings
from rummylab.optimiser import arrange
from rummylab.records.plain import wording
from rummylab.records.plain.entries import LAYING_OUT, Deal, Entry, Said, as_written
from rummylab.records.plain.heading import read_heading
from rummylab.rules import Rules

_DEALING = ("deal", "dealer", "upcard", "wild", "first")
_VERBS = [rf"(?:{verbs.replace('~', wording.ENDING)})\b" for verbs in wording.VERBS.values()]
_VERB = re.compile("|".join(f"({verbs})" for verbs in _VERBS), re.I)


class Clause(NamedTuple):
    where: str  # its lines, for a refusal to name
    entry: Entry
    counted: str = ""  # what its player's cards were said to count


def read_lines(
    lines: Iterable[tuple[str, str]], match: Match, before: Iterable[Entry] = ()
) -> list[Clause]:
    """The clauses of lines that each come with their `where`, after any entry `before` them."""
    lines = [(where, as_written(line)) for where, line in lines]
    names, me = tuple(map(as_written, match.players)), match.known_seat or 0
    if "Player 0" not in names and any("Player 0 " in line for _, line in lines):
        names = tuple(f"Player {seat}" for seat in range(len(names)))  # a program's log
    clauses = [Clause("", entry) for entry in before]
    for where, line in lines:
        with blaming(where):
            for seat, move in _moves(line, names, me):
                last = clauses[-1] if clauses else Clause("", Said(None, ""))
                begun = clauses or match.in_play or match.finished
                deal = _deal(seat, move, names, me, isinstance(last.entry, Deal) or not begun)
                entry, count = (deal, "") if deal else _said(seat, move, last.entry, match.rules)
                if joined := _as_one(last.entry, entry, where in last.where):
                    both = last.where if where in last.where else f"{last.where} {where}".strip()
                    clauses[-1] = Clause(both, joined, count or last.counted)
                else:
                    clauses.append(Clause(where, entry, count))
    return clauses


def _anyone(names: Sequence[str]) -> str:
    longest_first = map(re.escape, sorted(names, key=len, reverse=True))
    return "|".join([*longest_first, wording.MYSELF, wording.THE_OTHER])


@lru_cache(maxsize=16)
def _grammar(names: tuple[str, ...]) -> re.Pattern[str]:
    who, verb, stranger = f"{_anyone(names)}|{wording.BOTH}", "|".join(_VERBS), wording.STRANGER
    marks, auxiliaries = f"(?:{wording.MARKS}){{0,40}}?", f"(?:(?:{wording.AUXILIARY}) ){{0,3}}"
    start = f"(?:(?:{who}|{stranger}){wording.AFTER_A_NAME})?{auxiliaries}(?:{verb})"
    return re.compile(
        f"(?:first,? (?=(?:{who}) (?!upcard|wild)(?:{verb})))?"
        f"{marks}(?:(?P<who>{who}){wording.AFTER_A_NAME}|"
        f"|(?P<stranger>{stranger}){wording.AFTER_A_NAME})"
        rf"{auxiliaries}(?P<move>(?:(?P<deal>{'|'.join(_VERBS[: len(_DEALING)])})"
        rf"(?:[ :=]+(?:{who})(?!\w))?|{verb}).*?)"
        # The parts of a deal need nothing between them, and nor does a move after "Ben:".
        f"(?:{wording.TAIL}|{wording.SEPARATOR}(?={start})| (?=(?:{who}):)"
        r"|(?(deal) (?=(?:upcard|wild|first)\b)|(?!)))",
        re.I,
    )


def is_comment(line: str, names: Sequence[str]) -> bool:
    """Whether the line tells of no move."""
    line = as_written(line)
    if line.startswith("#") and (move := _grammar(tuple(names)).match(line)):
        return not (line[1].isdigit() or move.start("who") == 0)  # a move's number, or a name
    return bool(re.fullmatch(wording.REMARKS, line, re.I))


def _moves(line: str, names: tuple[str, ...], me: int) -> Iterator[tuple[int | None, str]]:
    """Each move of a line, and who made it. A name holds until the next."""
    seat = None
    while not is_comment(line, names):
        if read_heading(line, names):
            raise RummyError("This line belongs in the heading, before the first deal.")
        if not (found := _grammar(names).match(line)):
            move = re.sub(rf"(?i)^({_anyone(names)})\b\W*", "", line)
            raise IllegalMove(
                f"{move!r:.80} is not a move.{did_you_mean(move.partition(' ')[0], EXAMPLES)} Say "
                "who did what, as in 'Ben takes Qh and discards 8d'. A comment begins with #."
            )
        who, move, line = found["who"] or found["stranger"], found["move"], line[found.end() :]
        if who and who not in names and re.fullmatch(wording.BOTH, who, re.I):
            who, seat = "", None
            yield seat, move
        seat = _seat(who, names, me, seat) if who else None if found["deal"] else seat
        if who and who not in names:
            move = re.sub(r"(?i)^draw\b", "drew", move)  # "I draw" is prose, and not the notation
        yield seat, move


def _seat(who: str, names: Sequence[str], me: int, last: int | None = None) -> int:
    alike = [name for name in names if name.rstrip(".").casefold() == who.rstrip(".").casefold()]
    if not alike and re.fullmatch(wording.MYSELF, who, re.I):
        return me
    if not alike and re.fullmatch(wording.THE_OTHER, who, re.I):
        others = [seat for seat in range(len(names)) if seat != me]
        if others[1:] and last not in others:
            could_be = " or ".join(names[seat] for seat in others)
            raise RummyError(f"{who!r} could be {could_be}. Write the name.")
        return last if last in others else others[0]
    return read_seat(who if who in names or not alike else alike[0], names)


def split_verb(move: str) -> tuple[str, str]:
    """A move's action, and the rest. An unknown word is no action."""
    if not (found := _VERB.match(move)):
        return "", move
    return list(wording.VERBS)[(found.lastindex or 1) - 1], move[found.end() :].strip()


def _said(seat: int | None, move: str, last: Entry, rules: Rules) -> tuple[Said, str]:
    """The move in the notation of docs/formats.md, and any count that it gives."""
    action, rest = split_verb(move)
    action, count = ("knock", "0") if action == "gin" else (action, "")
    rest = re.sub(rf"(?i)\b(?:{wording.IT})\b", lambda _: _it(action, last), rest)
    if action in (*LAYING_OUT, "meld", "spread", "holds", "count"):
        if found := re.search(wording.COUNT, rest, re.I):
            sides = rest[: found.start()].strip(), rest[found.end() :].strip()
            count, rest = found[1], (" / " if all(sides) and ":" not in rest else "").join(sides)
        if count and action in ("holds", "count") and not rest.strip("[] :"):
            return Said(seat, f"count {count}"), ""
        rest = re.sub(r"(?i)^((with|melds?) )+", "", rest)
    return Said(seat, " ".join(_in_notation(action, rest, rules)).strip()), count


def _in_notation(action: str, rest: str, rules: Rules) -> tuple[str, str]:
    knocking = rules.finish.ending == "knock"
    match action:
        case "draw" if re.fullmatch(r"(?i)(\S+ )?upcard \S+", rest):  # turned after a reshuffle
            return action, rest
        case "draw" | "drew" | "take":
            rest, stock = re.subn(rf"(?i)\b(?:{wording.STOCK})\b", "", rest)
            pile = re.search(rf"(?i)\b(?:{wording.DISCARDS})\b|\(\d+ cards\)", rest)
            if pile if stock else action == "take" and re.fullmatch(wording.ANY_CARD, rest, re.I):
                raise IllegalMove("That could be from the stock or from the discards. Say which.")
            return "draw" if stock else "take" if pile else action, _bare(rest)
        case "pass" | "buy" | "discard" | "drop" | "give":
            return action, _bare(re.sub(r"(?i)\bto \w+$", "", rest) if action == "give" else rest)
        case "lay" | "swap":
            rest = re.sub(r"( on \w+(?: low| high)?)(?:,| and)+ (?=.* on )", r"\1 / ", rest)
            cards, onto, *_ = *re.split(r"(?i) (?:off )?(?:on|onto|to) ", rest, maxsplit=1), "any"
            each = words(cards) if knocking else [_bare(cards)]
            placed = rest if "/" in rest else " / ".join(f"{card} on {onto}" for card in each)
            return "spread" if knocking else action, placed
        case "meld" | "spread" | "show" if knocking:  # cards that run together may be several melds
            groups = read_groups(rest.lstrip(":"))
            melds = ([g] if readings(g, rules) else arrange(g.cards, rules).groups for g in groups)
            return "spread", " / ".join(str(meld) for each in melds for meld in each)
        case "knock" | "show":
            card, colon, hand = rest.partition(":")
            no_discard = not colon and words(_bare(card))[1:]
            return action, f": {rest}" if no_discard else f"{_bare(card)}:{hand}"
    return "meld" if action == "spread" else action, rest.lstrip(": ")


def _bare(rest: str) -> str:
    """Only the cards, and any number of them."""
    rest = re.sub(rf"(?i)\b(?:{wording.STOCK}|{wording.DISCARDS})\b", "", rest)
    return " ".join(re.sub(wording.PADDING, " ", rest, flags=re.I).split()).strip(" ,-")


def _it(action: str, last: Entry) -> str:
    """The one card of the move before."""
    if action in ("discard", "knock", "show", "lay", "meld", "swap", "give"):
        with suppress(CardError):
            return str(read_card(split_verb(last.move)[1] if isinstance(last, Said) else ""))
        raise IllegalMove("The move before does not say which card that is, so name it.")
    return ""


def _deal(seat: int | None, text: str, names: Sequence[str], me: int, due: bool) -> Deal | None:
    """One part of a deal, if the text is that. Another player's cards were not seen."""
    part, rest = split_verb(text)
    if (part := "deal" if due and part == "holds" else part) not in _DEALING:
        return None
    rest = re.sub(r"(?i)^((is|was|are|were)\b|[ :=])+", "", rest)
    if part == "upcard":
        return Deal(upcard=read_card(_bare(rest)))
    if part == "wild":
        return Deal(wild=read_wild(rest))
    if part == "deal" and (rest or seat is None):
        cards = read_cards(rest)
        return Deal(cards) if seat in (None, me) else Deal()
    seat = _seat(rest, names, me) if seat is None else seat
    return Deal(first=(seat + (part != "first")) % len(names))


def _as_one(first: Entry, second: Entry, one_line: bool) -> Entry | None:
    """The entry that the two make together, if they do."""
    if isinstance(first, Deal) and isinstance(second, Deal):
        given = {name: part for name, part in second._asdict().items() if part not in (None, ())}
        differs = any(getattr(first, name) not in (None, (), part) for name, part in given.items())
        return None if differs else first._replace(**given)
    if isinstance(first, Deal) or isinstance(second, Deal) or first.seat != second.seat:
        return None
    if first.seat is not None or (one_line and not first.move.startswith("buy")):
        for steps, move in wording.ONE_MOVE.items():
            if found := re.fullmatch(steps, f"{first.move}; {second.move}"):
                return first._replace(move=found.expand(move))
    return None


def read_wild(wild: object) -> Card | int | None:
    """The open joker, or else its rank."""
    if is_blank(wild):
        return None
    try:
        return read_card(str(wild))
    except CardError:
        return read_rank(wild)
