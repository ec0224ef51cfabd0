"""What a player sees in the cards. All of it is exact, and comes from the view alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from rummylab.analysis.moves.weighing import Weighed
from rummylab.bots.near_melds import makes_a_meld, partners, stretches
from rummylab.cards import CARDS, JOKER, Card, Cards, without
from rummylab.engine import Move, View
from rummylab.engine.ending_a_turn import swaps, swaps_of
from rummylab.engine.hidden.inference import CardTracker, unseen
from rummylab.engine.knowledge import Duties
from rummylab.engine.melding import after, may_lay_off, melds_freely
from rummylab.engine.position import left_of
from rummylab.errors import IllegalMove, counted
from rummylab.melds.laying import fits
from rummylab.melds.meld import Meld, can_be_natural
from rummylab.optimiser import MAX_CARDS, Arrangement, arrange, cards_missing, in_order

#: With so few cards, a player may go out at any turn.
FEW_CARDS = 3
#: In points, how loath a player is to throw a card with a partner, and to put a wild card down.
PARTNER, WILD = 5, 100


def kind_of(card: Card, mate: Card) -> str:
    return "set" if mate.rank == card.rank else "run"


class Reading:
    """The table from one seat: where the cards are, and what the others have shown."""

    def __init__(self, view: View) -> None:
        self.view, self.rules = view, view.rules
        self.others = left_of(view.seat, view.playing)[:-1]
        #: "You has two cards" would not do, so a seat of that name goes by its part.
        self.names = ["your opponent" if n in ("You", "Me", "I") else n for n in view.players]
        tracker = CardTracker(view)
        self.known, self.stock = tracker.known, tracker.stock
        #: By card, the copies that may still come. Where any discard may be taken, those count.
        self.live = unseen(view, self.known)
        buried, pile = view.start.position.buried, view.discards
        self.pile = pile[: buried.start] + pile[buried.stop :]
        self.in_reach = set(self.pile if view.rules.draw.deep_draw else ())
        for card in self.pile if self.in_reach else ():
            self.live[card] += 1
        self.hand = Holding(view, drawn=view.decision == "play")

    def copies(self, cards: Iterable[Card]) -> Cards:
        """Every live copy of these cards."""
        return in_order([card for card in set(cards) for _ in range(self.live[card])])

    def gone(self, cards: Iterable[Card]) -> Cards:
        """Every copy of these cards that is seen to be outside the hand."""
        away = {c: self.view.packs - self.live[c] - self.view.hand.count(c) for c in cards}
        return in_order(list(Counter(away).elements()))

    def picked_up(self, seat: int) -> Cards:
        """What the seat was seen to take from the discards, and still holds."""
        moves = (transfer for event in self.view.history for transfer in event.transfers)
        taken = {c for t in moves if (t.source, t.target) == ("discards", seat) for c in t.cards}
        taken.update(self.view.start.position.seen_in_hand(seat))
        return in_order([card for card in self.known[seat] if card in taken])

    def threw(self, seat: int) -> Cards:
        """The seat's discards, oldest first."""
        earlier = self.view.start.position.threw
        events = (e for e in self.view.history if e.seat == seat and e.move.action == "discard")
        return Cards([*(earlier[seat] if earlier else ()), *(e.cards[0] for e in events)])

    @property
    def turn(self) -> int:
        """Which of its own turns the seat is in, from 1."""
        view = self.view
        return (view.start.turns_gone + max(view.turn, 1) - 1) // sum(view.start.before.playing) + 1

    def kinds(self, seat: int) -> set[str]:
        """Whether the seat is collecting sets, runs, both or neither."""
        view, contracts = self.view, self.rules.contracts
        if contracts and not view.down[seat]:
            return {part.kind for part in contracts[view.steps[seat] - 1].parts}
        return {"set", "run"} if not contracts or self.rules.laying.extra_melds else set()

    def ways(self, card: Card, seat: int) -> list[frozenset[Card]]:
        """Each smallest group that the seat could be holding, and that would meld with the card."""
        kinds, known = self.kinds(seat), self.known[seat]
        ways = (way for way in partners(self.rules)[card] if kind_of(card, min(way)) in kinds)
        return [way for way in ways if all(self.live[each] or each in known for each in way)]

    @property
    def hurry(self) -> str:
        """Why the hand may end at any turn, as a sentence to go before another. Or nothing."""
        view, rules = self.view, self.rules
        seat = min(self.others, key=view.counts.__getitem__)
        if rules.finish.ending == "out" and (held := view.counts[seat]) <= FEW_CARDS:
            cards = f"only {counted(held, 'card')}" if held else "no cards"
            return f"{self.names[seat]} has {cards} left. "
        runs_out = rules.draw.empty_stock == "score" and view.stock <= len(view.players)
        return f"The stock is down to {counted(view.stock, 'card')}. " if runs_out else ""

    def tempts(self, move: Move) -> int:
        """How readily a player thinks of it: to put naturals down, or throw a high, lone card."""
        hand, wild = self.hand, self.rules.wild
        points = sum(-WILD if wild[card] else self.rules.values[card] for card in move.cards)
        if move.action not in ("discard", "give") or len(hand.cards) > MAX_CARDS:
            return points * (move.action in ("meld", "lay"))
        card, loose = move.cards[0], hand.loose
        if wild[card] or card not in loose:
            return -PARTNER * len(hand.cards)
        if hand.contract:
            return points - PARTNER * len(without(mates := hand.mates(card), {card} & {*mates}))
        alone = loose.count(card) > 1 or not self.kinds(self.view.seat)
        return points - PARTNER * (0 if alone else len(hand.neighbours(card) & set(loose)))

    def to_win(self, seat: int) -> int:
        """The points that the seat needs, in a race to one target. Otherwise 0."""
        rules, match = self.rules, self.rules.match
        if match.format != "target" or rules.scores_three_games or rules.lowest_wins:
            return 0
        return max(match.target + match.pass_target - self.view.totals[seat], 1)


