"""What a person means by some cards and a place: a move, or a question that settles which.

The move may be illegal. It is played all the same, so that the referee says why not.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple, TypeAlias

from rummylab.cards import RANK_NAMES, Card, Cards, labels, rank_label, without
from rummylab.engine import CALL, DRAW, DROP, PASS, Move, View
from rummylab.engine.melding import after, melds_freely, must_open
from rummylab.engine.options import best_lay_down, endings, legal
from rummylab.errors import IllegalMove
from rummylab.melds.groups import readings
from rummylab.melds.laying import LayOff, fits, lay_offs, meet_contract, ways_to_lay
from rummylab.melds.meld import Group, Meld
from rummylab.melds.opening import worth
from rummylab.optimiser import arrange, as_grouped
from rummylab.rules import Rules
from rummylab.ui.board.hand_scene import meaning_label, with_lay_offs
from rummylab.ui.board.held_hand import HeldHand, best_opening, groups_of, melds_to_defend_on
from rummylab.ui.board.narration import card_words

Intent: TypeAlias = "Move | Question"
Groups: TypeAlias = tuple[Group, ...]

_MOST_OFFERS = 4  # ways to go down, in one question


class Question(NamedTuple):
    text: str
    answers: Sequence[tuple[str, Move | Callable[[], object]]]
    warning: bool = False  # then no answer is the default
    otherwise: str = "Cancel"


def meant_by(view: View, held: HeldHand, target: str, *, dragged: bool) -> Intent | None:
    """What a click on a place means, or dropping the selected cards there."""
    place, _, number = target.partition(":")
    if view.decider != view.seat or view.decision == "cut":
        return Move("cut", number=view.exact_cut) if place == "stock" else DRAW
    if place == "stock":
        return PASS if view.decision in ("offer", "buy") else DRAW
    if place == "discards" and view.decision == "play":
        return Move("discard", one_card(held, "discard"))
    if place == "discards" and dragged:
        return Move("discard", held.chosen[0])
    if place == "discards" and view.decision == "call":
        return CALL
    if place == "discards":
        return Move("buy") if view.decision == "buy" else Move("take", number=int(number or 1))
    if place in ("seat", "meld") and view.decision == "give":
        seat = int(number) if place == "seat" else view.owners[int(number) - 1]
        if seat != view.mover:
            raise IllegalMove(f"Give the card to {view.players[view.mover]}, or pass.")
        return Move("give", one_card(held, "give"))
    if place == "meld":
        return lay_off(view, held, int(number))
    if place == "table" and len(held.chosen) > 1:
        if view.decision != "play" or view.rules.finish.ending != "out":
            return Move("meld", groups=held.split(selected=True))
        return meld(view, held)
    return None


def _spelt_out(groups: Sequence[Group]) -> str:
    return " / ".join(labels(group.cards) for group in groups)


def one_card(held: HeldHand, verb: str) -> Card:
    if len(held.chosen) != 1:
        raise IllegalMove(f"Select one card to {verb}.")
    return held.chosen[0]


def drop(view: View) -> Question:
    scoring = view.rules.scoring
    cost = scoring.middle_drop if view.has_drawn[view.seat] else scoring.first_drop
    text = f"Drop out of this hand? It costs {_cost_words(view, cost)}."
    return Question(text, [("Yes, drop", DROP)], True)


def _cost_words(view: View, points: int) -> str:
    match, total = view.rules.match, view.totals[view.seat] + points
    fatal = match.format == "pool" and total >= match.pool_limit
    return f"{points}, and {total} puts you out of the pool" if fatal else str(points)


def meld(view: View, held: HeldHand) -> Intent:
    """Lay the selected cards: as one meld if they make one, or else group by group."""
    if must_open(view) or (view.contract and not view.down[view.seat]):
        return go_down(view, held)
    return name_wilds(view, _as_selected(view, held))


def _as_selected(view: View, held: HeldHand) -> Groups:
    """The selected cards as the melds that they seem meant for, or else as they lie."""
    rules, whole, parts = view.rules, Group(tuple(held.chosen)), held.split(selected=True)
    contract = None if melds_freely(view) else view.contract
    if readings(whole, rules) and not contract:
        return (whole,)
    if len(parts) > 1 and all(readings(part, rules) for part in parts):
        return parts
    picked = arrange(held.chosen, rules, contract)  # from here and there
    if picked.leftover:  # then they are no contract, but the referee should judge their melds
        picked = arrange(held.chosen, rules)
    if not picked.melds:
        return (whole,)
    return groups_of(filter(None, [*picked.melds, picked.leftover]))


def go_down(view: View, held: HeldHand) -> Intent:
    """Lay a contract or an opening, whose melds go down together.

    The selected cards go down, with the player's other groups if they need them. Where that
    could be done in several ways, or only by regrouping or leaving some out, the table asks.
    """
    rules, verb = view.rules, "Go down" if view.contract else "Open"
    selected = _as_selected(view, held) if len(held.chosen) > 1 else ()
    chosen = [card for group in selected for card in group.cards]
    if selected and _could_be_laid(view, selected):
        return name_wilds(view, selected)
    melds = _melds_among(selected, rules)
    own = (*melds, *_melds_among(held.split(selected=False), rules)) if melds else ()
    own = own or _melds_among(held.groups, rules)
    ways = list(islice(_lay_downs(view, own, chosen), _MOST_OFFERS))
    # An opening may be of any size, so groups that were not selected are never added unasked.
    if ways and (not selected or (view.contract and len(ways) == 1)):
        return name_wilds(view, ways[0])
    tried = Move("meld", groups=selected or own or held.groups)
    why = "" if ways and view.contract else f"{view.check(tried).reason} "
    if not selected and not own:
        why = f"Your groups are not {'the contract' if view.contract else 'an opening'} yet. "
    if not ways and melds:
        rest = arrange(without(view.hand, Move("meld", groups=melds).cards), rules).melds
        ways = list(islice(_lay_downs(view, (*melds, *groups_of(rest)), chosen), 1))
    if not ways and (best := best_lay_down(view) if view.contract else best_opening(view)):
        return Question(f"{why}{verb} with {_spelt_out(best.groups)}?", [(verb, best)])
    if len(ways) == 1:
        answer = partial(name_wilds, view, ways[0])
        return Question(f"{why}{verb} with {_spelt_out(ways[0])}?", [(verb, answer)])
    answers = [(_spelt_out(way), partial(name_wilds, view, way)) for way in ways]
    return Question(f"{why}{verb} with which melds?", answers) if ways else tried


def _lay_downs(view: View, groups: Groups, chosen: Sequence[Card]) -> Iterator[Groups]:
    """Each legal choice among the groups that holds the chosen cards, the most points first."""
    sizes = [len(view.contract.parts)] if view.contract else range(1, len(groups) + 1)
    ways = {way: Move("meld", groups=way).cards for n in sizes for way in combinations(groups, n)}
    for way in sorted(ways, key=lambda way: -view.rules.value(ways[way])):
        if Counter(chosen) <= Counter(ways[way]) and _could_be_laid(view, way):
            yield way


def _melds_among(groups: Iterable[Group], rules: Rules) -> Groups:
    return tuple(group for group in groups if readings(group, rules))


def name_wilds(view: View, groups: tuple[Group, ...], settled: int = 0) -> Intent:
    """Ask what the wild cards stand for, in each group that could be laid in several ways."""
    for index in range(settled, len(groups)):
        ways: dict[object, tuple[str, tuple[Group, ...]]] = {}
        found = readings(groups[index], view.rules)
        # Wild cards alone can be dozens of runs, so those that overhang an end are left out.
        for way in [way for way in found if not all(way.wild) or all(way.meanings)] or found:
            named = (*groups[:index], way.group, *groups[index + 1 :])
            if _could_be_laid(view, named):
                ways.setdefault((way.kind, way.low, way.suit), (_way_words(way), named))
        if len(ways) > 1:
            answers = [
                (words, partial(name_wilds, view, named, index + 1))
                for words, named in ways.values()
            ]
            return Question(f"What does {labels(groups[index].cards)} stand for?", answers)
        for _, named in ways.values():
            groups = named
    return Move("meld", groups=groups)


def _could_be_laid(view: View, groups: tuple[Group, ...]) -> bool:
    # Blank names let a group of wild cards alone pass until its own question is asked.
    named = [g._replace(meanings=g.meanings or ("",) * len(g.cards)) for g in groups]
    try:
        if view.contract:
            melds = meet_contract(named, view.contract, view.rules)
        else:
            melds = tuple(_best_reading(group, view.rules) for group in named)
    except IllegalMove:
        return False
    return bool(view.check(Move("meld", groups=tuple(meld.group for meld in melds))))


def _best_reading(group: Group, rules: Rules) -> Meld:
    """The reading that does most for an opening."""
    return max(ways_to_lay(group, rules), key=lambda way: worth([way], rules))


def _way_words(way: Meld) -> str:
    if way.kind == "set":
        numbered = 0 < way.low < 10  # neither the ace nor a court card
        return f"Set of {rank_label(way.low) if numbered else RANK_NAMES[way.low]}s"
    places = zip(way.cards, way.wild, way.meanings, strict=True)
    return " ".join(
        meaning_label(meaning) if meaning else "★" if wild else card.label
        for card, wild, meaning in places
    )


def ways_to_lay_off(view: View, cards: Sequence[Card]) -> list[Move]:
    """Each legal way to put all these cards on one meld."""
    numbers = range(1, len(view.melds) + 1)
    if len(cards) != 1:
        moves = [way for number in numbers for way in _ways_onto(view, cards, number)]
        return legal(view, moves) if cards else []
    moves = [Move("lay", lay_offs=(lay,)) for lay in lay_offs(cards[0], view.melds, view.rules)]
    return legal(view, moves + [Move("swap", cards[0], number=number) for number in numbers])


def _ways_onto(view: View, cards: Sequence[Card], number: int) -> list[Move]:
    """One move for each different meld that the cards could make of this one."""
    grown = {(view.melds[number - 1], Cards(cards)): tuple[LayOff, ...]()}
    for _ in cards:
        # Which wild card lies where makes no difference, so each shape is followed once.
        shapes: dict[object, tuple[tuple[Meld, Cards], tuple[LayOff, ...]]] = {}
        for (meld, left), laid in grown.items():
            for card in dict.fromkeys(left):
                rest = without(left, [card])
                for longer, end in fits(card, meld, view.rules):
                    step = (longer, rest), (*laid, LayOff(card, number, end))
                    shapes.setdefault((longer.low, longer.wild, tuple(sorted(rest))), step)
        grown = dict(shapes.values())
    return [Move("lay", lay_offs=laid) for laid in grown.values()]


def meld_number(move: Move) -> int:
    return move.number or move.lay_offs[0].meld


def _onto(cards: Sequence[Card], number: int) -> Move:
    return Move("lay", lay_offs=tuple(LayOff(card, number) for card in cards))


def lay_off(view: View, held: HeldHand, number: int | None = None) -> Intent | None:
    """Put the selected cards on this meld, or on whichever they fit."""
    cards = held.chosen
    if not cards:
        raise IllegalMove("Select a card first, and then the meld to lay it off on.")
    if view.decision == "defend" and number:
        return _set_aside(view, held, number)
    ways = [way for way in ways_to_lay_off(view, cards) if number in (None, meld_number(way))]
    return which_way(view, cards, ways) if ways else _onto(cards, number or 1)


def which_way(view: View, cards: Sequence[Card], ways: Sequence[Move]) -> Intent:
    """The one way to put these cards on the table, or the question that picks among several."""
    if len(ways) == 1:
        return ways[0]
    answers = [(_place_words(view, way, ways), way) for way in ways]
    return Question(_where(view, cards, ways), answers)


def _where(view: View, cards: Sequence[Card], ways: Sequence[Move]) -> str:
    """If the card takes a wild's place, it is the wild that has a choice of ends."""
    if len(cards) > 1:
        return f"Where do {card_words(cards)} go?"
    if len({meld_number(way) for way in ways}) == 1 and (wild := _displaced(view, ways[0])):
        return f"{cards[0].label} replaces {wild.subject}. Which end does {wild.subject} move to?"
    return f"Where does {card_words(cards)} go?"


