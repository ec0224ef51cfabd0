"""What the settings say about scores and matches."""

from collections.abc import Iterator

from rummylab.cards import ACE, JOKER, RANK_NAMES, RANKS
from rummylab.rules import Rules
from rummylab.rules.sheet.phrases import Says, in_a_list, unless_usual

_NUMBERS, _COURTS = range(1, 10), range(10, 13)


def _values(rules: Rules) -> Says:
    """Each card's value is stated once."""
    return Says(
        " ".join(_counts(worth) for worth in (_naturals(rules), _wilds(rules)) if worth),
        "ace_value pip_value wild_value card_values",
        call=rules.match.format == "own-steps",
    )


def _naturals(rules: Rules) -> dict[str, object]:
    values, pip_value = rules.rank_values, rules.scoring.pip_value
    ranks = [rank for rank in range(13) if RANKS[rank] not in rules.melds.wild_ranks]
    courts = {values[rank] for rank in ranks if rank in _COURTS}
    usual = {rank: rank + 1 if pip_value is None else pip_value for rank in _NUMBERS}
    worth: dict[str, object] = {}
    for rank in sorted(ranks, key=lambda rank: (rank != ACE, rank in _NUMBERS)):
        if rank in _COURTS and len(courts) == 1:
            worth["court cards"] = values[rank]
        elif values[rank] != usual.get(rank):
            name = RANK_NAMES[rank]
            worth[f"an {name}" if name[0] in "ae" else f"a {name}"] = values[rank]
    if any(values[rank] == usual.get(rank) for rank in ranks):
        worth["the others"] = "their pips" if pip_value is None else pip_value
    return worth


def _wilds(rules: Rules) -> dict[str, object]:
    named, usual = dict(rules.scoring.card_values), rules.scoring.wild_value
    worth: dict[str, object] = {}
    if rules.deal.jokers_per_pack:
        worth["a joker"] = rules.values[JOKER]
    for rank in rules.melds.wild_ranks:
        worth[f"a wild {RANK_NAMES[RANKS.index(rank)]}"] = named.get(rank, usual)
    if rules.deal.open_joker:
        worth["any card of the open joker's rank"] = usual
    values = set(worth.values())
    return {"a wild card": values.pop()} if len(values) == 1 else worth


def _counts(worth: dict[str, object]) -> str:
    (first, value), *others = worth.items()
    verb = "count" if first.endswith("s") else "counts"
    parts = [f"{first.capitalize()} {verb} {value}", *(f"{name} {n}" for name, n in others)]
    return f"{in_a_list(parts)}."


def on_scoring(rules: Rules) -> Iterator[Says]:
    scoring, ending = rules.scoring, rules.finish.ending
    yield _values(rules)
    if ending == "knock":
        big = f" (big gin {scoring.big_gin_bonus})" if rules.finish.big_gin else ""
        yield Says(
            f"The knocker scores the difference in deadwood. Gin adds {scoring.gin_bonus}{big}, "
            "and cannot be undercut.",
            "gin_bonus big_gin_bonus",
        )
        level, tie = ("level or ", "") if scoring.tie_undercuts else ("", " A tie scores nothing.")
        yield Says(
            f"A defender who is {level}lower undercuts, for {scoring.undercut_bonus} plus "
            f"the difference.{tie}",
            "undercut_bonus tie_undercuts",
        )
        if scoring.spade_doubles:
            yield Says("A spade as first upcard doubles the hand.", "spade_doubles")
        else:
            yield unless_usual("No upcard doubles the hand.", "spade_doubles")
    elif ending == "show":
        cap = f", up to {scoring.cap}" if scoring.cap else ""
        yield Says(
            "A loser is scored as arranged: the unmelded cards if the runs are there, "
            f"otherwise every card{cap}.",
            "cap",
        )
        yield Says(
            f"A lone pure run {'is exempt' if scoring.pure_run_exempt else 'exempts nothing'}.",
            "pure_run_exempt",
            call=True,
        )
        yield Says(
            f"Dropping costs {scoring.first_drop} before your first draw, and "
            f"{scoring.middle_drop} later. A wrong show costs {scoring.wrong_show}, and the "
            "rest play on. The last player left wins.",
            "first_drop middle_drop wrong_show",
        )
        if scoring.deal_show:
            yield Says("A loser who has had no turn pays less: a deal show.", "deal_show")
            yield Says("They pay half, taken after any cap and rounded down.", call=True)
        else:
            yield unless_usual("A loser who has had no turn pays in full.", "deal_show")
    else:
        low_ace = f" An ace played low in a run counts {rules.low_ace_value}."
        differs = rules.melds.ace != "high" and rules.low_ace_value != rules.rank_values[ACE]
        yield Says(
            {
                "winnings": "The winner scores every card left in the other hands.",
                "penalties": "Cards left in hand count against their holder.",
                "melds": "Everyone scores the cards they played, less those they hold."
                + (low_ace if differs else " An ace counts the same wherever it lies."),
            }[scoring.score_by],
            "score_by low_ace_value",
        )
        if scoring.score_by == "winnings":
            doubles = "doubles the score" if scoring.going_rummy_doubles else "earns nothing more"
            yield Says(f"Going rummy, every card in one turn, {doubles}.", "going_rummy_doubles")
        yield _blind_bonus(rules)


