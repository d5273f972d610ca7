"""What a model learnt, as plain arrays. Loading one can never run code."""

import numpy as np
from safetensors.numpy import load, save

State = dict[str, np.ndarray]


def to_bytes(state: State) -> bytes:
    # safetensors writes an array's memory as it lies, whatever its strides.
    return save({name: np.asarray(array, order="C") for name, array in state.items()})


def from_bytes(data: bytes) -> State:
    return load(data)


def nest(name: str, state: State) -> State:
    """A state, renamed to be one part of a larger one."""
    return {f"{name}.{key}": array for key, array in state.items()}


def part(name: str, state: State) -> State:
    """The part that `nest` put in."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): array for key, array in state.items() if key.startswith(prefix)}