def _displaced(view: View, way: Move) -> Card | None:
    """The wild card that this lay-off pushes to an end of its run."""
    meld, card = view.melds[meld_number(way) - 1], way.cards[0]
    if way.action == "lay" and meld.kind == "run" and not view.rules.wild[card]:
        return dict(zip(meld.meanings, meld.cards, strict=True)).get(str(card))
    return None


def _set_aside(view: View, held: HeldHand, number: int) -> Move | None:
    """A defence is one move, in which loose cards are laid off. So these become loose."""
    loose = as_grouped(held.split(selected=False), view.rules).leftover
    table = melds_to_defend_on(view)
    best = arrange([*held.chosen, *loose], view.rules, table=table, new_melds=False)
    if not set(held.chosen) <= {lay.card for lay in best.lay_offs}:
        return _onto(held.chosen, number)._replace(action="defend")
    for card_id in sorted(held.selected):
        held.place([card_id], held.ids[-1], after=True, apart=True)
    return None


def _place_words(view: View, way: Move, ways: Sequence[Move]) -> str:
    number = meld_number(way)
    target = labels(view.melds[number - 1])
    if way.action == "swap":
        return f"Swap for the wild in {target}"
    both_ends = sum(other.action == "lay" and meld_number(other) == number for other in ways) > 1
    if not both_ends:
        return f"On {target}"
    if len(way.cards) > 1:
        return f"Make {_way_words(after(view, way)[0].melds[number - 1])}"
    end = f"{way.lay_offs[0].end} end"
    if not (wild := _displaced(view, way)):
        return f"{end.capitalize()} of {target}"
    if all(meld_number(other) == number for other in ways):
        return f"The {end}"
    return f"On {target}, moving {wild.subject} to the {end}"


