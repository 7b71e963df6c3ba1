"""A report to decisions: what to fix, why it strikes, and whether a fix held. Never sees XML."""
