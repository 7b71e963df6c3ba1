"""One module a command. Its `main` returns False when a gate trips."""
