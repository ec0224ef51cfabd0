"""The coach's reasons. benchmarks/coach.py has the evidence that they are the reasons."""

import re
from collections import Counter
from itertools import combinations, product
from random import Random

import pytest

import rummylab as rl
from rummylab.analysis.coach.facts import MARKED, facts_of
from rummylab.analysis.coach.reading import Choice, Reading
from rummylab.analysis.coach.why import compared, rival_of
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.questions import right_and_wrong
from rummylab.analysis.review.verdicts import verdict_on
from rummylab.cards import CARDS, Cards, without
from rummylab.engine.knowledge import Duties
from rummylab.engine.melding import after
from rummylab.engine.moves import Move
from rummylab.engine.referee import judge
from rummylab.optimiser import arrange
from tests.effort import EFFORT
from tests.engine.scenes import at, play
from tests.engine.test_random_play import house_rules

PAIRS = "5s 6s 7s 2c 2d 2h Kc Kd 9h 9s Ad"
POOR = "Ac 5c 9c Kc 2d 6d Td 3h 8h Qh 4s 4s Js"
SETS = "3c 3h 3s / 8c 8d 8h"
KNOCKS = "Ks Kc Kd 5s 6s 7s 9c Tc Jc 8d Qh"


def figures(move, loss=0.0, **more):
    """Made-up ones, so that no test of the words rests on the playouts."""
    known = {"move": move, "loss": loss, "loss_low": loss - 1, "value": -loss, "lead": -loss}
    return Weighed(**dict.fromkeys(Weighed._fields, 0.0) | known | more)


def reason(game, best, other, loss=5.0, **more):
    view = game.view()
    rival = figures(judge(view, other), loss, **more)
    return compared(view, figures(judge(view, best)), rival, rival)


def some_decisions(rules, seed):
    """A few of each kind, from the first two hands."""
    game, rng, found = rl.Game(rl.variant(rules, turn_limit=30), seed=seed), Random(seed), {}
    while not game.over and len(game.results) < 2:
        view = game.view()
        if view.decision not in ("cut", "defend", "arrange") and len(view.options()) > 1:
            found.setdefault(frozenset(m.action for m in view.options()), []).append(view)
        game.play(rl.bots.simple(view))
    return [view for views in found.values() for view in rng.sample(views, min(len(views), 2))]


def seen_held(view, seat):
    held = Counter()
    for event in (event for event in view.history if event.seat == seat):
        came = event.move.action in ("take", "buy", "call")
        held += Counter(event.cards if came else filter(None, [event.outcome.freed]))
        held -= Counter(() if came else event.cards)
    return held


def melded(view, cards, *, swaps=True):
    """How many of the cards could go in melds. The referee is asked about every swap."""
    view = view._replace(hand=Cards(cards), decision="play", mover=view.seat, duties=Duties())
    for card, number in product(set(cards) if swaps else (), range(1, len(view.melds) + 1)):
        if view.check(swap := Move("swap", card, number=number)):
            then = after(view, swap)[0]
            return melded(then, then.hand)
    table = view.melds if view.down[view.seat] or not view.rules.melds_first else ()
    found = arrange(cards, view.rules, table=table, new_melds=not view.rules.contracts)
    return len(cards) - len(found.leftover)


