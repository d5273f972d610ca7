"""The prior: a small network that has learnt from simulated demand how to forecast, and is never fitted to a user's.

The folder `training` of the repository has the simulator and defines the network. Here are its inputs and its weights.
Arrays have a row a series and a column a period.
"""
