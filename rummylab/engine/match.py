"""A match: hands in a row, and the record of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rummylab.cards import Card, Cards
from rummylab.engine.events import Event
from rummylab.engine.hand import Hand
from rummylab.engine.hidden.followed import FollowedHand, as_dealt
from rummylab.engine.luck import Luck
from rummylab.engine.moves import REJOIN, Move
from rummylab.engine.position import UNSEEN, Position, check_dealt, check_set_up, deal, left_of
from rummylab.engine.scoring import DEALT_AGAIN, Line, Result
from rummylab.engine.standings import Standings
from rummylab.errors import IllegalMove, RummyError, whole_number
from rummylab.rules import Rules


class HandRecord(NamedTuple):
    before: Standings
    position: Position
    standing_cut: tuple[Line, ...] | None  # in a replayed hand, what its first cut scored
    events: tuple[Event, ...]
    result: Result | None  # None while the hand is in play


class LazyHands(Sequence[HandRecord]):
    """Hands whose events are `built` when one is first looked at.

    Each of the `outlines` has all but its events, and of its result only what a score sheet needs.
    """

    def __init__(
        self, outlines: Sequence[HandRecord], moves: int, built: Callable[[], Sequence[HandRecord]]
    ) -> None:
        self.outlines, self.moves, self._built = outlines, moves, built

    @cached_property
    def _hands(self) -> tuple[HandRecord, ...]:
        self.outlines = hands = tuple(self._built())
        return hands

    def __getitem__(self, index: Any) -> Any:
        return self._hands[index]

    def __len__(self) -> int:
        return len(self.outlines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._hands == tuple(other)

    def __hash__(self) -> int:
        return hash(self._hands)

    def __repr__(self) -> str:
        return repr(self._hands)


class Record(NamedTuple):
    """All that happened in a match. It needs no preset and no random generator to replay."""

    rules: Rules
    players: tuple[str, ...]
    seed: int
    number: int  # which of the seed's matches this is
    hands: Sequence[HandRecord]
    standings: Standings
    known_seat: int | None = None  # in a followed match, the only seat whose cards were all seen
    #: By seat, "person", "own bot" or a built-in bot's name, if a table or the arena seated them.
    played_by: tuple[str, ...] = ()
    moves_given: int = 0  # how many had been made when a table began to save the match

    def __eq__(self, other: object) -> bool:
        """The same deals and moves are the same match, whoever is known to have made them."""
        return isinstance(other, Record) and self[:-2] == other[:-2]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:-2])

    @property
    def outlines(self) -> Sequence[HandRecord]:
        """The hands, as far as they are known without building any events."""
        return self.hands.outlines if isinstance(self.hands, LazyHands) else self.hands

    def standings_after(self, hands: int) -> Standings:
        """As they stood after so many `hands`."""
        return self.hands[hands].before if hands < len(self.hands) else self.standings

    def numbered(self) -> list[tuple[int, HandRecord, Standings]]:
        """Each hand, between its number from 1 and the standings after it."""
        return [(n, hand, self.standings_after(n)) for n, hand in enumerate(self.hands, 1)]

    @property
    def moves(self) -> int:
        """How many there have been."""
        hands = self.hands
        return hands.moves if isinstance(hands, LazyHands) else sum(len(h.events) for h in hands)


class Match:
    """Call `deal`, then `play` while `in_play`, and again until `standings.over`.

    A hand stays in play after it is scored, until those whom it put out of a pool have said
    whether they rejoin. Their answers are its last events.
    """

    hand: Hand
    played_by: tuple[str, ...] = ()
    moves_given = 0

    def __init__(
        self,
        rules: Rules,
        players: tuple[str, ...],
        seed: int,
        number: int = 1,
        start: Standings | None = None,
        known_seat: int | None = None,
    ) -> None:
        self.known_seat = known_seat
        self.rules, self.players, self.seed, self.number = rules, players, seed, number
        self.standings = start or Standings.start(len(players))
        self.finished: list[HandRecord] = []
        self.in_play = False

    @property
    def record(self) -> Record:
        unscored = self.in_play and not self.hand.result
        hands = (*self.finished, self._hand_record()) if unscored else tuple(self.finished)
        heading = self.rules, self.players, self.seed, self.number
        seats = self.known_seat, self.played_by, self.moves_given
        return Record(*heading, hands, self.standings, *seats)

    @property
    def luck(self) -> Luck:
        """That of the hand in play, or else of the next."""
        return Luck(self.seed, self.number, len(self.finished) + 1)

    @property
    def replays_a_hand(self) -> bool:
        """Whether the last hand ran out of cards, and is to be played again with another pack."""
        result = self.finished[-1].result if self.finished else None
        return result is not None and result.ending == "replayed"

    def deal(self, position: Position | None = None) -> None:
        """Start the next hand. A given position is checked; only the first may be a set-up."""
        self._deal_is_due()
        if position is None:
            position = self.next_deal()
        elif self.finished:
            dealer = self._dealer(self.luck, drawn=position.dealer)
            check_dealt(position, deal(self.rules, self.standings, dealer, self._pack()))
        else:
            check_set_up(position, self.rules, self.standings.playing)
        self.begin(position, self._standing_cut())

    def next_deal(self) -> Position:
        """The deal that is due, as the seed has it."""
        luck = self.luck
        pack = luck.shuffled(self._pack(), "deal")
        return deal(self.rules, self.standings, self._dealer(luck), pack)

    def add(self, hand: HandRecord) -> bool:
        """Score a hand that was played elsewhere, unless a replay or an offer to rejoin follows."""
        assert hand.result is not None
        standings = self.standings.after(hand.result, self.rules)
        if standings.may_rejoin or hand.result.ending == "replayed":
            return False
        self.finished.append(hand)
        self.standings = standings
        return True

    def deal_as_seen(
        self, cards: Cards, upcard: Card | None, wild: Card | int | None, first: int
    ) -> None:
        """Start a followed hand with the known seat's cards. `wild` is a joker or its rank."""
        assert self.known_seat is not None
        self._deal_is_due()
        if not self.standings.playing[first]:
            raise RummyError(f"{self.players[first]} is out of the pool, so cannot play first.")
        dealer = left_of(first, self.standings.playing)[-2]
        unseen = deal(self.rules, self.standings, dealer, [UNSEEN] * len(self._pack()))
        position = as_dealt(unseen, self.rules, self.known_seat, cards, upcard, wild)
        self.begin(position, self._standing_cut())

    def next_first(self) -> int | None:
        """Who plays first in the next hand, or None if the players draw for the deal."""
        last = self.finished[-1].result if self.finished else None
        if not last or (self.rules.deal.next_dealer == "draw" and last.ending not in DEALT_AGAIN):
            return None
        return left_of(self._dealer(self.luck), self.standings.playing)[0]

    def hand_size(self, first: int | None) -> int:
        """How many cards the known seat is dealt if `first` begins, without any extra card."""
        playing, steps = self.standings.playing, self.standings.steps
        size = self.rules.hand_size(len(playing), steps[left_of(first or 0, playing)[-2:][0]])
        return size if playing[self.known_seat or 0] else 0

    def _deal_is_due(self) -> None:
        if self.in_play or self.standings.over:
            raise RummyError("No deal is due: a hand is in play, or the match is over.")

    def _standing_cut(self) -> tuple[Line, ...] | None:
        """If a hand is to be replayed, what its cut scored."""
        return tuple(self.hand.lines) if self.replays_a_hand else None

    def play(self, move: Move | str) -> Event:
        if not self.in_play:
            raise self._no_hand()
        event = self.hand.play(move)
        if self.hand.result:
            self._score(self.hand.result, event)
        return event

    def replay(self, move: Move | str, luck: int | Cards | None) -> Event:
        """Play a recorded move, with the luck that it had then."""
        if not self.in_play:
            raise self._no_hand()
        event = self.hand.replay(move, luck)
        if self.hand.result:
            self._score(self.hand.result, event)
        if event.luck != luck and self.known_seat is None:
            raise RummyError("The record has a cut or a reshuffle where the rules have none.")
        return event

    def copy(self) -> Match:
        twin = object.__new__(Match)
        twin.__dict__ = self.__dict__ | {"finished": self.finished.copy()}
        if self.in_play or self.finished:
            twin.hand = self.hand.copy()
        return twin

    @classmethod
    def resume(cls, record: Record, hand: int | None = None, moves: int | None = None) -> Match:
        """The match as it stood after so many moves of a hand (from 1). By default, its end."""
        if not isinstance(record, Record):
            raise RummyError(f"Give a record, such as game.record, not {record!r:.60}.")
        last = len(record.hands)
        index = whole_number(last if hand is None else hand, "hand", 1, last) - 1
        played = record.hands[index]
        if moves is not None:
            moves = whole_number(moves, "moves", -len(played.events), len(played.events))
        match = cls(
            record.rules,
            record.players,
            record.seed,
            record.number,
            played.before,
            record.known_seat,
        )
        match.finished = list(record.hands[:index])
        match.played_by, match.moves_given = record.played_by, record.moves_given
        match.begin(played.position, played.standing_cut)
        for event in played.events[:moves]:
            match.replay(event.move, event.luck)
        return match

    def begin(self, position: Position, standing_cut: tuple[Line, ...] | None) -> None:
        """Start a hand from a position that is known to be sound."""
        start = self.rules, self.players, self.standings, position, self.luck, standing_cut
        self.hand = (
            Hand(*start) if self.known_seat is None else FollowedHand(self.known_seat, *start)
        )
        self.in_play = True
        if self.played_by:
            self.hand.note_players(self.played_by)

    def _no_hand(self) -> IllegalMove:
        return IllegalMove("The game is over." if self.standings.over else "No hand is dealt.")

    def _score(self, result: Result, last: Event) -> None:
        if self.standings.may_rejoin:
            self.finished[-1] = self._hand_record()
            self.standings = self.standings.after_answer(last.seat, last.move == REJOIN)
        else:
            self.finished.append(self._hand_record())
            self.standings = self.standings.after(result, self.rules)
        self.in_play = bool(self.standings.may_rejoin)
        if self.in_play:
            self.hand.ask_who_rejoins(self.standings)

    def _hand_record(self) -> HandRecord:
        hand = self.hand
        return HandRecord(
            hand.before, hand.position, hand.standing_cut, tuple(hand.events), hand.result
        )

    def _pack(self) -> Cards:
        seats = len(self.players)
        extra_packs = self.hand.packs + 1 - self.rules.packs(seats) if self.replays_a_hand else 0
        return self.rules.pack(seats, extra_packs)

    def _dealer(self, luck: Luck, drawn: int | None = None) -> int:
        rule, playing = self.rules.deal.next_dealer, self.standings.playing
        last = self.finished[-1] if self.finished else None
        if last and last.result and last.result.ending in DEALT_AGAIN:
            return last.position.dealer
        if not last or not last.result or rule == "draw":
            # Drawing for the lowest card, with ties drawn again, picks each seat equally often.
            seats = left_of(-1, playing)
            if drawn is not None and drawn in seats:
                return drawn
            return luck.stream("dealer").choice(seats)
        seats, winner = left_of(last.position.dealer, playing), last.result.winner
        if rule == "winner" and winner is not None and winner in seats:
            return winner
        if rule == "loser" and winner is not None:
            points, sign = last.result.points, 1 if self.rules.lowest_wins else -1
            return max((s for s in seats if s != winner), key=lambda seat: sign * points[seat])
        return seats[0]
