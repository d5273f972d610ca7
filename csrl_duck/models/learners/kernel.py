"""Compiled back-propagation for many tiny networks.

A network's `weights` are (units, inputs), and its `outputs` (units,). Unit 0 is linear, with its output fixed at 1,
and the rest are ReLUs. Input 0 is the constant 1, whose weights are not penalised.
Every inner loop runs along the rows, on BLOCK inputs at once, so that it becomes vector instructions.
"""

import numpy as np
from numba import float32, njit

from csrl_duck.compiled import cached_njit

BLOCK = 8
ROW_BLOCK = 32

_ZERO, _ONE = np.float32(0), np.float32(1)
_MOMENTUM, _MEMORY = np.float32(0.9), np.float32(0.99)

_inner = njit(fastmath=True, error_model="numpy", forceinline=True)
_shared = cached_njit(nogil=True, fastmath=True, error_model="numpy", forceinline=True)


@_inner
def _forward(x: np.ndarray, weights: np.ndarray, outputs: np.ndarray, sums: np.ndarray, forecast: np.ndarray) -> None:
    for unit in range(len(weights)):
        for block in range(len(x) // BLOCK):
            j = block * BLOCK
            w0, w1, w2, w3 = weights[unit, j], weights[unit, j + 1], weights[unit, j + 2], weights[unit, j + 3]
            w4, w5, w6, w7 = weights[unit, j + 4], weights[unit, j + 5], weights[unit, j + 6], weights[unit, j + 7]
            for row in range(len(forecast)):
                first = w0 * x[j, row] + w1 * x[j + 1, row] + w2 * x[j + 2, row] + w3 * x[j + 3, row]
                second = w4 * x[j + 4, row] + w5 * x[j + 5, row] + w6 * x[j + 6, row] + w7 * x[j + 7, row]
                sums[unit, row] = (sums[unit, row] if block else _ZERO) + first + second
        output = outputs[unit]
        for row in range(len(forecast)):
            forecast[row] = forecast[row] + output * max(sums[unit, row], _ZERO) if unit else sums[unit, row]


@_shared
def fill_slopes(forecast: np.ndarray, rows: np.ndarray, s: float, t: float, cusp: float, slopes: np.ndarray) -> float:
    """Fills in the slopes that `Objective` describes, and returns their sum of squares."""
    for row in range(len(slopes)):
        error, over, under = forecast[row] - rows[0, row], rows[1, row], rows[2, row]
        slopes[row] = (over if error >= 0 else -under) * min(abs(error) * rows[3, row], _ONE)
    if s == t == 2:
        for row in range(len(slopes)):
            slopes[row] *= abs(forecast[row] - rows[0, row])
    elif s != 1 or t != 1:
        for row in range(len(slopes)):
            error = forecast[row] - rows[0, row]
            power = float32(s if error >= 0 else t) - _ONE
            slopes[row] *= max(abs(error), float32(cusp if power < 0 else 1e-6)) ** power
    squares = _ZERO
    for row in range(len(slopes)):
        squares += slopes[row] * slopes[row]
    return float(squares)


@_inner
def _backward(x: np.ndarray, sums: np.ndarray, slopes: np.ndarray, pulls: np.ndarray) -> None:
    """Fills in each unit's Σ slope · input, over the rows on which it is active."""
    for unit in range(len(sums)):
        linear = unit == 0
        for block in range(len(x) // BLOCK):
            j = block * BLOCK
            p0 = p1 = p2 = p3 = p4 = p5 = p6 = p7 = _ZERO
            for row in range(len(slopes)):
                slope = slopes[row]
                slope = slope if (sums[unit, row] > 0) | linear else _ZERO
                p0, p1 = p0 + slope * x[j, row], p1 + slope * x[j + 1, row]
                p2, p3 = p2 + slope * x[j + 2, row], p3 + slope * x[j + 3, row]
                p4, p5 = p4 + slope * x[j + 4, row], p5 + slope * x[j + 5, row]
                p6, p7 = p6 + slope * x[j + 6, row], p7 + slope * x[j + 7, row]
            pulls[unit, j], pulls[unit, j + 1], pulls[unit, j + 2], pulls[unit, j + 3] = p0, p1, p2, p3
            pulls[unit, j + 4], pulls[unit, j + 5], pulls[unit, j + 6], pulls[unit, j + 7] = p4, p5, p6, p7


@_shared
def adam(values: np.ndarray, gradient: np.ndarray, averages: np.ndarray, rate: np.float32) -> None:
    """One step of Adam, in place. `averages` has two rows, which start at 0, and `rate` comes from `step_sizes`."""
    for i in range(len(values)):
        averages[0, i] = _MOMENTUM * averages[0, i] + (_ONE - _MOMENTUM) * gradient[i]
        averages[1, i] = _MEMORY * averages[1, i] + (_ONE - _MEMORY) * gradient[i] * gradient[i]
        values[i] -= rate * averages[0, i] / np.sqrt(averages[1, i] + float32(1e-12))


@cached_njit(nogil=True, fastmath=True, error_model="numpy")
def train(
    inputs: np.ndarray,
    parameters: np.ndarray,
    rows: np.ndarray,
    count: int,
    shape: tuple[float, float, float],
    penalty: float,
    rates: np.ndarray,
) -> None:
    """Takes a full-batch Adam step at each of `rates`, changing `parameters` in place.

    `inputs` is (members, inputs, rows). A member's `parameters` are its weights and then its outputs, in one row.
    `rows` holds the objective's target, over, under and 1 / knee, with 0 beyond the first `count`.
    `shape` is s, t and the cusp.
    """
    members, width, padded = inputs.shape
    units = parameters.shape[1] // (width + 1)
    sums, pulls = np.zeros((units, padded), np.float32), np.zeros((units, width), np.float32)
    scratch = np.zeros((2, padded), np.float32)
    forecast, slopes, decay = scratch[0], scratch[1], float32(penalty)
    for member in range(members):
        x, values = inputs[member], parameters[member]
        weights, outputs = values[: units * width].reshape((units, width)), values[units * width :]
        averages = np.zeros((3, len(values)), np.float32)
        gradient = averages[2]
        for step in range(len(rates)):
            _forward(x, weights, outputs, sums, forecast)
            # Slopes are scaled to a mean square of 1, which sets every loss equally against the penalty.
            squares = fill_slopes(forecast, rows, shape[0], shape[1], shape[2], slopes)
            factor = float32(1 / np.sqrt(count * squares + 1e-20))
            _backward(x, sums, slopes, pulls)
            for unit in range(units):
                along, through = _ZERO, factor * outputs[unit]
                for j in range(width):
                    along += pulls[unit, j] * weights[unit, j]
                    gradient[unit * width + j] = through * pulls[unit, j] + (decay if j else _ZERO) * weights[unit, j]
                gradient[units * width + unit] = factor * along + decay * outputs[unit] if unit else _ZERO
            adam(values, gradient, averages, rates[step])


@cached_njit()
def evaluate(scores: np.ndarray, columns: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    """Each member's output (rows, members). `columns` names the scores that follow the constant; -1 is padding."""
    width = columns.shape[1] + 1
    units = parameters.shape[1] // (width + 1)
    result = np.zeros((len(scores), len(columns)))
    for row in range(len(scores)):
        for member in range(len(columns)):
            for unit in range(units):
                total = parameters[member, unit * width]
                for j in range(1, width):
                    if columns[member, j - 1] >= 0:
                        total += parameters[member, unit * width + j] * scores[row, columns[member, j - 1]]
                if unit == 0 or total > 0:
                    result[row, member] += parameters[member, units * width + unit] * total
    return result


def step_sizes(rates: np.ndarray) -> np.ndarray:
    """Each step's rate, with Adam's correction for starting its averages at 0."""
    step = np.arange(1, len(rates) + 1)
    return (rates * np.sqrt(1 - _MEMORY**step) / (1 - _MOMENTUM**step)).astype(np.float32)
