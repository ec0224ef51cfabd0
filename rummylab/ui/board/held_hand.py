"""A hand as its player holds it: the order, the groups and the selection."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

from rummylab.cards import Card, Cards, without
from rummylab.engine import Move, View
from rummylab.engine.ending_a_turn import opening_moves
from rummylab.engine.melding import must_open
from rummylab.engine.options import best_lay_down, endings, first_legal
from rummylab.engine.ways_to_win.knock import against_gin
from rummylab.melds.groups import readings
from rummylab.melds.meld import Group, Meld
from rummylab.optimiser import MAX_CARDS, arrange, as_grouped
from rummylab.rules import Rules

Order = Literal["suit", "rank"]


def best_order(view: View) -> Order:
    """Suits do not matter to a contract of sets alone."""
    contract = view.contract
    return "rank" if contract and all(part.kind == "set" for part in contract.parts) else "suit"


def sorted_cards(cards: Iterable[Card], rules: Rules, by: Order = "suit") -> Cards:
    """Wild cards go last, and suits alternate in colour."""

    def place(card: Card) -> tuple[int, ...]:
        rank = 13 if card.rank == 0 and rules.melds.ace == "high" else card.rank
        suit = (2, 3, 1, 0, 4)[card.suit]
        return (rules.wild[card], *((suit, rank) if by == "suit" else (rank, suit)))

    return Cards(sorted(cards, key=place))


def groups_of(rows: Iterable[Iterable[Card]]) -> tuple[Group, ...]:
    return tuple(Group(tuple(row)) for row in rows)


def melds_to_defend_on(view: View) -> tuple[Meld, ...]:
    defending = view.decision == "defend" and view.decider == view.seat
    return view.melds if defending and not against_gin(view) else ()


def best_opening(view: View) -> Move | None:
    """All the hand's best melds if they make an opening, or else any that do."""
    every = groups_of(arrange(view.hand, view.rules).melds)
    return first_legal(view, chain([Move("meld", groups=every)], opening_moves(view)))


def best_melds(view: View) -> Sequence[Sequence[Card]]:
    """Those of the hand's best knock, show or contract, or else of its least score."""
    rules, contract, best = view.rules, view.contract, None
    if len(view.hand) > MAX_CARDS:
        return ()
    if contract and view.down[view.seat]:
        return arrange(view.hand, rules).melds if rules.laying.extra_melds else ()
    if view.decider == view.seat and view.decision == "play":
        if rules.finish.ending != "out":
            best = next(iter(endings(view)), None)
        elif contract or must_open(view):
            best = best_lay_down(view) if contract else best_opening(view)
    if best:
        return [group.cards for group in best.groups]
    melds = arrange(view.hand, rules, contract, melds_to_defend_on(view)).melds
    if contract and not melds:
        kinds = {part.kind for part in contract.parts}
        return [meld for meld in arrange(view.hand, rules).melds if meld.kind in kinds]
    return melds


