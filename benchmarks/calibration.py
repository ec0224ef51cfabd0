"""Whether the analysis comes true. It draws docs/calibration.png.

Experts play hands before the referee, and random decisions are analysed from the decider's seat.
The predictions are set beside how those hands really ended. Where the decision is whether to knock,
to drop or to buy, both moves are played on with the true cards, to give the real margin.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure

import rummylab as rl
from rummylab.analysis.moves.candidates import alike, usual_move
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.moves.weighing import VALUE, less_luck, measured
from rummylab.analysis.play_out import Playouts
from rummylab.analysis.report.luck import lead_of
from rummylab.engine.match import Match
from rummylab.engine.referee import judge
from rummylab.engine.standings import Standings
from rummylab.playouts.packing import write_true_cards
from rummylab.playouts.runner import Runner, stakes_of
from rummylab.playouts.state import WINNER
from rummylab.playouts.steps import to_steps
from rummylab.playouts.value import NO_HAND

SEATS = {"indian": 4, "ten-step": 4, "liverpool": 3, "pool-101": 4}
#: The choice whose margin is checked: the decision at which it comes, and the bolder move.
MARGINS = {
    "gin": "knock",
    "oklahoma": "knock",
    "indian": "drop",
    "ten-step": "buy",
    "liverpool": "buy",
}
#: The playouts for each position, and about how many positions come from a round of turns.
PLAYOUTS, WORLDS, KEPT = 12, 48, 0.3


def leads(points, view):
    return lead_of(np.atleast_2d(points), view.seat, view)


def imagined(view, moves, seed):
    hands = Playouts(view, [rl.bots.expert] * len(view.players), seed)
    return hands, np.concatenate(list(hands.blocks(range(PLAYOUTS), moves, 1)))


def played_on(match, move, seed):
    match = match.copy()
    random.Random(seed).shuffle(match.hand.stock)  # a replay leaves the cards not reached in order
    match.play(move)
    while not match.hand.result:
        match.play(rl.bots.expert(match.hand.view(match.hand.pending[0][1])))
    return match.hand.result.points


def margin(match, action, seed):
    """The real margin of the bolder move less the predicted one, if it is open here."""
    view = match.hand.view(match.hand.pending[0][1])
    if view.decision != {"knock": "play", "drop": "draw", "buy": "buy"}[action]:
        return None
    bold = next((move for move in view.options() if move.action == action), None)
    if bold is None:
        return None
    meek = judge(view, {"knock": f"discard {bold.card}", "drop": "draw", "buy": "pass"}[action])
    _, results = imagined(view, [bold, meek], seed)
    real = [leads(played_on(match, move, seed), view)[0] for move in (bold, meek)]
    return real[0] - real[1] - (leads(results[:, 0], view) - leads(results[:, 1], view)).mean()


def positions(name, count, seed):
    """Each hand's number and result, a match stopped at one of its decisions, and the move made."""
    rules, seats, rng = rl.VARIANTS[name], SEATS.get(name, 2), random.Random(seed)
    for number in range(count):
        step = rng.randint(1, len(rules.contracts) or 1)
        before = Standings.start(seats)._replace(steps=(step,) * seats)
        _, whole = Runner.new_deals(rules, before, seed).replayed(number, before)
        match = whole and Match.resume(whole.record, 1, 0)
        for event in whole.hand.events if whole else ():
            # A stop that depended on the hand's length would tell something about its end.
            if match.hand.pending[0][0] != "cut" and rng.random() < KEPT / (2 * seats):
                yield number, whole.hand.result, match, event.move
            match.replay(event.move, event.luck)


def study(name, count, seed):
    """Each prediction comes twice, from different worlds, so that its noise can be told apart."""
    rows, holdings, margins = [], [], []
    for number, result, match, move in positions(name, count, seed):
        view, key = match.hand.view(match.hand.pending[0][1]), seed * 10**6 + len(rows)
        hands, results = imagined(view, [move], key)
        halves = results[::2, 0], results[1::2, 0]
        lead = *(leads(half, view).mean() for half in halves), leads(result.points, view)[0]
        wins = (
            *((half[:, WINNER] == view.seat).mean() for half in halves),
            result.winner == view.seat,
        )
        rows.append((number, *lead, *wins))
        if len(rows) % 4 == 0:
            seat = (view.seat + 1) % len(view.players)
            chances = (hands.runner.holdings(n, WORLDS)[seat] for n in (0, WORLDS))
            holdings.append([*chances, np.bincount(match.hand.hands[seat], minlength=53) > 0])
        wanted = name in MARGINS and (MARGINS[name] == "knock" or len(margins) < number / 4)
        if wanted and (error := margin(match, MARGINS[name], key)) is not None:
            margins.append((number, error))
    return np.array(rows, float), np.hstack(holdings), np.array(margins)


def binned(first, second, real, edges):
    """One prediction picks the bin, and the other is set beside what happened."""
    bins, other, real = (
        np.digitize([*first, *second], edges),
        np.r_[second, first],
        np.tile(real, 2),
    )
    full = [bins == each for each in np.unique(bins) if (bins == each).sum() >= 200]
    return np.array([(other[each].mean(), real[each].mean()) for each in full]).T


def reach(hand, errors):
    """Half the 95% interval on their mean. Positions from one hand share its luck."""
    by_hand = np.bincount(hand.astype(int), errors - errors.mean())
    return 1.96 * np.sqrt((by_hand**2).sum()) / len(errors)


