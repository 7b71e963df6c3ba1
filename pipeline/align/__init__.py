"""Two documents to pair facts. Knows nothing of any vocabulary, the index, the rules or doit."""
