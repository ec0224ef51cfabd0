"""The phrases of the lessons and walkthroughs that hold a figure, a line or a " … " apart.

A figure in braces is worked out here, from the rules or by playing, or is read from a lesson's own
output, which nbval holds to the code. One that is typed is a given, such as a rank's name or what a
reader is asked to suppose: never a result. A number matches its digits or its name.
"""

import json
import re
from functools import cache
from itertools import combinations
from math import comb, e, factorial, floor
from statistics import NormalDist, fmean

import rummylab as rl
from rummylab.analysis.rules_of_thumb import STUDIES, asked, cost_of
from rummylab.cards import CARDS, RANKS, SUITS, read_cards
from rummylab.course import running
from rummylab.course.catalogue import look_up, outline
from rummylab.course.lessons import inference, search
from rummylab.course.questions import cost
from rummylab.ui.walkthrough.script import read_script

LESSONS = {lesson.number: lesson.file for lesson in outline()}
#: Names, links, code to type, and how long a lesson takes.
EVERYWHERE = (
    r"Ten Step|12-Step|500 Rummy|\]\(.+?\)|```.+?```|`.+?`|\[lesson \d+|\[\d+\."
    r"|About \d+ minutes|95% interval|## Step \d"
)
BASIC, INDIAN, TEN, TWELVE, LIVERPOOL, GIN, OKLAHOMA, R500 = rl.VARIANTS.values()
GAMES, COURT, LEVEL = len(rl.VARIANTS), cost("Kc", BASIC), 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
PROSE, WALKTHROUGHS = {}, {}
EARLY = re.search(r"turn <= (\d+)", [*STUDIES["knock"].rules.values()][-1])[1]


def lesson(number):
    return lambda phrases: PROSE.setdefault(number, phrases)


def walkthroughs(phrases):
    WALKTHROUGHS[phrases.__name__] = phrases


def cells(number, kind):
    every = json.loads(LESSONS[number].read_text("utf-8"))["cells"]
    return [cell for cell in every if cell["cell_type"] == kind]


def prose(number):
    text = "\n".join("".join(cell["source"]) for cell in cells(number, "markdown"))
    return re.sub(r"(?m)^\d\. ", "", text)  # a list's numbers


def shown(number, before, count=1):
    """The figures that come next after some text in a lesson's output, or else in its code."""
    code = cells(number, "code")
    outputs = [o.get("text") or o["data"]["text/plain"] for cell in code for o in cell["outputs"]]
    text = "\n".join(map("".join, [*outputs, *(cell["source"] for cell in code)]))
    rest = text[re.search(before, text).end() :]
    found = re.findall(r"-?\d+(?:[,_]\d{3})*(?:\.\d+)?", rest)[:count]
    figures = [json.loads(re.sub("[,_]", "", figure)) for figure in found]
    return figures if count > 1 else figures[0]


def if_so(holds, phrase):
    """A rough phrase, which no text has unless what it says `holds`."""
    return phrase if holds else f"something other than: {phrase}"


def values(rules):
    return f"{cost('Kc', rules)} for a court card, {cost('Ac', rules)} for an ace"


def table(rules):
    return f"{rules.deal.min_players} to {rules.deal.max_players} people"


def contracts(rules):
    rows = enumerate(rules.contracts, 1)
    return "\n".join(f"| {n} | {contract.label} | {contract.size} |" for n, contract in rows)


def least(cards, rules=GIN, wild=None):
    return rl.optimise(cards, rules, wild).score


@lesson(1)
def _():
    minutes = [int(re.search(r"About (\d+) minutes", prose(n))[1]) for n in LESSONS]
    games = max(n for n in LESSONS if f"[{n}." in prose(1).partition("The analyses")[0])
    return f"""
    in five minutes … first {games} lessons … the five of hearts … Read lesson 2 … is a ten
    ace is worth {cost("Ac", BASIC)}, a jack, queen or king {COURT}
    winner {shown(1, "<score")} points
    Change the {shown(1, "seed=")} … takes {min(minutes)} to {max(minutes)} minutes
    show {INDIAN.hand_size(2)} cards … contract, {len(TEN.contracts)} times over"""


