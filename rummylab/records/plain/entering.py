"""Playing entries in a followed match. Only `enter` leaves the match whole when it refuses."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice, product

from rummylab.cards import Card, Cards, labels, rank_alone, read_card, read_cards
from rummylab.engine import PASS, Event, Match, Move, read_move
from rummylab.engine.hidden.followed import TELLING, FollowedHand, Incomplete, OutOfTurn
from rummylab.engine.position import UNSEEN
from rummylab.engine.referee import ANSWERS, check_in_this_game, stock_is_spent
from rummylab.errors import IllegalMove, RummyError
from rummylab.melds.groups import readings
from rummylab.melds.meld import Group
from rummylab.optimiser import MAX_CARDS, arrange
from rummylab.records.plain import wording
from rummylab.records.plain.entries import LAYING_OUT, Deal, Entry, Said, deal_of, move_text
from rummylab.records.plain.reading import split_verb

#: The decisions at which a later move shows that the player passed.
PASSABLE = ("offer", "buy", "call", "give")
#: By the decision at a hand's end, the action that lays its cards out.
_ANSWERS = {"count": "holds", "defend": "defend", "arrange": "arrange"}
_MISSED_CUT = Move("cut")
_MOST_WAYS = 1000  # of placing a move's lay-offs, which no real move comes near
#: Where a card is laid off, when that is said by the meld's cards, or not at all.
_UNNUMBERED = re.compile(r"(?<= on )(?!(?:meld )?[0-9]+(?: low| high)? *(?:[/|]|$))[^/|]+", re.I)
_CUT = re.compile(r"(exact)|([0-9]{1,3})(?:,? lifted ([0-9]{1,3}))?|", re.I)


def hand_of(match: Match) -> FollowedHand:
    assert isinstance(match.hand, FollowedHand)
    return match.hand


def enter(match: Match, entry: Entry, *, traced: bool = True) -> tuple[Match, Entry]:
    """A copy of the match that has gone on by this entry, and the entry in full.

    Unless its cards are `traced` through any reshuffle, they are only counted, which is quicker.
    """
    match = match.copy()
    if isinstance(entry, Deal):
        begin(match, entry)
        if match.hand.pending[0][0] == "cut":
            match.replay(_MISSED_CUT, None)  # most are, so only an exact one need be entered
        return match, deal_of(match.hand.position, hand_of(match).seat)
    action = _action_of(entry.move)
    if match.in_play and action == "cut" and [e.move for e in match.hand.events] == [_MISSED_CUT]:
        match = Match.resume(match.record, moves=0)
    if action not in TELLING:
        check_in_this_game(action, match.rules)
        _pass_until(match, action, entry.seat)
    event = play(match, entry.seat, entry.move, traced=traced)
    return match, Said(event.seat, move_text(event))


def as_meant(match: Match, entry: Entry, then: Entry | None = None) -> Entry | None:
    """What a typed entry stands for at this point, or None if the referee knows it already."""
    if isinstance(entry, Deal) or not (match.in_play or match.finished):
        return entry
    hand, seat, (action, rest) = hand_of(match), entry.seat, split_verb(entry.move)
    decision = hand.pending[0][0] if hand.pending else ""
    rest = _card_meant(hand, Said(seat, action), rest, then)
    if action == "pass" and rest and [read_card(rest)] != hand.discards[-1:]:
        raise IllegalMove(f"{read_card(rest).subject} is not the top discard.")
    if action == "pass" and hand.pending[:1] == [("draw", seat)]:
        return Said(seat, action) if stock_is_spent(hand.view(hand.seat)) else None
    if seat is not None and (hand.result or decision in _ANSWERS) and _known(match, seat, entry):
        return None
    if action in ("spread", "show") and decision in _ANSWERS:
        action, rest = _ANSWERS[decision], rest.rpartition(":")[2]
    elif action in ("spread", "drew"):
        action = "meld" if action == "spread" else _take_or_draw(hand, seat, read_cards(rest))
    rest = rest if seat in (None, hand.seat) else _as_seen(hand, action, rest)
    return Said(seat, action if action == "pass" else f"{action} {rest}")


def _card_meant(hand: FollowedHand, said: Said, rest: str, then: Entry | None) -> str:
    """The one card that "takes the queen" or "I draw and discard 5c" can mean, or else `rest`."""
    action, own = said.move, hand.hands[hand.seat]
    if action in ("draw", "drew") and not rest and said.seat == hand.seat:
        thrown = re.fullmatch(r"discard (.+)", then.move) if isinstance(then, Said) else None
        with suppress(RummyError):
            return thrown[1] if thrown and read_card(thrown[1]) not in own else rest
    top = action in ("pass", "buy") or (action == "take" and not hand.rules.draw.deep_draw)
    mine = (action, hand.mover) == ("discard", hand.seat)
    cards = {c for c in (hand.discards[-1:] if top else own * mine) if c.rank == rank_alone(rest)}
    return str(*cards) if len(cards) == 1 else rest


def _known(match: Match, seat: int, said: Said) -> bool:
    """Whether this only repeats how the hand ended. A figure that differs is refused."""
    hand, (action, rest) = match.hand, split_verb(said.move)
    if action == "win":
        won = seat == hand.result.winner if hand.result else not hand.hands[seat]
        return won or seat in match.standings.winners
    if action == "score" and hand.result:
        true = hand.result.points[seat]
    elif action == "count" and (hand.result or seat not in (s for _, s in hand.pending)):
        true = hand.cost(seat)
    else:
        return False
    if re.findall("-?[0-9]+", rest)[-1:] != [str(true)]:
        raise IllegalMove(f"The referee makes the {action} of {hand.players[seat]} {true}.")
    return True


def _take_or_draw(hand: FollowedHand, seat: int | None, cards: Cards) -> str:
    pile = hand.discards if hand.rules.draw.deep_draw else hand.discards[-1:]
    if hand.stock and cards and cards[0] in pile:
        if not hand.unseen()[cards[0]] and cards[0] not in hand.stock:
            return "take"
        if seat not in (None, hand.seat):
            raise IllegalMove("That could be the discard, or its twin from the stock. Say which.")
    return "draw"


def _as_seen(hand: FollowedHand, action: str, rest: str) -> str:
    """Another player's move, without the cards that the follower could not have seen."""
    if action not in ("draw", "buy"):
        return "" if action == "give" and hand.mover != hand.seat else rest
    drawn, _, upcard = rest.lower().partition("upcard")
    cards, bought = read_cards(drawn), action == "buy"
    if UNSEEN in hand.stock[len(cards) - 1 :]:  # or the discards may be shuffled for them
        for card in cards[bought:]:
            hand.copy().check_unseen(card)
    return f"{Cards(cards[:bought])} {upcard}"


