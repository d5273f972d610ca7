"""Models trained across items, on level-scaled demand. They predict a distribution, so they serve any cost."""