class Holding:
    """The hand of a view, free of this turn's duties. If it has `drawn`, a card has still to go."""

    def __init__(self, view: View, *, drawn: bool = False) -> None:
        self.view = view = view._replace(duties=Duties())
        self.rules, self.cards, self.drawn = view.rules, view.hand, drawn
        self.table = view.melds if may_lay_off(view) else ()
        #: The contract that it has still to make.
        self.contract = None if view.down[view.seat] else view.contract
        self.naturals = Cards(card for card in view.hand if not view.rules.wild[card])
        self.wild, self.shows = self.naturals != view.hand, view.rules.finish.ending == "show"

    def of(self, cards: Iterable[Card], *, drawn: bool = False) -> Holding:
        """Other cards, at the same table."""
        return Holding(self.view._replace(hand=Cards(cards)), drawn=drawn)

    @cached_property
    def laid(self) -> Arrangement:
        """At its best. Short of a contract, that is the melds that it has so far."""
        if self.contract and not self.short:
            return arrange(self.cards, self.rules, self.contract)
        new_melds = bool(self.contract) or melds_freely(self.view)
        return arrange(self.cards, self.rules, table=self.table, new_melds=new_melds)

    @cached_property
    def loose(self) -> Cards:
        """What is left over, once any wild card on the table has been swapped out and played."""
        for move in swaps(self.view):
            with suppress(IllegalMove):
                return Holding(after(self.view, move)[0]).loose
        return self.laid.leftover

    @property
    def melded(self) -> int:
        return len(self.cards) - len(self.loose)

    def meld_with(self, card: Card) -> Meld | None:
        """The meld that holds the card, or the one on the table that it would be played on."""
        swapped = swaps_of(card, self.view) if card not in self.loose else ()
        numbers = [n for each, n, _ in self.laid.lay_offs if each == card]
        onto = [self.view.melds[n - 1] for n in numbers + [m.number or 0 for m in swapped]]
        return next(iter([meld for meld in self.laid.melds if card in meld] + onto), None)

    @cached_property
    def pure_runs(self) -> list[Meld]:
        return [meld for meld in self.laid.melds if meld.kind == "run" and meld.pure]

    @property
    def lacks_pure_run(self) -> bool:
        return self.shows and self.rules.finish.pure_runs_needed > 0 and not self.pure_runs

    @cached_property
    def short(self) -> int:
        """Of the contract or a show. With neither to make, 0."""
        if not self.contract and not self.shows:
            return 0
        discards = int(self.drawn and (not self.contract or self.contract.whole_hand))
        return cards_missing(self.cards, self.rules, self.contract, discards=discards)

    def mates(self, card: Card) -> Cards:
        """The most natural cards that could be in one meld of the contract with this one."""
        held, groups = self.naturals, [list[Card]()]
        for kind, size in self.contract.parts if self.contract else ():
            if kind == "set":
                groups.append([each for each in held if each.rank == card.rank])
            else:
                runs = (run for run in stretches(size, self.rules) if card in run)
                groups += [[c for c in run if c != card and c in held] for run in runs]
        return in_order(max(groups, key=len))

    def neighbours(self, card: Card) -> set[Card]:
        """The natural cards held that could be in a smallest meld with this one."""
        return set(self.naturals) & set().union(*partners(self.rules)[card])

    @cached_property
    def outs(self) -> dict[Card, set[Card]]:
        """Each out, and the cards that it would bring into melds, however they are regrouped."""
        rules, found = self.rules, dict[Card, set[Card]]()
        if self.lacks_pure_run:
            held = {card for card in self.cards if can_be_natural(card, rules)}
            for run in map(set, stretches(rules.melds.min_run, rules)):
                if len(lacks := run - held) == 1 and can_be_natural(out := min(lacks), rules):
                    found.setdefault(out, set()).update(run & held)
            return found
        if self.contract:
            more = {c: self.of((*self.cards, c), drawn=True) for c in self.draws()}
            return {card: set() for card, hand in more.items() if hand.short < self.short}
        # With a wild card to spare any card would do, so here each card stands only for itself.
        now = Holding(self.view._replace(rules=(rules := replace(rules, open_rank=None))))
        loose = Counter((now := now.of(now.naturals)).laid.leftover)
        for out in now.draws(near=True):
            if len((then := now.of((*now.cards, out))).laid.leftover) <= loose.total():
                found[out] = set(loose - Counter(then.laid.leftover))
                # It may have other uses than the best arrangement shows.
                for way in partners(rules)[out] if melds_freely(now.view) else ():
                    if way <= set(now.cards) and way & loose.keys() - found[out]:
                        gains = len(now.of(without(now.cards, way)).laid.leftover) <= loose.total()
                        found[out].update(card for card in way if gains and card in loose)
            elif then.melded > now.melded:  # by a swap, whose wild card might meld any of them
                found[out] = set()
        return found

    def draws(self, *, near: bool = False) -> list[Card]:
        """The natural cards that could come. If `near`, those that meld with the hand or table."""
        rules, held = self.rules, [*self.cards, *(card for meld in self.table for card in meld)]
        cards = (c for c in CARDS if not rules.wild[c] and self.cards.count(c) < self.view.packs)
        return [card for card in cards if not near or makes_a_meld(card, held, rules)]


