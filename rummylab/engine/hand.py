"""One hand in play. The referee judges each move, its effect follows, and each seat is told."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Self

from rummylab.cards import Cards
from rummylab.engine.effects import EFFECTS
from rummylab.engine.events import Event, as_others_see
from rummylab.engine.knowledge import NO_DUTIES, Duties
from rummylab.engine.luck import Luck, RecordedLuck
from rummylab.engine.moves import Move
from rummylab.engine.position import Position, Start, still_buried
from rummylab.engine.referee import judge
from rummylab.engine.scoring import Line
from rummylab.engine.standings import Standings
from rummylab.engine.state import State
from rummylab.engine.view import View
from rummylab.rules import Rules

#: The fields that change in place. All the others are only ever replaced.
_CONTAINERS = (
    *("hands", "drawn", "stock", "discards", "aside", "first_played", "pending", "buys_left"),
    *("has_drawn", "shown", "lines", "events", "_histories"),
)


class Hand(State):
    """Call `play` for whoever heads `pending`, until `result` is set."""

    def __init__(
        self,
        rules: Rules,
        players: tuple[str, ...],
        before: Standings,
        position: Position,
        luck: Luck,
        standing_cut: tuple[Line, ...] | None = None,
    ) -> None:
        super().__init__(rules, players, before, position, luck)
        self.standing_cut = standing_cut
        self.lines += standing_cut or ()
        self.events: list[Event] = []
        self._histories: list[tuple[Event, ...]] = [()] * len(players)
        self._dice = luck.dice() if position.dice is None else position.dice
        counts = tuple(map(len, position.hands))
        self._start = Start(rules, before, standing_cut, position, counts, len(position.stock))
        self._see_start(still_buried(position.buried, rules, len(position.discards)))
        self._view: View | None = None  # the last one built: a bot and the referee share it

        mover = self.mover
        if position.phase == "play":
            taken = position.taken if self.hands[mover].count(position.taken) == 1 else None
            self.turn, self.pending, self.duties = 1, [("play", mover)], Duties(taken)
        elif position.phase == "draw":
            self.start_turn(mover, discarder=self.others(mover)[-1])
        elif rules.deal.cut_bonus and standing_cut is None:
            self.ask("cut", self.others(position.dealer)[-1:])
        else:
            self.first_turn()

    def play(self, move: Move | str) -> Event:
        view = self.view(self.pending[0][1] if self.pending else 0)
        move = judge(view, move)
        del self.pending[0]
        event = EFFECTS[move.action](self, view, move)
        self._tell(event, witness=view.claimant if move.action == "give" else None)
        return event

    def replay(self, move: Move | str, happened: int | Cards | None) -> Event:
        """Play a recorded move, with the cut or the reshuffle that it had then."""
        luck, self.luck = self.luck, RecordedLuck(happened)
        try:
            return self.play(move)
        finally:
            self.luck = luck

    def ask_who_rejoins(self, standings: Standings) -> None:
        """Once the hand is scored, those whom it put out decide with the new totals in view."""
        self.ask("rejoin", standings.may_rejoin)
        self.playing, self.totals, self._view = standings.playing, standings.totals, None
        arranged = {e.seat: e.move.groups for e in self.events if e.move.action == "arrange"}
        self._start = self._start._replace(
            last_hands=tuple(Cards(sorted(hand)) for hand in self.hands),
            arranged=tuple(arranged.get(seat, ()) for seat in range(len(self.players))),
        )
        self._see_start(self._buried)

    def copy(self) -> Self:
        """A hand of its own. What the containers hold never changes, so the two may share that."""
        twin = object.__new__(type(self))
        twin.__dict__ = fields = self.__dict__.copy()
        fields["_view"] = None
        for name in _CONTAINERS:
            fields[name] = fields[name].copy()
        return twin

    def view(self, seat: int) -> View:
        if self._view is not None and self._view.seat == seat:
            return self._view
        decision, decider = self.pending[0] if self.pending else (None, None)
        before, position = self.before, self.position
        view = View(
            rules=self.rules,
            players=self.players,
            seat=seat,
            hand=self.hands[seat],
            drawn=self.drawn[seat],
            hand_number=before.hands_dealt + 1,
            dealer=position.dealer,
            turn=self.turn,
            mover=self.mover,
            decider=decider,
            decision=decision,
            duties=self.duties if seat == self.mover else NO_DUTIES,
            counts=tuple(map(len, self.hands)),
            stock=len(self.stock),
            packs=self.packs,
            discards=Cards(self.discards),
            pile_closed=self.pile_closed,
            upcard_showing=self.upcard_showing,
            open_joker=position.open_joker,
            melds=self.melds,
            owners=self.owners,
            down=self.down,
            played=self.played,
            steps=before.steps,
            buys_left=tuple(self.buys_left),
            playing=self.playing,
            has_drawn=tuple(self.has_drawn),
            totals=self.totals,
            knock_limit=self.knock_limit,
            doubled=self.doubled,
            claimant=self.claimant,
            history=self._histories[seat],
            dice=self._dice + 8 * len(self.events) + seat,
            start=self._starts[seat],
        )
        self._view = _before_the_deal(view, self.pack_size) if decision == "cut" else view
        return self._view

    def _see_start(self, buried: range) -> None:
        self._buried = buried
        self._starts = tuple(self._start.seen_from(s, buried) for s in range(len(self.players)))

    def _tell(self, event: Event, witness: int | None) -> None:
        """Only the player and the witness see all the cards of a move, and nobody its luck."""
        self._view = None
        if self._buried:
            left = 0 if self.refills else len(self.discards)
            self._see_start(still_buried(self._buried, self.rules, left))
        event, in_full, in_public = _as_told(event)
        self.events.append(event)
        histories, seeing = self._histories, (event.seat, witness)
        for seat in range(len(histories)):
            histories[seat] += in_full if seat in seeing else in_public


def _before_the_deal(view: View, pack: int) -> View:
    """The cards' order is settled before the cut, but nobody has been dealt any."""
    counts, hands = (0,) * len(view.counts), (Cards(),) * len(view.counts)
    table = view.start.position._replace(
        hands=hands, discards=Cards(), open_joker=None, buried=range(0)
    )
    return view._replace(
        start=view.start._replace(position=table, counts=counts, stock=pack),
        hand=Cards(),
        counts=counts,
        stock=pack,
        discards=Cards(),
        open_joker=None,
        rules=replace(view.rules, open_rank=None) if view.open_joker else view.rules,
        knock_limit=view.rules.finish.knock_limit,
        doubled=False,
    )


@lru_cache(maxsize=2**14)
def _as_told(event: Event) -> tuple[Event, tuple[Event], tuple[Event]]:
    """The event for the record, and what it adds to its player's history and to the others'.

    Most events recur in every hand. One copy of each saves most of a long log's memory.
    """
    own = event if event.luck is None else event._replace(luck=None)
    return event, (own,), (as_others_see(own),)
