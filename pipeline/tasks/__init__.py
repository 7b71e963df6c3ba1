"""The stages of the graph. Each says whether it is up to date, and can bring itself so."""
