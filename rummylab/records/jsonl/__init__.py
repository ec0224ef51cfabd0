"""The saved-game format, which docs/formats.md describes."""
