"""Makes the prior's weights, from simulated demand alone. docs/prior.md says how."""
