"""A playout as one fixed record, which is all that the compiled code reads and writes."""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.machine_code import Array, count_bits, inlined, inner, lowest_bit, wrapped
from rummylab.optimiser.mask import HOLDING
from rummylab.rules import SETTINGS
from rummylab.rules.settings import OneOf

SEATS, MOST_CARDS, MOST_MELDS, LONGEST_MELD, MOST_PARTS = 8, 400, 48, 40, 8
#: The last meld is room in which to try a lay-off.
TRIAL = MOST_MELDS - 1
NOBODY = NO_CARD = A_SET = -1
JOKER = 52
#: After a row for each seat's hand comes this one, for the discards that nobody remembers.
BURIED = SEATS
#: A player who wants to knock soon throws cards worth this much at first, and one less each round.
HASTY_DISCARD = 8
#: The nets know how far a seat has to go as points, so a step counts as so many.
POINTS_A_STEP = 15

LOW, HIGH = 0, 1  # the ends of a run


# fmt: off
class Step(IntEnum):
    """Most are the move of that name. GOT and RESHUFFLE are luck, and appear only in a trace."""

    DRAW, TAKE, PASS, BUY, DROP, CUT, CALL, GIVE, DISCARD, OPEN, PUT, MELD, LAY, SWAP = range(14)
    KNOCK, SHOW, ANSWER, GOT, RESHUFFLE = range(14, 19)


class Ask(IntEnum):
    """A decision. TO_ANSWER is a knock's defence or a loser's arrangement."""

    TO_CUT, TO_TAKE, TO_BUY, TO_DRAW, TO_PLAY, TO_CALL, TO_GIVE, TO_ANSWER = range(8)


class Way(IntEnum):
    KNOCK, SHOW, GOING_OUT = range(3)


class Ending(IntEnum):
    """A playout that FAILED met something that it has no room or no move for."""

    IN_PLAY, FAILED, VOID, STALLED, REPLAYED, OUT, RUMMY, STOCK, KNOCK, GIN = range(10)
    BIG_GIN, UNDERCUT, TIE, SHOW, LAST_PLAYER = range(10, 15)


class Task(IntEnum):
    """What `hands.run` is asked for."""

    PLAY_NEW_DEALS, PLAY_DEALT, PLAY_IMAGINED, IMAGINE, DECIDE = range(5)
# fmt: on


#: Each ending as the engine names it.
ENDINGS = tuple(ending.name.lower().replace("_", " ") for ending in Ending)
#: A result has each seat's points, and then these. FED is whether the next player took the discard.
#: LUCK is the viewer's, from `luck.py`.
WINNER, ENDING, TURNS, DOWN, FIRST, FED, LUCK, RESULT_SIZE = range(SEATS, SEATS + 8)

#: The net's size: its heads, the features about a decision and about an option, and hidden units.
HEADS, FEATURES, HIDDEN = 7, 40, 48
#: A decision has these further features, which say what the hand is played for. See `value.py`.
SMALL_WIN, LARGE_WIN, SMALL_LOSS, LARGE_LOSS, FIRST_DROP, MIDDLE_DROP, STAKES = range(7)
#: The slots for copies of the hand: the start, its world, a casual seat's, and those of searches.
START, WORLD, UNFORGOTTEN, FIRST_FREE_SLOT, SLOTS = 0, 1, 2, 3, 21
#: So many features sum up how a seat's true hand stands, for `luck.py` and for training's critic.
SUMMARY, CONTEXT = 4, 16
#: The kinds of out: those that finish a hand, leave it one short, or help less; then two more that
#: each game chooses.
FINISHING, NEARING, HELPING, FOURTH_KIND, FIFTH_KIND, OUTS = range(6)
#: A hidden hand is dealt by choices: each card alone, then each run of three, then each set. A card
#: has so many units for each of those roles, and may be tied to the hand in so many ways. So many
#: features tell of the hand so far.
FIRST_RUN, FIRST_SET, CHOICES, ROLES, UNITS, TIES, SO_FAR = 53, 105, 157, 3, 32, 23, 44
MOST_OPTIONS, MOST_PIECES, MOST_PLACES, MOST_GAPS, MOST_STEPS = 64, 96, 31, 12, 1 << 14
MOST_SAMPLES, MOST_SAMPLE_OPTIONS = 1 << 14, 1 << 16


