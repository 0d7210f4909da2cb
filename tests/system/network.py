"""A tiny random network in the publisher's files, and akin-embed, which packs and runs networks."""

import json
import string
import struct
import subprocess

import numpy as np
from instance import BIN

WIDTH, INNER, LAYERS = 128, 320, 3

CONTROL, UNKNOWN, BYTE, NORMAL = 3, 2, 6, 1
PIECES = [
    *((name, CONTROL) for name in ("<pad>", "<eos>", "<bos>")),
    ("<unk>", UNKNOWN),
    *((f"<0x{byte:02X}>", BYTE) for byte in range(256)),
    *((text, NORMAL) for text in ("do", "dog", "▁dog", "at", "cat", "▁cat", "re", "red")),
    *((letter, NORMAL) for letter in "▁é" + string.ascii_lowercase),
]


def tiny_weights():
    """The publisher's tensors by name, at sizes that keep every value of the network near 1."""
    random = np.random.default_rng(0)
    weights = {"logit_scale": np.array([4.7]), "logit_bias": np.array([-16.8])}

    def linear(prefix, outputs, *inputs):
        spread = np.prod(inputs) ** -0.5
        weights[prefix + "weight"] = random.normal(0, spread, (outputs, *inputs))
        weights[prefix + "bias"] = random.normal(0, 0.1, outputs)

    def norm(prefix):
        weights[prefix + "weight"] = random.normal(1, 0.2, WIDTH)
        weights[prefix + "bias"] = random.normal(0, 0.1, WIDTH)

    def feed_forward(prefix):
        linear(prefix + "mlp.fc1.", INNER, WIDTH)
        linear(prefix + "mlp.fc2.", WIDTH, INNER)

    for tower, places in (("vision_model.", 196), ("text_model.", 64)):
        positions = random.normal(0, 0.1, (places, WIDTH))
        weights[tower + "embeddings.position_embedding.weight"] = positions
        for number in range(LAYERS):
            layer = f"{tower}encoder.layers.{number}."
            norm(layer + "layer_norm1.")
            norm(layer + "layer_norm2.")
            for name in ("q", "k", "v", "out"):
                linear(f"{layer}self_attn.{name}_proj.", WIDTH, WIDTH)
            feed_forward(layer)

    linear("vision_model.embeddings.patch_embedding.", WIDTH, 3, 16, 16)
    norm("vision_model.post_layernorm.")
    weights["vision_model.head.probe"] = random.normal(0, 1, (1, 1, WIDTH))
    linear("vision_model.head.attention.in_proj_", 3 * WIDTH, WIDTH)
    linear("vision_model.head.attention.out_proj.", WIDTH, WIDTH)
    norm("vision_model.head.layernorm.")
    feed_forward("vision_model.head.")

    tokens = random.normal(0, 1, (len(PIECES), WIDTH))
    weights["text_model.embeddings.token_embedding.weight"] = tokens
    norm("text_model.final_layer_norm.")
    linear("text_model.head.", WIDTH, WIDTH)
    return {name: values.astype("<f4") for name, values in weights.items()}


def safetensors(weights):
    header, at = {"__metadata__": {"format": "pt"}}, 0
    for name, values in weights.items():
        offsets = [at, at := at + values.nbytes]
        header[name] = {"dtype": "F32", "shape": values.shape, "data_offsets": offsets}
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + b"".join(map(np.ndarray.tobytes, weights.values()))


def tokenizer():
    """A ModelProto of SentencePiece, with nothing but its pieces."""

    def first_field(data):
        return bytes([0x0A, len(data)]) + data

    return b"".join(
        first_field(first_field(text.encode()) + struct.pack("<BfBB", 0x15, -rank, 0x18, kind))
        for rank, (text, kind) in enumerate(PIECES)
    )


def write_model(folder, weights):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.safetensors").write_bytes(safetensors(weights))
    (folder / "tokenizer.model").write_bytes(tokenizer())
    return folder


def run(*arguments):
    """The lines that akin-embed prints. Raises RuntimeError with its complaint if it fails."""
    result = subprocess.run([BIN / "akin-embed", *arguments], check=False, capture_output=True)
    if result.returncode == 1:
        raise RuntimeError(result.stderr.decode())
    result.check_returncode()
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_tiny_pack(pack, scratch):
    """Writes a pack of 3 MB, by way of the folder `scratch`."""
    pack.parent.mkdir(parents=True, exist_ok=True)
    run("pack", pack, write_model(scratch, tiny_weights()))
    return pack


def embed(command, pack, *inputs):
    """A row for each input. `command` is one of akin-embed's, such as "texts"."""
    return np.array([line["vector"] for line in run(command, pack, *inputs)])
