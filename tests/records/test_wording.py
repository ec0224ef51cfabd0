"""Games as people and programs write them. The phrases here are model-written."""

import pickle
from random import Random

import pytest

import rummylab as rl
from rummylab.cards import Cards
from rummylab.engine.match import Match
from tests.test_following import GIN, INDIAN, STEP, cards_in, check_same_match, simulated

DEAL = f"deal {GIN}, upcard Qh, first Ben"
KNOCK = "Ben: knock 8c: 2s 3s 4s / Jh Qh Kh / Ac Ad Ah / 2d"
TO_KNOCK = "Ben: take, discard 8d; Me: draw Jc, discard Kd; Ben: draw"
#: By the lines before and the lines that they stand for, phrases with `|` between them.
PHRASES = {
    ("", "Ben: take Qh"): """
        Ben - take | Ben takes | Ben took the upcard | Ben takes the up-card | Ben takes it
        | Ben picks up Qh | Ben picked up the Q♥ | Ben picks Q♥ up | BEN TAKES QH. | ben: takes qh
        | Ben draws QH | Ben drew the queen of hearts | Ben draws the upcard | Ben grabs Q of hearts
        | Ben takes from the pile | Ben draws from the discard pile | Ben took Qh from the discards
        | Ben picked Qh from the open deck | Ben takes the face-up card | Ben takes the discard
        | Ben takes the top discard | Ben has taken Qh | Ben is taking ♥Q | Ben takes upcard Qh
        | Opponent takes Qh | My opponent picked it up | He takes it | she took the Q♥!
        | They take the upcard | Opp: take | The computer takes Qh | Ben draws Qh (discard pile)
        | Ben chose to take the upcard | Ben accepts Qh | Ben's turn: takes Qh | Ben—take
        | Ben takes the top card of the discard pile | Ben draws a face up card | TAKE QH (1 CARD)
        | Ben: I take the upcard | Ben > take | <Ben> take | [Ben] takes Qh
        | He'll take it | They're taking Qh | Ben -- take | Ben -> take | **Ben:** take
        | Ben takes the queen | Ben immediately took the first upcard | Ben takes Qh too
        | Mon 12:03 Ben takes Qh | Tuesday, 8:15 PM Ben takes Qh | Today at 12h03 Ben takes Qh
        | January 2, 2027 12:03 EST Ben takes Qh | First, Ben takes Qh | 1st turn: Ben takes Qh
    """,
    ("", "Ben: take Qh; Ben: discard Td"): """
        1. Ben takes Qh and discards Td | 1) Ben takes, throws 10d | (1) Ben takes; tosses 10♦
        | 1 Ben takes Qh. Ben discards Td. | #1 Ben takes Qh then dumps Td | 1: take, discard TD
        | Turn 1: Ben takes Qh, discards the ten of diamonds | Move 1 - Ben takes & throws Td
        | T1 Ben takes Qh / discards Td | - Ben takes Qh, and then throws away Td
        | • Ben took Qh and threw a 10 of diamonds | > Ben takes Qh -> discards Td
        | 12:03 Ben takes Qh, discards Td | [12:03:45] Ben takes Qh and drops 10d
        | (8:15 pm) Ben takes Qh, sheds Td | 8.15pm - Ben takes Qh, ditches Td
        | 2027-01-02 12:03:45 Ben takes, discards Td | 2027-01-02T12:03:45Z Ben takes, discards Td
        | 02/01/2027, 12:03 - Ben: took Qh, threw Td | 9:05 A.M. Ben takes Qh, discarding Td
        | Ben takes Qh, discards Td (12:03) | Ben takes Qh and discards Td at 12:03
        | Ben takes Qh and he discards Td... | Ben takes Qh, throws Td on the pile # odd
        | Ben takes Qh and discards Td to the discard pile | Hand 1, turn 1: Ben takes, pitches ♦10
        | Then Ben takes Qh but has discarded Td
        | Jan 2, 12:03 Ben takes, discards Td | Ben (12:03): took Qh, threw Td
        | Ben takes Qh - discards Td // wants queens | Ben takes Qh discards Td
        | Ben takes the upcard throws 10♦ | Ben takes Qh and gets rid of Td
    """,
    ("", "Ben: pass"): """
        Ben declines Qh | Ben declines | Ben passes | Ben passed on the upcard | Ben refuses it
        | Ben doesn't take the Q♥ | Ben didn’t want it | he leaves the upcard | Ben - pass
        | Ben won't take it | Ben didn't pick it up | Ben declines to take Qh | Ben turns it down
        | Ben left the upcard | Ben says pass | Ben declines the queen | Ben chose not to take it
    """,
    ("", "Ben: pass; Me: pass"): "Both pass | We both declined the upcard | Ben passes; I pass too",
    ("", "Ben: pass; Me: take Qh"): """
        Ben declines Qh; I take the upcard | Ben passes, I take it | Ben passes and you take Qh
        | Ben: pass Me: take | He passed. I picked up the queen of hearts. | Ben passes; I draw Qh
    """,
    ("Ben: take, discard 8d", "Me: draw Jc"): """
        I draw Jc | I drew the J♣ from the deck | I take Jc from the stock | You drew Jc
        | I draw from the deck: Jc | I draw from the stock (Jc) | I pull a jack of clubs
        | I picked Jc from the closed deck | I got Jc off the top of the pack | I’ve drawn JC
        | I draw Jc face-down | Hero draws Jc | I decline 8d and draw Jc | Me - draw Jc
        | I pick up Jc from the draw pile | I draw a card from the stockpile, Jc
    """,
    ("Ben: take, discard 8d", "Me: draw Jc; Me: discard Jc"): """
        I draw Jc and discard it | I drew Jc and threw it straight back | draw Jc, discard it
        | I draw Jc from the deck, then toss it | I draw Jc. I discard the same card.
        | I draw Jc\nI discard it | I draw and discard the J♣ | I draw Jc discard it
        | I draw Jc and immediately drop it | I draw Jc and throw it right back
        | I draw from the deck, get Jc, and discard the jack | I draw a card, it's Jc, I discard it
    """,
    ("Ben: take, discard 8d; Me: draw Jc", "Me: discard Kd; Ben: draw"): """
        I discard Kd; Ben draws a card | I throw K of diamonds; Ben draws from the deck
        | discard Kd; Ben draws 2d | I discard Kd, he takes a card from the stock
        | I discard Kd. Opponent draws a face-down card | I discard Kd and they draw blind
        | I discard Kd; Ben draws ?? | I discard Kd; Ben: draw 2d | I discard Kd; Ben drew one
        | I discard Kd; Ben takes the top card of the deck | I discard Kd; Ben draws an unknown card
        | I discard Kd; Ben takes 2d from the stock | I discard Kd; Ben declines it and draws
    """,
    ("Ben: take, discard 8d; Me: draw Jc, discard Kd", "Ben: draw; Ben: discard 2d"): """
        Ben draws 2d and discards it | Ben drew the deuce of diamonds and threw it away
        | Ben draws another card and discards it: 2d | Ben draws 1 card, discard=2d
    """,
    (TO_KNOCK, KNOCK): """
        Ben discards 8c and knocks: 2s 3s 4s / Jh Qh Kh / Ac Ad Ah / 2d
        | Ben knocks with 8c: 2s 3s 4s / Jh Qh Kh / Ac Ad Ah / 2d
        | Ben knocks, discarding 8c, and shows 2s 3s 4s / Jh Qh Kh / Ac Ad Ah / 2d
        | Ben discards 8c\nBen knocks with 2\nBen melds 2s-3s-4s / Jh-Qh-Kh / Ac Ad Ah\nBen has 2d
        | Ben throws 8c face down and lays down [2s 3s 4s] [Jh Qh Kh] [Ac Ad Ah] [2d] for 2 points
    """,
    (TO_KNOCK, "Ben: knock 8c; Ben: count 2"): """
        Ben discards 8c and knocks with 2 | Ben knocks with 2 deadwood, throwing 8c
        | Ben knocks by discarding 8c; he has 2 points | Ben discards 8c\nBen knocks for 2
        | Ben discards 8c and knocks on 2 | Ben discards 8c and knocks with a deadwood of 2
    """,
    (TO_KNOCK, "Ben: knock; Ben: count 0"): """
        Ben goes gin | Ben has gin! | Gin | he went gin | Ben got gin
        | Ben discards face down and knocks (0)
    """,
    (f"{TO_KNOCK}; {KNOCK}", "Me: defend 2c 3c 4c / 5s 6s on 1"): """
        I meld 2c 3c 4c and lay off 5s 6s | I show 2c-3c-4c, lay off 5s and 6s on his run
        | I lay down 2c 3c 4c\nI lay off 5s on 2s 3s 4s\nI add 6s to 2s 3s 4s 5s\nI have 45 left
        | I meld 2c 3c 4c, lay off 5s on 1 and 6s on 1; Ben wins and scores 43 points
    """,
}
DEALS = f"""
    My hand: {GIN}\nUpcard: Qh\nBen goes first | I was dealt {GIN}. The upcard is Q♥. Ben starts.
    | I deal\nHand: {GIN}\nThe face-up card was the queen of hearts | Dealer: Me; {DEAL}
    | deal {GIN} upcard Qh first Ben | Hand 1\n---\nYou are dealt {GIN}; upcard Qh; he plays first
    | Ben is dealt As Ad Ah Ac Ks Kh Kc Js Jh Jd\nI am dealt {GIN}\nBen begins\nFirst upcard Qh
    | I dealt. I have {GIN}. Upcard Qh | I hold {GIN}\nupcard Qh\nBen starts
"""