def numbered(setting: str, *words: str) -> tuple[int, ...]:
    """The numbers by which a playout knows these choices of a setting."""
    read = SETTINGS[setting].read
    assert isinstance(read, OneOf)
    return tuple(map(read.choices.index, words))


def _of(kind: type, names: str, *shape: int) -> list[tuple[str, type, tuple[int, ...]]]:
    return [(name, kind, shape) for name in names.split()]


# A mask has a bit for each card, or for each seat. Fields named as in `Knowledge` mean the same.
# fmt: off
_HAND = [
    *_of(np.int64, "luck dice turn mover ending winner claimant pile_closed upcard_showing"),
    *_of(np.int64, "open_rank wild_mask natural_mask"), *_of(np.int16, "values", 56),
    *_of(np.int64, "playing down has_drawn"),  # masks of seats
    *_of(np.int64, "asked asking"), *_of(np.int64, "decisions deciders", SEATS + 2),  # the queue
    *_of(np.int64, "barred"),  # a mask of the cards that the mover may not discard
    *_of(np.int64, "owes melds_laid"), *_of(np.int64, "owed", 8),
    *_of(np.int64, "knock_limit doubled knocked_with big_gin_made used_wild"),
    *_of(np.int64, "stock_size stock_slots stock_is_shuffled refills pile_size pile_mask"),
    *_of(np.int64, "out_mask"),  # the cards with a copy whose place is not public
    *_of(np.int64, "melds opened"),  # on the table, and being laid
    *_of(np.int64, "fits_high fits_low fits_sets fits frees"),  # what the table takes
    *_of(np.int64, "count wilds points played first_played buys_left next_draw", SEATS),
    *_of(np.int64, "held twice thrice", SEATS),  # masks of the cards held so many times
    *_of(np.int64, "known thrown", SEATS),  # masks: seen to be picked up; discarded or passed
    *_of(np.int64, "throwing", SEATS),  # the value of recent discards, in tenths of a point
    *_of(np.int64, "lowest_thrown patience", SEATS),  # patience: low cards thrown early, in points
    *_of(np.float32, "summary", SEATS, SUMMARY), *_of(np.int64, "summarised", 2),
    *_of(np.int64, "outs", SEATS, OUTS), *_of(np.float32, "out_chances", SEATS, OUTS),
    *_of(np.int64, "last_drawn", 2), *_of(np.int64, "paired", 2, 52),  # for the simple bot
    *_of(np.int16, "meld_suit meld_low meld_size meld_owner", MOST_MELDS),
    *_of(np.int64, "meld_wilds", MOST_MELDS),  # a bit for each card that stands for another
    *_of(np.int8, "meld_cards", MOST_MELDS, LONGEST_MELD),
    *_of(np.int8, "copies known_copies", SEATS, 53), *_of(np.int8, "out in_stock", 56),
    *_of(np.int8, "stock pile", MOST_CARDS),
    *_of(np.int8, "bag", 56), *_of(np.int64, "bag_size bag_mask"),  # a world's cards still to deal
]
#: Most are named after their setting. A choice among words is its number, and None is NO_LIMIT.
_RULES = [
    *_of(np.int64, "way seats packs hand_size pack_size must_discard floats"),
    *_of(np.int64, "open_joker cut_bonus bonus_sign min_run min_set max_set repeat_suits"),
    *_of(np.int64, "all_wild_melds wilds_past_ends adjacent_wilds wilds_may_outnumber"),
    *_of(np.int64, "offer_upcard take_wild_discards deep_draw meld_top_discard empty_stock"),
    *_of(np.int64, "shuffle_turned_pile fresh_upcard dead_stock second_empty_stock"),
    *_of(np.int64, "buy_own_discard call_rummy melds_per_turn meld_before_lay_off has_contracts"),
    *_of(np.int64, "longer_melds runs_may_join lay_off_at_once free_wilds big_gin runs_needed"),
    *_of(np.int64, "pure_runs_needed turn_limit score_by low_ace_discount going_rummy_doubles"),
    *_of(np.int64, "gin_bonus big_gin_bonus undercut_bonus tie_undercuts"),
    *_of(np.int64, "first_drop middle_drop wrong_show first_place last_place longest_run"),
    *_of(np.int64, "turns_corner buy_when_down penalty_cards call_discard opening_meld deal_show"),
    *_of(np.int64, "blind_bonus pure_blind_bonus rotating most_held"),
    *_of(np.int64, "extra_card turns_knock_card extra_melds"),
    *_of(np.int64, "survival one_deal"),  # a pool or own steps; a last deal that settles a match
    *_of(np.float32, "stakes", SEATS, STAKES),
    # Masks of the seats that play in each style. After the turn `styled_until`, all are experts.
    *_of(np.int64, "simple hasty stubborn casual random styled_until"),
    *_of(np.float64, "slip_chance"),  # how often a random seat really moves at random
    *_of(np.int64, "longest_in_style"),  # if set, each hand draws its own `styled_until` below it
    *_of(np.int64, "parts whole_hand to_go", SEATS),  # `to_go`: points to the target or the limit
    *_of(np.int64, "hands_won total", SEATS),
    *_of(np.int64, "part_size part_is_run", SEATS, MOST_PARTS),
    *_of(np.int64, "limit_by_upcard doubled_by_upcard near", 53),
    *_of(np.int64, "wild_by_rank natural_by_rank", 14), *_of(np.int16, "values_by_rank", 14, 53),
    *_of(np.int64, "run_pairs", 53, 4),  # masks of two cards that make three in a row with a card
    *_of(np.int64, "rank_values", 13), *_of(np.int64, "choices", CHOICES),
    *_of(np.float64, "cut_error"),
    *_of(np.int16, "deadwood_of loose_of", 1 << 13),  # by a suit's holding, after its best runs
    *_of(np.int8, "pack", MOST_CARDS),
    *_of(np.int64, "sparring"),  # in training, a mask of the seats that play the second nets
    *_of(np.float32, "from_decision", 2 * HEADS, FEATURES + STAKES, HIDDEN),
    *_of(np.float32, "from_option", 2 * HEADS, FEATURES, HIDDEN),
    *_of(np.float32, "from_hidden", 2 * HEADS, HIDDEN),
    *_of(np.float32, "luck_weights", 2 * OUTS, CONTEXT),
    *_of(np.float32, "direct", 2 * HEADS, FEATURES),
]
#: What a seat has not seen, for `worlds.py`.
_UNKNOWNS = [
    *_of(np.int64, "viewer late pool_size early_size by_the_net buried_from buried_to stock_known"),
    *_of(np.int64, "hidden early_places", SEATS),
    *_of(np.int8, "pool early", MOST_CARDS), *_of(np.float32, "likelihood", SEATS + 1, 53),
    *_of(np.float32, "card_units", SEATS, 53, ROLES * UNITS),
    *_of(np.float32, "seat_units", SEATS, UNITS), *_of(np.float32, "from_so_far", SO_FAR, UNITS),
    *_of(np.float32, "from_tie", TIES, ROLES * UNITS), *_of(np.float32, "to_score", ROLES, UNITS),
    *_of(np.float32, "from_hand", UNITS, ROLES * UNITS), *_of(np.float32, "to_verdict", UNITS),
    *_of(np.float32, "critic_units", SEATS, UNITS), *_of(np.float32, "to_critic", SO_FAR, UNITS),
]
#: Room to work in. Nothing here lasts from one move to the next, except the trace and the notes.
_WORK = [
    *_of(np.int64, "steps task traced tracing"),
    # The luck of a hand that the engine dealt: what the cut lifts, and each shuffled stock in turn.
    *_of(np.int64, "lifted shuffled_size shuffled_used"), *_of(np.int8, "shuffled", 8 * MOST_CARDS),
    *_of(np.int64, "times_held", SEATS, 53), *_of(np.int64, "ties ties_before", TIES),
    *_of(np.int64, "ways_to", CHOICES), *_of(np.float64, "odds", CHOICES),
    *_of(np.float32, "tied", 53, ROLES * UNITS),
    *_of(np.float32, "sign", 1),  # as the one input of a dense layer, it adds or subtracts a row
    *_of(np.float32, "so_far", SO_FAR), *_of(np.float32, "hand_units no_biases", ROLES * UNITS),
    *_of(np.int16, "plan", 128, 4), *_of(np.int16, "trace", MOST_STEPS, 4),
    *_of(np.int64, "features options"), *_of(np.int64, "option_card", MOST_OPTIONS),
    *_of(np.float32, "inputs", MOST_OPTIONS + 1, FEATURES + STAKES),  # the decision; its options
    *_of(np.float32, "no_units shared units", HIDDEN), *_of(np.float32, "scores", MOST_OPTIONS),
    *_of(np.int64, "ways", 2 * 6**5), *_of(np.uint8, "listed", 64), *_of(np.int8, "spare", 56),
    # For policy/plans.py and policy/plays.py:
    *_of(np.int64, "pieces seat places extra fewest_gaps visits best_worth best_size"),
    *_of(np.int64, "piece_cards piece_size piece_suit piece_low piece_gaps", MOST_PIECES),
    *_of(np.int64, "piece_ends", MOST_PIECES), *_of(np.int64, "spared placed"),
    *_of(np.int64, "gaps_without outs_without", 53), *_of(np.float64, "likeliest_without", 53),
    *_of(np.int64, "part_start part_stop gaps_after chosen best", 16),
    *_of(np.int64, "loose loose_count loose_value in_melds must_use nearly_out"),
    *_of(np.float64, "prospect one_wild_less one_wild_more"),
    *_of(np.float64, "comes lost", 53), *_of(np.float64, "set_comes", 13),
    *_of(np.float64, "unfilled impure", 16, MOST_GAPS),
    *_of(np.float64, "enough", MOST_PLACES + 1, MOST_GAPS + 2),
    *_of(np.float64, "holds lengthens in_melds_of comes_next", 53),  # for policy/rival.py
    *_of(np.float64, "piece_weight", MOST_PIECES), *_of(np.int64, "rival_deadwood"),
    *_of(np.int64, "positions"), *_of(np.int64, "position_keys", 128),  # for policy/way_out.py
    *_of(np.float32, "context", CONTEXT), *_of(np.float32, "surprises", SEATS, 2 * OUTS, CONTEXT),
    # For fitting the net:
    *_of(np.int64, "learning hand_number sample_count sample_options exit_points"),
    *_of(np.int32, "samples", MOST_SAMPLES, 6),
    *_of(np.float32, "sample_features", MOST_SAMPLES, FEATURES + STAKES),
    *_of(np.float32, "sample_summaries", MOST_SAMPLES, SEATS, SUMMARY),
    *_of(np.float32, "sample_option_features", MOST_SAMPLE_OPTIONS, FEATURES),
]
# fmt: on
#: The hand comes first, so copying this many 8-byte words saves or restores it.
HAND_WORDS = np.dtype(_HAND, align=True).itemsize // 8
_SAVED = _of(np.int64, "saved", SLOTS, HAND_WORDS)
_LAID_OUT: Any = np.dtype([*_HAND, *_RULES, *_UNKNOWNS, *_WORK, *_SAVED], align=True)
#: `words` is the same memory as the hand's own fields.
PLAYOUT = np.dtype(_LAID_OUT.fields | {"words": ((np.int64, HAND_WORDS), 0)}, align=True)

