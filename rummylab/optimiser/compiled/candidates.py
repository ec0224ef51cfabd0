"""Every candidate that one hand has."""

from rummylab.machine_code import (
    Row,
    count_bits,
    highest_bit,
    inlined,
    inner,
    lowest_bit,
)
from rummylab.optimiser.compiled.records import NO_LIMIT, Candidates, HeldCards, RulesRecord
from rummylab.optimiser.mask import HOLDING


@inner
def pick_up(cards: Row, rules: RulesRecord, hand: HeldCards) -> None:
    """Count the cards into `hand`, ready for a new search."""
    hand.wilds = hand.value = hand.melds = hand.ranks = 0
    for card in range(53):
        hand.copies[card] = 0
    present = 0
    for card in cards:
        hand.value += rules.value[card]
        hand.wilds += rules.wild[card]
        hand.copies[card] += 1
        present |= rules.natural[card] << card
    for suit in range(4):
        ranks = (present >> 13 * suit) & HOLDING
        hand.places[suit] = (ranks << 1 | ranks << 14) & rules.places  # ranks repeat every 13
        hand.ranks |= ranks


@inner
def make_tally(cards: Row, rules: RulesRecord, hand: HeldCards) -> None:
    """Give each card that can be natural its bits in a tally, the top card lowest."""
    turns = hand.units = hand.held = hand.plain = bit = 0
    for card in cards:
        turns |= rules.natural[card] << rules.turn[card]
    while turns:
        card, turns = rules.in_turn[lowest_bit(turns)], turns & (turns - 1)
        hand.unit[card] = 1 << bit
        hand.units |= 1 << bit
        hand.held |= hand.copies[card] << bit
        for digit in range(highest_bit(hand.copies[card]) + 1):
            hand.bit_cost[bit] = 0 if rules.wild[card] else rules.value[card] << digit
            hand.plain |= 0 if rules.wild[card] else 1 << bit
            bit += 1
    hand.units |= 1 << bit


@inlined
def holds(hand: HeldCards, held: int, cards: int) -> bool:
    """Whether one tally holds another: subtracting must borrow from no card's neighbour."""
    return bool((held ^ cards ^ (held - cards)) & hand.units == 0)


@inlined
def copies_in(hand: HeldCards, tally: int, card: int) -> int:
    """How often a tally holds this card, which the hand must hold."""
    digits = (2 << highest_bit(hand.copies[card])) - 1
    return (tally >> lowest_bit(hand.unit[card])) & digits


@inner
def cost_of_wilds(rules: RulesRecord, hand: HeldCards, spare: int, melded: int) -> int:
    """What so many wild cards cost: the cheapest that are not `melded` as themselves."""
    if rules.least_wild == rules.most_wild:
        return int(spare * rules.least_wild)
    cost = 0
    for card in rules.wild_cards:
        if spare and hand.copies[card]:
            own = copies_in(hand, melded, card) if rules.natural[card] else 0
            taken = min(hand.copies[card] - own, spare)
            cost, spare = cost + taken * rules.value[card], spare - taken
    return cost


@inlined
def _add(
    hand: HeldCards, melds: Candidates, cards: int, wilds: int, room: int, run: bool, pure: bool
) -> int:
    """List a meld and give its index. When the list is full, only the count goes on."""
    index: int = min(hand.melds, len(melds) - 1)
    hand.melds += 1
    meld = melds[index]
    meld.cards, meld.wilds, meld.room = cards, wilds, min(room, hand.wilds)
    meld.run, meld.pure, meld.suit, meld.value = run, pure, -1, 0
    while cards:
        meld.value += hand.bit_cost[lowest_bit(cards)]
        cards &= cards - 1
    return index


