"""A module for each lesson with its EXERCISES by name, and a TOML file with any walkthroughs.

Its FIGURES are what `show` draws, and ../choices.toml has its choices that need no Python.
"""