Playout: TypeAlias = Annotated[Any, Array(PLAYOUT, 0)]


@inlined
def save(game: Playout, slot: int) -> None:
    for word in range(HAND_WORDS):
        game.saved[slot, word] = game.words[word]


@inlined
def restore(game: Playout, slot: int) -> None:
    for word in range(HAND_WORDS):
        game.words[word] = game.saved[slot, word]


@inlined
def splitmix(number: int) -> int:
    """32 well-mixed bits, by SplitMix64's finaliser. It is the same on every machine."""
    number = wrapped(number ^ (number >> 30 & (1 << 34) - 1), -0x40A7B892E31B1A47)
    number = wrapped(number ^ (number >> 27 & (1 << 37) - 1), -0x6B2FB644ECCEEE15)
    return number >> 32 & 0xFFFFFFFF


@inlined
def random_below(game: Playout, count: int) -> int:
    """A random number from 0 up to `count`."""
    game.luck += 1
    return splitmix(wrapped(game.luck, -0x61C8864680B583EB)) * count >> 32


@inlined
def random_fraction(game: Playout) -> float:
    return (random_below(game, 1 << 30) + 0.5) / (1 << 30)


@inlined
def has(mask: int, bit: int) -> bool:
    return mask >> bit & 1 == 1


@inlined
def nth_bit(mask: int, number: int) -> int:
    """The card or seat at this place in a mask, counting round and round."""
    for _ in range(number % count_bits(mask)):
        mask &= mask - 1
    return lowest_bit(mask)


