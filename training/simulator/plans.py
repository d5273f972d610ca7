"""What we believe about the things that are known ahead. Each function gives a column, and what it does to demand."""

from typing import NamedTuple

import numpy as np

from training.simulator.clock import Clock
from training.simulator.dice import Dice, Spells, fading


class Plan(NamedTuple):
    column: np.ndarray
    log_effect: np.ndarray


def promotions(dice: Dice, clock: Clock) -> Plan:
    """They vary in depth and success, may sell most at first, and may leave a dip. The column is a flag or a price."""
    length = clock.periods_in(dice.size(1, 21))
    spells = _promoted(dice, clock, length)
    opening = 1 + dice.some(0.3) * dice.uniform() * np.exp(-(clock.t - spells.start) / 1.5)
    depth = spells.on * spells.hold(np.exp(dice.noise() * dice.uniform(0, 0.5))) * opening
    success = 1 + spells.hold(dice.noise()) * dice.size(0.03, 0.5)
    stocked_up = fading(spells.on, length) * np.exp(1 / length) / length
    dip = ~spells.on * stocked_up * dice.uniform(0, 0.5) * dice.some(0.4)
    lift = dice.size(0.1, 1.6) * dice.some(0.45) * np.where(dice.some(0.08), -1, 1)
    return Plan(np.where(dice.some(0.5), spells.on, -depth), lift * (depth * success - dip).clip(-2, 2.5))


def side_events(dice: Dice, clock: Clock) -> Plan:
    """A display, or a rival's offer: it may do anything, and mostly does nothing."""
    length = clock.periods_in(dice.size(1, 21))
    on = dice.spells(dice.size(0.01, 0.2) / length, length).on
    return Plan(on, on * dice.normal(0, 0.4) * dice.some(0.25))


def weather(dice: Dice, clock: Clock) -> Plan:
    """Also stands for the columns that users give although they do nothing."""
    column = dice.swings(dice.size(0.5, 500))
    return Plan(column, column * dice.normal(0, 0.15) * dice.some(0.12))


def fixtures(dice: Dice, clock: Clock) -> Plan:
    """A kiosk sells only on match days, in step with the crowd."""
    crowd = dice.some(0.015) * dice.sometimes(dice.size(0.05, 0.5)) * np.exp(dice.noise() * dice.uniform(0, 0.5))
    return Plan(crowd, crowd.any(axis=1, keepdims=True) * (2 + np.log(crowd + 1e-5)))


def _promoted(dice: Dice, clock: Clock, length: np.ndarray) -> Spells:
    """Most come at random. Some keep to a rota, and now and then skip a turn."""
    at_random = dice.spells(dice.size(0.015, 0.4) / length, length)
    every = (np.round(length) * np.round(dice.uniform(2, 5))).astype(int)
    rota = Spells(clock.t % every < np.round(length), clock.t // every * every)
    keeps_to_it = dice.some(0.15) & rota.hold(dice.sometimes(0.9))
    return Spells(*(np.where(keeps_to_it, one, other) for one, other in zip(rota, at_random, strict=True)))
