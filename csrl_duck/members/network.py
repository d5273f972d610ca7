"""A small network that predicts every quantile at once, trained on the pinball loss.

quantiles = size · the running sum of (floor, gaps). The gaps are positive, so quantiles cannot cross, and a promotion
can multiply the whole distribution through one output. Above 1, size grows only linearly, so it extrapolates gently.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.levels import LEVELS
from csrl_duck.members import Opinion, Sample, Setting
from csrl_duck.models.learners.kernel import adam, step_sizes
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State

_HIDDEN = (64, 32)
_BATCH = 256
_MOST_STEPS, _FEWEST_STEPS, _EPOCHS = 480, 200, 12
_RATE, _WARM_UP = 6e-3, 30
# Many features are shared by all rows of a date, so there is far less evidence than there are rows.
# Noise on the standardised inputs stops the network from learning the dates by heart.
# No one strength suits all data, so the copies that are averaged differ: noise, share of inputs dropped, weight decay.
_RESTRAINTS = ((0.5, 0.0, 1.0), (0.4, 0.2, 1.0), (0.4, 0.0, 3.0))
COPIES = len(_RESTRAINTS)

_LEVELS = np.array(LEVELS, np.float32)
# The pinball loss hardly pulls on the tails, so they count for more than their share of the probability.
_EMPHASIS = np.sqrt(np.gradient(_LEVELS) / np.sqrt(_LEVELS * (1 - _LEVELS)))
_LAYERS = range(len(_HIDDEN) + 1)


def fit(sample: Sample, copy: int, seed: int) -> State:
    x, y, weight, item = sample
    random = np.random.default_rng(seed)
    steps = int(np.clip(_EPOCHS * len(y) / _BATCH, _FEWEST_STEPS, _MOST_STEPS))
    rows = _weighted_rows(weight, steps * _BATCH, random)
    state = _scaling(x) | _start(y[rows])
    inputs, y = _inputs(state, x), y.astype(np.float32)
    blur, dropped, decay = _RESTRAINTS[copy]
    noise = blur * random.standard_normal((16 * _BATCH, x.shape[1]), np.float32)
    kept = (random.random(noise.shape) >= dropped) / np.float32(1 - dropped)
    rough = _roughness(inputs, y, item)
    weights = _initial_weights(x.shape[1], random)
    state |= weights
    averages = {name: np.zeros((2, value.size), np.float32) for name, value in weights.items()}
    rates = _RATE * np.minimum(np.arange(1, steps + 1) / _WARM_UP, 1) * (1 - np.arange(steps) / steps)
    for batch, rate, size in zip(rows.reshape(steps, _BATCH), rates.tolist(), step_sizes(rates), strict=True):
        noisy = _blurred(inputs, rough, batch, kept, noise, int(random.integers(len(noise) - _BATCH)))
        gradients = _gradients(state, noisy, y[batch])
        for name, value in weights.items():
            if value.ndim == 2:
                value *= 1 - rate * decay
            adam(value.ravel(), gradients[name].ravel(), averages[name], size)
    return state


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    # BLAS rounds a row differently by how many others come with it. In doubles that is far below a float's precision.
    return Opinion(quantiles(states, rows["x"], np.float64))


def quantiles(states: list[State], x: np.ndarray, precision: type = np.float32) -> np.ndarray:
    """The mean of the copies, which all saw one sample and so scale their inputs alike."""
    inputs: np.ndarray = _inputs(states[0], x).astype(precision, copy=False)
    each = [_forward(state, inputs)[-1] for state in states]
    return np.mean(np.maximum(each, 0).astype(np.float32), axis=0, dtype=float)


def _weighted_rows(weight: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Row numbers in random order, each as often as its weight deserves."""
    running = np.cumsum(weight)
    return random.permutation(np.searchsorted(running, (np.arange(count) + 0.5) * (running[-1] / count)))


def _roughness(inputs: np.ndarray, y: np.ndarray, item: np.ndarray) -> np.ndarray:
    """The share of the restraints that each row gets. In full, they would drown a steady item among erratic ones."""
    tamed = np.minimum(y, 4) - np.minimum(y, 4).mean()
    gram = inputs.T @ inputs + 0.02 * len(y) * np.eye(inputs.shape[1], dtype=np.float32)
    missed = np.abs(tamed - inputs @ np.linalg.solve(gram, inputs.T @ tamed))
    _, member, rows = np.unique(item, return_inverse=True, return_counts=True)
    of_item = (np.bincount(member, missed) + 5 * missed.mean()) / (rows + 5)
    return np.clip(of_item[member] / (missed.mean() + 1e-9), 0.1, 1).astype(np.float32) ** 2


