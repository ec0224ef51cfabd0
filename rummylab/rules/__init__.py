"""A variant as a value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any, NamedTuple

from rummylab.cards import ACE, CARDS, JOKER, RANKS, SPADES, Card, Cards, read_card, read_rank
from rummylab.display import Drawn
from rummylab.errors import CardError, RulesError, RummyError, did_you_mean, is_blank, whole_number
from rummylab.rules import settings as parts
from rummylab.rules.contracts import PAIR, Contract, read_parts

PARTS: dict[str, Any] = {
    "deal": parts.DealSettings,
    "melds": parts.MeldSettings,
    "draw": parts.DrawSettings,
    "claims": parts.ClaimSettings,
    "laying": parts.LayingSettings,
    "finish": parts.FinishSettings,
    "scoring": parts.ScoringSettings,
    "match": parts.MatchSettings,
}


class Setting(NamedTuple):
    part: str
    read: parts.Reader
    about: str
    needs: parts.Needs


SETTINGS = {
    setting.name: Setting(part, **setting.metadata)
    for part, kind in PARTS.items()
    for setting in fields(kind)
}


@dataclass(frozen=True, repr=False)
class Rules(Drawn):
    """Everything that makes one rummy differ from another. Make one with `variant`.

    `name` goes in logs and `title` on show. `base` is the variant or recipe that they started from.
    The settings come in eight parts: `deal`, `melds`, `draw`, `claims`, `laying`, `finish`,
    `scoring` and `match`. `open_rank` is the rank that one deal's open joker made wild.
    `notes` are a family's own words, which change nothing.
    """

    name: str
    title: str
    base: str
    deal: parts.DealSettings = field(default_factory=parts.DealSettings)
    melds: parts.MeldSettings = field(default_factory=parts.MeldSettings)
    draw: parts.DrawSettings = field(default_factory=parts.DrawSettings)
    claims: parts.ClaimSettings = field(default_factory=parts.ClaimSettings)
    laying: parts.LayingSettings = field(default_factory=parts.LayingSettings)
    finish: parts.FinishSettings = field(default_factory=parts.FinishSettings)
    scoring: parts.ScoringSettings = field(default_factory=parts.ScoringSettings)
    match: parts.MatchSettings = field(default_factory=parts.MatchSettings)
    open_rank: int | None = None
    notes: str = field(default="", compare=False)

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting by name."""
        return {name: getattr(getattr(self, s.part), name) for name, s in SETTINGS.items()}

    def changed(self, changes: Mapping[str, Any]) -> Rules:
        """These rules with other values, by name in `changes`. Each is checked alone."""
        by_part: dict[str, Any] = {}
        for name, value in changes.items():
            if name not in SETTINGS:
                hint = did_you_mean(name, SETTINGS) or " rules.settings lists them all."
                raise RulesError(f"There is no setting called {name!r}.{hint}")
            setting = SETTINGS[name]
            try:
                value = setting.read(value, name)
            except RummyError as error:
                raise RulesError(str(error)) from None
            except (TypeError, ValueError):  # arrays and pandas' NA cannot even be compared
                raise RulesError(f"{name} cannot be {value!r:.60}. {setting.about}") from None
            part = by_part.get(setting.part, getattr(self, setting.part))
            by_part[setting.part] = replace(part, **{name: value})
        rules = replace(self, **by_part)
        if "contracts" not in changes:
            return rules
        sizes = rules.melds.min_set, rules.melds.min_run
        short = tuple(str(Contract(read_parts(text, *sizes))) for text in rules.laying.contracts)
        return replace(rules, laying=replace(rules.laying, contracts=short))

    def save(self, path: PathLike[str] | str, players: Iterable[str] | int | None = None) -> None:
        """Write two pages to print, the rules and a blank score sheet, to `path`, an .html file.

        `players` is their names, or how many blanks to leave for names.
        """
        from rummylab.ui.drawing.rule_card import save_card

        save_card(self, path, players)

    def with_wild(self, wild: object) -> Rules:
        """The rules of one deal, given `wild`: its open joker or that card's rank."""
        if is_blank(wild):
            return self
        if not self.deal.open_joker:
            if str(wild).upper() in tuple(self.melds.wild_ranks):
                return self
            raise RulesError(
                f"{self.title} has no open joker, so leave out wild=. To make a rank always "
                f"wild, use variant({self.base!r}, wild_ranks=...)."
            )
        return _with_open_rank(self, _open_rank(wild), self.notes)

    @cached_property
    def wild(self) -> tuple[bool, ...]:
        """Whether each card is wild, by its number."""
        ranks = {JOKER.rank, self.open_rank, *map(RANKS.index, self.melds.wild_ranks)}
        return tuple(card.rank in ranks for card in CARDS)

    @cached_property
    def has_wilds(self) -> bool:
        return bool(self.deal.jokers_per_pack or self.melds.wild_ranks or self.deal.open_joker)

    @cached_property
    def rank_values(self) -> tuple[int, ...]:
        """What a natural card of each rank counts, from the ace to the king."""
        scoring = self.scoring
        pips = [n if scoring.pip_value is None else scoring.pip_value for n in range(2, 10)]
        usual = zip(RANKS, [scoring.ace_value, *pips, 10, 10, 10, 10], strict=True)
        named = {rank: n for rank, n in scoring.card_values if rank not in self.melds.wild_ranks}
        return tuple(named.get(rank, points) for rank, points in usual)

    @cached_property
    def low_ace_value(self) -> int:
        """What an ace counts when it is played low in a run.

        Round the corner, a lay-off could turn a low ace into a high one, so all count alike.
        """
        differs = self.scoring.score_by == "melds" and not self.turns_corner
        return self.scoring.low_ace_value if differs else self.rank_values[ACE]

    @cached_property
    def values(self) -> tuple[int, ...]:
        """What each card costs if it is still held when the hand ends, by its number."""
        scoring = self.scoring
        usual = [scoring.wild_value if self.wild[c] else self.rank_values[c.rank] for c in CARDS]
        named = dict(scoring.card_values)
        return tuple(
            usual[c] if c.rank == self.open_rank else named.get(str(c)[0], usual[c]) for c in CARDS
        )

    def value(self, cards: Iterable[Card]) -> int:
        """What `cards` cost if they are still held when the hand ends."""
        return sum(map(self.values.__getitem__, cards))

    @cached_property
    def places(self) -> range:
        """The places that a run's natural cards may have: 1 is the low ace, 14 the high ace.

        Place p holds the rank (p - 1) % 13. A run that may turn the corner starts at one of the
        first 13 places and counts on from there, so Q-K-A-2 lies at 12, 13, 14 and 15.
        """
        if self.turns_corner:
            return range(1, 26)
        low, high = {"low": (1, 13), "high": (2, 14), "both": (1, 14)}[self.melds.ace]
        if not self.melds.wilds_can_be_natural:
            while low < high and self.wild[(low - 1) % 13]:
                low += 1  # with aces high and twos always wild, runs start at the three
        return range(low, high + 1)

    @cached_property
    def turns_corner(self) -> bool:
        """Whether a run may go on from the king through the ace to the two."""
        return self.melds.ace == "round"

    @cached_property
    def longest_run(self) -> int:
        """The most cards in a run, apart from any wild cards past its ends."""
        may_have_14 = self.melds.ace_at_both_ends or self.melds.wilds_past_ends
        return min(len(self.places), 14 if may_have_14 and not self.turns_corner else 13)

    def run_starts(self, size: int) -> range:
        """The first place of each different run of `size` natural cards in a suit."""
        if size > self.longest_run and not self.melds.wilds_past_ends:
            return range(0)
        if self.turns_corner:
            return range(1, 14)
        return range(self.places.start, self.places.stop - size + 1)

    @cached_property
    def smallest_set(self) -> int:
        """The fewest cards in a set on the table, where a contract may have put a pair."""
        has_pair = any(PAIR in contract.parts for contract in self.contracts)
        return PAIR.size if has_pair else self.melds.min_set

    @property
    def lowest_wins(self) -> bool:
        """Whether a hand's points are penalties."""
        ending = self.finish.ending
        return ending == "show" or (ending == "out" and self.scoring.score_by == "penalties")

    @property
    def scores_three_games(self) -> bool:
        """Whether the match is scored as Hollywood, which only a race to a target can be."""
        return self.match.hollywood and self.match.format == "target"

    @property
    def rejoin_limit(self) -> int:
        """The highest live total that allows a rejoin: one more must still afford a first drop."""
        drop = self.scoring.first_drop if self.finish.ending == "show" else 0
        return self.match.pool_limit - drop - 2

    @cached_property
    def contracts(self) -> tuple[Contract, ...]:
        laying = self.laying
        found = [Contract(read_parts(text), laying.longer_melds) for text in laying.contracts]
        if found and laying.last_step_whole_hand:
            found[-1] = replace(found[-1], longer=True, whole_hand=True)
        return tuple(found)

    def contract(self, step: object) -> Contract:
        """The contract of a `step`."""
        return self.contracts[self.step_number(step) - 1]

    def step_number(self, step: object) -> int:
        """A `step` counted from 1. It may be given by its contract, as in "two runs"."""
        if not self.contracts:
            raise RulesError(f"{self.title} has no contracts, so leave out step=.")
        if isinstance(step, str) and step.strip().isdecimal() and len(step) < 9:
            step = int(step)  # as a CSV file gives it
        elif isinstance(step, str) and re.search(r"(?i)[sr]\d|[a-z]{3}.* |\w [a-z]{3}", step):
            asked = Contract(read_parts(step, self.melds.min_set, self.melds.min_run))
            steps = [sorted(contract.parts) for contract in self.contracts]
            if sorted(asked.parts) not in steps:
                raise RulesError(f"No step of {self.title} is {asked.label}.")
            step = steps.index(sorted(asked.parts)) + 1
        return whole_number(step, "step", 1, len(self.contracts))

    def packs(self, players: int) -> int:
        """The packs that so many `players` use."""
        return _for_players(self.deal.packs, players)

    def hand_size(self, players: int, step: int = 1) -> int:
        """The cards dealt to each of so many `players` at a `step`."""
        return _for_step(self.deal.deal_sizes, step) or _for_players(self.deal.hand_size, players)

    def buys(self, step: int = 1) -> int:
        """How often each player may buy in a hand at this `step`: at most UNLIMITED."""
        return _for_step(self.claims.buys, step)

    def cards_bought(self, buys: int) -> int:
        """How many cards so many `buys` add to a hand."""
        return buys * (1 + self.claims.penalty_cards)

    def knock_limit(self, upcard: Card | None = None) -> int:
        """The most deadwood that may knock, in a hand whose first upcard is `upcard`."""
        if upcard is None or not (self.finish.upcard_sets_limit and self.upcard_sets_stakes):
            return self.finish.knock_limit
        return self.finish.ace_upcard_limit if upcard.rank == ACE else self.values[upcard]

    def doubled(self, upcard: Card | None) -> bool:
        """Whether a hand whose first upcard is `upcard` counts twice."""
        spade = upcard is not None and upcard.suit == SPADES
        return spade and self.scoring.spade_doubles and self.upcard_sets_stakes

    @property
    def upcard_sets_stakes(self) -> bool:
        sets_stakes = self.finish.upcard_sets_limit or self.scoring.spade_doubles
        return sets_stakes and self.finish.ending == "knock"

    @property
    def upcard_at_foot(self) -> bool:
        """Whether the first discard is the card that set the stakes, so that everyone knows it."""
        return self.upcard_sets_stakes and not self.deal.extra_card

    @property
    def turns_knock_card(self) -> bool:
        """Whether a card is turned aside to set the stakes, since there is no upcard to do it."""
        return self.deal.extra_card and self.upcard_sets_stakes

    def must_discard(self, contract: Contract | None = None) -> bool:
        """Whether a card must be kept to discard, in a turn with this `contract` or none."""
        return self.finish.last_card == "discard" and not (contract and contract.whole_hand)

    @property
    def melds_first(self) -> bool:
        """Whether a player must have a meld of their own before laying off."""
        laying = self.laying
        return bool(laying.contracts or laying.opening_meld or laying.meld_before_lay_off)

    @property
    def floats(self) -> bool:
        """Whether a player who melds their last card plays on with none, until they discard."""
        return self.finish.last_card == "float"

    def pack(self, players: int, extra_packs: int = 0) -> Cards:
        """Every card for so many `players`, and of any `extra_packs`, unshuffled."""
        one = CARDS[:52] + (JOKER,) * self.deal.jokers_per_pack
        return Cards(one * (self.packs(players) + extra_packs))

    @cached_property
    def most_packs(self) -> int:
        return max(map(self.packs, range(self.deal.min_players, self.deal.max_players + 1)))

    def check_copies(self, cards: Iterable[Card], packs: int | None = None) -> None:
        """Refuse more copies among `cards` than `packs` hold, by default the largest table's."""
        packs = packs or self.most_packs
        for card, count in Counter(cards).items():
            most = packs * self.deal.jokers_per_pack if card is JOKER else packs
            if not most:
                raise CardError(f"{self.title} is played without jokers, so X cannot be there.")
            if count > most:
                raise CardError(
                    f"{card} ({card.name}) appears {count} times, but {self.title} has only {most}."
                )

    @cached_property
    def _hash(self) -> int:
        # Rules key many caches, and hashing every setting each time would outweigh the look-up.
        return hash((self.name, self.open_rank, *self.settings.values()))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        # Hashes of text differ between processes, so cached values stay behind.
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def __repr__(self) -> str:
        from rummylab.rules.sheet import as_arguments, house_changes

        house = as_arguments(house_changes(self))
        return f"<Rules of {self.title}{': ' if house else ''}{house}>"

    def __str__(self) -> str:
        from rummylab.rules.sheet import sheet_text

        return sheet_text(self)


def _for_players(table: parts.ByPlayers, players: int) -> int:
    return next((n for seats, n in reversed(table) if seats <= players), table[0][1])


def _for_step(numbers: tuple[int, ...], step: int) -> int:
    return numbers[min(step, len(numbers)) - 1] if numbers else 0


def _open_rank(wild: object) -> int:
    if isinstance(wild, str | Card):
        try:
            card = read_card(wild)
        except CardError:
            return read_rank(wild)
        return ACE if card is JOKER else card.rank
    return read_rank(wild)


@lru_cache(maxsize=256)
def _with_open_rank(rules: Rules, rank: int, notes: str) -> Rules:
    return replace(rules, open_rank=rank, notes=notes)  # equal rules may differ in their notes
