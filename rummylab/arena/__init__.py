"""Bots playing each other: simulations, tournaments and experiments."""