def check(view, move, fact, thrown=()):
    """Every card and count, from the public calls and a count of the pack."""
    rules, hand, name, cards = view.rules, list(view.hand), fact.name, Counter(fact.cards)
    pile = view.discards[-(move.number or 1) :] if move.action in ("take", "buy") else ()
    card = pile[0] if pile else move.card
    then = [*hand, *pile] if pile else list(without(hand, [card] if card else []))
    step = None if view.down[view.seat] else view.step
    seats = [s % len(view.players) for s in range(view.seat + 1, view.seat + len(view.players))]
    seats = [seat for seat in seats if view.playing[seat]]
    gone = Counter([*(c for meld in view.melds for c in meld), *filter(None, [view.open_joker])])
    gone += Counter(() if rules.draw.deep_draw else view.discards)
    gone += sum((seen_held(view, seat) for seat in seats), Counter())
    numbers = [
        int(n) for n in re.findall(r"(?<![\d.])(?<!Player )\d+(?![\d♣♦♥♠%]|\.\d)", fact.words)
    ]
    told = {c for c in CARDS[:52] if re.search(rf"\b{c.label}", fact.words)}
    others = told - {*hand, *gone, *view.discards, *cards}
    assert not others or name in MARKED["dead"]

    def melds(*some):
        return bool(rl.check_meld(list(some), rules))

    # The rules from before the deal have no open joker, so under them its rank stands for itself.
    natural = "without using a wild card" in fact.words
    plain = view._replace(rules=view.start.rules) if name != "outs in the stock" else view

    def is_out(out, held):
        """Whether it helps these cards, by trying it."""
        if name in ("outs for gin", "far from gin"):
            return any(not rl.optimise(without([*held, out], [c]), rules).score for c in held)
        if step:
            short = [rl.optimise(some, rules, step=step).missing for some in (held, [*held, out])]
            return short[1] < short[0]
        if "pure run" in fact.words:
            threes = [(out, *two) for two in combinations({*held} - {out}, 2)]
            places = [sorted(c.rank for c in t) for t in threes if len({c.suit for c in t}) == 1]
            return any(p in ([p[0], p[0] + 1, p[0] + 2], [0, 11, 12]) for p in places)
        held = [each for each in held if not (natural and plain.rules.wild[each])]
        counts = [melded(plain, some, swaps=not natural) for some in (held, [*held, out])]
        return counts[1] > counts[0]

    held = then if name in ("outs for gin", "far from gin") else max(hand, then, key=len)
    if name == "live outs" and not step and [card] != thrown:
        held = list(without(held, thrown))
    left = Counter({c: view.packs - gone[c] - hand.count(c) for c in CARDS[:52]})
    if name in (*MARKED["live"], *MARKED["dead"]) and step and view.contract.whole_hand:
        pass  # `missing` has no way to allow for the discard
    elif name == "card waited for":
        put = after(view, move)[0]
        played = len(move.cards) + melded(put, [*put.hand, *cards])
        assert left[fact.cards[0]] > 0 and melded(view, [*hand, *cards]) > played
    elif name == "no pure run" and not cards:
        assert not rl.optimise(hand, rules).qualifies
    elif name in MARKED["live"]:
        # Every card of the pack is tried, so that an out which is missed fails as a false one does.
        draws = [c for c in +left if not plain.rules.wild[c] or "pure run" in fact.words]
        outs = {c: left[c] for c in draws if is_out(c, held)}
        if name == "outs in the stock" and rules.draw.deep_draw:
            outs = {c: n for c, n in outs.items() if c not in view.discards}
        if name in ("live outs", "new outs", "few outs"):
            rest = list(without(held, [card]))
            needing_it = {c for c in outs if not is_out(c, rest)}
            assert cards.items() <= outs.items()
            assert needing_it == set(cards) if step else needing_it <= set(cards)
        else:
            assert cards == outs
        assert fact.value == cards.total()
        assert numbers == [fact.value] * (0 < fact.value <= 20)
    elif name in MARKED["dead"]:
        assert cards == {c: gone[c] for c in cards} and all(is_out(c, held) for c in cards)
        assert all(left[c] > 0 and is_out(c, held) for c in others)
        assert "are in the discards" not in fact.words or cards <= Counter(view.discards)
    elif name in ("makes a meld", "breaks a meld") and move.card and len(fact.cards) > 2:
        assert melds(*fact.cards) and (card in cards or list(fact.cards) in map(list, view.melds))
    elif name in ("near no meld", "no help") and not step and not rules.has_wilds and not pile:
        loose = set(rl.optimise(hand, rules).leftover) - {card}
        assert not any(
            melds(card, mate, c) for mate in loose for c in CARDS[:52] if c not in (card, mate)
        )
    elif name.startswith("short with") and step and not view.contract.whole_hand:
        short = [rl.optimise(some, rules, step=step).missing for some in (then, hand)]
        assert fact.value == short[0] and numbers == short[: len(numbers)]
    elif name in ("near a show", "far from a show"):
        taken = [*hand, view.top] if fact.words.startswith("Even with") else None
        hands = [without(taken, [card]) for card in set(taken)] if taken else [hand]
        assert numbers == [min(rl.optimise(some, rules).missing for some in hands)]
    elif name in ("picked up", "lay-offs"):
        assert cards - Counter([card]) <= seen_held(view, seats[0])
    elif name == "fits the discards":
        assert cards - Counter([card]) <= Counter(view.discards)
    elif name == "threw":
        assert any(
            e.seat == seats[0] and e.move == ("discard", *cards, (), (), None) for e in view.history
        )
    elif name == "fits the table":
        assert not rl.optimise([card], rules, table=[meld.group for meld in view.melds]).leftover
    elif name in ("points shed", "points put down"):
        assert numbers[-1] == fact.value == sum(rl.score([c], rules).score for c in move.cards)
    elif name in ("undercut", "safe knock"):
        assert numbers[0] == fact.value == rl.score(move.groups, rules).score
    elif name == "cards count":
        assert numbers[0] == rl.optimise(hand, rules).score
    elif name == "buys left":
        bought = sum(e.seat == view.seat and e.move.action == "buy" for e in view.history)
        assert numbers == [rules.buys(view.steps[view.seat]) - bought]
    elif name == "points to win":
        assert numbers == [rules.match.target - view.totals[view.seat]]
    elif name == "pure run and jokers":
        assert cards <= Counter(hand) and numbers == [fact.value] * bool(fact.value)
    elif name == "wild cards in the stock":
        wilds = Counter(c for c in rules.pack(len(view.players)) if rules.wild[c])
        assert numbers == [(wilds - gone - Counter(hand)).total()]
    elif name == "opens lay-offs":
        tables = [[meld.group for meld in each.melds] for each in (view, after(view, move)[0])]

        def opened(c):
            return [len(rl.optimise([c], rules, table=t).leftover) for t in tables] == [1, 0]

        if "picked up" in fact.words:
            assert opened(*cards) and any(cards <= seen_held(view, seat) for seat in seats)
        else:
            unseen = (c for c in +left if not (rules.draw.deep_draw and c in view.discards))
            assert cards == {c: left[c] for c in unseen if not rules.wild[c] and opened(c)}
            assert numbers == [cards.total()]
    elif name == "cards stuck":
        put = after(view, move)[0]
        assert numbers == [len(put.hand) - melded(put, put.hand)]
    elif name == "over the limit":
        assert numbers == [rl.optimise(then, rules).score, view.knock_limit]
    elif name.startswith("wild card") and move.action != "swap":
        assert all(
            c.rank in (-1, rules.open_rank) or str(c)[0] in rules.melds.wild_ranks for c in cards
        )
    if re.search("has only . cards? left", fact.words):
        assert numbers[0] == min(view.counts[seat] for seat in seats)


