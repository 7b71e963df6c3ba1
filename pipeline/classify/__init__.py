"""Pair facts, the index and the rules to rows. Never sees XML."""
