"""The stages do the work of `dump`. What is left is to print the summary."""

from pipeline.commands.summary import main

__all__ = ["main"]
