"""The Gin expert against two other styles of play. Give 0 for a size to skip its row."""

import argparse

import rummylab as rl
from rummylab.bots import Bot, simple
from rummylab.bots.near_melds import links
from rummylab.cards import Card, without
from rummylab.engine.moves import Move
from rummylab.engine.view import View
from rummylab.intervals import Estimate
from rummylab.optimiser import least_score


def waits_for_gin(view: View) -> Move:
    """Keeps its melds and the cards likeliest to meld, and knocks only with gin."""
    if view.decision == "defend":
        return simple(view)
    rules, hand = view.rules, view.hand
    if view.decision != "play":
        # It wants melds, not low cards: so it takes a discard only if more cards then meld.
        move = simple(view)
        if move.action == "take" and loose_cards((*hand, view.top)) > loose_cards(hand):
            return Move("draw" if view.decision == "draw" else "pass")
        return move
    cards = [card for card in hand if card is not view.duties.taken]
    for card in cards:
        if not least_score(without(hand, [card]), rules):
            return Move("knock", card)
    left = {card: loose_cards(without(hand, [card])) for card in cards}
    spare = [card for card in cards if left[card] == min(left.values())]

    def promise(card: Card) -> tuple[int, int]:
        gone = links(card, view.discards, rules)
        return 3 * links(card, spare, rules) - gone, -rules.values[card]

    return Move("discard", min(spare, key=promise))


def loose_cards(cards: tuple[Card, ...]) -> int:
    return len(rl.optimise(cards, "gin").leftover)


def contest(name: str, label: str, rival: str | Bot, games: int, seed: int, jobs: int) -> str:
    bots = {"expert": "expert", "rival": rival}
    event = rl.tournament(name, bots, matches=games, seed=seed, jobs=jobs)
    if len(event.forfeits):
        raise SystemExit(f"There were forfeits:\n{event.forfeits}")
    row = event.standings.set_index("bot").loc["expert"]
    won = Estimate(row.win_rate, row.low, row.high)
    return f"| {rl.VARIANTS[name].title}: games won against {label} | {games:,} games | {won:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="of Gin against simple")
    parser.add_argument("--waiter", type=int, default=1000, help="games against a gin waiter")
    parser.add_argument("--oklahoma", type=int, default=400, help="games against simple")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    print("| Measure | Size | Result (95% interval) |\n|---|--:|--:|", flush=True)
    for name, label, rival, games in (
        ("gin", "`simple`", "simple", args.games),
        ("gin", "a bot that waits for gin", waits_for_gin, args.waiter),
        ("oklahoma", "`simple`", "simple", args.oklahoma),
    ):
        if games:
            print(contest(name, label, rival, games, args.seed, args.jobs), flush=True)


if __name__ == "__main__":
    main()
