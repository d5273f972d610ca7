"""Ridge regression on the cost: the network with no hidden units."""

from functools import partial

from csrl_duck.models.learners import network

fit = partial(network.fit, hidden=0)
predict = network.predict
