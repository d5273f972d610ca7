"""What `fit` and `predict` both do: find each item's effects and levels, and build the examples that are asked for."""
