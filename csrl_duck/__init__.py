"""Demand forecasting inside DuckDB that minimises money lost, not error."""
