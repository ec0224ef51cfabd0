"""A view as the JSON that the browser paints. It is given no hidden card, so it can leak none."""

from collections.abc import Sequence

from rummylab.cards import RANK_NAMES, Card, rank_label
from rummylab.engine import Event, View
from rummylab.engine.melding import must_open
from rummylab.engine.scoring import Line, cut_line
from rummylab.errors import counted
from rummylab.rules import Rules
from rummylab.rules.settings import UNLIMITED
from rummylab.rules.sheet import house_changes, notice, setting_text
from rummylab.rules.variants import RECIPES, VARIANTS
from rummylab.ui.board.hand_scene import card_scene, fan_scene, hand_scene
from rummylab.ui.board.held_hand import HeldHand, melds_to_defend_on, sorted_cards
from rummylab.ui.shell import Scene


def table_scene(
    view: View,
    held: HeldHand,
    *,
    open_hands: Sequence[Sequence[Card]] | None = None,
    covered: bool = False,
) -> Scene:
    """The table from the view's seat, whose cards lie as in `held`.

    `open_hands`, by seat, turns the other hands face up. A `covered` table shows only what
    every player can see.
    """
    count = len(view.players)
    seats = [_seat(view, (view.seat + n) % count, open_hands) for n in range(count)]
    scene = {
        "own": seats[0],
        "others": seats[1:],
        "facts": _facts(view),
        "piles": _piles(view),
        "last": _last_move(view),
    }
    if covered:
        return scene | {"hand": {"backs": len(view.hand)}}
    down, rules = view.down[view.seat], view.rules
    hand = hand_scene(
        held,
        rules,
        contract=None if down else view.contract,
        opening=must_open(view),
        may_meld=not (down and rules.contracts) or rules.laying.extra_melds,
        drawn=view.drawn,
        table=melds_to_defend_on(view),
    )
    return scene | {"hand": hand}


def deal_by_deal(rules: Rules) -> bool:
    """Whether each deal is settled on its own, as in points rummy. It is then a whole match."""
    return rules.match.format == "points" and rules.match.deals == 1


def aim_words(rules: Rules) -> str:
    """What to do in a hand, in a few words."""
    if rules.contracts:
        return "Go down with each step's contract, then play out"
    if rules.finish.ending == "knock":
        return "Meld in your hand, and knock when little is left over"
    if rules.finish.ending == "show":
        return "Put every card in a run or a set, then show"
    if rules.scoring.score_by == "melds":
        return "Score for every card that you put on the table"
    return "Be the first to meld or lay off every card"


def goal_words(rules: Rules) -> str:
    """How the match is won, in a few words."""
    match = rules.match
    if deal_by_deal(rules):
        return "Each deal is settled on its own"
    if rules.scores_three_games:
        return f"Three games to {match.target} at once; highest total wins"
    rejoin = ", with one rejoin each" if match.rejoin else ""
    return {
        "target": f"First {'past' if match.pass_target else 'to'} {match.target}"
        + (" ends it; lowest wins" if rules.lowest_wins else " wins"),
        "points": f"{counted(match.deals, 'deal')}, "
        f"{'lowest' if rules.lowest_wins else 'highest'} score wins",
        "deals": f"{counted(match.deals, 'deal')}, most chips wins",
        "pool": f"Out at {match.pool_limit}{rejoin}; last one in wins",
        "steps": f"{'Lowest' if rules.lowest_wins else 'Highest'} total wins",
        "own-steps": f"First to lay step {len(rules.contracts)} wins",
    }[match.format]


def house_words(rules: Rules) -> str:
    """The settings that differ from the variant's or the recipe's, if any do."""
    changes = house_changes(rules).items()
    said = "; ".join(f"{n.replace('_', ' ')}: {setting_text(n, value)}" for n, value in changes)
    return f"House rules: {said}." if said else ""


def recipe_words(rules: Rules) -> str:
    """What a recipe is made from, and how it or a variant falls short of its sources."""
    if recipe := RECIPES.get(rules.base):
        start = VARIANTS[recipe.start]
        return f"{recipe.title} is a recipe made from {start.title}. {notice(rules)}"
    return notice(rules)


def cut_bonuses(
    rules: Rules, standing: Sequence[Line] | None, events: Sequence[Event]
) -> list[Line]:
    """What an exact cut has scored in a hand. The standings have it only once the hand ends."""
    cuts = [cut_line(rules, event.seat) for event in events[:1] if event.outcome.exact_cut]
    return [*(standing or ()), *cuts]


