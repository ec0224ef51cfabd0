"""Writing rules, and what a seat knows, into a playout's record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from rummylab.cards import CARDS, RANKS, Card
from rummylab.engine.hand import Hand
from rummylab.engine.hidden.imagining import Unknowns
from rummylab.engine.knowledge import Knowledge
from rummylab.engine.standings import Standings
from rummylab.melds.meld import can_be_natural
from rummylab.optimiser import MAX_CARDS
from rummylab.optimiser.compiled import TABLE_CARDS, has_table, one_pack, records
from rummylab.optimiser.mask import ACES, HOLDING, run_holdings
from rummylab.playouts import table, turns
from rummylab.playouts.state import (
    FIRST_RUN,
    FIRST_SET,
    HASTY_DISCARD,
    HEADS,
    LONGEST_MELD,
    MOST_CARDS,
    MOST_PARTS,
    NOBODY,
    POINTS_A_STEP,
    TRIAL,
    Ask,
    Way,
    stretch,
)
from rummylab.rules import SETTINGS, Rules
from rummylab.rules.settings import OneOf

#: Each family's nets. The scripts in fitting/ write it.
FITTED = Path(__file__).with_name("fitted.npz")
NET = ("from_decision", "from_option", "from_hidden", "direct")
NO_OPEN_JOKER, FAR_OFF = 13, 1000
#: By how a hand is won, the most cards in a hand that the compiled searches have room for.
MOST_HELD = {"knock": TABLE_CARDS, "show": MAX_CARDS, "out": 60}
#: What a hidden hand is dealt from, as masks: each card, each run of three, each set of three.
CHOICES = [1 << card for card in CARDS] + [stretch(c.suit, c.rank + 1, 3) for c in CARDS[:52]]
CHOICES += [ACES << card.rank ^ 1 << card for card in CARDS[:52]]
_DECISIONS = {
    "cut": Ask.TO_CUT,
    "offer": Ask.TO_TAKE,
    "buy": Ask.TO_BUY,
    "draw": Ask.TO_DRAW,
    "play": Ask.TO_PLAY,
}
_DECISIONS |= {
    "call": Ask.TO_CALL,
    "give": Ask.TO_GIVE,
    "defend": Ask.TO_ANSWER,
    "arrange": Ask.TO_ANSWER,
}


def family(rules: Rules) -> str:
    """Games that are played alike share their nets."""
    if rules.finish.ending != "out":
        return rules.finish.ending
    if rules.contracts:
        return "contracts" if any(rules.claims.buys) else "no buying"
    return "points" if rules.scoring.score_by == "melds" else "race"


@lru_cache(maxsize=256)
def can_play(rules: Rules, seats: int) -> bool:
    """Whether the compiled code has room and moves for these rules."""
    size = max(rules.hand_size(seats, step) for step in range(1, len(rules.contracts) + 2))
    if rules.finish.ending == "knock":
        one_pack_always = rules.draw.second_empty_stock != "replay"
        return has_table(rules, size + 1) and one_pack_always and not rules.deal.open_joker
    parts = [part for contract in rules.contracts for part in contract.parts]
    return (
        len(rules.pack(seats, 2)) <= MOST_CARDS
        and size <= 20
        and all(part.size <= 12 for part in parts)
        and all(len(contract.parts) <= MOST_PARTS for contract in rules.contracts)
        # Otherwise the open joker could move the ends of a run.
        and (rules.melds.wilds_can_be_natural or not rules.deal.open_joker)
    )


@lru_cache(maxsize=1)
def fitted() -> dict[str, Any]:
    with np.load(FITTED) as arrays:
        return dict(arrays)


def _mask(flags: Iterable[object]) -> int:
    return sum(1 << number for number, flag in enumerate(flags) if flag)


def _by_open_rank(rules: Rules) -> list[Rules]:
    return [rules.with_wild(rank) if rules.deal.open_joker else rules for rank in RANKS] + [rules]


def write_rules(game: Any, rules: Rules, seats: int) -> None:
    """Write all that stays the same from hand to hand. `rules` have no open joker made wild."""
    for name, value in rules.settings.items():
        read = SETTINGS[name].read
        if name in game.dtype.names and name != "ending" and not isinstance(value, tuple):
            number = read.choices.index(value) if isinstance(read, OneOf) else value
            game[name] = records.NO_LIMIT if value is None else number
    ending, match = rules.finish.ending, rules.match
    game["way"] = {"knock": Way.KNOCK, "show": Way.SHOW, "out": Way.GOING_OUT}[ending]
    game["styled_until"], game["slip_chance"] = records.NO_LIMIT, 1
    game["most_held"] = MOST_HELD[ending]
    game["seats"], game["has_contracts"] = seats, bool(rules.contracts)
    game["must_discard"], game["floats"] = rules.must_discard(), rules.floats
    game["turns_knock_card"] = rules.turns_knock_card
    game["bonus_sign"] = -1 if rules.lowest_wins else 1
    game["survival"] = match.format in ("pool", "own-steps")
    game["first_place"], game["last_place"] = rules.places[0], rules.places[-1]
    game["turns_corner"] = rules.turns_corner
    game["longest_run"] = LONGEST_MELD if rules.melds.wilds_past_ends else rules.longest_run
    game["rank_values"] = rules.rank_values
    if not rules.turns_corner:
        game["low_ace_discount"] = rules.rank_values[0] - rules.scoring.low_ace_value
    if ending != "show":
        game["runs_needed"] = game["pure_runs_needed"] = 0
    for rank, dealt in enumerate(_by_open_rank(rules)):
        game["values_by_rank"][rank], game["wild_by_rank"][rank] = dealt.values, _mask(dealt.wild)
        game["natural_by_rank"][rank] = _mask(can_be_natural(card, dealt) for card in CARDS)
    turns.make_wild(game, NO_OPEN_JOKER)
    game["limit_by_upcard"] = [rules.knock_limit(card) for card in CARDS]
    game["doubled_by_upcard"] = [rules.doubled(card) for card in CARDS]
    for card in CARDS[:52]:
        runs = [run << 13 * card.suit for run in run_holdings(3, rules) if run >> card.rank & 1]
        pairs = list(dict.fromkeys(run & ~(1 << card) for run in runs))
        game["run_pairs"][card, : len(pairs)] = pairs
        mates = _mask(other.rank == card.rank and other is not card for other in CARDS)
        game["near"][card] = np.bitwise_or.reduce([mates, *pairs])
    threes = [run << 13 * suit for run in run_holdings(3, rules) for suit in range(4)]
    game["choices"] = CHOICES
    game["choices"][FIRST_RUN:FIRST_SET] *= np.isin(CHOICES[FIRST_RUN:FIRST_SET], threes)
    if ending == "knock":
        game["deadwood_of"], game["loose_of"] = one_pack.suit_table(rules), _loose_table(rules)
    for name in NET:
        game[name][:HEADS] = fitted()[f"{family(rules)}/{name}"]
    game["luck_weights"].flat = fitted()[f"{family(rules)}/luck"]


def _loose_table(rules: Rules) -> Any:
    """For each holding of one suit, the cards that its best runs leave."""
    holdings, points = np.arange(HOLDING + 1), one_pack.suit_table(rules)
    loose = holdings.copy()
    runs = [run for size in range(rules.melds.min_run, 14) for run in run_holdings(size, rules)]
    for _ in range(13 // rules.melds.min_run):  # once for each run that a suit could hold
        for run in runs:
            with_run = holdings[(holdings & run == run) & (points == points[holdings & ~run])]
            fewer = np.bitwise_count(loose[with_run ^ run]) < np.bitwise_count(loose[with_run])
            loose[with_run[fewer]] = loose[with_run[fewer] ^ run]
    return loose


@lru_cache(maxsize=64)
def search_rules(rules: Rules) -> Any:
    """The exact search's rules for each open rank: as scored, and with every card worth 1."""
    found = np.zeros(2 * len(_by_open_rank(rules)), records.RULES)
    if rules.finish.ending == "show":
        found[::2] = found[1::2] = [records.rules_record(r, None) for r in _by_open_rank(rules)]
        counting = found[1::2]
        counting["value"] = counting["least_wild"] = counting["most_wild"] = 1
        counting["cap"], counting["pure_run_exempt"] = records.NO_LIMIT, 0
    return found