@lesson(2)
def _():
    aces = sorted({cost("Ac", rules) for rules in rl.VARIANTS.values()})
    ace = {"low": "low", "high": "high", "both": "low or high"}
    rows = (
        f"| {rules.title} | {rules.melds.min_run} | {ace[rules.settings['ace']]} | "
        + ("jokers" if rules.deal.jokers_per_pack else "none |")
        + " and twos" * bool(rules.melds.wild_ranks)
        for rules in rl.VARIANTS.values()
    )
    twice = [r.title for r in rl.VARIANTS.values() if r.packs(4) > 1 and r.melds.repeat_suits]
    return f"""
    {" … ".join(rows)}
    {if_so(twice == [TEN.title, TWELVE.title, LIVERPOOL.title], "and Liverpool allow both")}
    {len(BASIC.pack(2))} cards: {len(RANKS)} ranks in each of {len(SUITS)} suits … (ten) … a ten as
    count {COURT} each … from two to ten … The {GAMES} games … simplest of the {GAMES}
    {"counts {} in Basic Rummy, and {} or {} in".format(*aces)}"""


@lesson(3)
def _():
    size = BASIC.hand_size
    return f"""
    {table(BASIC)} … get {size(2)} cards each, 3 or 4 get {size(4)}, and 5 or 6 get {size(6)}
    set of {BASIC.melds.min_set} or {BASIC.melds.max_set}, or a run of {BASIC.melds.min_run}
    {values(BASIC)} … reach {BASIC.match.target}"""


@lesson(4)
def _():
    hand, scoring, big = INDIAN.hand_size(2), INDIAN.scoring, rl.variant("pool-201")
    return f"""
    {hand}-card … your {hand} cards … gets {hand} cards … other {hand} … All {hand}
    {table(INDIAN)}
    set is {INDIAN.melds.min_set} or {INDIAN.melds.max_set} … wrong show costs {scoring.wrong_show}
    winner scores 0 … count {cost("Ac", INDIAN)}, wild cards {scoring.wild_value}
    or cap, of {scoring.cap}
    costs {scoring.first_drop} before your first draw, and {scoring.middle_drop}
    out at {rl.variant("pool-101").match.pool_limit}
    pool to {big.match.pool_limit} … cost {big.scoring.first_drop} and {big.scoring.middle_drop}"""


@lesson(5)
def _():
    steps, hand = len(TEN.contracts), TEN.hand_size(2)
    return f"""
    {steps} times over … The {steps} steps … {table(TEN)} … gets {hand} cards … is {steps} hands
    needs {TEN.melds.min_run} cards … {hand} for each player … takes {TEN.deal.cut_bonus} off
    last {sum(contract.size > hand for contract in TEN.contracts)} steps
    {TEN.buys(1)} buys in each step, and {TEN.buys(steps)} in step {steps}
    {cost("2c", TEN)} for a wild card, {cost("Ac", TEN)} for an ace, {COURT} for a court card
    step 1, {TEN.contract(1).label}
    {contracts(TEN)}"""


@lesson(6)
def _():
    (_, two), (six, three), (eight, four) = TWELVE.deal.packs
    deals = len(LIVERPOOL.contracts)
    first, *_, last = sizes = [LIVERPOOL.hand_size(3, deal + 1) for deal in range(deals)]
    (wild,) = {cost(card, rules) for card in ("Ac", "X") for rules in (TWELVE, LIVERPOOL)}
    return f"""
    run is {TWELVE.melds.min_run} or more … count {wild}, court cards {COURT} … {table(TWELVE)}
    with {TWELVE.hand_size(2)} cards each, from {two} packs … lays step {len(TWELVE.contracts)}
    {three} packs for {six} or {eight - 1} players, and {four} for {eight} … {table(LIVERPOOL)}
    {"{1} packs from {0} players".format(*LIVERPOOL.deal.packs[1])} … {deals} deals
    takes {LIVERPOOL.deal.cut_bonus} off. You have {LIVERPOOL.buys()} buys
    longer than {LIVERPOOL.contract(deals).parts[0].size}
    gets {first} cards in the first {sizes.count(first)} deals, and {last} after that
    {contracts(TWELVE)}
    {contracts(LIVERPOOL)}"""


@lesson(7)
def _():
    scoring, match = GIN.scoring, GIN.match
    return f"""
    {GIN.hand_size(2)} cards each … {values(GIN)} … be {GIN.knock_limit()} or less
    {scoring.undercut_bonus} plus the difference … {scoring.gin_bonus} plus all
    only {GIN.draw.dead_stock} cards in the stock … adds {match.hand_bonus} for every hand
    first to {match.target} wins the match, and adds {match.game_bonus} for the game
    or {match.shutout_bonus} if
    match is to {OKLAHOMA.match.target}
    first {EARLY} turns"""