def begin(match: Match, deal: Deal) -> None:
    assert match.known_seat is not None
    first, wild, rules = deal.first, deal.wild, match.rules
    if match.in_play or match.standings.over:
        raise OutOfTurn("This hand is not over." if match.in_play else "No more hands are dealt.")
    if first is None and rules.deal.extra_card and len(match.players) == 2:
        begins = len(deal.cards) > match.hand_size(None)
        first = match.known_seat if begins else 1 - match.known_seat
    if first is None:
        first = match.next_first() if match.finished else match.known_seat
    if first is None:
        raise RummyError("The players draw for the deal, so say who plays first.")
    if wild is not None and not rules.deal.open_joker:
        rules.with_wild(wild if isinstance(wild, Card) else wild + 1)  # only a fixed rank passes
        wild = None
    match.deal_as_seen(deal.cards, deal.upcard, wild, first)


def play(match: Match, seat: int | None, text: str, *, traced: bool = True) -> Event:
    """Make a move for whoever must decide, who must be `seat` if that is given."""
    if not match.in_play:
        over = match.standings.over
        raise OutOfTurn("The match is over." if over else "No hand is in play.")
    hand, action = hand_of(match), _action_of(text)
    decider = hand.pending[0][1]
    if action == "win":
        if seat is None:
            raise Incomplete("Say who won, as in 'Ben: wins'.")
        return match.replay(Move("win", number=seat), None)
    if seat not in (None, decider):
        raise OutOfTurn(f"It is not for {hand.players[seat or 0]} to move now.")
    event = match.replay(*_read(hand, action, split_verb(text)[1]))
    if traced:
        hand.check_fit()
    return event


