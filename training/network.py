"""The prior's network. Convolutions read the history, and each future period attends to it, guided by the calendar.

csrl_duck/prior/inputs.py describes the inputs. Future periods do not attend to each other, so any can be asked alone.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from csrl_duck.levels import LEVELS

_PAST_WIDTH, _FUTURE_WIDTH = 96, 160
_READERS, _ATTENDERS = 2, 4
_HEADS, _HEAD_SIZE = 8, 16
_UNSEEN = -60
"""Added to the attention's logit of a period of which nothing is known."""


class Network(nn.Module):
    """Takes the number of features of each input. Gives (series, asked, `LEVELS`): quantiles of standardised demand."""

    def __init__(self, past: int, future: int, hints: int, pairs: int) -> None:
        super().__init__()
        self.embed_past = _perceptron(past, 2 * _PAST_WIDTH, _PAST_WIDTH)
        self.embed_future = _perceptron(future + hints, 2 * _FUTURE_WIDTH, _FUTURE_WIDTH)
        self.embed_pairs = _perceptron(pairs, _PAST_WIDTH, _ATTENDERS * _HEADS)
        self.readers = nn.ModuleList(_Reader() for _ in range(_READERS))
        self.summary = nn.Linear(2 * _PAST_WIDTH, _FUTURE_WIDTH)
        self.attenders = nn.ModuleList(_Attender() for _ in range(_ATTENDERS))
        self.trust = nn.Linear(_FUTURE_WIDTH, hints)
        self.head = _perceptron(_FUTURE_WIDTH, 2 * _FUTURE_WIDTH, 1 + len(LEVELS))

    def forward(self, past: Tensor, seen: Tensor, future: Tensor, hints: Tensor, pairs: Tensor) -> Tensor:
        mean = (seen / seen.sum(1, keepdim=True).clamp(min=1))[:, None]
        history = self.embed_past(past).float()
        for reader in self.readers:
            history = reader(history, mean)
        history = _normalised(history)

        state = self.embed_future(torch.cat([future, hints], 2)).float()
        state = state + self.summary(torch.cat([history[:, -1:], mean @ history], 2))
        biases = 4 * self.embed_pairs(pairs).permute(2, 0, 1)
        unseen = (_UNSEEN * (1 - seen))[:, None, None]
        for attender, bias in zip(self.attenders, biases.split(_HEADS), strict=True):
            state = attender(state, history, bias, unseen)
        with torch.autocast(past.device.type, enabled=False):  # Neighbouring quantiles are too near for bfloat16.
            return self._quantiles(_normalised(state), hints)

    def _quantiles(self, state: Tensor, hints: Tensor) -> Tensor:
        """A median, and positive gaps between the levels, so that quantiles cannot cross."""
        centre, log_width, gaps = self.head(state).split([1, 1, len(LEVELS) - 1], 2)
        median = 2 * centre + (self.trust(state) * hints).sum(2, keepdim=True) / 4
        rungs = functional.pad((functional.softplus(gaps) * 0.2 * (log_width / 2).clamp(-4, 3).exp()).cumsum(2), (1, 0))
        return median + rungs - rungs[..., LEVELS.index(0.5), None]


class _Reader(nn.Module):
    """Lets each past period see its neighbours, and the mean of all."""

    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Parameter(0.2 * torch.randn(3, _PAST_WIDTH))
        self.overall = _perceptron(_PAST_WIDTH, _PAST_WIDTH, _PAST_WIDTH)
        self.mix = _perceptron(_PAST_WIDTH, 2 * _PAST_WIDTH, _PAST_WIDTH)

    def forward(self, history: Tensor, mean: Tensor) -> Tensor:
        own = _normalised(history)
        padded = functional.pad(own, (0, 0, 2, 1))
        near = self.taps[0] * padded[:, :-3] + self.taps[1] * padded[:, 1:-2] + self.taps[2] * padded[:, 3:]
        return history + self.mix(own + near + self.overall(mean @ own))


class _Attender(nn.Module):
    """A transformer's block of cross-attention. Each head also tells how much it relied on a single period."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(_FUTURE_WIDTH, _HEADS * _HEAD_SIZE)
        self.key = nn.Linear(_PAST_WIDTH, _HEADS * _HEAD_SIZE)
        self.value = nn.Linear(_PAST_WIDTH, _HEADS * _HEAD_SIZE)
        self.output = nn.Linear(_HEADS * (_HEAD_SIZE + 1), _FUTURE_WIDTH)
        self.mix = _perceptron(_FUTURE_WIDTH, 3 * _FUTURE_WIDTH, _FUTURE_WIDTH)

    def forward(self, state: Tensor, history: Tensor, bias: Tensor, unseen: Tensor) -> Tensor:
        query = _by_head(self.query(_normalised(state))) / _HEAD_SIZE**0.5
        attention = torch.softmax(query @ _by_head(self.key(history)).mT + bias + unseen, -1)
        found = torch.cat([attention @ _by_head(self.value(history)), attention.max(-1, keepdim=True).values.sqrt()], 3)
        state = state + self.output(found.transpose(1, 2).flatten(2))
        return state + self.mix(_normalised(state))


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _normalised(values: Tensor) -> Tensor:
    return values / ((values * values).mean(-1, keepdim=True) + 1e-5).sqrt()


def _by_head(values: Tensor) -> Tensor:
    return values.unflatten(2, (_HEADS, _HEAD_SIZE)).transpose(1, 2)
