"""What the user brings: the dump, the verdicts, the index, the sidecars and the rules."""