@lesson(8)
def _():
    return f"""
    {table(R500)} … for {R500.deal.packs[1][0]} or more … reach {R500.match.target}
    gets {R500.hand_size(3)} cards, or {R500.hand_size(2)} when … Two to ten
    set is {R500.melds.min_set} or {R500.melds.max_set} … king | {COURT} … Joker | {cost("X", R500)}
    Ace | {cost("Ac", R500)}, but {R500.low_ace_value} when"""


@lesson(9)
def _():
    shanghai, kalooki = rl.variant("shanghai"), rl.variant("kalooki")
    return f"""
    {shown(9, "gin_bonus=")} for gin, and {shown(9, "undercut_bonus=")} for an undercut
    discards of 500
    | 13 cards each … and worth 15 … Q-K-A-2 … K-A-2 … Basic, 500 … | 500 | … must be worth 30
    pays half
    all {GIN.hand_size(2) + 1} cards melded, for {GIN.scoring.big_gin_bonus} … one of the {GAMES}
    same {len(start("house-rules/one-hand", 1).hand)} cards … {len(shanghai.contracts)} contracts
    {shanghai.scoring.blind_bonus} off for … or {shanghai.scoring.pure_blind_bonus} with no joker
    worth {kalooki.laying.opening_meld} … ace counts {cost("Ac", "round-the-corner")}
    for 101 and 201
    3 fives and 4 nines … needed {shown(9, "knock_limit=")} or less … If 0 lies"""


@lesson(10)
def _():
    first, best = shown(10, "Your grouping scores", 2)
    better = rl.score("7c 8c 9c / 7s 8s 3d Ts / 6c 8c 5h 7h 4c 4s", INDIAN, wild="3").score
    loose = rl.score("7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s", INDIAN, wild="3").leftover
    worst = max(shown(10, f"{rank} wild:") for rank in RANKS)
    return f"""
    {INDIAN.hand_size(2)} cards … shown as {first} … correction: {better} … optimum: {best}
    count {COURT}, wild cards {INDIAN.scoring.wild_value} … more than {INDIAN.scoring.cap}
    {len(loose)} loose cards
    6 + 8 = {cost("6c 8c", INDIAN)} … 7 + 8 + 10 = {cost("7s 8s Ts", INDIAN)}
    {first - better} points better
    player {first - best} points … have cost {worst - best} … from {first} to {best}
    Step 2 is {TEN.contract(2).label}"""


@lesson(11)
def _():
    calls = [shown(11, rf"\n{row} +{4 * row + 8} +\d+") for row in range(4)]
    growth = [round(calls[n + 1] / calls[n], -1) for n in range(3)]
    failure = read_cards(re.search(r"No\. On (.+?) your", LESSONS[11].read_text("utf-8"))[1])
    return f"""
    less than {shown(10, "and the best")} … from 0 for the ace to {len(RANKS) - 1}
    from 0 to {len(SUITS) - 1}
    on thousands of hands … {len(failure)} cards, and the fault … after {running.SECONDS:g} seconds
    the five diamonds … 4 more cards make {min(growth):.0f} to {max(growth):.0f} times
    Gin's {GIN.hand_size(2)} cards
    may hold {TEN.hand_size(2) + 1 + TEN.cards_bought(TEN.buys(10))}
    5 melds have {factorial(5)} orders … {if_so(round(calls[3] / 5e5) == 3, "a million and a half")}
    those {4 * 5} cards … each of 52 cards, but 4 jokers would make {52**4 / 1e6:.0f} million"""


@lesson(12)
def _():
    held, left = (
        GIN.hand_size(2) + 1,
        {c: shown(12, f" {c}:") for c in ["Th", "Jh", "Jd"]},
    )
    few, many = (shown(12, f"\n{n} playouts: knocking gains", 2)[1] for n in (20, 2000))
    (tie,) = {left["Th"], left["Jh"], left["Jd"]}
    return f"""
    other {held - 1} cost … tie on {tie} … hand {held} times … cost {cost("Th Jh Jd", GIN)} points
    see {held} cards, so {52 - held} are unseen … step 2 of … {TEN.contract(2).label}
    {if_so(shown(12, "0  discard ..", 5)[4] >= 2000, "thousands of ways")}
    {if_so(shown(12, "(?s)loss_low.*?discard Jh", 3)[2] > 0, "J♥ is a poor discard")}
    With four loose cards
    {2000 // 20} times the playouts … about {round(few / many, -1):.0f} times narrower"""


