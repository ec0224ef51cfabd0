"""Matches as the lines of a saved game."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rummylab.cards import Cards
from rummylab.engine import Event, HandRecord, Position, Record, Result, Standings
from rummylab.errors import RummyError
from rummylab.records.jsonl.lines import (
    FORMAT,
    DealLine,
    Header,
    MatchLine,
    MoveLine,
    ResultLine,
    RulesLine,
    SeenDealLine,
    encode,
)
from rummylab.records.plain.entries import deal_of, move_text, wild_text
from rummylab.rules import Rules


def lines_of(records: Iterable[Record]) -> Iterator[bytes]:
    """A whole file."""
    yield encode(Header("log", FORMAT))
    rules = None
    for record in records:
        yield opening(record, rules)
        rules = record.rules
        for number, hand, after in record.numbered():
            yield from hand_lines(number, hand, after, record.known_seat)


def opening(record: Record, rules_before: Rules | None) -> bytes:
    """The line that starts a match, under its rules unless the match before had the same."""
    rules, start = record.rules, record.standings_after(0)
    line = MatchLine(record.players, record.seed, record.number, record.known_seat)
    line.played_by, line.moves_given = record.played_by, record.moves_given
    if any(start.totals):
        line.totals = start.totals
    if max(start.steps) > 1:
        line.steps = start.steps
    if start.hands_dealt:  # an imagined match may begin at a later hand
        if record.hands[0].standing_cut is not None or start.rejoins or start.games:
            raise RummyError(
                "This imagined game begins at a replayed hand, after a rejoin or part of the way "
                "through Hollywood's three games, and a log cannot. Pickle it instead."
            )
        line.hands_dealt, line.hands_scored = start.hands_dealt, start.hands_scored
        line.hands_won = start.hands_won
        line.out = tuple(seat for seat, still_in in enumerate(start.playing) if not still_in)
    if rules is rules_before or (rules == rules_before and rules.notes == rules_before.notes):
        return encode(line)
    # Among the settings, notes make an older release advise an upgrade, not report damage.
    settings = rules.settings | ({"notes": rules.notes} if rules.notes else {})
    return encode(RulesLine(rules.name, rules.title, rules.base, settings)) + encode(line)


def hand_lines(
    number: int, hand: HandRecord, after: Standings, known_seat: int | None
) -> Iterator[bytes]:
    """The deal, a line for each move, and any result."""
    if known_seat is None:
        yield _encoded_deal(number, hand.position)
        yield from map(_encoded_move, hand.events)
    else:
        cards, upcard, wild, _ = deal_of(hand.position, known_seat)
        shown = None if wild is None else wild_text(wild)
        yield encode(SeenDealLine(number, hand.position.mover, str(cards), _text_of(upcard), shown))
        yield from (encode(MoveLine(event.seat, move_text(event))) for event in hand.events)
    if hand.result and not after.may_rejoin:  # the totals depend on who rejoins
        yield encode(result_line(hand.result, after))


@lru_cache(maxsize=1)  # autosave asks for the hand in play at every move
def _encoded_deal(number: int, position: Position) -> bytes:
    line = DealLine(
        hand=number,
        dealer=position.dealer,
        mover=position.mover,
        hands=[str(Cards(hand)) for hand in position.hands],
        discards=str(Cards(position.discards)),
        stock=str(Cards(position.stock)),
        open_joker=_text_of(position.open_joker),
        knock_card=_text_of(position.knock_card),
        phase=None if position.phase == "deal" else position.phase,
        melds=tuple(str(meld.group._replace(kind=meld.kind)) for meld in position.melds),
        owners=position.owners,
        buys_left=position.buys_left or None,
        taken=_text_of(position.taken),
        buried=(position.buried.start, position.buried.stop) if position.buried else None,
        dice=_text_of(position.dice),
        picked_up=tuple(map(str, position.picked_up)),
        threw=tuple(map(str, position.threw)),
        turns=position.turns,
        first_upcard=_text_of(position.first_upcard),
        played=position.played,
        lines=position.lines,
        refills=position.refills,
    )
    return encode(line)


def _text_of(value: object) -> str | None:
    return None if value is None else str(value)


@lru_cache(maxsize=16_384)
def _encoded_move(event: Event) -> bytes:
    line = MoveLine(event.seat, str(event.move), cards_drawn(event))
    if isinstance(event.luck, int):
        line.lifted = event.luck
    else:
        line.new_stock = _text_of(event.luck)
    return encode(line)


def cards_drawn(event: Event) -> str | None:
    """The cards that a move brought, where its text does not name them all."""
    return str(Cards(event.cards)) if len(event.cards) > len(event.move.cards) else None


def result_line(result: Result, after: Standings) -> ResultLine:
    winners = list(after.winners) if after.over else None
    return ResultLine(
        result.ending, result.winner, list(result.points), list(after.totals), winners
    )
