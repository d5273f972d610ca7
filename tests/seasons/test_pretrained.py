"""The optional pretrained member, with its family's smallest model. `.ci/check-pretrained` installs it."""

import importlib.util
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from csrl_duck.errors import InputError
from csrl_duck.levels import LEVELS
from csrl_duck.members import members_of
from tests.pipeline.coherence import assert_coherent
from tests.pipeline.panels import SHOP, configure, day, forecast, read, run, shop, staged

INSTALLED = importlib.util.find_spec("chronos") is not None
MODEL = "amazon/chronos-bolt-tiny"


@pytest.mark.skipif(not INSTALLED, reason="needs the extra `pretrained`")
def test_it_joins_the_blend_from_its_hub_or_from_a_folder(tmp_path):
    import torch
    from huggingface_hub import snapshot_download

    torch.set_num_threads(3)

    named, saved = (
        run(shop(items=3), SHOP, model={"method": "pooled", "pretrained": where})
        for where in (MODEL, snapshot_download(MODEL, local_dir=tmp_path))
    )
    assert_coherent(named)
    assert ThreadPoolExecutor(1).submit(torch.get_num_threads).result() == torch.get_num_threads() == 3
    assert named["forecasts"] == saved["forecasts"]
    assert min(named.by_item("item_notes", "share_pretrained").values()) > 0.1
    with pytest.raises(InputError, match="holds a Chronos model"):
        run(shop(items=1), SHOP, model={"pretrained": str(tmp_path.parent)})


@pytest.mark.skipif(not INSTALLED, reason="needs the extra `pretrained`")
def test_it_forecasts_about_as_well_as_the_other_members():
    tables, model = shop(items=3), {"method": "pooled", "pretrained": MODEL}
    sold = {(row["sku"], row["day"]): row["units"] for row in tables["sales"]}
    with staged(tables, configure(SHOP, model=model, forecast={"horizon": 14}), day(-14)) as panel:
        asked = read(forecast(panel), "member_distributions")
    demand, levels = np.array([[sold[row["sku"], day(row["t"] - 14)]] for row in asked]), np.array(LEVELS)
    errors = {name: demand - [row[name] for row in asked] for name in members_of(panel.config.model)}
    pinball = {name: np.maximum(levels * error, (levels - 1) * error).mean() for name, error in errors.items()}
    assert pinball["pretrained"] < 1.3 * np.median(list(pinball.values()))


@pytest.mark.skipif(INSTALLED, reason="the extra is installed")
def test_without_the_extra_the_message_says_what_to_install():
    with pytest.raises(InputError, match=r"\[pretrained\]"):
        run(shop(items=1), SHOP, model={"pretrained": True})


@pytest.mark.skipif(not INSTALLED, reason="needs the extra `pretrained`")
def test_a_model_that_draws_samples_is_refused(tmp_path):
    from transformers import T5Config, T5ForConditionalGeneration

    tokens = {"n_tokens": 16, "n_special_tokens": 2, "pad_token_id": 0, "eos_token_id": 1, "use_eos_token": True}
    chronos = {"tokenizer_class": "MeanScaleUniformBins", "tokenizer_kwargs": {"low_limit": -1, "high_limit": 1}}
    chronos |= {"model_type": "seq2seq", "context_length": 8, "prediction_length": 4, **tokens}
    chronos |= {"num_samples": 2, "temperature": 1.0, "top_k": 5, "top_p": 1.0}
    config = T5Config(vocab_size=16, d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=1, chronos_config=chronos)
    T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"draws random samples.*amazon/chronos-2"):
        run(shop(items=1), SHOP, model={"pretrained": str(tmp_path)})
