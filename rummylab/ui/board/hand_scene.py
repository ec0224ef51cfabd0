"""Cards, melds and a player's own hand, as the JSON that the browser paints."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace

from rummylab.cards import SUITS, Card, labels, rank_label, read_card, read_rank
from rummylab.errors import counted
from rummylab.melds.groups import best_reading, readings, why_not
from rummylab.melds.meld import Group, Meld
from rummylab.melds.opening import worth
from rummylab.optimiser import Arrangement, arrange, as_grouped, cards_missing
from rummylab.rules import Rules
from rummylab.rules.contracts import PAIR, Contract
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.shell import Scene


def meaning_label(meaning: str) -> str:
    """What a wild card stands for, as a sentence shows it: 10♥, or K in a set."""
    return read_card(meaning).label if len(meaning) > 1 else rank_label(read_rank(meaning))


def card_scene(card: Card, wild: bool = False, meaning: str = "") -> Scene:
    scene: Scene = {"n": int(card), "name": card.name}
    if meaning:
        label = meaning_label(meaning)
        spoken = read_card(meaning).name if len(meaning) > 1 else label
        suit = SUITS.find(meaning[1:] or "-")
        scene |= {"tag": label, "suit": suit, "name": f"{card.name} as {spoken}"}
    elif wild:
        scene |= {"tag": "★", "name": f"{card.name}, wild"}
    return scene


def fan_scene(cards: Iterable[Card], rules: Rules) -> list[Scene]:
    if isinstance(cards, Meld):
        return list(map(card_scene, cards, cards.wild, cards.meanings))
    return [card_scene(card, rules.wild[card]) for card in cards]


def meld_caption(meld: Meld, rules: Rules) -> str:
    if rules.contracts:
        return _part_words(meld.kind, len(meld)).capitalize()
    return (meld.label if rules.finish.ending == "show" else meld.kind).capitalize()


def _part_words(kind: str, size: int) -> str:
    return "pair" if (kind, size) == PAIR else f"{kind} of {size}"


def with_lay_offs(groups: Sequence[Group], rules: Rules, table: Sequence[Meld]) -> Arrangement:
    """The groups as they stand, with whatever they leave over laid off where it can be."""
    own = as_grouped(groups, rules)
    if not table:
        return own
    rest = arrange(own.leftover, rules, table=table, new_melds=False)
    return replace(own, leftover=rest.leftover, lay_offs=rest.lay_offs, table=tuple(table))


def hand_scene(
    held: HeldHand,
    rules: Rules,
    *,
    contract: Contract | None = None,
    opening: bool = False,
    may_meld: bool = True,
    drawn: Iterable[Card] = (),
    table: Sequence[Meld] = (),
) -> Scene:
    """A hand in its player's groups, each labelled, with what it costs as it stands.

    It has still to lay the `contract` or an `opening`, or else perhaps `may_meld` no more. `drawn`
    cards are marked as new. Loose cards that fit the `table` count as laid off.
    """
    arranged = with_lay_offs(held.groups, rules, table)
    laid_off = [lay_off.card for lay_off in arranged.lay_offs]
    new, newest_first = set(), sorted(held.ids, reverse=True)
    for card in drawn:
        copies = (n for n in newest_first if n not in new and held.cards_of([n])[0] is card)
        new.add(next(copies, None))
    parts = _parts_met(held.groups, rules, contract) if contract else {}
    groups = []
    for number, (row, group) in enumerate(zip(held.rows, held.groups, strict=True)):
        scene = _group_scene(group, arranged, laid_off)
        unused = number not in parts.values()
        spare = contract and unused and _is_spare(group, rules, contract, parts)
        if scene["tone"] == "good" and (spare or not may_meld):
            why = "Not in the contract" if may_meld else "You are down, and can only lay off"
            scene |= {"caption": counted(rules.value(group.cards), "point"), "note": why}
            scene["tone"] = "plain"
        for card_id, face in zip(row, scene["cards"], strict=True):
            face |= {"id": card_id, "selected": card_id in held.selected, "new": card_id in new}
        groups.append(scene)
    score = {
        "label": "Deadwood" if rules.finish.ending == "knock" else "Points in hand",
        "value": rules.value(held.cards) if rules.finish.ending == "out" else arranged.score,
    }
    needs, lack = _show_needs(arranged) if rules.finish.ending == "show" else [], ""
    if opening and held.rows:
        needs, lack = _opening_needs(held, rules)
    elif contract and held.rows:
        needs = [(_part_words(p.kind, p.size), n in parts) for n, p in enumerate(contract.parts)]
        missing = cards_missing(held.cards, rules, contract)
        lack = f"{counted(missing, 'card')} short" if missing else "You hold the contract"
    listed = [{"text": text.capitalize(), "met": met} for text, met in needs]
    return {"groups": groups, "score": score, "needs": listed, "lack": lack}


def _group_scene(group: Group, arranged: Arrangement, laid_off: list[Card]) -> Scene:
    rules = arranged.rules
    found = readings(group, rules)
    if not found:
        going = [laid_off.pop(laid_off.index(card)) for card in group.cards if card in laid_off]
        points = counted(rules.value(group.cards) - rules.value(going), "point")
        why = f"Lays off {labels(going)}" if going else _briefly_why_not(group, rules)
        cards = fan_scene(group.cards, rules)
        return {"cards": cards, "caption": points, "note": why, "tone": "plain"}
    meld = found[0] if rules.finish.ending == "out" else best_reading(group, rules) or found[0]
    places = list(zip(meld.cards, meld.meanings, strict=True))
    cards = []
    for card in group.cards:
        _, meaning = places.pop([placed for placed, _ in places].index(card))
        cards.append(card_scene(card, rules.wild[card], meaning))
    scene = {"cards": cards, "caption": meld_caption(meld, rules), "note": "", "tone": "good"}
    if arranged.counts_against(meld):
        note = f"Counts {rules.value(meld)} without {arranged.lacking}"
        scene |= {"note": note, "tone": "waiting"}
    return scene


def _briefly_why_not(group: Group, rules: Rules) -> str:
    plain = [card for card in group.cards if not rules.wild[card]]
    if len(group.cards) == 1:
        return ""
    if len({card.rank for card in plain}) > 1 and len({card.suit for card in plain}) > 1:
        return "Mixed ranks and suits" if len(group.cards) < 5 else ""  # more are just loose
    if len(group.cards) < min(rules.melds.min_set, rules.melds.min_run):
        return "Too few cards"
    if _has_a_gap(plain, len(group.cards), rules):
        wilds = len(plain) < len(group.cards)
        return "Has a gap, and too few wild cards to fill it" if wilds else "Has a gap"
    return str(why_not(group, rules)).removesuffix(".")


def _has_a_gap(plain: list[Card], size: int, rules: Rules) -> bool:
    """Whether these different cards of a suit lie too far apart for a run of this size."""
    ranks = {card.rank for card in plain}
    fits = any(all((rank - first) % 13 < size for rank in ranks) for first in ranks)
    return size >= rules.melds.min_run and 1 < len(ranks) == len(plain) and not fits


def _opening_needs(held: HeldHand, rules: Rules) -> tuple[list[tuple[str, bool]], str]:
    """What the player's groups are worth towards an opening, each as the meld that scores most."""
    ways = (readings(group, rules) for group in held.groups)
    made = sum(max((worth([way], rules) for way in found), default=0) for found in ways)
    needed = rules.laying.opening_meld
    return [(f"Opening of {needed}", made >= needed)], f"Your melds make {made}"


