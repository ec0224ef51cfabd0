"""Each thing that a good player would point at: the list, and then a function for each action."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rummylab.analysis.coach.reading import Choice, kind_of
from rummylab.analysis.coach.words import ENDS, PUTS, has, named, outs, spelt
from rummylab.analysis.orders import phrases
from rummylab.bots.near_melds import makes_a_meld, partners
from rummylab.cards import CARDS, Card, Cards, labels, without
from rummylab.engine.ending_a_turn import after_taking
from rummylab.engine.options import endings
from rummylab.errors import counted
from rummylab.melds.laying import lay_offs
from rummylab.optimiser import MAX_CARDS, as_grouped, in_order, outlook, scores_by_discard

Mark = Literal["live", "dead", "danger"]
# fmt: off
#: By the cause that they bear on, the facts and their weights. A weight is roughly the points that
#: a fact is worth to its move, so a drawback's is below zero. It only ranks the facts.
BY_CAUSE: dict[str, dict[str, float]] = {
    "melds": {
        "wild card lost": -20, "wild card gained": 25, "breaks a meld": -5, "makes a meld": 5,
        "short without it": -9, "short with it": 9, "no help": -4,
        "more cards": 10, "lay-off lost": -3, "lay-off gained": 3, "next card": 8,
        "live outs": -2, "new outs": 1, "few outs": 4.5, "dead outs": 14, "dead outs taken": -5,
        "near no meld": 6, "second copy": 6.5, "spare": 1.2, "wild cards in the stock": 1.5,
        "outs in the stock": 2.5, "outs for gin": 2.5, "far from gin": -5, "over the limit": -6,
        "no pure run": 30, "outs for a pure run": -0.6, "near a show": -6, "card waited for": -5,
    },
    "points": {
        "points shed": 0.5, "lower card": 0.5, "cards added": -2, "points put down": 0.3,
        "opens lay-offs": -3, "lay-offs": -4, "stock": 8, "cards count": 0.07, "drop costs": -0.08,
    },
    "feeding": {
        "picked up": -5, "fits the table": -7, "fits the discards": -4, "threw": 3,
        "ways to meld it": -0.8,
    },
    "ending": {
        "ends the hand": 300, "can end the hand": 15, "undercut": -8, "safe knock": 6,
        "may undercut": 3, "holding back": -8, "outs for going out": -8, "rummy": 9,
        "buys left": 2, "last buy": -5, "pure run and jokers": -5, "far from a show": 9,
    },
    "score": {
        "points to win": 12, "points to lose": -9, "out of the pool": -30, "stays in the pool": 9,
        "ahead in the pool": 9, "last drop": -9, "back in": 9, "wins the match": 5,
        "stays in the match": 14,
    },
    "sequel": {"more to play": 2, "cards stuck": -2},
}
MARKED: dict[Mark, tuple[str, ...]] = {
    "live": ("live outs", "new outs", "few outs", "outs in the stock", "outs for gin",
             "outs for a pure run", "no pure run", "card waited for", "outs for going out"),
    "dead": ("dead outs", "dead outs taken", "far from gin"),
    "danger": ("picked up", "fits the table", "fits the discards", "opens lay-offs", "lay-offs"),
}
_DOING = {"meld": "Melding", "lay": "The lay-off"}
# fmt: on
CAUSES = {name: cause for cause, weights in BY_CAUSE.items() for name in weights}


class Fact(NamedTuple):
    """With no `words`, it does not hold for this move, and is only there to be compared with."""

    name: str
    words: str
    value: float = 1
    cards: Sequence[Card] = ()
    size: float = 1  # in units of its weight
    beside: str = ""  # what it adds to the same fact on the other move, as in ", against 31."
    both: str = ""  # its words for two level moves that share it

    @property
    def worth(self) -> float:
        return BY_CAUSE[CAUSES[self.name]][self.name] * self.size


def facts_of(c: Choice) -> Iterator[Fact]:
    if c.figures.ends_now == 1 and c.rules.finish.ending == "out":
        lets = f"{c.name} lets you" if c.action == "take" else "you can then"
        yield Fact("ends the hand", f"{lets} go out in this turn.", both="Both let you go out.")
    if len(c.view.hand) <= MAX_CARDS:  # a larger hand takes too long to arrange
        yield from (fact for find in _FINDERS.get(c.action, [_does]) for fact in find(c))


def _loses(c: Choice) -> Iterator[Fact]:
    """What the hand gives up."""
    before, after, lost, wilds = c.before, c.after, c.melded_lost, c.wilds
    if wilds and c.action not in PUTS:
        yield Fact("wild card lost", f"{c.name} is wild, and can stand for any card.", 1, wilds)
    elif lost and c.action in PUTS and c.rival in PUTS:  # it is no reason not to meld at all
        words = f"Putting those down leaves {named(c.loosened)} out of your melds."
        yield Fact("breaks a meld", words * bool(c.loosened), lost, c.loosened, lost)
    elif c.breaks and c.rival != "lay" and (meld := before.meld_with(c.card)):
        where = f"is in your {meld.kind}" if meld in before.laid.melds else "can be played on"
        if only := after.lacks_pure_run and not before.lacks_pure_run:
            where = "is in your only pure run,"
        size = max(lost, 0.5) + 6 * only
        yield Fact("breaks a meld", f"{c.name} {where} {spelt(meld)}.", lost, meld, size)
    elif c.action not in PUTS and after.short > before.short:
        goes = f", which goes with your {labels(mates)}" if (mates := after.mates(c.card)) else ""
        words = f"Without {c.name}{goes}, you are {c.short_words}."
        yield Fact("short without it", words, after.short, mates, 1 if before.contract else 0.3)


def _uses(c: Choice, its_outs: str, its_lay_off: str) -> Iterator[Fact]:
    """What a card may yet do, under the names for one that is thrown or for one that is taken."""
    live = c.live
    if (
        c.action == c.rival == "discard"
        and c.thrown != [*c.cards]
        and live
        and not c.before.contract
    ):
        # It is kept only if the other card goes, and some of its outs may go with that.
        left = c.before.of(without(c.view.hand, c.thrown)).outs
        live = Cards(out for out in live if c.card in left.get(out, ()))
    if live:
        size = len(live) * (2 if c.before.lacks_pure_run else 1) / c.view.packs
        yield Fact(its_outs, has(c, live), len(live), live, size)
    if c.before.contract and (meld := c.fits):
        yield Fact(its_lay_off, f"Once you are down, {c.name} goes on {spelt(meld)}.", 1, meld)


def _spares(c: Choice) -> Iterator[Fact]:
    """How little the hand needs the card. That is no answer to whether to knock or meld."""
    if c.rival in ENDS + PUTS:
        return
    before, card, name, hurry = c.before, c.card, c.name, c.reading.hurry
    live, dead, packs, kinds = c.live, c.dead, c.view.packs, c.reading.kinds(c.view.seat)
    needed = c.rules.wild[card] or c.breaks or (before.contract and c.after.short > before.short)
    spare = 0 if needed else 1 / (1 + len(live) / packs)
    yield from _uses(c, "live outs", "lay-off lost")
    spare /= 2 if before.contract and c.fits else 1
    # Few outs are no reason to let it go while a loose card with fewer is kept.
    kept = () if before.contract else {*c.after.loose} & {*c.after.naturals}
    theirs = (c.reading.copies(o for o, to in before.outs.items() if e in to) for e in kept)
    only = "only " * all(len(each) >= len(live) for each in theirs)
    few = only and spare and 0 < len(live) <= packs + 1
    yield Fact("few outs", has(c, live, (), only) if few else "", len(live), live, spare)
    # A card that never had an out is as useless, but it is the dead ones that a player overlooks.
    words = has(c, live, dead, only) if dead and spare else ""
    yield Fact("dead outs", words, len(dead), dead, spare * (1 if dead else 0.7))
    near, one, both = c.after.neighbours(card), "is not near any meld", "Neither is near a meld."
    linked: object = c.outs or before.meld_with(card) or near & set(before.loose)
    if before.contract:
        one, both = "goes with no other card for the contract", "Neither helps the contract."
        linked = c.after.mates(card)
    elif before.lacks_pure_run:
        one, linked = "is not near the pure run that you need", c.outs
        both = "Neither is near the pure run that you need."
    elif not kinds:
        one, both = "cannot be laid off", "You are down, and neither can be laid off."
        linked = before.meld_with(card)
    elif near:
        needing = dict.fromkeys(map(spelt, filter(None, map(c.after.meld_with, sorted(near)))))
        one = f"goes only with {named(sorted(near))}, which you need for {' / '.join(needing)}"
        linked, both = linked or not 0 < len(needing) < 3, ""
    elif c.reading.in_reach or before.wild:
        one, both = "has no partner in your hand", "Neither has a partner in your hand."
    words = f"{name} {one}." if spare and not linked else ""
    yield Fact("near no meld", words, 1, [card], spare, both=both)
    pairs = not kinds or (c.rules.melds.repeat_suits and "set" in kinds)
    if spare and card in c.after.cards and not pairs:
        yield Fact("second copy", f"You hold another {name}.", 2, both="You hold two of each.")
    if spare and before.short and c.after.short == before.short:
        words, both = (f"You are {c.short_words}, with or without {e}." for e in (name, "either"))
        yield Fact("spare", words, before.short, [card], both=both)
    points = c.rules.values[card]
    first = hurry or "With no pure run, every card counts. " * before.lacks_pure_run
    words = f"{first}{name} would count {points} against you."
    rest = [c.rules.values[e] for e in c.after.loose if e in before.naturals]
    highest = rest[1:] and sorted(rest)[-2] <= points and card in before.loose
    both = first + "They are your highest loose cards." if highest else ""
    counts = not c.melded_lost or c.rules.finish.ending == "out" or before.lacks_pure_run
    counts = counts and c.after.laid.uncapped < c.after.laid.score + 10  # far past the cap, no gain
    size, beside = points * (2.5 if hurry else 1 if kinds else 2), f", and {name} only {points}."
    yield Fact("points shed", words if counts else "", points, [card], size, beside, both)


def _feeds(c: Choice) -> Iterator[Fact]:
    """What the next player could do with the card."""
    if c.rival != "discard" or c.rules.wild[c.card]:
        return
    view, rules, reading, card, who = c.view, c.rules, c.reading, c.card, c.next_player
    ways, shown = reading.ways(card, seat := reading.others[0]), False
    picked = {each for each in reading.picked_up(seat) if not rules.wild[each]}
    for name, seen in ("picked up", picked), ("fits the discards", reading.in_reach):
        way = set(max(((e <= seen, len(e & seen), sorted(e)) for e in ways), default=[()])[-1])
        if mates := in_order(list(way & seen)):
            kind, shown = kind_of(card, mates[0]), True
            has = "picked up {}" if seen is picked else "can take {} from the discards"
            gives = f"{'gives' if way <= seen else 'may give'} {who} a {kind}"
            words = f"{who} {has.format(named(mates))}, so {c.name} {gives}."
            size = len(mates) + 0.2 * (sum(bool(each & seen) for each in ways) - 1)
            yield Fact(name, words, len(mates), (card, *mates), size)
    if meld := c.fits:
        then = f"{who} can take it and lay it off" * (view.down[seat] or not rules.melds_first)
        if rules.claims.call_rummy and view.down[view.seat]:
            then = "the others can call rummy on you"
        words = f"{c.name} fits {spelt(meld)} on the table, so {then}."
        yield Fact("fits the table", words if then else "", 1, [card], bool(then))
    threw = [each for each in reading.threw(seat) if each.rank == card.rank][-1:]
    if threw and "set" in reading.kinds(seat) and not shown and not meld:
        thrown = named(threw) + " before" * (card in threw)
        yield Fact("threw", f"{who} threw {thrown}, so {c.name} is probably safe.", 1, threw)
    if not rules.has_wilds and not view.melds:  # those give other ways to use it
        words = f"{who} could meld {c.name} in {counted(len(ways), 'way')}."
        beside = f", and {c.name} in {f'only {len(ways)}' if ways else 'none'}."
        yield Fact("ways to meld it", words, len(ways), [card], len(ways), beside)


def _gains(c: Choice) -> Iterator[Fact]:
    """What the hand makes of the card."""
    before, after, name, ending = c.before, c.after, c.name, c.rules.finish.ending
    could = before.laid.score <= c.view.knock_limit if ending == "knock" else not before.short
    if ending != "out" and not could and endings(after_taking(c.view)):
        size = 9.0 if ending == "show" else 1.0
        yield Fact("can end the hand", f"{name} lets you {ending} at once.", 1, c.cards, size)
    meld, gain = after.meld_with(c.card), after.melded - before.melded
    but = f", but leaves {named(c.loosened)} out of your melds" * bool(c.loosened)
    no_run = f"{name} does not give you the pure run that you need." * before.lacks_pure_run
    owed = c.action == "take" and (then := after_taking(c.view, len(c.cards))).duties.owed
    if wilds := c.wilds:
        words = f"{wilds[0].subject} is wild, so it can stand for any card."
        yield Fact("wild card gained", words, len(wilds), wilds)
    if before.lacks_pure_run and not after.lacks_pure_run:
        words = f"{name} gives you the pure run that you need: {labels(after.pure_runs[0])}."
        yield Fact("makes a meld", words, len(after.pure_runs[0]), after.pure_runs[0], 9)
    elif meld and gain > 0 and not (before.short if before.contract else but and no_run):
        does = f"gives you the {meld.kind}" if meld in after.laid.melds else "can be played on"
        more = [m for m in after.laid.melds if m != meld and m not in before.laid.melds]
        also = f", and also {' / '.join(map(spelt, more))}" * (0 < len(more) < 3)
        yield Fact("makes a meld", f"{name} {does} {spelt(meld)}{also}{but}.", gain, meld, gain)
        yield Fact("no help", no_run, 1, [c.card], bool(no_run))
    elif after.short < before.short and (before.contract or (after.pure_runs and after.short)):
        mates = before.mates(c.card)
        goes = f"goes with your {labels(mates)}, and " if mates and not wilds else ""
        does = f"leaves you {c.short_words}, not {before.short}" if after.short else ""
        words = f"{name} {goes}{does or 'completes the contract'}."
        yield Fact("short with it", words, after.short, mates)
    elif owed:
        plays = [move for move in then.options() if c.card in move.cards]
        for play in sorted(plays, key=lambda move: -len(move.cards))[:1]:
            how = f"{name} lets you {phrases(then, play, c.move)[0]} at once"
            yield Fact("makes a meld", f"{how}.", 1, [c.card], max(gain, 0.5))
            yield Fact("no help", f"{how}, but you gain no meld by it." * (gain <= 0), 1, [c.card])
    elif not wilds:
        melds = meld or makes_a_meld(c.card, before.cards, c.rules)
        words = f"{name} {'puts no more cards in melds' if melds else 'makes no meld for you'}."
        way = next((way for way in partners(c.rules)[c.card] if way <= set(before.naturals)), None)
        if way and c.card not in before.cards and gain <= 0:
            words = f"{name} makes {labels(in_order([*way, c.card]))}, but only by breaking a meld."
        if after.pure_runs and after.short == before.short > 0 and before.shows:
            words = f"{words[:-1]}, and you stay {c.short_words}."
        if before.contract:
            held = f"are {c.short_words}, with or" if after.short else "already hold the contract"
            words = f"You {held} without {name}."
            if after.short and (mates := before.mates(c.card))[1:]:
                kinds = c.reading.kinds(c.view.seat) - {kind_of(c.card, mates[0])}
                too = f"need a {min(kinds)} too, and " if kinds else ""
                words = f"{name} goes with {labels(mates)}, but you {too}stay {c.short_words}."
            if c.card in before.cards and "set" not in c.reading.kinds(c.view.seat):
                words = f"You already hold {name}, and a run has no room for a second."
        elif not c.reading.kinds(c.view.seat):
            words = f"You are down, and {name} cannot be laid off."
        yield Fact("no help", words := no_run or words, 1, [c.card])
        yield from _uses(c, "new outs", "lay-off gained")
        if (dead := c.dead) and not c.reading.in_reach:
            yield Fact("dead outs taken", f"{words} {has(c, c.live, dead)}", len(dead), dead)


def _carries(c: Choice) -> Iterator[Fact]:
    """How many cards and points come with it."""
    view, values, hurry, contract = c.view, c.rules.values, c.reading.hurry, c.before.contract
    if c.action == "buy":
        added, left, short = c.rules.cards_bought(1), view.buys_left[view.seat], c.before.short
        words = f"{hurry}A buy adds {added} cards that you must get rid of."
        yield Fact("cards added", words, added, (), added * (3 if hurry else 1))
        if contract and contract.size > len(view.hand) + 1:
            yield Fact("more cards", f"The contract takes {contract.size} cards, so you must buy.")
        if 1 < left < 10 and c.after.short < short:
            yield Fact("buys left", f"You have {left} buys left.", left)
        elif left == 1 and short:
            yield Fact("last buy", "It is your last buy, so save it for a better card.")
    elif (count := len(c.cards)) > 1:
        loose = list((Counter(c.cards) & Counter(c.after.loose)).elements())
        brings = f"{len(loose)} that you cannot meld, which count {c.rules.value(loose)}"
        # The deepest card must be played, so a count that leaves it loose would be wrong.
        words = f"{hurry}Taking {count} cards brings {brings}." * (c.card not in loose)
        words = words if loose[1:] else ""
        yield Fact("cards added", words, len(loose), loose, len(loose) * (3 if hurry else 1))
    elif c.card in c.after.laid.leftover and values[c.card] <= 5:
        spare = (e for e in c.after.laid.leftover if not c.after.mates(e)[1:])
        high = max(spare, key=lambda e: values[e] * (not c.rules.wild[e]), default=c.card)
        then = c.after.of(without(c.after.cards, [high]))
        if (saved := c.before.laid.score - then.laid.score) >= 4:
            words = f"Keeping {c.name} in place of {high.subject} saves {saved} points."
            yield Fact("lower card", words, saved, (c.card, high), saved)


def _draws(c: Choice) -> Iterator[Fact]:
    if c.view.decision not in ("draw", "offer") or not c.view.stock or c.rival == "drop":
        return
    hand, wild = c.before, c.before.wild or c.before.loose != c.before.laid.leftover
    if stock := c.reading.stock:
        then, card = hand.of((*hand.cards, stock[0]), drawn=True), stock[0].subject
        helps = then.short < hand.short if hand.contract else then.melded > hand.melded
        words = f"The pile was turned over, so {card} is next: {'an' if helps else 'not an'} out."
        yield Fact("next card", words, 1, stock[:1], 1 if helps else -0.3)
    elif hand.contract or hand.lacks_pure_run or not (hand.shows or wild):
        live = c.reading.copies(hand.outs.keys() - c.reading.in_reach)
        words = f"The stock may bring one of your {outs(c, live)}." if live[1:] else ""
        yield Fact("outs in the stock", words, len(live), live)
    elif (wilds := c.reading.copies(e for e in CARDS if c.rules.wild[e]))[2:]:
        words = f"The stock may bring one of the {len(wilds)} wild cards that you have not seen."
        yield Fact("wild cards in the stock", words * (not c.reading.in_reach), len(wilds), wilds)


def _puts_down(c: Choice) -> Iterator[Fact]:
    points, hurry, rest = c.rules.value(c.cards), c.reading.hurry, c.after.laid
    words = f"{_DOING[c.action]} gets rid of {counted(points, 'point')} that count against you."
    if c.rules.scoring.score_by == "melds":
        words = f"{_DOING[c.action]} scores, and takes {points} off what counts against you."
    elif c.before.contract:
        words = f"Until your contract is down, its {points} points count against you."
    size, both = points * (3 if hurry else 1), f"Either way you get rid of {points} points."
    yield Fact("points put down", hurry + words, points, c.cards, size, both=both)
    more = [f"{' / '.join(map(spelt, rest.melds))} to meld"] * bool(rest.melds)
    more += [f"{named(lay.card for lay in rest.lay_offs)} to lay off"] * bool(rest.lay_offs)
    if more and (n := c.after.melded) and not (c.figures.ends_now and rest.leftover[1:]):
        yield Fact("more to play", f"You still have {', and '.join(more)}.", n, (), n)


def _stays_in_the_match(c: Choice) -> Iterator[Fact]:
    """Where a lone rival scores the cards that are left, fewer of them may not be enough."""
    scoring, (seat, *more) = c.rules.scoring, c.reading.others
    holds_back = c.thrown and Counter(c.thrown) <= Counter(c.after.cards)
    if scoring.score_by != "winnings" or more or not holds_back or c.figures.ends_now:
        return
    held, left = (c.rules.value(without(hand.cards, c.thrown)) for hand in (c.before, c.after))
    doubles = scoring.going_rummy_doubles and not c.view.played[seat]
    if left * (1 + doubles) < (need := c.reading.to_win(seat)) <= held * (1 + doubles):
        words = f"If {c.next_player} goes {'rummy' if doubles else 'out'}, {held} points in hand"
        yield Fact("stays in the match", f"{words} lose you the match, and {left} do not.", need)


def _holds_back(c: Choice) -> Iterator[Fact]:
    """What the cards could do in the hand."""
    if c.figures.ends_now or not Counter(c.thrown) <= Counter(c.after.cards):
        return
    view, rules, reading, table = c.view, c.rules, c.reading, c.after.view.melds
    waits, plays = (hand.of(without(hand.cards, c.thrown)) for hand in (c.before, c.after))
    draws = () if waits.contract else {*reading.copies(waits.draws(near=True))} - {*view.hand}
    for draw in (card for card in sorted(draws) if not any(lay_offs(card, table, rules))):
        meld = (then := waits.of((*waits.cards, draw))).meld_with(draw)
        laid = [lay.card for lay in then.laid.lay_offs if view.melds[lay.meld - 1] == meld]
        kept = [e for e in c.cards if e != draw and e in (laid or meld or ())]
        if meld and kept and len(then.loose) < len(plays.of((*plays.cards, draw)).loose):
            groups = [group.cards for group in c.move.groups if kept[0] in group.cards]
            if any(cards[3:] for cards in groups):
                continue  # a long meld could go down without it
            spent = [f" out of {labels(cards)}" for cards in groups]
            play = f"lay both off on {spelt(meld)}" if laid else f"meld {spelt(meld)}"
            words = f"If you keep {kept[0].subject}{''.join(spent[:1])}, a later {draw.label}"
            yield Fact("card waited for", f"{words} lets you {play}.", 1, [draw])
            break


def _opens(c: Choice) -> Iterator[Fact]:
    """What cards on the table let the others do, and what they leave in the hand."""
    view, rules, reading, table = c.view, c.rules, c.reading, c.after.view.melds
    # A wild card could be laid off elsewhere, so what its place opens is no reason to hold it.
    if c.figures.ends_now or (c.action == "lay" != c.rival and c.wilds):
        return
    shut = (e for e in CARDS if not rules.wild[e] and not any(lay_offs(e, view.melds, rules)))
    opened = {card: lay.meld for card in shut for lay in lay_offs(card, table, rules)}
    doing, live = _DOING[c.action], reading.copies(opened.keys() - reading.in_reach)
    if known := [(s, e) for s in reading.others for e in reading.picked_up(s) if e in opened]:
        (seat, card), *_ = known
        words = f"{reading.names[seat]} picked up {card.label}, and could lay it off on "
        yield Fact("opens lay-offs", f"{words}{spelt(table[opened[card] - 1])}.", 1, [card], 2)
    elif live:
        who = "The others need" if reading.others[1:] else f"{c.next_player} needs"
        words = f"{who} lay-offs to go out. " * bool(rules.contracts)
        which = f": {named(live)}" if len({*live}) <= 3 else f", such as {live[-1].label}"
        words += f"{doing} would make {counted(len(live), 'unseen card')} fit the table{which}."
        yield Fact("opens lay-offs", words, len(live), live)
    if c.before.contract and c.rival == "discard" and len(loose := c.after.loose) > 3:
        words = f"It would still leave you {len(loose)} cards that fit nowhere."
        yield Fact("cards stuck", words, len(loose), loose)


def _knocks(c: Choice) -> Iterator[Fact]:
    view, rules, who, risk = c.view, c.rules, c.next_player, c.figures.undercut
    shown, seat = as_grouped(c.move.groups, rules), c.reading.others[0]
    if not (deadwood := shown.score):
        bonus = rules.scoring.gin_bonus if c.move.card else rules.scoring.big_gin_bonus
        yield Fact("ends the hand", f"You have no deadwood. That is gin, for a bonus of {bonus}.")
        return
    knock = f"With {deadwood} deadwood at turn {c.reading.turn}, a knock"
    lost = 5 * round(20 * risk)  # in a hundred
    words = f"{knock} is undercut about {lost}% of the time." * (lost >= 20)
    yield Fact("undercut", words, deadwood, shown.leftover, 4 * risk)
    often = f"about {100 - lost}% of the time" if lost else "nearly always"
    yield Fact("safe knock", f"{knock} wins {often}." * (lost < 45), deadwood, shown.leftover)
    if laid := [e for e in c.reading.picked_up(seat) if any(lay_offs(e, shown.melds, rules))]:
        words = f"{who} picked up {named(laid)}, which can be laid off on your melds."
        yield Fact("lay-offs", words, len(laid), laid)
    if view.stock - rules.draw.dead_stock <= 4 and rules.draw.empty_stock == "void":
        words = f"The stock is down to {view.stock}, and if it runs out nobody scores."
        yield Fact("stock", words, view.stock)


def _races(c: Choice) -> Iterator[Fact]:
    """What the score says of a small, sure gain, and what greater prize it forgoes."""
    reading, near = c.reading, 25 if c.action == "knock" else 40
    room = (match := c.rules.match).pool_limit - (total := c.view.totals[c.view.seat])
    if c.action == "take" and not after_taking(c.view, len(c.cards)).duties.owed:
        return
    if match.format == "pool" and room <= min(c.rules.values[card] for card in c.view.hand):
        words = f"On {total}, any card left puts you out, so melding at once saves nothing."
        yield Fact("points to lose", words * (not c.figures.ends_now), total)
    elif match.format == "pool" and room <= min(total, c.rules.value(c.view.hand)):
        words = f"Your score is {total}, so being caught with {room} puts you out of the pool."
        yield Fact("stays in the pool", words, total)
    if 0 < (need := reading.to_win(c.view.seat)) <= near:
        yield Fact("points to win", f"You need only {need} more to win the match.", need)
    scoring, (theirs, seat) = c.rules.scoring, min((reading.to_win(s), s) for s in reading.others)
    race = f"{reading.names[seat]} needs only {theirs} more and you need {need}, so"
    doubles = scoring.going_rummy_doubles and scoring.score_by == "winnings"
    denies = "open no lay-offs" * (scoring.score_by == "melds")
    plan = {"knock": "play for gin and its bonus", "meld": denies}.get(c.action, "")
    if c.action in PUTS and (doubles or scoring.blind_bonus) and not c.view.played[c.view.seat]:
        plan = f"wait to go out all in one turn, for a {'double score' if doubles else 'bonus'}"
    if c.figures.undercut >= 0.1 and 0 < theirs <= scoring.undercut_bonus:
        yield Fact("points to lose", f"{race} an undercut loses you the match.", theirs)
    elif plan and theirs <= near < need / 1.5 and (c.action == "knock" or not c.figures.ends_now):
        yield Fact("points to lose", f"{race} {plan}.", theirs)
    elif plan and plan != denies and c.action in PUTS and not c.figures.ends_now:
        left = (waits := c.before.of(without(c.view.hand, c.thrown))).loose
        live = () if waits.wild or c.view.melds else reading.copies(waits.outs)
        if len(left) > 4 and live:
            words = f"You can {plan}. You have {outs(c, live, aim=' in all')}."
            yield Fact("outs for going out", words, len(live), live)
        else:
            still = f", with {counted(len(left), 'card')} still to meld" * (not c.before.contract)
            yield Fact("holding back", f"You can {plan}{still}.", len(left))


def _waits(c: Choice) -> Iterator[Fact]:
    """What a hand that could knock may gain by waiting."""
    rules, kept = c.rules, c.after
    if rules.finish.ending != "knock" or not (deadwood := kept.laid.score):
        return
    if deadwood > (limit := c.view.knock_limit):
        words = f"Without {c.name} you have {deadwood} deadwood, over the knock limit of {limit}."
        yield Fact("over the limit", words * bool(endings(c.view)), deadwood, kept.loose)
        return
    gins = [
        e for e, n in outlook(kept.cards, c.before.draws(), rules).scores_after.items() if not n
    ]
    live, dead = c.reading.copies(gins), c.reading.gone(gins)
    words = f"If {c.name} goes, you have {outs(c, live, aim=' for gin')}." if live else ""
    yield Fact("outs for gin", words, len(live), live, min(len(live), 4 + len(live) / 3))
    if len(live) <= 2 and c.rival == "knock":
        words = f"If you wait instead, you have {outs(c, live, dead, 'only ', ' for gin')}."
        yield Fact("far from gin", words, len(live), dead, 1.5 - len(live) / 4)
    if c.rival == "knock" and deadwood <= min(5, *scores_by_discard(c.view.hand, rules).values()):
        words = f"With only {deadwood} deadwood, you may undercut {c.next_player}'s knock."
        yield Fact("may undercut", words, deadwood, kept.laid.leftover)


def _drops(c: Choice) -> Iterator[Fact]:
    view, hand, scoring, short = c.view, c.before, c.rules.scoring, c.before.short
    run, total = hand.pure_runs[0] if hand.pure_runs else (), view.totals[view.seat]
    jokers = [card for card in without(view.hand, run) if c.rules.wild[card]]
    held = [f"the pure run {labels(run)}" * bool(run), counted(len(jokers), "joker") * bool(jokers)]
    if size := len(jokers) + 2 * bool(run):
        words = f"You have {' and '.join(filter(None, held))}."
        yield Fact("pure run and jokers", words, len(jokers), [*run, *jokers], size)
    live, far = c.reading.copies(hand.outs if hand.lacks_pure_run else ()), short > 4 - (not jokers)
    words = f"You are {'still' if far else 'only'} {c.short_words}." * bool(short)
    if c.rival == "take" and hand.lacks_pure_run and (top := view.discards[-1]) in hand.outs:
        left = counted(short := hand.of((*view.hand, top), drawn=True).short, "card")
        far, words = True, f"Even with {top.label} for a pure run, you are {left} short of a show."
    elif hand.lacks_pure_run:
        few = f"only {counted(len(live), 'unseen card')}" if live else "no single card"
        more = f", and {few} would make that run" if len(live) <= (7 if jokers else 10) else ""
        lacks = f"You have no pure run{'' if jokers else ' and no joker'}{more}."
        yield Fact("no pure run", lacks, len(live), live if more else ())
        has_outs, words = f"You have {outs(c, live)}." * (len(live) > 3), words * far
        yield Fact("outs for a pure run", has_outs, len(live), live, len(live))
    elif run and not jokers and hand.laid.lacking:
        far, words = True, f"With no joker, and no run but {labels(run)}, you are {c.short_words}."
    yield Fact(f"{'far from' if far else 'near'} a show", words, short, (), far or (7 - short) / 3)
    middle, points = view.has_drawn[view.seat], hand.laid.score
    cost = scoring.middle_drop if middle else scoring.first_drop
    drop = f"a {'middle' if middle else 'first'} drop costs"
    if points > cost and middle:  # at the deal, that is so of nearly every hand
        lacks = f"{labels(run)} is your only run, so " * bool(run and hand.laid.lacking)
        words = f"{lacks}if someone shows now you pay {points}, and {drop} only {cost}."
        yield Fact("cards count", words, points, (), points)
    less = f", and your cards count only {points}" if points < cost else ""
    yield Fact("drop costs", f"{drop} {cost}{less}.", cost, (), cost * (3 if less else 1))
    if c.rules.match.format != "pool":
        return
    limit, score = c.rules.match.pool_limit, f"Your score is {total}, so"
    if total + cost >= limit:
        yield Fact("out of the pool", f"{score} a drop of {cost} puts you out of the pool.", total)
    elif total + cost + scoring.first_drop >= limit:
        yield Fact("last drop", f"{score} after this drop you could not afford another.", total)
    if total + cost < limit <= total + points and 2 * total >= limit:
        words = f"{score} losing {limit - total} puts you out, but a drop does not."
        yield Fact("stays in the pool", words, total)
    elif total + cost < (least := min(view.totals[seat] for seat in c.reading.others)) >= limit / 2:
        words = f"Your score is {total} against {least}, so a drop still leaves you ahead."
        yield Fact("ahead in the pool", words, total)


def _does(c: Choice) -> Iterator[Fact]:
    """A move that speaks for itself."""
    view, calls = c.view, c.rules.claims.call_discard
    if c.action == "show":
        melds = " / ".join(map(spelt, as_grouped(c.move.groups, c.rules).melds))
        yield Fact("ends the hand", f"You win the hand with {melds}.")
    elif c.action == "swap":
        yield Fact("wild card gained", "The swap frees a wild card for you.", 1, c.after.cards[-1:])
    elif c.action == "call" and (card := view.top):
        so = (
            "you take it and play next"
            if calls
            else f"{c.reading.names[view.mover]} is given cards"
        )
        yield Fact("rummy", f"{card.subject} fits a meld on the table, so {so}.", 1, [card])
    elif c.action == "rejoin":
        total = max(n for n, live in zip(view.totals, view.playing, strict=True) if live) + 1
        words = f"You come back on {total}, with a {c.figures.wins_match:.0%} chance of the match."
        yield Fact("back in", f"{words} If you stay out, you have none.", total)


# fmt: off
_FINDERS = {
    "discard": (_loses, _spares, _feeds, _waits), "give": (_loses, _spares), "drop": (_drops,),
    "take": (_gains, _carries, _races), "buy": (_gains, _carries), "knock": (_knocks, _races),
    "draw": (_draws,), "pass": (_draws,),
} | dict.fromkeys(_DOING, (_loses, _puts_down, _stays_in_the_match, _holds_back, _opens, _races))
# fmt: on