def slope(hand, first, second, real):
    """The two predictions give the true spread, so their noise does not flatten it."""
    spread, predicted = np.cov(first, second)[0, 1], (first + second) / 2
    found = np.cov(predicted, real)[0, 1] / spread
    first, second, real = (each - each.mean() for each in (first, second, real))
    errors = (first + second) / 2 * real - found * first * second
    return f"{found:.2f} ± {reach(hand, errors) / spread:.2f}"


def bias(hand, errors):
    return f"{errors.mean():+.1f} ± {reach(hand, errors):.1f}"


def gains(name, count, seed):
    """Where `analyse` and the expert disagree, the value of following it: in worlds that it has not
    seen, and against the true hands. Returns a row for each disagreement."""
    found, seen = [], 0
    for number, _, match, _ in positions(name, 10**6, seed):
        view = match.hand.view(match.hand.pending[0][1])
        if match.hand.refills or view.decision not in ("draw", "offer", "buy", "play"):
            continue
        if (seen := seen + 1) > count:
            break
        # The hint is ten times quicker, and finds the decisions that are worth a full analysis.
        if alike(standard_look(view).best.move, move := usual_move(view)):
            continue
        if not alike(best := rl.analyse(view, seed=seen, jobs=1).best, move):
            runner, moves = Runner.from_view(view, seen), [to_steps(m, view) for m in (best, move)]
            fresh = runner.play(0, 600, moves)
            write_true_cards(runner.load(), match.hand)
            true = runner.play_loaded(0, 200, moves)
            steady = ([less_luck(measured(view, e[:, n])) for n in (0, 1)] for e in (fresh, true))
            gaps = (ours - theirs for ours, theirs in steady)
            found.append((number, *(gap[:, VALUE].mean() for gap in gaps)))
    return np.array(found).reshape(-1, 3)


def print_gains(names, count, seed, jobs):
    print("| Variant | Decisions | Disagreements | Gain in fresh worlds | With the true cards |")
    print("|---|--:|--:|--:|--:|")

    def row(name, decisions, found):
        hand, *gaps = found.T
        cells = name, f"{decisions:,}", len(found), *(bias(hand, g) if len(g) else "" for g in gaps)
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    tasks, together = (delayed(gains)(name, count, seed) for name in names), []
    for name, found in zip(names, Parallel(jobs, return_as="generator")(tasks), strict=True):
        row(name, count, found)
        together.append(found + np.array([len(together) * 10**5, 0, 0]))  # hands stay apart
    row("all", count * len(names), np.vstack(together))


def match_chances(name, count, seed):
    """Each seat's chance between the hands of experts' matches, beside who really won."""
    seats, rows = SEATS.get(name, 2), []
    log = rl.simulate(name, ["expert"] * seats, matches=count, seed=seed, jobs=1)
    for number, record in enumerate(log.records):
        won = np.isin(range(seats), winners := record.standings.winners) / len(winners)
        for hand in record.outlines[1:]:
            said = stakes_of(record.rules, hand.before).chances(NO_HAND[None])[0]
            rows += [(number, *each) for each in zip(said, won, strict=True)]
    if not rows:
        return f"| {name} | {seats} | one deal | |"
    match, said, won = np.array(rows).T
    gap = abs(np.subtract(*binned(said, said, won, np.arange(1, 5) / 5))).max()
    return f"| {name} | {seats} | {slope(match, said, said, won)} | {gap:.1%} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(rl.VARIANTS), help="default: all")
    parser.add_argument("--hands", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=2032)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--plot", default=Path(__file__).parents[1] / "docs/calibration.png")
    parser.add_argument("--gains", type=int, help="in place of that, analyse so many decisions")
    parser.add_argument("--matches", type=int, help="or check `wins_match` in so many matches")
    asked = parser.parse_args()
    if asked.matches:
        print("| Variant | Seats | Slope | Widest gap |\n|---|--:|--:|--:|")
        tasks = (delayed(match_chances)(n, asked.matches, asked.seed) for n in asked.variants)
        print("\n".join(Parallel(asked.jobs)(tasks)))
        return
    if asked.gains:
        print_gains(asked.variants, asked.gains, asked.seed, asked.jobs)
        return
    tasks = (delayed(study)(name, asked.hands, asked.seed) for name in asked.variants)
    figure = Figure((12, 4.2), layout="constrained")
    panels = figure.subplots(1, 3)
    print("| Variant | Seats | Positions | Slope | Lead | Margin | `wins_hand` | `holdings` |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    studies = Parallel(asked.jobs, return_as="generator")(tasks)
    for name, (rows, holdings, margins) in zip(asked.variants, studies, strict=True):
        hand, first, second, real, *wins = rows.T
        curves = (
            binned(first, second, real, np.quantile(first, np.arange(1, 7) / 7)),
            binned(*wins, np.arange(1, 5) / 5),
            binned(*holdings, np.arange(1, 8) / 8 - 0.01),
        )
        cells = (
            *(name, SEATS.get(name, 2), f"{len(rows):,}", slope(hand, first, second, real)),
            bias(hand, real - (first + second) / 2),
            f"{MARGINS[name]} {bias(*margins.T)}" if len(margins) else "",
            *(f"{abs(np.subtract(*curve)).max():.1%}" for curve in curves[1:]),
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        for axes, curve in zip(panels, curves, strict=True):
            axes.plot(*curve, "o-", label=name, markersize=4)
    for axes, title in zip(panels, ("lead, in points", "wins_hand", "holdings"), strict=True):
        axes.axline((0, 0), slope=1, color="grey", linestyle=":")
        axes.set(title=title, xlabel="Predicted", ylabel="Real, in simulated hands")
    panels[0].legend()
    figure.savefig(asked.plot, dpi=90)


if __name__ == "__main__":
    main()