class HeldHand:
    """Each card held has an id of its own, so that two copies of a card can be told apart."""

    def __init__(self, groups: Iterable[Iterable[Card]] = ()) -> None:
        self._cards: list[Card] = []  # by id
        self.rows = [row for group in groups if (row := self._adopt(group))]
        self.selected: set[int] = set()

    def _adopt(self, cards: Iterable[Card]) -> list[int]:
        first = len(self._cards)
        self._cards += cards
        return list(range(first, len(self._cards)))

    @property
    def ids(self) -> list[int]:
        return [held for row in self.rows for held in row]

    @property
    def cards(self) -> Cards:
        return self.cards_of(self.ids)

    @property
    def groups(self) -> tuple[Group, ...]:
        return groups_of(map(self.cards_of, self.rows))

    @property
    def chosen(self) -> Cards:
        """The selected cards, from left to right."""
        return self.cards_of(held for held in self.ids if held in self.selected)

    def cards_of(self, ids: Iterable[int]) -> Cards:
        return Cards(self._cards[held] for held in ids)

    def split(self, *, selected: bool) -> tuple[Group, ...]:
        """The groups, with only their selected cards or only the others."""
        rows = ([held for held in row if (held in self.selected) == selected] for row in self.rows)
        return groups_of(self.cards_of(row) for row in rows if row)

    def find(self, cards: Iterable[Card]) -> set[int]:
        """Ids for those of the cards that are held: selected copies first, then the newest."""
        wanted, found = Counter(cards), set()
        for held in sorted(self.ids, key=lambda held: (held not in self.selected, -held)):
            if wanted[self._cards[held]] > 0:
                wanted[self._cards[held]] -= 1
                found.add(held)
        return found

    def select_groups(self, groups: Iterable[Group]) -> None:
        """Select the rows that hold exactly these groups."""
        wanted = [sorted(group.cards) for group in groups]
        for row in self.rows:
            if (cards := sorted(self.cards_of(row))) in wanted:
                wanted.remove(cards)
                self.selected.update(row)

    def keep_up(self, view: View, *, finds_melds: bool = False) -> None:
        """Hold exactly the view's cards, disturbing the player's groups as little as possible.

        If it `finds_melds`, new cards that make better melds do regroup the hand.
        """
        rules, hand = view.rules, Counter(view.hand)
        if gone := self.find((Counter(self.cards) - hand).elements()):
            self._lift(gone)
            self.selected = set()
        if not (new := list((hand - Counter(self.cards)).elements())):
            return
        if not self.rows:
            self.rows = [self._adopt(sorted_cards(new, rules, best_order(view)))]
        elif readings(self.groups[-1], rules):
            self.rows.append(self._adopt(new))
        else:
            self.rows[-1] += self._adopt(new)
        if finds_melds and arrange(view.hand, rules).score < as_grouped(self.groups, rules).score:
            self.auto_arrange(view)

    def auto_arrange(self, view: View) -> None:
        melds = best_melds(view)
        loose = without(view.hand, [card for meld in melds for card in meld])
        self.regroup([*melds, sorted_cards(loose, view.rules, best_order(view))])

    def lay_out(self, view: View) -> None:
        """For a hand that nobody is handling: as it was laid down, or until then at its best."""
        self.keep_up(view)
        own = [event.move for event in view.history if event.seat == view.seat]
        if own and own[-1].action in ("show", "arrange", "defend") and view.playing[view.seat]:
            self.regroup(group.cards for group in own[-1].groups)
        elif view.hand:
            self.auto_arrange(view)

    def regroup(self, groups: Iterable[Iterable[Card]]) -> None:
        """Lay the same cards out in these groups. Any that they leave out come last.

        A card that is not held is passed over.
        """
        spare, rows = self.ids, []
        for group in groups:
            row = []
            for card in group:
                if copies := [held for held in spare if self._cards[held] is card]:
                    row.append(copies[0])
                    spare.remove(copies[0])
            rows.append(row)
        self.rows, self.selected = [row for row in (*rows, spare) if row], set()

    def sort(self, rules: Rules, by: Order) -> None:
        """Melds stay as they are, and all the other cards are sorted into one group."""
        melds = [group.cards for group in self.groups if readings(group, rules)]
        loose = [card for g in self.groups if not readings(g, rules) for card in g.cards]
        self.regroup([*melds, sorted_cards(loose, rules, by)])

    def group_selected(self, rules: Rules) -> None:
        """The selected cards become a group, in a meld's order, after the melds on the left."""
        ids = [held for held in self.ids if held in self.selected]
        if not ids:
            return
        if melds := readings(Group(tuple(self.cards_of(ids))), rules):
            spare, ids = ids, []
            for card in melds[0]:
                ids.append(spare.pop(self.cards_of(spare).index(card)))
        self._lift(set(ids))
        loose = (n for n, group in enumerate(self.groups) if not readings(group, rules))
        self.rows.insert(next(loose, len(self.rows)), ids)
        self.selected = set()

    def place(self, ids: Iterable[int], beside: int, *, after: bool, apart: bool) -> None:
        """Move cards next to another: into its group, or `apart` as a group next to that one."""
        moved = [held for held in self.ids if held in set(ids)]
        if not moved or beside not in self.ids:
            return
        # Blanks keep the places, since the cards may be dropped beside one of themselves.
        number = next(n for n, row in enumerate(self.rows) if beside in row)
        index = self.rows[number].index(beside) + after
        self.rows = [[-1 if held in moved else held for held in row] for row in self.rows]
        if apart:
            self.rows.insert(number + after, moved)
        else:
            self.rows[number][index:index] = moved
        self._lift({-1})
        self.selected -= set(moved)

    def nudge(self, held: int, *, right: bool) -> None:
        """Move a card one place. At a group's edge it joins the next, or starts one."""
        ids = self.ids
        if held not in ids:
            return
        index, was_selected = ids.index(held) + (1 if right else -1), set(self.selected)
        if index not in range(len(ids)):
            self.place([held], held, after=right, apart=True)
        else:
            together = any(held in row and ids[index] in row for row in self.rows)
            self.place([held], ids[index], after=right == together, apart=False)
        self.selected = was_selected

    def obey(self, gesture: Mapping[str, Any]) -> bool:
        """Follow a gesture from the browser, if it only selects or rearranges. Says if it did."""
        ids = set(gesture.get("ids", ())) & set(self.ids)
        match gesture["do"]:
            case "select":
                self.selected = self.selected | ids if gesture["on"] else self.selected - ids
            case "place":
                self.place(ids, gesture["beside"], after=gesture["after"], apart=gesture["apart"])
            case "nudge":
                self.nudge(gesture["id"], right=gesture["right"])
            case _:
                return False
        return True

    def _lift(self, ids: set[int]) -> None:
        rows = ([held for held in row if held not in ids] for row in self.rows)
        self.rows = [row for row in rows if row]