@lesson(13)
def _():
    chance, hits, hands = shown(13, "22,100 hands, or") / 100, *shown(13, r"uint8\)", 2)
    margin = Z * (hits / hands * (1 - hits / hands) / hands) ** 0.5
    return f"""
    {len(RANKS)} ranks has {comb(4, 3)} sets
    {len(SUITS)} suits has {len(GIN.run_starts(3))} runs, from A 2 3
    from 0 to {len(GIN.pack(2)) - 1} … they score 0 … {LEVEL * 100:.0f} times in 100 … $${Z:.2f}
    (1 - p)
    about {margin:.2%}
    {if_so(round((chance - hits / hands) / margin, 1) == 0.5, "gap was half of that")}
    {shown(13, "reshape.")} separate simulations of {shown(13, "n = (?=20)"):,} deals
    a few dozen hits
    interval in {1 / (1 - LEVEL):.0f} misses … ## {GIN.hand_size(2)} cards
    nearly {comb(52, 10) / 1e9:.0f} billion … up to {factorial(len(SUITS))} … quoted as 1 in 308,984
    says 1 in {shown(13, "0 1 in"):,} … Deal {shown(13, "deals = ") // 10**6} million
    {INDIAN.hand_size(2)} cards from
    nearly {3 * (1 - shown(13, "exact +simulated") / 100):.0f} deals in 3"""


@lesson(14)
def _():
    return "showed {} with cards that could have scored {}".format(*shown(10, "grouping scores", 2))


@lesson(15)
def _():
    (cell,) = [
        "".join(c["source"]) for c in cells(15, "code") if "def thrifty" in "".join(c["source"])
    ]
    return f"in {len(cell.splitlines())} lines"


@lesson(16)
def _():
    knocks = STUDIES["knock"].rules.values()
    soon, low, gin, ours = (cost_of(rule, "knock", 2).value for rule in knocks)
    no_run = min(cost_of("pure_run == 0", "drop", players).value for players in (2, 6))
    late = asked("knock", 2).query(f"turn > {EARLY}")["gain"].mean()
    hands = asked("knock", 2)["hand"].nunique()
    return f"""
    a thousand times … have 4 loose cards … exactly {cost("Ad 2s 3h 4c", GIN)}
    earns {GIN.scoring.gin_bonus} more
    {if_so(200 <= hands < 2000, "hundreds of simulated hands")} … Near 0 is … below 0 is
    first {EARLY} turns … {if_so(late < 0, "a late knock does not")}
    {if_so(ours < 0.7, "in the last row, costs very little")}
    {if_so(soon > low > gin + 1, "as soon as you can costs the most")}
    for {INDIAN.scoring.first_drop} points … may pay {INDIAN.scoring.cap}
    tables of two and of six … table of six … {TEN.contract(2).label} … table of four
    collect from all five … {if_so(no_run > 5, "it is a costly mistake")}
    all {len(TEN.contracts)} steps
    your sixth turn has the number {2 * int(EARLY) - 1} or {2 * int(EARLY)}"""


@lesson(17)
def _():
    hand, pack, runs = INDIAN.hand_size(2), len(INDIAN.pack(2)), len(INDIAN.run_starts(3))
    ways = shown(17, r"\[(?=1, 13.*, 0)", 14)
    missing = re.search(r'cards\\": \\"([#.]+)', LESSONS[17].read_text("utf-8"))[1].count(".")
    fewest = (hand - 2 + 1) // 2
    return f"""
    {shown(13, "exact +simulated")}% of … {hand} cards from {pack} … 52 faces … all {pack} cards
    in {pack} ways, the second in {pack - 1} … its {hand} cards … {pack} choose {hand}
    binom{{{pack}}}{{{hand}}}
    Choose 3 of the {2 * len(RANKS)} hearts
    and then {hand - 3} of the {pack - 2 * len(RANKS)} other
    has {runs}, from A 2 3 up to Q K A, which makes {4 * runs} … which {4 * runs} runs … four suits
    {missing} missing ranks make {missing + 1} places … the {len(range(2, 11))} ranks from 2 to 10
    hold 2 and 3 … run A 2 3 … the 4 is missing … the {len(range(5, 11))} ranks from 5 to 10
    {ways.index(0)} ranks always hold one … only {2 ** len(RANKS):,} selections
    4 clubs, 2 diamonds, 3 hearts and 3 spades … took {shown(17, "product.range.") ** 4:,} products
    {hand} cards may have fewer than {hand} faces … at least {fewest} faces
    is {hand - fewest + 1} lines
    their {LEVEL:.0%} margin … with four printed jokers"""