def write_standings(game: Any, rules: Rules, before: Standings, packs: int) -> None:
    """Set up a hand that is still to be dealt. Its pack and its seats follow from the standings."""
    seats, match = len(before.totals), rules.match
    pack = rules.pack(seats, packs - rules.packs(seats))
    game["pack"][: len(pack)], game["pack_size"], game["packs"] = bytearray(pack), len(pack), packs
    game["out"][:53] = [packs] * 52 + [packs * rules.deal.jokers_per_pack]
    game["out_mask"] = (1 << (53 if rules.deal.jokers_per_pack else 52)) - 1
    game["playing"], game["hand_size"] = (
        _mask(before.playing),
        rules.hand_size(seats, before.steps[0]),
    )
    game["winner"] = game["claimant"] = game["first_played"] = NOBODY
    game["upcard_showing"], game["throwing"], game["lowest_thrown"] = True, 80, 10
    game["buys_left"][:seats] = [rules.buys(step) for step in before.steps]
    game["one_deal"] = (
        match.format in ("points", "deals") and before.hands_scored + 1 >= match.deals
    )
    goal = {"target": match.target + match.pass_target, "pool": match.pool_limit}.get(match.format)
    games = before.three_games if rules.scores_three_games else (before,)
    sheet = next((each for each in games if not each.over), before)
    game["total"][:seats], game["hands_won"][:seats] = (totals := sheet.totals), sheet.hands_won
    game["to_go"][:seats] = [FAR_OFF if goal is None else max(goal - total, 1) for total in totals]
    for seat, step in enumerate(before.steps if rules.contracts else ()):
        if match.format == "own-steps":
            game["to_go"][seat] = POINTS_A_STEP * (len(rules.contracts) + 1 - step)
        contract = rules.contracts[step - 1]
        parts = sorted(contract.parts, key=lambda part: (part.kind, -part.size))
        game["parts"][seat], game["whole_hand"][seat] = len(parts), contract.whole_hand
        game["part_size"][seat, : len(parts)] = [part.size for part in parts]
        game["part_is_run"][seat, : len(parts)] = [part.kind == "run" for part in parts]