class Choice:
    """A move, what the playouts made of it, and the hand before and after it."""

    def __init__(self, reading: Reading, figures: Weighed, rival: Move) -> None:
        view, move = reading.view, figures.move
        self.reading, self.view, self.rules, self.figures = reading, view, view.rules, figures
        self.move, self.action, self.rival = move, move.action, rival.action
        self.thrown = [*rival.cards] * (rival.action == "discard")  # by its rival
        self.before, self.next_player = reading.hand, reading.names[reading.others[0]]
        #: The cards that it brings or gives up, as far as they are seen.
        self.cards, self.after = move.cards, self.before
        if move.action in ("take", "buy"):
            self.cards = Cards(view.discards[-(move.number or 1) :])
            self.after = self.before.of(view.hand + self.cards, drawn=True)
        elif move.action in ("meld", "lay", "swap"):
            self.after = Holding(after(view, move)[0], drawn=True)
        elif move.card:
            self.cards = Cards([move.card])
            self.after = self.before.of(without(view.hand, self.cards))
        self.card = self.cards[0] if self.cards else JOKER  # never spoken of, if it has none
        self.name, self.wilds = self.card.subject, [c for c in self.cards if view.rules.wild[c]]

    @property
    def short_words(self) -> str:
        goal = "the contract" if self.before.contract else "a show"
        return f"{counted(self.after.short, 'card')} short of {goal}"

    @property
    def melded_lost(self) -> int:
        """How many fewer cards it leaves in melds. Until a contract is down, those mean little."""
        played = len(self.cards) * (self.action in ("meld", "lay"))
        lost = self.before.melded - self.after.melded - played
        return 0 if self.before.contract else max(lost, 0)

    @property
    def breaks(self) -> bool:
        """Whether it parts with a card that a meld needs, though a wild card may take its place."""
        firm = any(self.card in meld and meld.pure for meld in self.before.laid.melds)
        firm = firm and not (self.before.lacks_pure_run or self.card in self.after.cards)
        parts = self.action in ("discard", "give") and not self.before.contract
        return parts and (firm or self.melded_lost > 0)

    @property
    def fits(self) -> Meld | None:
        """A meld on the table that its card could be laid off on, by whoever may."""
        return next((meld for meld in self.view.melds if fits(self.card, meld, self.rules)), None)

    @property
    def dead(self) -> Cards:
        """Its dead outs, if they are enough to matter and few enough to name."""
        dead = self.reading.gone(self.outs - {self.card})
        return dead if len(self.live) <= 2 * len(dead) <= 10 else Cards()

    @property
    def live(self) -> Cards:
        return self.reading.copies(self.outs)

    @cached_property
    def outs(self) -> set[Card]:
        """The outs that would meld its card. Short of a contract, those that only it adds."""
        with_it, rest = sorted((self.before, self.after), key=lambda hand: -len(hand.cards))
        if self.rules.wild[self.card] or (with_it.contract and with_it.short != rest.short):
            return set()
        if with_it.contract:
            return with_it.outs.keys() - rest.outs.keys() if rest.short else set()
        outs = {} if self.card in rest.cards else with_it.outs
        return {out for out, melded in outs.items() if self.card in melded}

    @property
    def loosened(self) -> Cards:
        """The cards that were in melds, and that it leaves out of them."""
        was = Counter([*self.before.loose, *self.cards])
        return in_order(list((Counter(self.after.loose) - was).elements()))
