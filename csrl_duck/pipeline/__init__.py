"""The steps from sources to results, in order."""
