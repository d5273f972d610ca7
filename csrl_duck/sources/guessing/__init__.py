"""What `csrl init` makes of a file or database: guesses, written down for the user to confirm."""