@inlined
def mask_of(card: int) -> int:
    return 0 if card == NO_CARD else 1 << card


@inlined
def give_card(game: Playout, seat: int, card: int) -> None:
    bit = 1 << card
    game.thrice[seat] |= game.twice[seat] & bit
    game.twice[seat] |= game.held[seat] & bit
    game.held[seat] |= bit
    game.copies[seat, card] += 1
    game.count[seat] += 1
    game.wilds[seat] += game.wild_mask >> card & 1


@inlined
def take_card(game: Playout, seat: int, card: int) -> None:
    game.copies[seat, card] -= 1
    game.count[seat] -= 1
    game.wilds[seat] -= game.wild_mask >> card & 1
    left, others = game.copies[seat, card], ~(1 << card)
    if left == 0:
        game.held[seat] &= others
    elif left == 1:
        game.twice[seat] &= others
    elif left == 2:
        game.thrice[seat] &= others


@inlined
def turn_up(game: Playout, card: int) -> None:
    """Everyone sees where a copy of this card is."""
    game.out[card] -= 1
    if game.out[card] <= 0:
        game.out_mask &= ~(1 << card)


@inlined
def lose_sight(game: Playout, card: int) -> None:
    game.out[card] += 1
    game.out_mask |= 1 << card


@inlined
def pick_up(game: Playout, seat: int, card: int) -> None:
    """The seat takes a card that everyone can see."""
    give_card(game, seat, card)
    game.known_copies[seat, card] += 1
    game.known[seat] |= 1 << card


