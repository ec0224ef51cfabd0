"""How the expert chooses. It reads its own cards and what is public, and nothing else.

At each decision it lists its options, and describes the decision and each option by a few features.
A small net scores the options (`net.py`), and the best is played. An option's first feature is a
rule of thumb, which is all that an untrained net follows. `fitting/policy.py` trains the nets by
self-play, so a change to any feature calls for training them again.
"""
