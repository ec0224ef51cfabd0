"""The best arrangement of some cards. It knows nothing of turns.

Start with `search/__init__.py`. The code speaks in the words below, shown here for one hand of
Ten Step at step 2, whose contract is a set of three and a run of four:

    Ks Qh Th 9h 5c 5d 5s X

place      Where a card lies in a run, from 1 for a low ace to 14 for a high one. Qh is at 12.
natural    A card that stands for itself, as all here do but X. One that cannot be wild is plain.
tally      Cards as one number that counts the copies of each. (A mask only notes which are held.)
top card   The highest card in a tally: Ks.
pattern    A description of a meld, such as "a run of four or more".
goal       The patterns that are wanted, here a set and a run, and any extras that may be made.
candidate  Natural cards that would fit a pattern, given so many wild cards: 9h Th Qh with one.
room       How many more wild cards a candidate could take.
remainder  What is still to be decided: the cards, the wild cards and the patterns wanted.
choice     One thing to do with the top card. Ks has one, to be left over. Then Qh has two.
cost       What leftover cards count: 1,000 a point, and 1 a card to break ties. Ks is 10,001.
limit      The cost to beat, which is the least found so far.
floor      A lower bound on a remainder's cost. Once it reaches the limit, the search turns back.

So Ks is left over, Qh goes in 9h Th X Qh, the fives make the set, and the hand scores 10.
Without X the contract could not be laid. `distance/` says how far off such a hand is:

outline    A meld that is not yet finished: 9h Th _ Qh.
hole       A place in an outline for a wild card or a new one. With no wild card, one is missing.
"""

from rummylab.optimiser.arrangement import Arrangement, as_grouped, capped, in_order
from rummylab.optimiser.arranging import all_but_a_discard, arrange, least_score, scores_by_discard
from rummylab.optimiser.calls import (
    MAX_CARDS,
    check_hand,
    explain,
    optimise,
    optimize,
    read_hand,
    read_rules,
    score,
)
from rummylab.optimiser.distance import cards_missing
from rummylab.optimiser.explanation import Explanation, explain_groups
from rummylab.optimiser.outs import DrawOutlook, outlook, outlooks_by_discard, unseen_cards

__all__ = [
    "MAX_CARDS",
    "Arrangement",
    "DrawOutlook",
    "Explanation",
    "all_but_a_discard",
    "arrange",
    "as_grouped",
    "capped",
    "cards_missing",
    "check_hand",
    "explain",
    "explain_groups",
    "in_order",
    "least_score",
    "optimise",
    "optimize",
    "outlook",
    "outlooks_by_discard",
    "read_hand",
    "read_rules",
    "score",
    "scores_by_discard",
    "unseen_cards",
]
