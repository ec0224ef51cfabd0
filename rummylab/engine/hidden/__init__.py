"""The cards that one seat cannot see. Read the files in this order.

inference.py   Card counting: what the history says of each hand, for certain.
matching.py    Which unseen draw each card that later turned up could have been.
imagining.py   Determinization: whole matches that fit a view, for the analysis to play out.
followed.py    The referee for a hand with real cards, where the other hands really are unknown.

slot        A place in the order of the cards that lie face down: the other hands as dealt, any
            buried discards, the stock from its top, and then each new stock.
shuffle     Cards that were shuffled together. The first is all that was unseen at the deal.
arrival     A card that came into another hand unseen: dealt, drawn or given.
departure   A card that left another hand, and was not known to be in it.
world       A match with every card in place, of which a seat would have the view that it has.
"""
