"""Writing a network as an ONNX graph, with its matrix products in float32 or in eight bits.

A few channels of these models are far larger than the rest, so plain rounding to eight bits ruins
the result. Three steps leave a product unchanged and make it safe to round: a norm's gain is shared
between inputs and weights, both are rotated by one Hadamard matrix, which spreads the large
channels evenly, and each token gets a scale of its own.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike
from onnx import helper, numpy_helper

from pliego._arrays import Floats
from pliego._vision.weights import Weights

_BLOCK = 32
_HADAMARD = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 5) / np.float32(_BLOCK**0.5)
_LEVELS = 127
_SHARE = 0.75  # an input is scaled by its effect on the outputs, to this power


class Layer(NamedTuple):
    weight: Floats
    """By input and output."""
    bias: Floats | None = None


class Graph:
    """Values are the names of nodes' outputs. Arrays given in their place become constants."""

    def __init__(self, weights: Weights, eight_bit: bool) -> None:
        self.weights, self.eight_bit = weights, eight_bit
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._hadamard = self.constant(_HADAMARD)

    def input(self, name: str, dtype: DTypeLike, shape: Sequence[int | None]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: ArrayLike) -> str:
        array, name = np.asarray(value), f"c{len(self._constants)}"
        narrowed = array.astype(np.float32) if array.dtype == np.float64 else array
        self._constants.append(numpy_helper.from_array(narrowed, name))
        return name

    def op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        domain, _, kind = kind.rpartition(".")
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def sorted(self, x: str, length: int) -> list[str]:
        """The values of `x` from small to large, and where they were."""
        values = self.op("TopK", x, [length], largest=0)
        self._nodes[-1].output.append(f"{values}-places")
        return list(self._nodes[-1].output)

    def finish(self, **outputs: str) -> bytes:
        nodes = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        described = [
            helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs
        ]
        graph = helper.make_graph(
            self._nodes + nodes, "pliego", self._inputs, described, self._constants
        )
        operators = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        model: bytes = helper.make_model(
            graph, opset_imports=operators, ir_version=10
        ).SerializeToString()
        return model

    def layer(self, name: str, *, bias: bool = True) -> Layer:
        return Layer(
            self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"] if bias else None
        )

    def norm(self, x: str, name: str, epsilon: float) -> str:
        gain, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, gain, shift, epsilon=epsilon)

    def exact(self, x: str, layer: Layer) -> str:
        """`x` through a layer, always in float32."""
        return self._biased(self.op("MatMul", x, layer.weight), layer)

    def linear(self, x: str, *layers: Layer) -> list[str]:
        """`x` through each of the layers."""
        if not self.eight_bit or len(layers[0].weight) % _BLOCK:
            return [self.exact(x, layer) for layer in layers]
        blocks = self.op("MatMul", self.op("Reshape", x, [-1, _BLOCK]), self._hadamard)
        x = self.op("Reshape", blocks, self.op("Shape", x))
        highest, lowest = (self.op(kind, x, [-1]) for kind in ("ReduceMax", "ReduceMin"))
        peak = self.op("Max", highest, self.op("Neg", lowest), 1e-12)
        step, zero = self.constant(1 / _LEVELS), self.constant(np.uint8(128))
        x = self.op("QuantizeLinear", self.op("Mul", x, self.op("Reciprocal", peak)), step, zero)
        outputs = []
        for layer in layers:
            rounded, steps = _rounded(layer.weight)
            product = self.op("com.microsoft.MatMulIntegerToFloat", x, rounded, step, steps, zero)
            outputs.append(self._biased(self.op("Mul", product, peak), layer))
        return outputs

    def after_norm(
        self, x: str, name: str, epsilon: float, *layers: Layer, centred: bool
    ) -> list[str]:
        """`x` through a norm, which subtracts the mean if `centred`, and then each layer."""
        gain = self.weights[f"{name}.weight"]
        reach = np.linalg.norm(np.hstack([layer.weight for layer in layers]), axis=1)
        share = (reach * np.abs(gain) + 1e-6) ** _SHARE
        kind = "LayerNormalization" if centred else "SimplifiedLayerNormalization"
        folded = []
        for weight, bias in layers:
            if centred:
                bias = self.weights[f"{name}.bias"] @ weight + (0 if bias is None else bias)
            folded.append(Layer((gain / share)[:, None] * weight, bias))
        return self.linear(self.op(kind, x, share, epsilon=epsilon), *folded)

    def _biased(self, x: str, layer: Layer) -> str:
        return x if layer.bias is None else self.op("Add", x, layer.bias)


def _rounded(weight: Floats) -> tuple[ArrayLike, Floats]:
    """The rotated weight in eight bits, and the size of a step for each output."""
    weight = (_HADAMARD @ weight.reshape(-1, _BLOCK, weight.shape[1])).reshape(weight.shape)
    # AVX2 adds neighbouring products in 16 bits, so the sum of two weights must fit in eight too.
    peaks = np.maximum(np.abs(weight).max(axis=0), np.abs(weight[::2] + weight[1::2]).max(axis=0))
    steps = np.maximum(peaks, 1e-12) / _LEVELS
    return np.rint(weight / steps).astype(np.int8), steps