def _blind_bonus(rules: Rules) -> Says:
    scoring, settings = rules.scoring, "blind_bonus pure_blind_bonus"
    if not scoring.blind_bonus and not scoring.pure_blind_bonus:
        return unless_usual("Going out in the turn of going down earns no bonus.", settings)
    bonus = scoring.blind_bonus
    prize = f"takes {bonus} off your score" if rules.lowest_wins else f"scores {bonus} more"
    pure = f", or {scoring.pure_blind_bonus} with no wild card" if scoring.pure_blind_bonus else ""
    return Says(f"Going out blind, in the turn of going down, {prize}{pure}.", settings)


def on_match(rules: Rules) -> Iterator[Says]:
    match, steps = rules.match, len(rules.contracts)
    best = "lowest" if rules.lowest_wins else "highest"
    together = "the one step" if steps == 1 else f"the {steps} steps"
    deals = "One deal" if match.deals == 1 else f"{match.deals} deals"
    yield Says(
        {
            "target": f"First {'past' if match.pass_target else 'to'} {match.target} wins; "
            f"of several, the highest.",
            "points": f"{deals}. The {best} total wins.",
            "pool": f"A player is out at {match.pool_limit}. The last one in wins.",
            "deals": f"{deals}. Each winner collects the losers' points as chips, and most "
            f"chips wins.",
            "steps": f"Everyone plays {together} together. The {best} total wins.",
            "own-steps": f"A player who did not go down repeats their step. The first to "
            f"lay step {steps} wins when that hand ends; of several, the {best} total.",
        }[match.format],
        "format target pass_target deals pool_limit",
    )
    if match.format == "target" and (match.game_bonus or match.shutout_bonus or match.hand_bonus):
        shutout = f" ({match.shutout_bonus} for a shutout)" if match.shutout_bonus else ""
        yield Says(
            f"The winner then adds {match.game_bonus}{shutout}, and everyone {match.hand_bonus} "
            "for each hand won.",
            "game_bonus shutout_bonus hand_bonus",
        )
    else:
        yield unless_usual("No bonus is added at the end.", "game_bonus shutout_bonus hand_bonus")
    yield from _on_hollywood(rules)
    yield from _on_rejoining(rules)
    yield Says(
        f"After {match.hand_limit} hands the standings decide. Level players share the win.",
        "hand_limit",
    )


def _on_hollywood(rules: Rules) -> Iterator[Says]:
    if not rules.scores_three_games:
        yield unless_usual("One game is scored at a time.", "hollywood")
        return
    yield Says(
        "Three such games are scored at once. Your first win counts in game 1, your second in "
        "games 1 and 2, and later ones in all that are open. If a game closes before you have "
        "scored in it, you start in the next. Each closes with its own bonuses.",
        "hollywood",
    )
    yield Says(
        "Your total is the sum of your three games. When the last one closes, the higher total "
        "wins the match.",
        call=True,
    )


def _on_rejoining(rules: Rules) -> Iterator[Says]:
    if rules.match.format != "pool" or not rules.match.rejoin:
        yield unless_usual("A player who is out stays out.", "rejoin")
        return
    yield Says(
        "A player who is out may rejoin before the next deal, on the highest live total plus "
        f"one. Two others must be in, and none above {rules.rejoin_limit}.",
        "rejoin",
    )
    yield Says(
        "Each player may rejoin once, and only at once. Those who go out together come back on "
        "the same total.",
        call=True,
    )