@lesson(18)
def _():
    hand, seen = GIN.hand_size(2), GIN.hand_size(2) + 2
    unseen, (takes_with, takes_without) = 52 - seen, shown(18, "They take it", 2)
    prior = hand / unseen
    so, not_so = round(10 * prior * takes_with), round(10 * (1 - prior) * takes_without)
    queen = inference.update(prior, takes_with, takes_without)
    near = [shown(18, f"{card}  holdings") / 100 for card in ["Q♥", "J♥", "K♣", "K♦"]]
    other, jack = (shown(18, f"{card}  holdings") / 100 for card in ["5♣", "J♣"])
    deals, _, left = shown(18, r"\n(?=1,500 deals, )", 3)
    return f"""
    near 0 or near 1
    the {hand} cards that … seen {seen} cards: your {hand} … {hand} of the other {unseen}
    1 in {1 / prior:.0f}
    other {hand - 1} cards come from {unseen - 1} … all {hand} come from {unseen - 1} … add up to 1
    Imagine 1,000 deals … In {1000 * prior:.0f} they have the queen, and in about {so} of
    In {1000 * (1 - prior):.0f} they do not, and in about {not_so} of
    those {so} + {not_so} deals, and {so} of
    from {prior:.0%} to {queen:.0%} … the four dark cards
    {100 - 100 * left / deals:.0f} deals in 100
    {if_so(1e9 < (deals / left) ** 5 < 1e12, "five such turns we would need billions")}
    {if_so(so > not_so, "More than half of them are on the left")}
    count in {shown(18, "for seed in range.(?=100)")}
    {if_so(min(near) > other > jack, "The four cards that go with K♥ are still the most likely")}
    play {shown(18, "turn <=") // 2} turns each … about 30% … as 1 if it was held and 0 if not"""


@lesson(19)
def _():
    greedy, playouts = shown(19, "greedy says"), shown(19, "playouts says")
    worlds, scale = shown(19, "WORLDS ="), search.promise([0], e)
    low = fmean(GIN.value(hand) <= 20 for hand in combinations(CARDS[:52], 3))
    return f"""
    about 20 seconds … {GIN.scoring.gin_bonus} more for gin
    difference and {GIN.scoring.undercut_bonus} more
    the five unseen ones … 5 × 4 = {(deals := shown(19, "Deals:"))} ways … all {deals}
    the {deals} deals
    {playouts - greedy:.0f} points better … half of the playouts are wasted … + {scale:.0f}
    The {scale:.0f} is
    averages +{shown(19, "take: (?=.* tries)", 2)[1]:.0f}
    playouts said −{-shown(19, "(?s)all 20 deals.take"):.0f}
    deadwood of {shown(19, "3]..? <=")} or less … {if_so(0.4 < low < 0.6, "about half of them")}
    {2 * worlds} playouts … changing the 20 to 30 … needs {GIN.knock_limit()} or less
    some {round(52 - 2 * GIN.hand_size(2) - 1, -1)} ways … deadwood of 12 or less … to 4, and see"""


@lesson(20)
def _():
    hands = shown(20, "seed, hands=")
    return f"""
    about twenty seconds … a 1 for … a king is {COURT / 10} … four of the choices
    play {hands} hands … because {hands} hands … {shown(20, "matches=")} matches give
    on 3,000 hands"""


@lesson(21)
def _():
    hands, won = (
        shown(21, 'simple".,'),
        rl.play_out("gin", 1000, bots=["expert", "simple"], seed=21),
    )
    wins = fmean(won.query("seat == 0")["points"] > 0)
    ahead = floor(1 / (1 - (1 + LEVEL) / 2) + 0.5)
    return f"""
    the {GAMES} variants … ## {GAMES} variants … all {GAMES} … {hands:,} hands … all {hands:,}
    those {shown(21, "lead.head.")} who … {if_so(0.4 < wins < 0.6, "about half of the hands")}
    peak at {GIN.scoring.gin_bonus} … total of {shown(21, "reshape.20,")} of our
    inside it {LEVEL:.0%} of
    {ahead - 1} times in {ahead} … {ahead - 1} in {ahead}, or {1 - 1 / ahead:.1%}
    thousands of sittings"""