def after(*texts, rules="gin", players=("Me", "Ben")):
    mine = rl.follow(rules, players=players)
    for text in texts:
        mine.paste(text)
    return mine


@pytest.mark.parametrize(("before", "meant"), PHRASES)
def test_a_move_reads_alike_however_it_is_worded(before, meant):
    start, wanted, misread = after(DEAL, before), after(DEAL, before, meant).lines, {}
    for phrase in map(str.strip, PHRASES[before, meant].split("|")):
        if verdict := (mine := start.copy()).check(phrase):
            mine.play(phrase)
        if mine.lines != wanted:
            misread[phrase] = verdict.reason, mine.lines[-2:]
    assert misread == {}


@pytest.mark.parametrize("text", DEALS.split("|"))
def test_a_deal_may_be_told_in_parts(text):
    assert after(text).lines == (DEAL,)


def test_a_knock_or_an_it_may_follow_in_a_later_call():
    assert after(DEAL, TO_KNOCK, "Ben discards 8c", KNOCK.replace(" 8c", "")).lines[-1] == KNOCK
    assert after(DEAL, "Ben: take, discard 8d; I draw Jc", "toss it").lines[-1] == "Me: discard Jc"


FIVE_HUNDRED = "deal 2c 3c 4c 9d 9h 5s 6s Qd Qh 7h 8h 8d 8s, upcard Qs"
THREE = "Me", "Ann", "Ben"


