"""Writes a network as an int8 ONNX graph whose output for a review ignores the rest of the batch.

ONNX Runtime's int8 LSTM takes the scale of its input and state from their range over the whole
batch. So each LSTM gets two extra units stuck at +1 and -1, and each input two constant channels
at its bounds. These pins feed nothing; they only fix the range.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

from nlp.training.network import LIMIT, BiLSTM, Network
from nlp.vocabulary import FEATURES, SPELLING

LEVELS = 63  # 7-bit weights: with 8, the int8 kernels of CPUs without VNNI overflow silently
SATURATED = 30.0


class Signal(NamedTuple):
    name: str
    real: list[bool]  # for each channel; false for a pin


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is another node's name, an array, or a list of integers."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = np.array(value, np.int64) if isinstance(value, list) else value
                value = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(array, value))
            names.append(value)
        output = attributes.pop("output", f"{op}{len(self.nodes)}")
        self.nodes.append(helper.make_node(op, names, [output], **attributes))
        return output


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy()


def _scalar(value: float, dtype: type = np.float32) -> np.ndarray:
    return np.array(value, dtype)


def _quantise(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers and a scale for each row."""
    scale = np.maximum(np.abs(weight).max(-1), 1e-8) / LEVELS
    return np.rint(weight / scale[..., None]).astype(np.int8), scale.astype(np.float32)


@torch.no_grad()
def round_weights(network: Network) -> None:
    """Move the weights to the values that int8 can hold, so torch and ONNX run one model."""
    for name, weight in network.named_parameters():
        if weight.dim() == 2 and name.startswith(("lstms.", "speller.", "convolution.")):
            integers, scale = _quantise(_array(weight))
            weight.copy_(torch.from_numpy(integers * scale[:, None]))
        elif weight.dim() == 2:
            weight.copy_(weight.half())