def in_short(match: Match, entry: Entry) -> Entry | None:
    """The entry without the cards that the referee would fill in, if it names any such."""
    if isinstance(entry, Deal):
        return None
    action, rest = split_verb(entry.move)
    if action in ("take", "buy"):
        rest = " ".join(rest.split()[1:])
    elif action in LAYING_OUT:
        rest = rest.rpartition(":")[0]
    short = Said(entry.seat, f"{action} {rest}".strip())
    with suppress(RummyError):
        if short != entry == enter(match, short)[1]:
            return short
    return None


def _action_of(text: str) -> str:
    if (action := split_verb(text)[0]) == "score":
        raise IllegalMove("Say what a hand's cards count, as in 'count 15': the referee scores it.")
    return action or read_move(text).action


def _pass_until(match: Match, action: str, seat: int | None) -> None:
    passed = False
    while match.in_play and (decision := match.hand.pending[0][0]) in PASSABLE:
        if action in ANSWERS[decision][0] and seat in (None, match.hand.pending[0][1]):
            asked = [s for each, s in match.hand.pending if each == decision]
            if seat is None and passed and action == "buy" and asked[1:]:
                raise Incomplete(f"Say who bought it, as in '{match.players[asked[0]]}: buy'.")
            return
        match.replay(PASS, None)
        passed = True
    if passed and match.in_play and action in ("buy", "call", "give"):
        who = "Nobody" if seat is None else match.players[seat]
        raise OutOfTurn(f"{who} may {'' if seat is None else 'not '}{action} now.")


def _read(hand: FollowedHand, action: str, rest: str) -> tuple[Move, int | Cards | None]:
    """The move, and what was seen of its luck."""
    seat = hand.pending[0][1]
    if action == "cut":
        if not (found := _CUT.fullmatch(rest)):
            raise IllegalMove("A cut is written as 'cut exact', 'cut 31' or 'cut 34 lifted 31'.")
        aim = hand.view(seat).exact_cut if found[1] else int(found[2]) if found[2] else None
        return Move("cut", number=aim), int(found[3]) if found[3] else aim
    if action == "count":
        if not re.fullmatch("[0-9]{1,4}", rest):
            raise IllegalMove("A count is a whole number, as in 'count 15'.")
        return Move("count", number=int(rest)), None
    if action == "holds":
        return Move("holds", groups=(Group(tuple(read_cards(rest))),)), None
    if action in ("draw", "buy"):
        cards = read_cards(rest.lower().replace("upcard", ""))
        if action == "draw":
            return Move("draw"), cards
        names_top = cards[:1] == tuple(hand.discards[-1:]) or seat != hand.seat
        if cards and (names_top or len(cards) > hand.rules.claims.penalty_cards):
            return Move("buy", cards[0]), Cards(cards[1:])
        return Move("buy"), cards
    if action in ("lay", "swap", "defend") and _UNNUMBERED.search(rest):
        return _onto_the_one_meld(hand, action, rest), None
    if action == "meld":
        return _melds(hand, rest), None
    if action in LAYING_OUT or action == "wrong show":
        return _laying_out(hand, action, rest), None
    return read_move(f"{action} {rest}"), None