@pytest.mark.parametrize(
    ("rules", "players", "text", "last"),
    [
        ("500", THREE[:2], f"{FIVE_HUNDRED}\ndraw Ac, discard 2c; Ann draws, discards Kd\n"
            "TAKE QS (3 CARDS)", "Me: take Qs (3 cards)"),
        ("500", THREE[:2], f"{FIVE_HUNDRED}\ndraw Ac, discard 2c; Ann draws, discards Kd\n"
            "I draw Qs (3 cards) and put down Qs, Qd and Qh, then throw 9d", "Me: discard 9d"),
        ("ten-step", THREE, f"deal {STEP}, upcard Ks, first Ann\nBen buys Ks 9d", "Ben: buy Ks"),
        ("ten-step", THREE, f"deal {STEP}, upcard Ks, first Ann\nNobody buys.\n"
            "Ann draws and discards 9d", "Ann: discard 9d"),
        ("ten-step", THREE, f"deal {STEP}, upcard Ks, first Ann\nI buy it and draw 9d",
            "Me: buy Ks 9d"),
        ("ten-step", THREE, f"deal {STEP}, upcard Ks\nI drew 7s, went down with Qc Qd Qh / 7h 7d 7c"
            "\nI play 7s on the sevens", "Me: lay 7s on 2"),
        ("indian", THREE, f"deal {INDIAN}; open joker is 6h; upcard Qs; Ann starts\nAnn packs; "
            "Ben picked Qs from the open deck and he threw 2d", "Ben: discard 2d"),
        (rl.variant("oklahoma", extra_card=True), THREE[:2], f"Hand: {GIN} Ah\nKnock card: 7s\n"
            "I discard Kd", "Me: discard Kd"),
    ],
)  # fmt: skip
def test_other_games_are_told_in_the_same_words(rules, players, text, last):
    assert after(text, rules=rules, players=players).lines[-1] == last