def check_all(view, moves=()):
    """The name of each fact that is checked: of these moves, or of a few."""
    reading, options = Reading(view), view.options()
    for move in moves or options[:3] + options[3:][-3:]:
        rival = move if move.action in ("meld", "lay") else options[-1]
        choice = Choice(reading, figures(move, undercut=0.2), rival)
        for fact in (fact for fact in facts_of(choice) if fact.words):
            check(view, move, fact, choice.thrown)
            yield fact.name


@pytest.mark.parametrize("seed", range(EFFORT))
@pytest.mark.parametrize("name", [*rl.VARIANTS, "kalooki"])
def test_every_card_and_count_is_found_again_by_another_route(name, seed):
    assert len({fact for view in some_decisions(name, seed) for fact in check_all(view)}) > 8


@pytest.mark.parametrize(
    ("game", "fact"),
    [
        # 2♣ and 3♣ each free a joker.
        (at("liverpool", "7c", None, None, step=3, discards="Jc",
            melds=["Ts Js Qs Ks / Ac X X 4c 5c", "", ""]), "outs in the stock"),
        # 7♠ is in the pure run, or else a joker.
        (at("indian", "Ad Ah As 2d 3c 4s 6s 7s 8c 8s 8s Qh Kc", None, wild="7", phase="deal"),
         "pure run and jokers"),
    ],
)  # fmt: skip
def test_a_swap_is_an_out_and_no_wild_card_is_counted_twice(game, fact):
    assert fact in list(check_all(game.view(), game.view().options()))