@inlined
def play_card(game: Playout, seat: int, card: int) -> None:
    """A card leaves a hand face up."""
    take_card(game, seat, card)
    if not game.known_copies[seat, card]:
        turn_up(game, card)
        return
    game.known_copies[seat, card] -= 1
    if not game.known_copies[seat, card]:
        game.known[seat] &= ~(1 << card)


@inlined
def live(game: Playout, seat: int, card: int) -> int:
    """The copies of a card that this seat has not seen."""
    return max(int(game.out[card] - game.copies[seat, card] + game.known_copies[seat, card]), 0)


@inner
def live_among(game: Playout, seat: int, cards: int) -> int:
    total = 0
    while cards:
        total += live(game, seat, lowest_bit(cards))
        cards &= cards - 1
    return total


@inner
def value_of(game: Playout, cards: int) -> int:
    """The value of one copy of each card in a mask."""
    total = 0
    while cards:
        total += game.values[lowest_bit(cards)]
        cards &= cards - 1
    return total


@inner
def value_held(game: Playout, seat: int) -> int:
    total = 0
    for card in range(53):
        total += game.copies[seat, card] * game.values[card]
    return total


@inlined
def natural_at(game: Playout, place: int, suit: int) -> int:
    inside = game.first_place <= place <= game.last_place or game.turns_corner
    return 13 * suit + (place - 1) % 13 if inside else NO_CARD


@inlined
def stretch(suit: int, low: int, size: int) -> int:
    """A mask of so many cards in a row, from the place `low` up."""
    places = ((1 << min(size, 13)) - 1) << (low - 1) % 13
    return ((places | places >> 13) & HOLDING) << 13 * suit


@inlined
def say(game: Playout, step: int, card: int, a: int, b: int) -> None:
    """Add a step to the move that is being chosen."""
    row = game.steps
    game.plan[row, 0], game.plan[row, 1], game.plan[row, 2], game.plan[row, 3] = step, card, a, b
    game.steps += 1


@inlined
def trace(game: Playout, step: int, card: int, a: int, b: int) -> None:
    if game.tracing and game.traced < MOST_STEPS:
        row = game.trace[game.traced]
        row[0], row[1], row[2], row[3] = step, card, a, b
        game.traced += 1
