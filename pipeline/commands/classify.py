"""The stages do the work of `classify`. What is left is to print the summary."""

from pipeline.commands.summary import main

__all__ = ["main"]