@pytest.mark.parametrize("seed", range(6 * EFFORT))
def test_under_any_rules_a_reason_is_short_and_no_fact_tells_against_its_move(seed):
    rng = Random(seed)
    for view in some_decisions(house_rules(seed), seed):
        best, other = rng.sample(view.options(), 2)
        why = compared(view, figures(best), figures(other, 5, feeds=0.3))
        assert len(str(why).split()) < 50 and str(why).endswith(".")
        assert all((fact.worth > 0) == (move == best) for move, fact in why.cited)
        level = compared(view, figures(best), figures(other))
        if re.search("[Ee]ither (is fine|.* or )", str(level)) and level.cited[0][1].both == "":
            assert len(level.cited) == 2 or best.action == other.action
        assert not re.search(r"But (?!Player)[A-Z]\w* |  ", str(level))


def test_a_card_is_not_kept_for_outs_that_go_with_the_discard():
    game = at("gin", "4s 6s 6d Kc Kd Kh Qc Qd Qh 2c Jd", None, phase="play", discards="Ah")
    assert "With 4♠, 6♠ has 1 live out: 5♠." in str(reason(game, "discard 6d", "discard 6s"))


def test_live_and_dead_outs_are_named_and_marked():
    game = at("gin", PAIRS, None, phase="play", discards="Kh Ks 3d")
    why = reason(game, "discard Kc", "discard 9h")
    assert str(why) == (
        "Discard K♣, and keep 9♥. With K♦, K♣ has no live out, because K♥ and K♠ are in the "
        "discards. With 9♠, 9♥ has 2 live outs: 9♣ and 9♦. Discarding 9♥ costs about 5 points."
    )
    assert why.facts.to_numpy().tolist() == [
        ["discard Kc", "dead outs", 2, "Kh Ks"],
        ["discard 9h", "live outs", 2, "9c 9d"],
    ]
    marks = {str(card): mark for card, mark in why.marks.items()}
    assert marks == {"Kh": "dead", "Ks": "dead", "9c": "live", "9d": "live"}
    assert all(words in why._repr_html_() for words in ("dead outs", "live outs", "king of hearts"))


def playing(variant, hand, **more):
    return at(variant, hand, more.pop("theirs", None), phase="play", **more)


def drawing(variant, hand, discards, **more):
    return at(variant, hand, None, discards=discards, **more)


def test_either_needs_a_small_loss_and_a_card_that_a_player_would_think_of():
    game = playing("gin", "Ac 2d 2h 3d 3h 5s 6s 9h Jc Kd Kh")
    assert "either 9♥ or J♣" in str(reason(game, "discard 9h", "discard Jc", 0.5))
    assert "either" not in str(reason(game, "discard 9h", "discard Ac", 0.5))
    unsure = str(reason(game, "discard 9h", "discard Jc", 4, loss_low=-2))
    assert "Discard either" not in unsure and "probably costs about 4 points" in unsure
    throws = [figures(judge(game.view(), f"discard {card}")) for card in ("9h", "Ac", "Kd", "Jc")]
    assert str(rival_of(game.view(), throws).move) == "discard Jc"


def test_either_needs_a_point_for_each_move():
    game = playing("twelve-step", "Ac 3d 6s 7h Qc", theirs=5, melds=["9d 9s 9h / Kc Kd Kh", SETS])
    told = str(reason(game, "lay 3d on 3", "discard Ac", 0.5))
    assert told.startswith("Lay off 3♦ on 3♣ 3♥ 3♠.") and "is only a little worse" in told
    told = str(reason(playing("500", "Qs Ks As 4d 4h 6s 9s Tc"), "discard Tc", "meld Qs Ks As", 0))
    assert re.match("Either is fine.*1 unseen card fit the table: J♠. But melding", told)


