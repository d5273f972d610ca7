"""Trains the prior on simulated demand, on a GPU if there is one, and writes its weights. Run as `make prior`."""

import argparse
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from csrl_duck.frequency import DAY
from csrl_duck.levels import LEVELS
from training.batches import ROUND, Batch, batch, batches
from training.network import Network
from training.weights import export, restore

WEIGHTS = Path(__file__).parents[1] / "csrl_duck" / "prior" / "network.onnx"

_WARM_UP = 60
_REPORT_EVERY = 100
_LARGEST_TARGET = 30
_BELOW_ZERO = 0.02
"""A quantile below zero is read as zero, which is right when nothing sold. So it costs only this share."""


class _Simulation(IterableDataset):
    def __init__(self, seed: int, size: int) -> None:
        self.seed, self.size = seed, size

    def __iter__(self) -> Iterator[Batch]:
        threadpool_limits(1, "blas")
        worker = get_worker_info()
        return batches(np.random.default_rng([self.seed, worker.id if worker else 0]), self.size)


def pinball_loss(quantiles: Tensor, target: Tensor, sold_nothing: Tensor, weight: Tensor) -> Tensor:
    """The tails hardly pull on the plain loss, so they count for more."""
    levels, weight = quantiles.new_tensor(LEVELS), weight * target.isfinite()
    error = target.nan_to_num().clamp(-_LARGEST_TARGET, _LARGEST_TARGET) - quantiles
    loss = torch.maximum(levels * error, (levels - 1) * error) * torch.where(sold_nothing & (error > 0), _BELOW_ZERO, 1)
    return ((loss / (levels * (1 - levels)) ** 0.25).mean(2, keepdim=True) * weight).sum() / weight.sum().clamp(min=1)


def train(network: Network, simulated: DataLoader, options: argparse.Namespace, device: str) -> Iterator[str]:
    """Reports now and then. The rate warms up, and then falls in a straight line to zero."""
    steps, rate = options.steps, options.rate
    optimiser = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.02)
    loaded, series, losses = iter(simulated), 0, []
    for step in range(steps):
        network.to(device).train().zero_grad()
        for inputs, *outcomes in islice(loaded, len(ROUND)):
            with torch.autocast(device, torch.bfloat16, enabled=options.bfloat16):
                quantiles = network(*(each.to(device) for each in inputs))
            loss = pinball_loss(quantiles, *(each.to(device) for each in outcomes))
            (loss / len(ROUND)).backward()
            series += len(quantiles)
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.5, error_if_nonfinite=True)
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP, 1) * (1 - step / steps)
        optimiser.step()
        if (step + 1) % _REPORT_EVERY == 0 or step + 1 == steps:
            yield f"step {step + 1:,}: {series:,} series, loss {np.mean(losses):.4f}"
            losses = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--rate", type=float, default=3e-4, help="the highest learning rate")
    parser.add_argument("--size", type=int, default=12_000, help="periods in a batch; a GPU takes many more")
    parser.add_argument("--bfloat16", action="store_true", help="faster, on a processor that has such arithmetic")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, default=WEIGHTS, help="the weights to go on from")
    parser.add_argument("--afresh", action="store_true", help="start from random weights instead")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)  # Attention is full of subnormal floats, which a CPU is slow on.
    device = "cuda" if torch.cuda.is_available() else "cpu"
    example = batch(np.random.default_rng(0), DAY, options.size).inputs
    network = Network(*(each.shape[-1] for each in (example.past, example.future, example.hints, example.pairs)))
    if not options.afresh:
        restore(network, options.start)
    # Beside a GPU every core simulates. Without one, they are needed for the network.
    workers = os.cpu_count() or 1 if device == "cuda" else 0
    simulated = DataLoader(_Simulation(options.seed, options.size), batch_size=None, num_workers=workers)
    for report in train(network, simulated, options, device):
        print(report, flush=True)
        export(network, example, options.output)


if __name__ == "__main__":
    main()
