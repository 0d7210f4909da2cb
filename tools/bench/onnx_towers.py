"""SigLIP's two towers in ONNX Runtime, in float, built from the publisher's weights."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import safetensors
import sentencepiece
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageOps

WIDTH, HEADS, LAYERS, SIDE, PATCH, PLACES = 768, 12, 12, 224, 16, 64

Array = NDArray[Any]


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Any) -> None:
        self.tensor = weights.get_tensor
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, values: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def node(self, kind: str, *inputs: str | Array, **attributes: object) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def pair(self, prefix: str) -> tuple[Array, Array]:
        return self.tensor(prefix + "weight"), self.tensor(prefix + "bias")

    def linear(self, tokens: str, weight: Array, bias: Array) -> str:
        return self.node("Add", self.node("MatMul", tokens, weight.T), bias)

    def norm(self, tokens: str, prefix: str) -> str:
        return self.node("LayerNormalization", tokens, *self.pair(prefix), epsilon=1e-6)

    def attention(self, queries: str, keys: str, values: str, prefix: str) -> str:
        def by_head(tokens: str, order: list[int]) -> str:
            split = self.node("Reshape", tokens, np.array([-1, HEADS, WIDTH // HEADS]))
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", by_head(queries, [1, 0, 2]), by_head(keys, [1, 2, 0]))
        scaled = self.node("Mul", scores, np.array((WIDTH // HEADS) ** -0.5, np.float32))
        mixed = self.node("MatMul", self.node("Softmax", scaled), by_head(values, [1, 0, 2]))
        joined = self.node("Transpose", mixed, perm=[1, 0, 2])
        tokens = self.node("Reshape", joined, np.array([-1, WIDTH]))
        return self.linear(tokens, *self.pair(prefix + "out_proj."))

    def feed_forward(self, tokens: str, prefix: str, norm: str) -> str:
        inner = self.linear(self.norm(tokens, prefix + norm), *self.pair(prefix + "mlp.fc1."))
        inner = self.node("Gelu", inner, approximate="tanh")
        return self.node("Add", tokens, self.linear(inner, *self.pair(prefix + "mlp.fc2.")))

    def encoder(self, tokens: str, tower: str) -> str:
        positions = self.tensor(tower + "embeddings.position_embedding.weight")
        tokens = self.node("Add", tokens, positions)
        for number in range(LAYERS):
            layer = f"{tower}encoder.layers.{number}."
            normal = self.norm(tokens, layer + "layer_norm1.")
            queries, keys, values = (
                self.linear(normal, *self.pair(f"{layer}self_attn.{name}_proj.")) for name in "qkv"
            )
            found = self.attention(queries, keys, values, layer + "self_attn.")
            tokens = self.feed_forward(self.node("Add", tokens, found), layer, "layer_norm2.")
        return tokens

    def session(self, shape: list[int], output: str) -> Any:
        """On one thread, with all of ONNX Runtime's optimisations."""
        graph = helper.make_graph(
            self.nodes,
            "tower",
            [helper.make_tensor_value_info("input", TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, WIDTH])],
            self.constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(model.SerializeToString(), options)


def unit_vector(session: Any, values: Array) -> Array:
    vector: Array = session.run(None, {"input": values})[0][0]
    vector /= np.linalg.norm(vector)
    return vector


class PictureTower:
    def __init__(self, model: Path) -> None:
        graph = Graph(safetensors.safe_open(model / "model.safetensors", "numpy"))
        patch = graph.pair("vision_model.embeddings.patch_embedding.")
        planes = graph.node("Conv", "input", *patch, strides=[PATCH, PATCH])
        tokens = graph.node("Transpose", graph.node("Reshape", planes, np.array([WIDTH, -1])))
        tokens = graph.norm(graph.encoder(tokens, "vision_model."), "vision_model.post_layernorm.")

        head = "vision_model.head."
        probe = graph.constant(graph.tensor(head + "probe")[0])
        weights, biases = (np.split(each, 3) for each in graph.pair(head + "attention.in_proj_"))
        queries, keys, values = map(graph.linear, (probe, tokens, tokens), weights, biases)
        pooled = graph.attention(queries, keys, values, head + "attention.")
        output = graph.feed_forward(pooled, head, "layernorm.")
        self.session = graph.session([1, 3, SIDE, SIDE], output)

    def prepare(self, path: Path) -> Array:
        upright = ImageOps.exif_transpose(Image.open(path).convert("RGB"))
        image = upright.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        planes = np.asarray(image, np.float32).transpose(2, 0, 1)
        return np.ascontiguousarray(planes[None] / 127.5 - 1)

    def embed(self, prepared: Array) -> Array:
        return unit_vector(self.session, prepared)


class TextTower:
    def __init__(self, model: Path) -> None:
        weights = safetensors.safe_open(model / "model.safetensors", "numpy")
        self.table = weights.get_slice("text_model.embeddings.token_embedding.weight")
        self.tokenizer = sentencepiece.SentencePieceProcessor(str(model / "tokenizer.model"))

        graph = Graph(weights)
        last = graph.node("Gather", graph.encoder("input", "text_model."), np.array([PLACES - 1]))
        normal = graph.norm(last, "text_model.final_layer_norm.")
        output = graph.linear(normal, *graph.pair("text_model.head."))
        self.session = graph.session([PLACES, WIDTH], output)

    def prepare(self, text: str) -> Array:
        tokens = [*self.tokenizer.encode(text.lower())[: PLACES - 1], 1]
        tokens += [0] * (PLACES - len(tokens))
        return np.concatenate([self.table[token : token + 1] for token in tokens])

    def embed(self, prepared: Array) -> Array:
        return unit_vector(self.session, prepared)