@pytest.mark.parametrize(
    ("game", "outs"),
    [
        # Either heart makes a run, once 6♣ has moved to the clubs.
        (drawing("gin", "Ad Ah 2d 3c 4c 5c 5h 6c 6h 6s", "Kc"), "Ac As 2c 3d 4h 6d 7h"),
        # A black ace takes A♥ from a run that can spare it.
        (drawing("basic", "Ad Ah 2h 3h 4h 5h 7d 8h 9h Th", "Kc"), "Ac As 6h 7h Jh"),
        # A♥ and A♠ would need A♦ from the discards.
        (drawing("500", "Ac 5d 5h 5s 9h Jh Kd", "Ad 2h"), "5c Th"),
    ],
)
def test_outs_allow_for_regrouping_but_not_for_the_discards(game, outs):
    facts = reason(game, "draw", "take").facts.set_index("fact")
    assert facts.cards["outs in the stock"] == outs


@pytest.mark.parametrize(
    ("game", "moves", "said", "unsaid"),
    [
        (playing("gin", "Ac Ah As 2h 3h 7c 8c 9c Ts Jc Js", discards="Ad"),
         "discard Ac, discard Js", "4♥ if you regroup", "no live out"),
        (playing("500", "2c 3c 9s Kh", discards="6d"), "discard 9s, discard 3c",
         "9♠ has no partner", "near any"),
        (drawing("500", "Ah 3h 3s 6h 7h 8h Kc X", "Kd"), "draw, take", "no more cards in melds",
         "live outs"),
        (playing("gin", "Tc Jc Qc Qs Ah 2s 3h 5d 6d 7h 7d"), "discard Qs, discard 6d",
         "Q♠ goes only with Q♣, which you need for 10♣ J♣ Q♣", "near any"),
        (drawing("gin", "4c 4d 4s 6c 8c 8h 8s Jc Jd Js", "7c"), "take, draw", "live outs", "knock"),
        (drawing("indian", "Ac Ac 2d 3d 3d 6d 7c 8c 8d 9d 9h Kc Ks", "2s", wild="J"), "take, draw",
         "take 2♠", "saves"),
        (drawing("gin", "Ac 2c 5c 5h 5s 7c 7h Qc Kc Kd", "6c"), "draw, take",
         "makes 5♣ 6♣ 7♣, but only by breaking a meld", "no meld"),
        (drawing("500", "2s 3c 6h 7s 8s Td Kh", "9s 2c 2d"), "take 3, draw",
         "7♠ 8♠ 9♠, and also 2♣ 2♦ 2♠", "You get"),
        (playing("ten-step", "Ac As Ad 3d 7c 7d 7h 9c Tc Js Qs Kh", theirs=5, melds=["", SETS]),
         "meld Ac As Ad / 7c 7d 7h, discard Kh", "still have 3♦ to lay off", "other cards"),
        (playing("basic", "5c 5d 5s Ac 3c Th Kc Kh"), "discard Th, meld 5c 5d 5s",
         "Melding now costs", "Melding 5♣"),
        (playing("gin", "Ad As 3d 4d 4s 5c 5s 6s Qc Qh Qs"), "knock 5c, discard Ad",
         "13 deadwood, over the knock limit of 10", "undercut"),
        (drawing("indian", "Ac Ad 2h 2s 3d 7d 9c 9d 9s Th Ts Js Ks", "Ah", wild="Q"), "drop, draw",
         "9♠ 10♠ J♠", "another run"),
        (drawing("indian", "Ah 2c 3c 5h 6d 6s 7d 8h 9d Tc Td Js Kc", "Ac", wild="Q"), "drop, take",
         "Even with A♣ for a pure run", "no pure run"),
        (drawing("ten-step", "2c 2d 3c 4d 5h 6s 7c 8d 9h Ts Jc", "Ah", step=4),
         "pass, take", "your many live outs", "Either"),
    ],
)  # fmt: skip
def test_a_reason_names_what_matters_and_claims_no_more(game, moves, said, unsaid):
    told = str(reason(game, *moves.split(", ")))
    assert said in told and unsaid not in told