def _onto_the_one_meld(hand: FollowedHand, action: str, rest: str) -> Move:
    """The move with a number for each meld. In a defence, all the ways that fit score alike."""
    refusals: dict[str, int] = {}
    fitting: dict[int, Move] = {}
    form = _UNNUMBERED.sub("{} ", rest.replace("{", "[").replace("}", "]"))
    ways = product(*(_melds_called(name, hand) for name in _UNNUMBERED.findall(rest)))
    for numbers in islice(ways, _MOST_WAYS):
        move = read_move(f"{action} {form.format(*numbers)}")
        try:
            hand.copy().play(move)
            fitting[numbers[0]] = move
        except IllegalMove as refusal:
            refusals.setdefault(str(refusal), numbers[0])
            last = refusal
    if len(fitting) > 1 and action != "defend":
        either, example = " or ".join(map(str, fitting)), fitting[min(fitting)]
        raise Incomplete(f"That fits meld {either}. Say which, as in '{example}'.")
    if fitting:
        return fitting[min(fitting)]
    if len(refusals) == 1:
        raise last
    raise IllegalMove(" ".join(f"Meld {n}: {reason}" for reason, n in refusals.items()))


def _melds_called(name: str, hand: FollowedHand) -> list[int]:
    """The melds with the most of these cards. Other words, such as "Ben's run", could be any."""
    cards = Cards() if re.fullmatch(wording.A_MELD, name.strip(), re.I) else read_cards(name)
    shared = [len(set(cards) & set(meld)) for meld in hand.melds] or [0]
    if cards and not any(shared):
        raise IllegalMove(f"No meld on the table has {labels(cards)}.")
    return [number for number, count in enumerate(shared, 1) if count == max(shared)]


def _melds(hand: FollowedHand, text: str) -> Move:
    """Cards that are no one meld, with no slash among them, may be several."""
    move, view = read_move(f"meld {text}"), hand.view(hand.pending[0][1])
    if len(move.groups) != 1 or move.groups[0] != Group(tuple(move.cards)):
        return move
    contract = None if view.down[view.seat] else view.contract
    if len(move.cards) > MAX_CARDS or (not contract and readings(move.groups[0], hand.rules)):
        return move
    found = arrange(move.cards, hand.rules, contract)
    return move if found.leftover or not found.melds[1:] else move._replace(groups=found.groups)


def _laying_out(hand: FollowedHand, action: str, rest: str) -> Move:
    seat, wrong = hand.pending[0][1], action == "wrong show"
    move = read_move(f"{'show' if wrong else action} {rest}")
    own, name = seat == hand.seat, hand.players[seat]
    loose = list((Counter(hand.hands[seat]) - Counter(move.cards)).elements())
    if own and action in ("knock", "show") and not move.card and len(loose) == 1:
        move = move._replace(card=loose[0])
    if wrong and own:
        # With each card in a group of its own, a show is wrong whatever the cards.
        return move._replace(groups=move.groups or tuple(Group((card,)) for card in loose))
    if wrong:
        if not move.card:
            raise Incomplete("Name the card that was closed, as in 'wrong show Ks'.", 1)
        return Move("show", move.card)
    if action == "show" and not own:
        if move.card and not move.groups:
            raise Incomplete(
                f"If {name}'s show was wrong, write 'wrong {move}'. If it was valid, its closed "
                "card is face down: write 'show', or 'show:' and the hand."
            )
        move = move._replace(card=None)
    whole = len(move.cards) >= len(hand.hands[seat]) - (action in ("knock", "show"))
    if len(move.groups) != 1 or move.lay_offs or not whole or re.search(r"[/|]", rest):
        return move
    if action in ("knock", "show"):
        return move._replace(groups=arrange(move.groups[0].cards, hand.rules).groups)
    if not own:
        return Move("holds", groups=move.groups)
    return Move(action) if sorted(move.cards) == sorted(hand.hands[seat]) else move