def _seat(view: View, seat: int, open_hands: Sequence[Sequence[Card]] | None) -> Scene:
    rules = view.rules
    facts = [counted(view.counts[seat], "card")]
    if rules.match.format == "own-steps":
        facts.append(f"step {view.steps[seat]}")
    if any(rules.claims.buys) and view.down[seat] and not rules.claims.buy_when_down:
        facts.append("no buying")
    elif any(rules.claims.buys) and view.buys_left[seat] != UNLIMITED:
        facts.append(counted(view.buys_left[seat], "buy"))
    cuts = cut_bonuses(rules, view.start.standing_cut, view.history) if view.decision else []
    if cut := sum(line.points for line in cuts if line.seat == seat):
        facts.append(f"exact cut {cut:+}".replace("-", "\N{MINUS SIGN}"))
    if rules.finish.ending == "out" and rules.scoring.score_by == "melds":
        facts.append(f"{view.played[seat]} pts played")
    scene = {
        "seat": seat,
        "name": view.players[seat],
        "total": view.totals[seat] + cut,
        "count": view.counts[seat],
        "facts": " · ".join(facts),
        "badge": _badge(view, seat),
        "dealer": seat == view.dealer,
        "deciding": seat == view.decider,
        "playing": view.playing[seat],
        "melds": [
            {"number": number, "cards": fan_scene(meld, rules)}
            for number, (meld, owner) in enumerate(zip(view.melds, view.owners, strict=True), 1)
            if owner == seat
        ],
    }
    if seat != view.seat and open_hands is not None:
        scene["open"] = fan_scene(sorted_cards(open_hands[seat], rules), rules)
    elif seat == view.claimant and (groups := _declared(view)):
        scene["declared"] = [fan_scene(group, rules) for group in groups]
    return scene


def _declared(view: View) -> list[Sequence[Card]]:
    """What a show or a knock has put face up, besides the melds on the table."""
    for event in reversed(view.history):
        if event.move.action in ("show", "knock"):
            tabled = [sorted(meld) for meld in view.melds]
            return [g.cards for g in event.move.groups if sorted(g.cards) not in tabled]
    return []


def _badge(view: View, seat: int) -> str:
    if not view.playing[seat]:
        return "out"
    if seat == view.claimant and view.decision in ("defend", "arrange"):
        return "knocked" if view.decision == "defend" else "showed"
    if view.down[seat] and view.counts[seat] < 2 and view.decision:
        return "last card" if view.counts[seat] else "floating" if view.rules.floats else ""
    if view.down[seat] and view.rules.laying.opening_meld:
        return "opened"
    return "down" if view.down[seat] and view.rules.contracts else ""


def _facts(view: View) -> Scene:
    rules, lines = view.rules, []
    heading, aim = f"Hand {view.hand_number}", aim_words(rules)
    if contract := view.contract:
        heading, aim = f"Step {view.step} of {len(rules.contracts)}", contract.label.capitalize()
        if contract.whole_hand:
            lines.append("With every card, and no discard")
    elif rules.finish.ending == "knock":
        limit = view.knock_limit
        aim = f"Knock with deadwood of {limit} or less" if limit else "Gin only"
    if rules.turns_corner:
        lines.append("Runs may turn the corner: K-A-2")
    if rules.finish.ending == "out" and (blind := rules.scoring.blind_bonus):
        pure = rules.scoring.pure_blind_bonus
        no_wild = f", or {pure} with no wild" if pure else ""
        lines.append(f"Down and out in one turn: bonus {blind}{no_wild}")
    if knock_card := view.start.position.knock_card:
        lines.append(f"Knock card: {knock_card.label}")
    if view.doubled:
        lines.append(f"Spade {'knock card' if knock_card else 'upcard'}: scores double")
    return {"heading": heading, "aim": aim, "lines": [*lines, goal_words(rules)]}


def open_joker_scene(card: Card | None, rank: int | None) -> Scene | None:
    """It lies face down if only its `rank` is known."""
    if card:
        return card_scene(card, wild=True)
    return None if rank is None else {"name": f"a {RANK_NAMES[rank]}", "tag": rank_label(rank)}


def _piles(view: View) -> Scene:
    rules, wild_only = view.rules, view.start.position.wild_only
    card, rank = (None, rules.open_rank) if wild_only else (view.open_joker, None)
    return {
        "stock": view.stock,
        "discards": fan_scene(view.discards if rules.draw.deep_draw else view.discards[-1:], rules),
        "discarded": len(view.discards),
        "joker": open_joker_scene(card, rank),
    }


def _last_move(view: View) -> Scene | None:
    """Enough of the last move for its card to be seen crossing the table."""
    if not view.history:
        return None
    event = view.history[-1]
    public = event.move.action in ("take", "buy", "discard", "lay", "swap", "meld")
    return {
        "hand": view.hand_number,
        "number": len(view.history),
        "seat": event.seat,
        "action": event.move.action,
        "card": card_scene(event.cards[0]) if public and event.cards else None,
    }