def test_a_wild_card_may_stand_for_itself_in_a_count_of_outs():
    view = playing("indian", "2c 3c 4c 7d 7h 7s 9c 9d Js Qs 5h 2d Ah 4s", wild="Q").view()
    throw = judge(view, "discard Js")
    assert str(Choice(Reading(view), figures(throw), throw).live) == "Ts Ts Ks Ks"


def asking(game, best, other, loss=5.0):
    best, other = (judge(game.view(), move) for move in (best, other))
    return str(compared(game.view(), figures(best), figures(other, loss)))


def test_few_outs_are_no_reason_while_a_card_with_fewer_is_kept():
    game = playing("gin", "Ac Ah As 3c 3d 5c 8s 9h Th Jh Qh")
    assert "only 1 live out" not in asking(game, "discard 5c", "discard Qh")
    game = playing("gin", "Ac Ah As 3c 3d 5c 7d 8d Th Jh Qh")
    assert "5♣ has only 1 live out" in asking(game, "discard 5c", "discard 8d")
    game = playing("indian", "Ac Ah As 2h 2h 4h 5s 7c 7h 8d 9d 9h 9s Jh", wild="8")
    told = str(reason(game, "discard Jh", "discard 5s", 0.5))
    assert "every card counts. J♥ would count 10 against you, and 5♠ only 5" in told


DOWN = {"theirs": 5, "step": 2, "melds": ["9d 9s 9h / 4c 5c 6c 7c", "3d 3h 3s / 7h 8h 9h Th"]}


@pytest.mark.parametrize(
    ("game", "put", "plan"),
    [
        (playing("basic", "Kc Kd Kh Qc Qd Qh 2s 4d 6c 7h 9s"), "meld Kc Kd Kh",
         "for a double score, with 4 cards still to meld"),
        (playing("basic", "Kc Kd Kh Qc Qd Qh 2s 4d 6c 7h 9s", totals=[0, 70]), "meld Kc Kd Kh",
         "needs only 30 more and you need 100, so wait to go out all in one turn"),
        (playing("500", "5d 6d 7d 2c Jh 9s"), "meld 5d 6d 7d", "cards fit the table: 4♦ and 8♦"),
        (playing("500", "5d 6d 7d 2c Jh 9s", totals=[100, 488]), "meld 5d 6d 7d",
         "only 12 more and you need 400, so open no lay-offs. Melding would make"),
        (playing("500", "3h Jh Qh 2c 9s", melds=["", "Qc Qd Qs"]), "lay Qh on 1",
         "If you keep Q♥, a later 10♥ lets you meld 10♥ J♥ Q♥"),
        (playing("twelve-step", "X Kd 9s", **DOWN), "lay X on 1", "lets you lay both off on"),
    ],
)  # fmt: skip
def test_holding_back_is_told_with_a_plan_that_holds_here(game, put, plan):
    assert plan in asking(game, "discard 9s", put)


def test_with_no_fact_to_tell_the_playouts_are_given():
    view = playing("twelve-step", "X Kd 9s", theirs=5, melds=["4d 4s 4h / Qc Qd Qh", SETS]).view()
    best, rival = judge(view, "discard Kd"), judge(view, "lay X on 1")
    why = compared(view, figures(best, wins_hand=0.5), figures(rival, 5, wins_hand=0.4))
    assert not why.cited and "No one card" in str(why) and "50% of hands" in str(why)


