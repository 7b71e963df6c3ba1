"""The values that pass between stages, and the tables that give them meaning."""