def write_view(game: Any, view: Knowledge, unknown: Unknowns, by_sight: bool = False) -> None:
    """Write a hand in play as one seat knows it. The other hands hold only their known cards.

    With `by_sight`, the policy is told only of cards that were seen to be picked up, as it is in
    a playout, and not of those that can be worked out from a reshuffle or a gift.
    """
    seats, start = len(view.players), view.start.position
    if view.rules.open_rank is not None:
        turns.make_wild(game, view.rules.open_rank)
    for name in ("mover", "pile_closed", "upcard_showing", "knock_limit", "doubled"):
        game[name] = getattr(view, name)
    for name in ("playing", "down", "has_drawn"):
        game[name] = _mask(getattr(view, name))
    game["buys_left"][:seats], game["played"][:seats] = view.buys_left, view.played
    game["dice"], game["stock_size"] = view.dice - view.seat, view.stock
    game["claimant"] = NOBODY if view.claimant is None else view.claimant
    if view.decision in _DECISIONS:
        _write_queue(game, [(view.decision, view.seat)])
    taken, owed, game["melds_laid"] = view.duties
    game["barred"], game["owes"] = 0 if taken is None else 1 << taken, len(owed[:8])
    game["owed"][: len(owed[:8])] = owed[:8]

    late = view.start.turns_gone
    if start.phase != "deal" and view.rules.finish.ending == "show":
        late = max(late, seats)  # everyone has drawn, so a drop is a middle one
    game["turn"] = view.turn + late
    game["turn_limit"], game["late"] = game["turn_limit"] + late, late
    picked_up = _write_history(game, view, late)
    for seat, cards in enumerate(unknown.known):
        seen_only = by_sight or seat == view.seat or unknown.stock is not None
        public = Counter(cards) & picked_up[seat] if seen_only else Counter(cards)
        write_cards(game, seat, cards, view.rules)
        for card, copies in public.items():
            game["known_copies"][seat, card] = copies
        game["known"][seat] = sum(1 << card for card in public)

    seen = [card for slot, card in enumerate(view.discards) if slot not in unknown.buried]
    game["pile"][: len(view.discards)], game["pile_size"] = view.discards, len(view.discards)
    game["pile_mask"] = sum(1 << card for card in set(seen))
    seen += [card for meld in view.melds for card in meld]
    seen += filter(None, (view.open_joker, start.knock_card))
    out = game["out"][:53] - np.bincount(seen, minlength=53) - game["known_copies"].sum(axis=0)
    game["out"][:53], game["out_mask"] = out, _mask(out > 0)
    for number, (meld, owner) in enumerate(zip(view.melds, view.owners, strict=True)):
        game["meld_suit"][number], game["meld_low"][number] = meld.suit, meld.low
        game["meld_size"][number], game["meld_owner"][number] = len(meld), owner
        game["meld_cards"][number, : len(meld)] = meld.cards
        game["meld_wilds"][number] = _mask(meld.wild)
    if view.melds:
        game["melds"] = len(view.melds)
        table.look_over_table(game)