def _scaling(x: np.ndarray) -> State:
    tamed = np.arcsinh(x[:: 1 + len(x) // 5000])
    # NumPy warns of a column that is all NaN, and a filter on warnings would be the whole process's.
    tamed[:, np.isnan(tamed).all(axis=0)] = 0
    with np.errstate(all="ignore"):
        centre, spread = np.nanmean(tamed, axis=0), np.nanstd(tamed, axis=0)
    return {"centre": np.nan_to_num(centre), "spread": np.where(spread > 1e-4, spread, np.inf).astype(np.float32)}


def _inputs(state: State, x: np.ndarray) -> np.ndarray:
    return _standardised(_tamed(x), x, state["centre"], state["spread"])


def _tamed(x: np.ndarray) -> np.ndarray:
    """The arcsinh, with any number for NaN, on which it is several times slower."""
    known = np.fmax(x, np.float32(-1e9))
    return np.arcsinh(known, out=known)


@cached_njit(nogil=True, error_model="numpy")
def _standardised(tamed: np.ndarray, x: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    for row in range(len(x)):
        for j in range(len(centre)):
            score = min(max((tamed[row, j] - centre[j]) / spread[j], np.float32(-5)), np.float32(5))
            tamed[row, j] = score if x[row, j] == x[row, j] else np.float32(0)
    return tamed


def _start(y: np.ndarray) -> State:
    """The untrained network gives the distribution of all rows."""
    usual = np.quantile(y, LEVELS).astype(np.float32)
    return {"floor": usual[:1], "gaps": np.maximum(np.diff(usual), 0.01)}


def _initial_weights(inputs: int, random: np.random.Generator) -> State:
    weights: State = {"skip": np.zeros((inputs, 1), np.float32)}
    for layer, (before, after) in enumerate(pairwise((inputs, *_HIDDEN, len(LEVELS) + 1))):
        size = before**-0.5 * (0.1 if layer == len(_HIDDEN) else 1)
        weights[f"weight_{layer}"] = size * random.standard_normal((before, after), np.float32)
        weights[f"bias_{layer}"] = np.zeros(after, np.float32)
    return weights


@cached_njit(nogil=True, fastmath=True)
def _blurred(
    inputs: np.ndarray, rough: np.ndarray, batch: np.ndarray, kept: np.ndarray, noise: np.ndarray, start: int
) -> np.ndarray:
    """The rows of a batch, with the restraints drawn from `start` on."""
    noisy = np.empty((len(batch), inputs.shape[1]), np.float32)
    for place, row in enumerate(batch):
        clean, share, keep, blur = inputs[row], rough[row], kept[start + place], noise[start + place]
        for j in range(len(clean)):
            noisy[place, j] = clean[j] + share * (clean[j] * (keep[j] - np.float32(1)) + blur[j])
    return noisy


def _forward(state: State, inputs: np.ndarray) -> tuple[list[np.ndarray], np.ndarray, np.ndarray, np.ndarray]:
    layers = [inputs]
    for layer in _LAYERS:
        output = layers[-1] @ state[f"weight_{layer}"]
        output += state[f"bias_{layer}"]
        if layer < len(_HIDDEN):
            layers.append(np.maximum(output, 0, out=output))
    return layers, *_head(output, np.exp(np.minimum(output, 4)), inputs @ state["skip"], state["floor"], state["gaps"])


@cached_njit(nogil=True)
def _head(
    output: np.ndarray, grown: np.ndarray, skipped: np.ndarray, floor: np.ndarray, gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's size, gaps and quantiles. `grown` is the exponential of the output."""
    size, parts = np.empty(len(output), output.dtype), np.empty((len(output), len(gaps)), output.dtype)
    found = np.empty((len(output), 1 + len(gaps)), output.dtype)
    for row in range(len(output)):
        lift = output[row, 0] + skipped[row, 0]
        size[row] = 1 + lift if lift > 0 else np.exp(max(lift, -8))
        found[row, 0] = size[row] * (floor[0] + 0.3 * output[row, 1])
        for j in range(len(gaps)):
            parts[row, j] = gaps[j] * grown[row, 2 + j]
            found[row, 1 + j] = found[row, j] + size[row] * parts[row, j]
    return size, parts, found


@cached_njit(nogil=True, fastmath=True)
def _pulls(size: np.ndarray, parts: np.ndarray, found: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The slope of the loss in each output."""
    flow = np.empty((len(y), 1 + len(_LEVELS)), found.dtype)
    for row in range(len(y)):
        on_size = on_later = np.float32(0)
        for j in range(len(_LEVELS) - 1, -1, -1):
            pull = (np.float32(found[row, j] > y[row]) - _LEVELS[j]) * _EMPHASIS[j]
            # A quantile below zero is read as zero, which is exactly right when nothing sold.
            pull *= np.float32((found[row, j] > 0) | (y[row] > 0))
            on_size += pull * found[row, j]
            on_later += pull
            flow[row, 1 + j] = on_later * size[row] * (parts[row, j - 1] if j else np.float32(0.3))
        flow[row, 0] = on_size / max(size[row], 1)
    return flow


def _gradients(state: State, inputs: np.ndarray, y: np.ndarray) -> State:
    layers, size, parts, found = _forward(state, inputs)
    flow, ones = _pulls(size, parts, found, y), np.ones(len(y), inputs.dtype)
    gradients = {"skip": inputs.T @ flow[:, :1].copy()}
    for layer in reversed(_LAYERS):
        gradients[f"weight_{layer}"] = layers[layer].T @ flow
        gradients[f"bias_{layer}"] = ones @ flow
        if layer:
            flow = flow @ state[f"weight_{layer}"].T
            flow *= layers[layer] > 0
    return gradients
