"""Running the user's library: a command, a function or a harness, here or on a cluster."""