@pytest.mark.parametrize(
    ("rules", "text", "why"),
    [
        ("gin", "Ben takes a card", "from the stock or from the discards"),
        ("gin", "Ben takes one", "from the stock or from the discards"),
        ("gin", "Ben: take, discard 8d; I draw and discard Kd", "Name the card that you got"),
        ("gin", "Ben: take, discard 8d; I draw Jc and discard the nine", "suits matter"),
        ("gin", "Ben draws and discards it", "does not say which card"),
        ("gin", "Ben declines 5c", "5♣ is not the top discard"),
        ("gin", "Ben draws Kd", "K♦ is in your hand"),
        ("gin", "Ben draws Qh from the stock", "Q♥ is among the discards"),
        ("gin", "Ben picks up 2d", "2♦ is not among the discards"),
        ("gin", "Ben takes Qh; Bne discards 2d", "Nobody is called 'Bne'"),
        ("gin", "Ben never takes Qh", "is not a move"),
        ("gin", f"{TO_KNOCK}; {KNOCK} with 3 deadwood", "count of Ben 2"),
        ("gin", f"{TO_KNOCK}; {KNOCK}; Me: defend; Ben scores 40", "score of Ben 43"),
        ("gin", f"{TO_KNOCK}; {KNOCK}; I lay off 5s on 7d 8d 9d", "No meld on the table has"),
        ("gin", f"{TO_KNOCK}; {KNOCK}; I lay off 5s on 1 or 2", "is not a card"),
        ("indian", "He draws", "could be Ann or Ben"),
        ("indian", "Ben draws Qs", "or its twin from the stock"),
    ],
)
def test_what_is_ambiguous_or_untrue_is_refused_with_its_line_and_cause(rules, text, why):
    indian = f"deal {INDIAN}, wild 6h, upcard Qs, first Ben"
    mine = after(DEAL) if rules == "gin" else after(indian, rules=rules, players=THREE)
    with pytest.raises(rl.RummyError, match=f"Line 2, .*{why}"):
        mine.paste(f"# Tuesday\n{text}")
    assert len(mine.lines) == 1


# The EAAI framework's verbose log, written here from simulated games

EAAI = rl.variant("gin", game_bonus=0, shutout_bonus=0, hand_bonus=0)


def listed(cards):
    """As Java prints a list of cards, or a list of those."""
    return str(cards).upper() if isinstance(cards, int) else f"[{', '.join(map(listed, cards))}]"


