"""The trainer, on a CPU. `.ci/check-pretrained` installs what it needs."""

import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from csrl_duck.frequency import DAY, MONTH
from training.batches import batch

pytest.importorskip("onnxscript", reason="needs the extra `train`")


def trained(path, *options):
    command = [sys.executable, "-m", "training.train", "--size", "1500", "--output", path, *options]
    subprocess.run(command, check=True)
    return path


def quantiles(path, inputs):
    return onnxruntime.InferenceSession(path).run(None, inputs._asdict())[0]


def test_the_shipped_file_is_the_network_that_the_trainer_defines(tmp_path):
    from training.train import WEIGHTS

    exported = trained(tmp_path / "same.onnx", "--steps", "1", "--rate", "0")
    for frequency in (DAY, MONTH):
        inputs = batch(np.random.default_rng(0), frequency, 3000).inputs
        np.testing.assert_allclose(quantiles(exported, inputs), quantiles(WEIGHTS, inputs), atol=1e-4)
    assert b".py" not in exported.read_bytes()[:100_000]


def test_training_from_nothing_lowers_the_loss(tmp_path):
    import torch

    from training.train import pinball_loss

    inputs, *outcomes = batch(np.random.default_rng(5), MONTH, 30_000)
    before, after = (
        pinball_loss(*map(torch.from_numpy, (quantiles(path, inputs), *outcomes)))
        for rate in ("0", "0.005")
        for path in [trained(tmp_path / "new.onnx", "--afresh", "--steps", "25", "--rate", rate)]
    )
    assert after < 0.9 * before