def write_styles(game: Any, styles: Sequence[str]) -> None:
    """By seat, the name of the bot that it plays as."""
    for seat, style in enumerate(styles):
        if style != "expert":
            game[style] |= 1 << seat


def write_cards(game: Any, seat: int, cards: Sequence[int], rules: Rules) -> None:
    held = Counter(cards)
    game["copies"][seat, list(held)] = list(held.values())
    for name, least in ("held", 1), ("twice", 2), ("thrice", 3):
        game[name][seat] = sum(1 << card for card in held if held[card] >= least)
    game["count"][seat], game["wilds"][seat] = len(cards), sum(rules.wild[card] for card in cards)


def write_true_cards(game: Any, hand: Hand) -> None:
    """Put the real hands in place of the imagined ones, to check the worlds against them."""
    for seat, cards in enumerate(hand.hands):
        write_cards(game, seat, cards, hand.rules)
    game["hidden"] = game["early_places"] = game["early_size"] = 0
    game["pool_size"] = len(hand.stock)
    game["pool"][: len(hand.stock)] = hand.stock


def _write_queue(game: Any, pending: Sequence[tuple[str, int]]) -> None:
    game["asked"], game["asking"] = 0, len(pending)
    for place, (decision, seat) in enumerate(pending):
        game["decisions"][place], game["deciders"][place] = _DECISIONS[decision], seat


def has_room(view: Knowledge) -> bool:
    """Whether a playout's record can hold this hand."""
    melds_fit = len(view.melds) < TRIAL and all(len(meld) < LONGEST_MELD for meld in view.melds)
    hands_fit = max(view.counts) < MOST_HELD[view.rules.finish.ending]
    return melds_fit and hands_fit and view.packs * 56 <= MOST_CARDS and len(view.duties.owed) < 8


def turns_before(view: Knowledge) -> Sequence[float]:
    """By seat, the turns that it had had when the position was set up."""
    start, seats = view.start, len(view.players)
    still_in = start.position.still_in(start.before.playing)
    return start.position.turns or [start.turns_gone / sum(still_in)] * seats