@inner
def list_sets(
    rules: RulesRecord, hand: HeldCards, melds: Candidates, least: int, most: int
) -> None:
    """Add each set of `least` to `most` cards."""
    most = min(most, rules.max_set)
    usable = NO_LIMIT if rules.repeat_suits else 1
    ranks = hand.ranks
    while ranks:
        rank, ranks = lowest_bit(ranks), ranks & (ranks - 1)
        choices, count = 1, 0
        for card in range(rank, 52, 13):
            choices *= min(hand.copies[card], usable) + 1
            count += min(hand.copies[card], usable)
        if count + hand.wilds < least:
            continue
        for choice in range(1, choices):  # its digits say how many to take of each suit
            cards = naturals = 0
            for card in range(rank, 52, 13):
                if hand.copies[card]:
                    base = min(hand.copies[card], usable) + 1
                    cards += choice % base * hand.unit[card]
                    naturals += choice % base
                    choice //= base
            shortest = max(naturals, least)
            longest = most if rules.wilds_may_outnumber else min(most, 2 * naturals)
            wilds = shortest if rules.wild[rank] else shortest - naturals
            if shortest <= longest and wilds <= hand.wilds:
                _add(hand, melds, cards, wilds, longest - shortest, False, False)
    if rules.all_wild_melds and least <= min(most, hand.wilds):
        _add(hand, melds, 0, least, most - least, False, False)


@inner
def _add_run(
    rules: RulesRecord,
    hand: HeldCards,
    melds: Candidates,
    suit: int,
    places: int,
    least: int,
    most: int,
) -> None:
    """Add the run whose natural cards are at just these places, if there is one."""
    first, last, naturals = lowest_bit(places), highest_bit(places), count_bits(places)
    endless = rules.wilds_past_ends or rules.turns_corner
    below = NO_LIMIT if endless else first - lowest_bit(rules.places)
    above = NO_LIMIT if endless else highest_bit(rules.places) - last
    if not rules.adjacent_wilds:
        holes = (2 << last) - (1 << first) - places
        if holes & (holes >> 1):
            return
        below, above = min(below, 1), min(above, 1)
    shortest = max(last - first + 1, least)
    longest = min(last - first + 1 + below + above, most)
    if not rules.wilds_may_outnumber:
        longest = min(longest, 2 * naturals)

    cards, wilds = 0, shortest - naturals
    while places:
        card = 13 * suit + rules.rank_at[lowest_bit(places)]
        cards += hand.unit[card]
        wilds += rules.wild[card]
        places &= places - 1
    two_aces = first == 1 and last == 14
    if shortest > longest or wilds > hand.wilds or (two_aces and hand.copies[13 * suit] < 2):
        return

    if rules.parts and not rules.runs_may_join:  # then it matters just where the run ends
        for extra in range(min(longest - shortest, hand.wilds - wilds) + 1):
            size = shortest + extra
            for low in range(max(first - below, last - size + 1), first + 1):
                if low + size - 1 <= last + above:
                    meld = melds[_add(hand, melds, cards, wilds + extra, 0, True, False)]
                    meld.suit, meld.low, meld.high = suit, low, low + size - 1
        return
    pure = shortest == naturals and (rules.pure_runs_needed or rules.pure_run_exempt) != 0
    if pure:
        _add(hand, melds, cards, wilds, 0, True, True)
    if not pure or (rules.most_wild and hand.wilds):  # giving up purity can save a wild card
        _add(hand, melds, cards, wilds, longest - shortest, True, False)


@inner
def list_runs(
    rules: RulesRecord, hand: HeldCards, melds: Candidates, least: int, most: int, reach: int
) -> None:
    """Add each run of `least` to `most` cards whose natural cards lie within `reach` places."""
    reach = min(reach, rules.longest_run)
    if not rules.wilds_past_ends:
        most = min(most, rules.longest_run)
    for suit in range(4):
        places = hand.places[suit]
        while lowest_bit(places) <= rules.last_start and count_bits(places) + hand.wilds >= least:
            first, places = lowest_bit(places), places & (places - 1)
            near = places & ((1 << (first + reach)) - 1)
            others = near
            for _ in range(1 << count_bits(near)):  # every choice from the nearby places
                chosen, others = others | (1 << first), (others - 1) & near
                if max(highest_bit(chosen) - first + 1, least) - count_bits(chosen) <= hand.wilds:
                    _add_run(rules, hand, melds, suit, chosen, least, most)
    if rules.all_wild_melds and rules.adjacent_wilds and least <= min(most, hand.wilds):
        _add(hand, melds, 0, least, most - least, True, False)