def test_two_plays_that_can_both_be_made_are_no_choice():
    hand, moves = "Kc Kd Kh Qc Qd Qh 2s 4d 6c", ("meld Kc Kd Kh", "meld Qc Qd Qh")
    for rival in moves[1], "meld Kc Kd Kh / Qc Qd Qh":
        told = asking(playing("500", hand), moves[0], rival, 0.5)
        assert told.endswith(
            "both plays, and shed 60 points: meld K♣ K♦ K♥, and then meld Q♣ Q♦ Q♥."
        )
    assert "both plays" not in asking(playing("basic", hand), *moves, 0.5)  # one meld a turn
    told = asking(playing("twelve-step", "X Kd 9s", **DOWN), "lay X on 1", "lay X on 3", 0.5)
    assert told.startswith("Either is fine") and "Either way you get rid of 15 points" in told


def test_a_knock_or_meld_that_is_passed_over_is_explained():
    told = asking(playing("gin", KNOCKS), "discard Qh", "discard 6s")
    assert told.startswith("Don't knock yet.") and told.count("live outs for gin") == 1
    told = asking(playing("basic", "Kc Kd Kh 2s 4d 6c 7h 9s"), "discard 9s", "discard 2s")
    assert re.match("Don't meld K♣ K♦ K♥ yet.*double score", told)


def test_a_show_names_its_groups_and_the_card_to_close():
    game = playing("indian", "2s 3s 4s 5s 7h 8h 9h Jc Jd Jh Kc Kd Ks 9c", wild="6")
    told = str(reason(game, "show 9c", "discard Kc"))
    assert told.startswith("Show, closing 9♣.") and "2♠ 3♠ 4♠ 5♠" in told and "K♣ K♦ K♠" in told
    assert asking(game, "show 9c", "discard 9c").startswith("9♣ is the right card, but close it")


def test_an_answer_to_why_not_speaks_of_the_move_that_was_asked_about():
    game = playing("twelve-step", "3d 5s 6s Qc", theirs=5, melds=["9d 9s 9h / Qh Qd Qs", SETS])
    assert "still discard 5♠, but first lay off Q♣" in asking(game, "lay Qc on 2", "discard 5s")
    game = at("indian", POOR, None, wild="7", phase="deal", discards="2c")
    assert "2♣ does not give you the pure run" in asking(game, "drop", "take")
    game = playing("basic", "5c 5d 5s Ac 3c Th Kc Kh")
    assert "still discard" not in asking(game, "meld 5c 5d 5s", "discard 5c")


def test_a_pick_up_counts_for_more_the_nearer_it_is():
    hands, melds = {"Me": "7h Jc", "Ben": None}, {"Me": "Js Qs Ks As / Jd Qd Kd Ad"}
    given = {"melds": melds, "step": 3, "phase": "play", "picked_up": {"Ben": "Tc Th"}}
    game = rl.position("ten-step", hands, **given)
    assert "Ben picked up 10♣" in str(reason(game, "discard 7h", "discard Jc", feeds=0.13))


def test_a_cost_beyond_the_points_of_the_hand_is_a_chance_of_the_match():
    view = playing("basic", "5c 5d 5s Ac 3c Th Kc Kh", totals=[90, 20]).view()
    meld, wait = judge(view, "meld 5c 5d 5s"), judge(view, "discard Th")
    best = figures(meld, wins_match=0.9)
    told = [str(compared(view, best, figures(wait, 90, wins_match=0.6, lead=n))) for n in (-9, -80)]
    assert "At 90 to 20" in told[0] and "match from 90% to 60%" in told[0]
    assert "about 90 points" not in told[0] and "about 90 points" in told[1]


def test_a_line_is_played_by_the_bots_that_were_assumed():
    def only_draws(view):
        seats.add(view.seat)
        return "draw" if view.decision == "draw" else rl.bots.simple(view)

    seats, game = set(), playing("gin", PAIRS, knock_limit=0)
    why = rl.analyse(game, 2, against=only_draws, seed=1).why()
    seats.clear()
    assert why.line().moves and seats == {1}
    assert rl.bots.advise(game.view(), "simple").why().bots == (rl.bots.expert, rl.bots.simple)