def _parts_met(groups: Sequence[Group], rules: Rules, contract: Contract) -> dict[int, int]:
    """For each part of the contract that a group provides, that group. Both go by their places."""
    # Of two groups that would do, the one worth more goes down.
    spare = sorted(enumerate(groups), key=lambda g: (len(g[1].cards), -rules.value(g[1].cards)))
    met: dict[int, int] = {}
    for number, part in sorted(enumerate(contract.parts), key=lambda each: -each[1].size):
        for place, group in spare:
            sized = len(group.cards) == part.size or contract.longer
            ways = readings(group, rules) if sized and place not in met.values() else ()
            if any(way.kind == part.kind and len(way) >= part.size for way in ways):
                met[number] = place
                break
    return met


def _is_spare(group: Group, rules: Rules, contract: Contract, met: Sized) -> bool:
    """Whether a meld that provides no part of the contract is of no use to it."""
    kinds = {part.kind for part in contract.parts}
    wanted = len(met) < len(contract.parts) and any(m.kind in kinds for m in readings(group, rules))
    return not wanted and not rules.laying.extra_melds


def _show_needs(arranged: Arrangement) -> list[tuple[str, bool]]:
    finish, runs = arranged.rules.finish, [meld for meld in arranged.melds if meld.kind == "run"]
    pure = min(sum(run.pure for run in runs), finish.pure_runs_needed)
    needs = [("pure run", n < pure) for n in range(finish.pure_runs_needed)]
    others = range(finish.runs_needed - finish.pure_runs_needed)
    return needs + [("another run" if needs else "run", n < len(runs) - pure) for n in others]