def export_graph(network: Network) -> bytes:
    graph = Graph()
    x = _pin(graph, _syllables(graph, network), network.architecture.width, LIMIT)
    if network.architecture.char_lstm:
        spelt = _spellings(graph, network)
        x = Signal(graph("Concat", x.name, spelt.name, axis=2), x.real + spelt.real)
    for layer, lstm in enumerate(network.lstms):
        assert isinstance(lstm, BiLSTM)
        states = _lstm(graph, lstm, x, "lengths")
        x = Signal(graph("Add", x.name, states.name), x.real) if layer else states
    parts = _array(network.crf.parts)
    weight = _widen(parts @ _array(network.output.weight), x.real)
    scores = graph("MatMul", x.name, weight.T.copy())
    graph("Add", scores, parts @ _array(network.output.bias), output="emissions")
    graph("Identity", _array(network.crf.transitions.double()), output="transitions")

    value, tags = helper.make_tensor_value_info, network.crf.num_tags
    inputs = [
        value("rows", TensorProto.INT32, ["time", "batch", network.vocabulary.columns]),
        value("lengths", TensorProto.INT32, ["batch"]),
    ]
    outputs = [
        value("emissions", TensorProto.FLOAT, ["time", "batch", tags]),
        value("transitions", TensorProto.DOUBLE, [tags, tags]),
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "tagger", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _syllables(graph: Graph, network: Network) -> str:
    table = graph("Cast", _array(network.table.weight.half()), to=TensorProto.FLOAT)
    columns = range(FEATURES if network.architecture.subword else 1)
    ids = [graph("Gather", "rows", _scalar(i, np.int64), axis=2) for i in columns]
    x = graph("Sum", *(graph("Gather", table, column) for column in ids))
    x = graph("LayerNormalization", x, _array(network.norm.weight), _array(network.norm.bias))
    x = graph("Clip", x, _scalar(-LIMIT), _scalar(LIMIT))
    if not network.architecture.subword:
        return x
    # Only padding has id 0 in the last column.
    present = graph("Cast", graph("Sign", graph("Unsqueeze", ids[-1], [2])), to=TensorProto.FLOAT)
    x = graph("Mul", x, present)
    step, zero = _scalar(LIMIT / 127), _scalar(128, np.uint8)
    wide = graph("Pad", graph("QuantizeLinear", x, step, zero), [1, 0, 0, 1, 0, 0], zero)
    shifted = [graph("Slice", wide, [a], [b], [0]) for a, b in ((0, -2), (1, -1), (2, 2**62))]
    integers, scale = _quantise(_array(network.convolution.weight))
    mixed = graph(
        "MatMulIntegerToFloat",
        *(graph("Concat", *shifted, axis=2), integers.T.copy(), step, scale, zero),
        *("", _array(network.convolution.bias)),
        domain="com.microsoft",
    )
    return graph("Clip", graph("Add", x, graph("Relu", mixed)), _scalar(-LIMIT), _scalar(LIMIT))


def _spellings(graph: Graph, network: Network) -> Signal:
    letters = graph("Slice", "rows", [FEATURES], [FEATURES + SPELLING], [2])
    letters = graph("Transpose", graph("Reshape", letters, [-1, SPELLING]))
    present = graph("Sign", letters)
    lengths = graph("Max", graph("ReduceSum", present, [0], keepdims=0), _scalar(1, np.int32))
    table = _array(network.letters.weight)
    x = _pin(graph, graph("Gather", table, letters), table.shape[1], np.abs(table).max())
    states = _lstm(graph, network.speller, x, lengths)
    mask = graph("Cast", graph("Unsqueeze", present, [2]), to=TensorProto.BOOL)
    spelt = graph("ReduceMax", graph("Where", mask, states.name, _scalar(-1)), axes=[0])
    shape = graph("Concat", graph("Shape", "rows", end=2), [len(states.real)], axis=0)
    return Signal(graph("Reshape", spelt, shape), states.real)


def _pin(graph: Graph, x: str, width: int, bound: float) -> Signal:
    shape = graph("Concat", graph("Shape", x, end=2), [2], axis=0)
    pins = graph("Expand", np.array([bound, -bound], np.float32), shape)
    return Signal(graph("Concat", x, pins, axis=2), [True] * width + [False] * 2)


def _widen(weight: np.ndarray, real: list[bool]) -> np.ndarray:
    """Add columns of zeros for the pins."""
    wide = np.zeros((*weight.shape[:-1], len(real)), np.float32)
    wide[..., real] = weight
    return wide


def _lstm(graph: Graph, lstm: BiLSTM, x: Signal, lengths: str) -> Signal:
    hidden = lstm.ahead.hidden_size
    units = [True] * hidden + [False] * 2

    def gates(name: str) -> np.ndarray:
        """[direction, gate, unit, inputs], in ONNX's order of gates, with the pins' rows."""
        both = np.stack([_array(getattr(one, name)) for one in (lstm.ahead, lstm.behind)])
        ordered = both.reshape(2, 4, hidden, -1)[:, [0, 3, 1, 2]]
        return np.pad(ordered, ((0, 0), (0, 0), (0, 2), (0, 0)))

    bias = (gates("bias_ih_l0") + gates("bias_hh_l0"))[..., 0]
    bias[:, :, -2:] = SATURATED
    bias[:, 3, -1] = -SATURATED
    bias = np.pad(bias.reshape(2, -1), ((0, 0), (0, bias[0].size)))
    cell = np.array([0] * hidden + [SATURATED, -SATURATED], np.float32)
    shape = graph("Concat", [2], graph("Shape", lengths), [len(units)], axis=0)
    matrices, scales = [], []
    for name, real in (("weight_ih_l0", x.real), ("weight_hh_l0", units)):
        integers, scale = _quantise(_widen(gates(name), real).reshape(2, -1, len(real)))
        matrices.append(integers.transpose(0, 2, 1).copy())
        scales += [scale, np.zeros(scale.shape, np.int8)]
    states = graph(
        "DynamicQuantizeLSTM",
        *(x.name, *matrices, bias, lengths, "", graph("Expand", cell, shape), "", *scales),
        domain="com.microsoft",
        direction="bidirectional",
        hidden_size=len(units),
    )
    joined = graph("Reshape", graph("Transpose", states, perm=[0, 2, 1, 3]), [0, 0, -1])
    return Signal(joined, units * 2)
