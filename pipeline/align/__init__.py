"""Two documents to pair facts. Knows nothing of any vocabulary, the index, the rules or doit."""

from pipeline.align.pair import pair_facts

__all__ = ["pair_facts"]
