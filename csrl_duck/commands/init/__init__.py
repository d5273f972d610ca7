"""`csrl init`: it guesses a config, tries it on the data as a run would, and writes it out."""
