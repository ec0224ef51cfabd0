"""Rules, hands and candidates as the fixed records that compiled code reads.

A tally must fit in 63 bits here, so only the cards that the hand holds have a place in it, each
with just enough bits to count its copies. Costs are plain points, since ties do not matter.
"""

from functools import lru_cache
from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.cards import CARDS
from rummylab.machine_code import Array
from rummylab.melds.meld import can_be_natural
from rummylab.optimiser.search.candidates import cards_by_place
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract

NO_LIMIT = 1 << 20
#: A tally has 63 bits, so no hand is larger, and no contract that it meets has more parts.
MOST_PARTS = 31


def _record(**lengths: int) -> np.dtype[np.void]:
    """Whole numbers: one if the length is 1, or else a row of them."""
    return np.dtype([(name, np.int64, (n,) if n > 1 else ()) for name, n in lengths.items()])


# fmt: off
RULES = _record(
    value=53, wild=53, natural=53,  # by card; `natural` if it can stand for itself
    in_turn=53, turn=53,  # the cards in the order that a search takes them, and each one's turn
    wild_cards=53,  # the wild cards, cheapest first
    least_wild=1, most_wild=1,  # what the cheapest and the dearest of them cost
    cap=1,
    places=1,  # a bit for each place in a run that names a card
    rank_at=26,  # by place, the rank that belongs there
    last_start=1,  # the last place at which a run's natural cards may start
    longest_run=1, turns_corner=1,
    min_run=1, min_set=1, max_set=1, repeat_suits=1,
    all_wild_melds=1, wilds_past_ends=1, adjacent_wilds=1, wilds_may_outnumber=1,
    runs_needed=1, pure_runs_needed=1, pure_run_exempt=1,
    parts=1, runs=1, part_size=MOST_PARTS,  # the contract, its runs first
    longer=1, whole_hand=1, runs_may_join=1,
)
HAND = _record(
    copies=53,    # by card
    unit=53,      # by card that can stand for itself: the tally of one copy
    units=1,      # all those together, and the bit above the last
    held=1,       # the tally of the hand
    plain=1,      # the bits of a tally that count cards which are not wild
    bit_cost=64,  # what each bit of a tally costs. Wild cards are costed apart
    places=4,     # by suit: a bit for each place in a run whose card is held
    ranks=1,      # a bit for each rank held
    wilds=1,      # how many cards are wild
    value=1,      # what all the cards cost
    melds=1,      # how many candidates are listed
    best=1,       # the lowest score found so far
    # For any_melds.py:
    chain=65,     # by a card's lowest bit: the first candidate whose top card it is, or -1
    last_run=1, last_pure=1,  # the last such bit at which a run, and a pure run, starts
    number=1, visits=1,  # which search this is, and how far it has gone
    # For contracts.py, by part:
    start=MOST_PARTS, stop=MOST_PARTS,  # where its section of the list lies
    chosen=MOST_PARTS,      # the meld that it has now
    most_saving=MOST_PARTS + 1,   # the most that it and the later parts could save
    fewest_wilds=MOST_PARTS + 1,  # the fewest wild cards that they need
    run_saving=4,                 # by suit: the most that runs could save
)
CANDIDATE = _record(
    cards=1,   # the tally of its natural cards
    value=1,   # what those cost, wild cards aside
    wilds=1,   # the wild cards that it needs, counting any that are natural in it
    room=1,    # how many more it could take
    run=1, pure=1,
    suit=1, low=1, high=1,  # where a run lies. The suit is -1 for a meld that can join no other
    saving=1,  # see contracts.py
    next=1,    # see any_melds.py
)
# fmt: on

RulesRecord: TypeAlias = Annotated[Any, Array(RULES, 0)]
HeldCards: TypeAlias = Annotated[Any, Array(HAND, 0)]
CandidateRecord: TypeAlias = Annotated[Any, Array(CANDIDATE, 0)]
Candidates: TypeAlias = Annotated[Any, Array(CANDIDATE)]


@lru_cache(maxsize=256)
def rules_record(rules: Rules, contract: Contract | None) -> Any:
    record = np.zeros(1, RULES)[0]
    record["value"], record["wild"] = rules.values, rules.wild
    record["natural"] = [can_be_natural(card, rules) for card in CARDS]
    # Aces come first, then down from the kings, and wild cards last.
    record["in_turn"] = sorted(CARDS, key=lambda card: (rules.wild[card], -card.rank % 13))
    record["turn"] = np.argsort(record["in_turn"])
    wilds = sorted((card for card in CARDS if rules.wild[card]), key=rules.values.__getitem__)
    record["wild_cards"][: len(wilds)] = wilds
    record["least_wild"], record["most_wild"] = rules.values[wilds[0]], rules.values[wilds[-1]]
    record["places"] = sum(1 << place for place in rules.places)
    record["last_start"] = rules.run_starts(1)[-1]
    record["longest_run"], record["turns_corner"] = rules.longest_run, rules.turns_corner
    for place, card in cards_by_place(0, rules).items():
        record["rank_at"][place] = card.rank
    for name, value in rules.settings.items():  # most fields are named after their setting
        if name in record.dtype.names:
            record[name] = NO_LIMIT if value is None else value
    if rules.finish.ending != "show":
        record["runs_needed"] = record["pure_runs_needed"] = record["pure_run_exempt"] = 0
        record["cap"] = NO_LIMIT
    if contract:
        # Like parts go together, and the hardest to make first.
        parts = sorted(contract.parts, key=lambda part: (part.kind, -part.size))[:MOST_PARTS]
        record["parts"] = len(parts)
        record["runs"] = sum(part.kind == "run" for part in parts)
        record["part_size"][: len(parts)] = [part.size for part in parts]
        record["longer"], record["whole_hand"] = contract.longer, contract.whole_hand
        record["runs_may_join"] |= record["runs"] < 2
    return record
