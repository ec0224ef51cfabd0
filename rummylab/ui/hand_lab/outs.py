"""A hand's outs and its best discards, as the JSON that the browser paints."""

from collections import Counter
from typing import NamedTuple

from rummylab.analysis.discards import ORDERS
from rummylab.cards import CARDS, Card, labels, rank_label
from rummylab.errors import counted
from rummylab.long_work.progress import progress
from rummylab.optimiser import DrawOutlook, Explanation, outlook, outlooks_by_discard
from rummylab.ui.board.hand_scene import card_scene
from rummylab.ui.board.result_scene import arranged_scene
from rummylab.ui.hand_lab.situation import Situation
from rummylab.ui.shell import Scene


class Kept(NamedTuple):
    """What a hand that is about to draw can hope for."""

    figures: Scene  # for its row in the table of discards
    outs: dict[Card, int]  # each with the score that it leaves
    words: str


#: By the discard that leaves it, or under None for a hand that has none to make.
Study = dict[Card | None, Kept]


def study(situation: Situation, discarding: bool) -> Study:
    given, found = (situation.cards, situation.unseen, situation.rules, situation.contract), Study()
    outlooks = outlooks_by_discard(*given).items() if discarding else [(None, outlook(*given))]
    with progress(len(outlooks), "Outs") as advance:  # where the lab stops work that is stale
        for discard, each in outlooks:
            found[discard] = _kept(situation, discard, each)
            advance(1)
    return found


def _kept(situation: Situation, discard: Card | None, kept: DrawOutlook) -> Kept:
    rules, contract, size = situation.rules, situation.contract, situation.hand_size
    outs, unseen = len(kept.outs), len(kept.unseen)
    words = f"After discarding {discard.label}: " if discard else ""
    words += f"{counted(outs, 'out')} among {counted(unseen, 'unseen card')}"
    words += f" ({outs / unseen:.0%})." if unseen else "."
    aim = "the contract" if contract else "a show"
    if rules.finish.ending == "knock":
        aim = f"a knock at {rules.knock_limit()}"
    # A knock or a show takes a whole hand, so no other can be said to be near one.
    missing = kept.missing if contract or len(kept.cards) == size else None
    if missing is not None:
        words += f" {counted(missing, 'card')} short of {aim}." if missing else f" Ready for {aim}."
    elif kept.missing is not None:
        words += f" It takes {size} cards for {aim}, not {len(kept.cards)}."
    return Kept(
        {"score": kept.score, "missing": missing, "outs": outs, "expected": kept.expected},
        {card: kept.scores_after[card] for card in kept.outs},
        f"{words} Mean score after one draw: {kept.expected:.1f}.",
    )


def outs_scene(situation: Situation, found: Study | None, order: str, chosen: Card | None) -> Scene:
    """The map is for the `chosen` discard, or for the best in this `order`."""
    if not found:
        words = "Working out the outs…" if situation.cards else "Click cards to add them."
        return {"cells": _cells(situation, {}), "words": words, "rows": []}

    def standing(card: Card | None) -> list[float]:
        figures = found[card].figures
        wild = card is not None and situation.rules.wild[card]  # it loses a tie
        return [*((figures[n] or 0) * (-1 if n == "outs" else 1) for n in ORDERS[order]), wild]

    ranked = sorted(found, key=standing)
    chosen = chosen if chosen in ranked else ranked[0]
    rows = [
        {"n": int(card), "label": card.label, "chosen": card is chosen, **found[card].figures}
        for card in ranked
        if card is not None
    ]
    _, outs, words = found[chosen]
    return {"cells": _cells(situation, outs), "words": words, "rows": rows}


def _cells(situation: Situation, outs: dict[Card, int]) -> list[Scene]:
    rules = situation.rules
    held, seen, unseen = map(Counter, (situation.cards, situation.seen, situation.unseen))
    return [
        card_scene(card, rules.wild[card])
        | {"rank": rank_label(card.rank) if card.rank >= 0 else "Joker", "wild": rules.wild[card]}
        | {"held": held[card], "seen": seen[card], "left": unseen[card], "after": outs.get(card)}
        for card in CARDS[: 53 if rules.deal.jokers_per_pack else 52]
    ]


def best_scene(explained: Explanation) -> Scene:
    """The best arrangement that is nearest to the player's own, with the cards to move marked."""
    best, groups = explained.best, arranged_scene(explained.best)
    for meld, group in zip((*best.melds, None), groups, strict=False):
        group.pop("note", None)  # the advice says what is lacking
        moving = [move.card for move in explained.moves if move.to == meld]
        for face in group["cards"]:
            if face["n"] in moving:
                face["moved"] = True
                moving.remove(face["n"])
    advice = list(explained.advice) or ["There is nothing to move."]
    if not best.qualifies:
        advice.append(f"No grouping of these cards makes {best.lacking}.")
    for other in explained.equally_good[:1]:
        advice.append(f"As good: {' / '.join(map(labels, other.melds))}.")
    return {"title": f"Best: {best.score}", "groups": groups, "advice": advice}
