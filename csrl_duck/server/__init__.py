"""The forecasting functions for any client of PostgreSQL, and `csrl serve`, which starts a server that has them."""
