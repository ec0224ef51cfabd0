"""The game itself. To read how it works, start with `Hand.play` in hand.py.

To find a rule, look up its setting in rules/settings.py, and search for that name. Otherwise:

referee.py, effects.py   Drawing, buying and discarding: what is allowed, and what it does.
melding.py               Melds, lay-offs and swaps on the table.
ways_to_win/             The knock and its limit; the show and drops; going out and floating.
events.py                A move that was made, and which cards went where.
hidden/                  What a seat can infer of the other hands, and games that fit it.
standings.py             Between hands: totals, steps, pools and rejoining, and who has won.
"""