def verbose_hand(record, number):
    match, played = Match.resume(record, number, 0), record.hands[number - 1]
    hand, result = match.hand, played.result
    yield from (f"Player {seat} is dealt {listed(hand.hands[seat])}." for seat in (0, 1))
    yield f"Player {hand.mover} starts.\nThe initial face up card is {listed(hand.discards[0])}."
    for event in played.events:
        who, move, table = f"Player {event.seat}", event.move, [list(m) for m in hand.melds]
        match.replay(move, event.luck)
        shown = hand.shown[event.seat] or rl.optimise(hand.hands[event.seat], "gin")
        melds, count, loose = listed(shown.melds), shown.score, listed(shown.leftover)
        if move.action == "pass":
            yield f"{who} declines {listed(hand.discards[0])}."
        elif move.action in ("draw", "take"):
            yield f"{who} draws {listed(event.cards[0])}."
        elif move.action == "defend":
            yield f"{who} melds {melds}."
            for card, meld, _ in move.lay_offs:
                yield f"{who} lays off {listed(card)} on {listed(table[meld - 1])}."
                table[meld - 1].append(card)
            yield f"{who} has {count} deadwood with {loose}"
        else:
            yield f"{who} discards {listed(move.card)}."
            held = listed([*shown.melds, shown.leftover]) if shown.melds else loose
            yield f"{who} has {held} with {count} deadwood."
        if move.action == "knock" and count:
            yield f"{who} melds {melds} with {count} deadwood from {loose}."
        elif move.action == "knock":
            yield f"{who} goes gin with melds {melds}."
    who, won = f"Player {result.winner}", max(result.points)
    total = f"{won - 25} for {won} total points."
    yield {
        "knock": f"{who} scores the deadwood difference of {won}.",
        "gin": f"{who} scores the gin bonus of 25 plus opponent deadwood {total}",
        "undercut": f"{who} undercuts and scores the undercut bonus of 25 plus deadwood "
        f"difference of {total}",
        "void": "The draw pile was reduced to two cards without knocking, so the hand is "
        "cancelled.",
    }[result.ending]
    yield "Player\tScore\n0\t{}\n1\t{}".format(*match.standings.totals)


def verbose_games():
    """Until every ending has come up. A player who never knocks makes the cancelled hands."""
    endings, rng = {"knock", "gin", "undercut", "void"}, Random(1)
    while endings:
        game = rl.Game(EAAI, ["Player 0", "Player 1"], seed=rng.randrange(10**6))
        while not game.over:
            view = game.view()
            move, waits = rl.bots.simple(view), view.hand_number % 3
            if move.action == "knock" and (waits == 0 or (waits == 1 and view.turn < 20)):
                move = f"discard {move.card}"
            game.play(move)
        if found := endings & {result.ending for result in game.results}:
            endings -= found
            hands = range(1, len(game.results) + 1)
            lines = [line for number in hands for line in verbose_hand(game.record, number)]
            yield game, "\n".join([*lines, f"{game.winners[0]} wins."])


def test_the_eaai_log_pastes_as_it_is_and_gives_just_what_the_seat_saw():
    for game, text in verbose_games():
        for seat in 0, 1:
            mine = rl.follow(EAAI, players=game.players, seat=seat)
            mine.paste(text)
            assert (mine.totals, mine.over) == (game.totals, True)
            mine, seen = mine.log, check_same_match(game.log, seat).log
            columns = ["player", "action", "holding", "top_discard", "note"]
            assert mine.moves[columns].equals(seen.moves[columns])
    trailer = "\n1000 games played in 912 ms.\nGames Won: P0:507, P1:493."
    unnamed = after(text + trailer)
    assert unnamed.log.hands.points.tolist() == game.log.hands.points.tolist()


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_transcript_that_names_every_card_keeps_only_what_the_seat_saw(name):
    log, seat = simulated(name)
    record, lines = log.records[0], log.lines(seat).splitlines()
    events = (event for hand in record.hands for event in hand.events)
    for number, line in enumerate(lines):
        who, _, move = line.partition(": ")
        if move.startswith(("draw", "buy", "give")):
            event = next(e for e in events if e.move.action == move.split()[0])
            lines[number] = f"{who}: {event.move.action} {Cards(event.cards)}"
    mine = rl.follow()
    mine.paste(lines)
    assert mine.text == log.lines(seat) != "\n".join([*lines, ""])


def test_a_card_that_your_seat_did_not_see_is_kept_nowhere(tmp_path):
    def told(hidden, drawn):
        mine = rl.follow("gin", players=["Me", "Ben"], file=tmp_path / f"{drawn}.jsonl")
        mine.paste(f"Ben is dealt {hidden} 8d\n{DEAL}\nBen draws {drawn} and discards 8d")
        assert cards_in(mine.text + mine.file.read_text()) == cards_in(f"{GIN} Qh 8d")
        return mine.view(), mine.unseen, mine.file.read_text(), pickle.dumps(mine)

    assert told("As Ad Ah Ac Ks Kh Kc Js Jh", "2d") == told("2s 3s 4s 2h 3h 4h 2d 3d 4d", "Tc")