def _write_history(game: Any, view: Knowledge, late: int) -> list[Counter[Card]]:
    """Write what each seat threw and passed. Returns what each was seen to pick up and keep."""
    seats, values, start = len(view.players), view.rules.values, view.start.position
    # Discards that are forgotten are taken to have been like the expert's usual ones.
    usual, recalled = fitted()[f"{family(view.rules)}/throws"], start.threw or [()] * seats
    forgotten = (round(n) - len(t) for n, t in zip(turns_before(view), recalled, strict=True))
    throwing, lowest, patience = usual.take(list(forgotten), axis=0, mode="clip").T.tolist()
    # Between two players, each has thrown or passed up every card that is now covered.
    thrown = [sum({1 << card for card in start.discards[:-1]}) if seats == 2 else 0] * seats
    top, picked_up = start.discards[-1:], [Counter(start.seen_in_hand(s)) for s in range(seats)]
    first_played, drawn, last_turn = dict.fromkeys(start.owners, 0), [0] * seats, 0

    def throw(seat: int, card: Card, turn: int) -> None:
        thrown[seat] |= 1 << card
        throwing[seat] = (throwing[seat] + 10 * values[card]) // 2
        lowest[seat] = min(lowest[seat], values[card])
        patience[seat] += max(HASTY_DISCARD - turn // 2 - values[card], 0)

    for seat, threw in enumerate(start.threw):
        for back, card in enumerate(threw, 1 - len(threw)):  # taken to be its latest discards
            throw(seat, card, late + back * seats)
    for event in view.history:
        turn, seat, action = event.turn, event.seat, event.move.action
        # A turn opens with the offer of the discard, and the upcard may go all round the table.
        offered, last_turn = turn != last_turn or (view.rules.draw.offer_upcard and turn == 1), turn
        if action == "draw" or (action == "pass" and offered):
            thrown[seat] |= sum(1 << card for card in top)
        for source, target, cards in event.transfers:
            if target == seat and source in ("discards", "table"):
                picked_up[seat].update(cards)
            elif source == seat:  # a gift goes face down, so it could be any card that was seen
                picked_up[seat] -= picked_up[seat] if action == "give" else Counter(cards)
            if (source, target) == ("discards", seat):
                top, drawn[seat] = (), cards[0]
            elif (source, target) == (seat, "table"):
                first_played.setdefault(seat, turn + late)
            elif (source, target) == (seat, "discards"):
                top = cards
                throw(seat, cards[0], turn + late)
    game["thrown"][:seats], game["throwing"][:seats] = thrown, throwing
    game["lowest_thrown"][:seats], game["patience"][:seats] = lowest, patience
    game["last_drawn"] = drawn[:2]
    for seat, turn in first_played.items():
        game["first_played"][seat] = turn
    return picked_up


def write_unknowns(game: Any, view: Knowledge, unknown: Unknowns, hand: Hand) -> None:
    """Write what playing on needs. `hand` is any world for the view: only public facts are read."""
    seats, game["viewer"] = len(view.players), view.seat
    game["pool"][: len(unknown.pool)], game["pool_size"] = unknown.pool, len(unknown.pool)
    game["early"][: len(unknown.early)], game["early_size"] = unknown.early, len(unknown.early)
    game["early_places"][:seats] = unknown.early_places
    places = zip(view.counts, unknown.known, unknown.early_places, strict=True)
    game["hidden"][:seats] = [count - len(known) - early for count, known, early in places]
    game["buried_from"], game["buried_to"] = unknown.buried.start, unknown.buried.stop
    game["stock_known"], game["refills"] = unknown.stock is not None, hand.refills
    game["stock"][: len(unknown.stock or ())] = unknown.stock or ()
    game["used_wild"] = sum(1 << seat for seat in hand.used_wild)
    pending, lines = hand.pending, hand.lines
    if view.decision == "arrange":  # what the other losers pay is not yet public
        losers = [seat for seat in range(seats) if view.playing[seat] and seat != view.claimant]
        losers.sort(key=lambda seat: seat != view.decider)
        pending, lines = (
            [("arrange", s) for s in losers],
            [n for n in lines if n.seat not in losers],
        )
    if view.decision == "defend":
        knock = view.history[-1]
        game["knocked_with"], game["big_gin_made"] = knock.outcome.deadwood, not knock.move.card
    _write_queue(game, pending)
    for line in lines:
        game["points"][line.seat] += line.points
