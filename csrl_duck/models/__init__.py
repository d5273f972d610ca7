"""Forecasting models. They know arrays and nothing of DuckDB."""