@cache
def steps(name):
    return read_script(look_up("WALKTHROUGHS", name)).steps


def start(name, number):
    """What the reader sees as a step begins."""
    step = steps(name)[number - 1]
    return rl.Game.from_record(step.start).view(step.seat)


def played(name, number):
    """The game after a step's right move, and the replies to it."""
    step = steps(name)[number - 1]
    game = rl.Game.from_record(step.start)
    for move in [step.right[0].move, *(move for _, move in step.replies)]:
        game.play(move)
    return game


def kept(name, number):
    return played(name, number).view(steps(name)[number - 1].seat).hand


def result(name, number):
    return played(name, number).results[-1]


def lines(name, number):
    return [abs(line.points) for line in result(name, number).lines]


def deadwood(name, number):
    return [arranged.score for arranged in result(name, number).shown]


def added_up(cards, rules):
    return " + ".join(map(str, sorted((rules.values[card] for card in cards), reverse=True)))


WALKTHROUGHS["start"] = lambda: f"{cost('Ac', BASIC)} for an ace, {COURT} for a jack"
WALKTHROUGHS["melds"] = lambda: "follows the ten"


@walkthroughs
def basic():
    out, rummy = result("basic/going-out", 4), result("basic/going-rummy", 4)
    return f"""
    is {cost("9c 9d 9s", BASIC)} points … counts only {BASIC.value(kept("basic/a-turn", 4)[-1:])}
    {len(kept("basic/a-turn", 5))} cards left … With {BASIC.melds.max_set} cards … all four
    {3 * COURT} + {BASIC.value(out.hands[1]) - 3 * COURT} = {out.points[0]}
    Ben's {BASIC.value(rummy.hands[1])} to {rummy.points[0]} … past {BASIC.match.target}"""


@walkthroughs
def five_hundred():
    dig, end = "five-hundred/digging", "five-hundred/ending"
    eights, courts = cost("8s 8d 8h", R500), cost("Jd Qd Kd", R500)
    (ours, theirs, held), run = lines(end, 1), R500.low_ace_value + cost("2s 3s", R500)
    return f"""
    took {len(kept(dig, 1)) - len(start(dig, 1).hand)} cards … that is {eights}
    {eights + courts} played
    worth {courts} on the table, and costs {courts} … joker scores {cost("X", R500)}
    the six follow
    for {R500.low_ace_value} point … {cost("6h", R500)} more points … the {cost("Ac", R500)} points
    only {R500.low_ace_value}, so you have {ours - run} + {run} = {ours}
    played {theirs} and holds {held}, so he scores −{held - theirs} … past {R500.match.target}
    {"You score {0} − {2} and Ben {1} − {3}".format(*lines(end, 2))}
    {"wins: {You} to {Ben}".format(**played(end, 2).totals)}"""


@walkthroughs
def gin():
    loose, limit = rl.optimise(kept("gin/knocking", 2), GIN), start("gin/oklahoma", 1).knock_limit
    ours, theirs = deadwood("gin/knocking", 4)
    first, second, third = (deadwood("gin/defending", n) for n in (1, 2, 3))
    hand, (caught, bonus) = start("gin/knocking", 5).hand, lines("gin/going-gin", 1)
    return f"""
    10 + 10 + 2 + 4 = {loose.score} … knock at {GIN.knock_limit()} … left with {theirs}
    {theirs} − {ours} = {result("gin/knocking", 4).points[0]} … with {cost("4s", GIN)}
    leaves only {ours}
    saves you {least(hand) - least([*hand, "9s"])} … knocked with {first[1]}
    left you {first[0]}, so Ben scores {result("gin/defending", 1).points[1]}
    with {second[1]} … are grouped you have {least(start("gin/defending", 2).hand)}
    left you {second[0]}
    {"score {1} + {0}".format(*lines("gin/defending", 2))} = {result("gin/defending", 2).points[0]}
    {if_so(third[0] == third[1], f"has {third[1]}, and so do you")}
    the {result("gin/defending", 3).points[0]} for an undercut
    {GIN.hand_size(2)} of your cards … {bonus} + {caught} = {result("gin/going-gin", 1).points[0]}
    passes {GIN.match.target}: add {GIN.match.game_bonus} for the game, and {GIN.match.hand_bonus}
    is {GIN.match.shutout_bonus}, in place of {GIN.match.game_bonus} … card of {limit} or less
    add {COURT} to
    limit is {limit}. Your {least(kept("gin/oklahoma", 1))} would
    {"Ben has {1} against your {0}".format(*deadwood("gin/oklahoma", 3))}
    the {lines("gin/oklahoma", 3)[0]} is doubled to {result("gin/oklahoma", 3).points[0]}
    down to {least(kept("gin/oklahoma", 4))} … Even {least(kept("gin/oklahoma", 4))} was"""