def knock(view: View, held: HeldHand) -> Intent:
    """Knock with the selected card and the player's own groups, or offer the best knock."""
    card = held.chosen[0] if len(held.chosen) == 1 else None
    own = Move("knock", card, held.split(selected=False) if card else held.groups)
    if view.check(own):
        return own
    for best in legal(view, [Move("knock", card)]) if card else endings(view):
        deadwood = as_grouped(best.groups, view.rules).score
        discard = f"Discard {best.card.label} and knock" if best.card else "Knock"
        text = f"{discard} with {_spelt_out(best.groups)}, for deadwood {deadwood}?"
        return Question(text, [("Knock", best)])
    return own


def show(view: View, held: HeldHand) -> Intent:
    """A show is always confirmed, and a wrong one comes with a warning."""
    if len(held.chosen) != 1 and (valid := endings(view)) and valid[0].card:
        text = f"Close {valid[0].card.subject} and show {_spelt_out(valid[0].groups)}?"
        return Question(text, [("Yes, show", valid[0])])
    card = one_card(held, "close face down")
    own = Move("show", card, held.split(selected=False))
    if not view.check(own):
        return own
    shown = as_grouped(own.groups, view.rules)
    if shown.complete:
        return Question(f"Close {card.subject} and show your hand?", [("Yes, show", own)])
    loose = f"no meld holds {labels(shown.leftover)}"
    fault = loose if shown.qualifies else f"it lacks {shown.lacking}"
    cost = _cost_words(view, view.rules.scoring.wrong_show)
    text = f"As grouped this is a wrong show, which costs {cost}: {fault}."
    answers = [("Show anyway", own)]
    if arrange(without(view.hand, [card]), view.rules).complete:
        answers.insert(0, ("Regroup and show", Move("show", card)))
    return Question(text, answers, True)


def defend(view: View, held: HeldHand) -> Move:
    own = with_lay_offs(held.groups, view.rules, melds_to_defend_on(view))
    return Move("defend", None, own.groups, own.lay_offs)
