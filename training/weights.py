"""Writes the network as an ONNX file, and reads its weights back from one."""

from pathlib import Path

import onnx
import torch
from onnx import helper, numpy_helper

from csrl_duck.prior.inputs import Inputs
from training.network import Network

_STORED = ":half"
"""Ends the name of a weight. Half precision halves the file, and the runtime widens them once, when it loads."""


def export(network: Network, example: Inputs, path: Path) -> None:
    series, past, asked = torch.export.dims("series", "past", "asked")
    of_past, of_future = {0: series, 1: past}, {0: series, 1: asked}
    program = torch.onnx.export(
        network.cpu().eval(),
        tuple(map(torch.from_numpy, example)),
        input_names=Inputs._fields,
        output_names=["quantiles"],
        dynamic_shapes=(of_past, of_past, of_future, of_future, {0: asked, 1: past}),
        opset_version=20,
        optimize=False,  # It would merge and rename the weights.
        verbose=False,
    )
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")  # They hold stack traces, with the paths of the machine.
    graph.ClearField("value_info")
    for weight in graph.initializer:
        name = weight.name
        weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype("float16"), name + _STORED))
        graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)


def restore(network: Network, path: Path) -> None:
    stored = onnx.load(path).graph.initializer
    network.load_state_dict(
        {each.name.removesuffix(_STORED): torch.tensor(numpy_helper.to_array(each)) for each in stored}
    )