@walkthroughs
def house_rules():
    house = start("house-rules/one-hand", 2).rules
    return f"""
    worth {cost("As", house)} … worth {cost("Qs Ks As", house)} … run of four … of the {GAMES}"""


@walkthroughs
def indian():
    scoring, hand, pool = INDIAN.scoring, INDIAN.hand_size(2), start("indian/matches", 2)
    losing = steps("indian/losing")[0]
    laid = rl.score(losing.groups, start("indian/losing", 1).rules).score
    dropped = start("indian/losing", 2)
    return f"""
    every seven … costs {cost("Jh", INDIAN)} … run of four … {hand} of your cards
    all {hand} melded
    score {result("indian/jokers", 4).points[0]} … wrong show costs {scoring.wrong_show}
    {result("indian/losing", 1).points[0]}, where the kings' set left you at {laid}
    draw costs {scoring.first_drop} … dropping costs {scoring.middle_drop}
    would cost {least(dropped.hand, dropped.rules)}
    drop costs {result("indian/losing", 3).points[1]}
    reaches {pool.rules.match.pool_limit} … {"have {} to Ben's {}".format(*pool.totals)}
    Ben's {result("indian/matches", 2).points[1]} takes
    him to {played("indian/matches", 2).totals["Ben"]}
    Ben's {played("indian/matches", 3).totals["You"]} points pass"""


@walkthroughs
def ten_step():
    cut, floated = start("ten-step/buying", 1).exact_cut, result("ten-step/floating", 3)
    bought, stuck = start("ten-step/buying", 5), start("ten-step/calling-rummy", 3)
    plain = added_up([card for card in floated.hands[1] if not TEN.wild[card]], TEN)
    return f"""
    hands of {TEN.hand_size(3)} and the upcard make {cut}
    Exactly {cut}, which takes {TEN.deal.cut_bonus} off
    Step 1 asks for {TEN.contract(1).label} … hold {len(kept("ten-step/buying", 2))} cards
    only six
    Step {bought.step} takes {bought.contract.size} … {len(kept("ten-step/buying", 6))} in all
    the {bought.contract.size} cards that … Step 2 is {TEN.contract(2).label} … all five
    five spades
    at step {start("ten-step/going-down", 3).step} … ace counts {cost("Ah", TEN)}
    Step {stuck.step} takes {stuck.contract.size} … hold {len(stuck.hand)}, and
    With {len(stuck.hand) - 1} cards and a draw you could never lay {stuck.contract.size}
    score {floated.points[0]}
    {plain}, and {cost("2d", TEN)} for the wild two, which is {floated.points[1]}"""


@walkthroughs
def twelve_step():
    ours, theirs = start("twelve-step/own-steps", 1).steps
    last, cut = len(TWELVE.contracts), start("twelve-step/liverpool", 1).exact_cut
    return f"""
    step {ours}, {TWELVE.contract(ours).label}, while Ben is on step {theirs} … laid step {last}
    {"on to step {} … play step {} again".format(*played("twelve-step/own-steps", 3).view().steps)}
    is {TWELVE.contract(last).label} … as the nine, are {TWELVE.contract(last).size} in a row
    hands of {LIVERPOOL.hand_size(3)} and the upcard make {cut}
    takes {LIVERPOOL.deal.cut_bonus} off
    four fives … One five … last five … a five
    is {LIVERPOOL.contract(3).label} … runs of {LIVERPOOL.melds.min_run} or more
    All {len(start("twelve-step/liverpool-runs", 5).hand)} cards
    {result("twelve-step/empty-stock", 3).points[0]} for you"""