def test_a_pick_up_is_named_if_it_is_sure_or_the_playouts_saw_the_card_taken():
    hands = {"Me": "5s 6s 7s 2c 2d 2h Th Kd 8c 4d Ac", "Ben": None}
    game = rl.position("gin", hands, phase="play", picked_up={"Ben": "Jh Qh"})
    warned = reason(game, "discard Kd", "discard Th", feeds=0.9)
    assert "Ben picked up J♥ and Q♥, so 10♥ gives Ben a run." in str(warned)
    assert warned.marks[rl.Card("Th")] == "danger"
    game = rl.position("gin", hands, phase="play", picked_up={"Ben": "Jh"})
    assert "may give Ben a run" in str(reason(game, "discard Kd", "discard Th", feeds=0.9))
    assert "picked up" not in str(reason(game, "discard Kd", "discard Th"))


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (at("gin", KNOCKS, None, phase="play", totals=[95, 0]), ".*[Kk]nock.*need only 5 more"),
        (
            at("indian", POOR, None, wild="7", players=6, phase="deal"),
            "Drop.*no pure run and no joker",
        ),
        (
            at("pool-101", POOR, None, wild="7", phase="deal", totals=[85, 0]),
            "Play on.*out of the pool",
        ),
        (
            at(
                "ten-step",
                "7c 7d 7h Kc Kd Ks 3c 5d 9h Js Qd 4s",
                1,
                melds=["", "4c 4d 4h / Qc Qh Qs"],
                phase="play",
            ),
            "Go down.*only 1 card",
        ),
    ],
)
def test_the_question_that_the_player_has_comes_first(game, words):
    assert re.match(words, rl.analyse(game, 800, seed=1).reason)


def test_any_legal_move_has_a_reason_and_a_line_of_play():
    game = at("500", "5s 6s 7s 8s 9s Kd 2c", None, phase="play")
    analysis = rl.analyse(game, 40, seed=1)
    assert "meld 6s 7s 8s" not in list(analysis.moves["move"])
    why = analysis.why("meld 6s 7s 8s")
    assert "6♠ 7♠ 8♠" in str(why) and str(analysis.why(analysis.best)) == analysis.reason
    line = why.line("meld 6s 7s 8s")
    assert line.game.view().hand == game.view().hand and str(line.moves[0]) == "meld 6s 7s 8s"
    assert not play(line.game, *line.moves[:-1]).results and play(line.game, line.moves[-1]).results
    with pytest.raises(rl.IllegalMove, match="do not hold"):
        analysis.why("discard Ah")


def test_a_hint_and_a_review_have_the_same_reasons():
    game = at("gin", PAIRS, None, phase="play", knock_limit=0)
    advice = rl.bots.advise(game.view())
    assert advice.reason.startswith(str(advice.why())) and len(advice) == 3
    row = rl.review(play(game, "discard 6s"), 0).iloc[0]
    assert row.reason == str(advice.why("discard 6s")) and "your run 5♠ 6♠ 7♠" in row.reason
    assert row.habit == "broken melds"


def test_a_wrong_try_is_told_what_was_right_and_what_was_not():
    view = at("gin", "Ks Kc Kd 5s 6s 7s 9c Tc Jc 8d Qh", None, phase="play").view()
    wait, poor, knock = (judge(view, move) for move in ("discard Qh", "discard 6s", "knock Qh"))
    told = [
        right_and_wrong(verdict_on(view, figures(wait), figures(move, 9, undercut=0.5)))
        for move in (poor, knock)
    ]
    assert told[0] == ("Right to wait, but not with that move.", "6♠ is in your run 5♠ 6♠ 7♠.")
    assert not told[1][0] and "undercut about 50% of the time" in told[1][1]


@pytest.mark.parametrize("risk", [0.1, 0.16, 0.2, 0.24, 0.4])
def test_the_risk_of_an_undercut_counts_on_one_side_only(risk):
    view = rl.position("gin", ["Ac As 3h 4s 5c 5h 5s 7s 9c 9h 9s"], turns=8).view()
    knock = figures(judge(view, "knock 7s"), 0.1, undercut=risk)
    words = str(compared(view, figures(judge(view, "discard 7s")), knock, knock))
    assert words.count("is undercut") == (risk >= 0.2)
