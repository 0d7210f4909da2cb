"""The pack and the two towers, inside the sandbox: a tiny random network, and the real one."""

import os
import random
import resource
import signal
import subprocess

import network
import numpy as np
import pytest
import reference
from drawing import scene
from instance import BIN
from network import embed, run, write_model
from PIL import Image


class PlainNetwork:
    """The tiny network in numpy's floats."""

    def __init__(self, weights):
        self.weights = weights

    def linear(self, prefix, x):
        matrix = self.weights[prefix + "weight"]
        return x @ matrix.reshape(len(matrix), -1).T + self.weights[prefix + "bias"]

    def norm(self, prefix, x):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * self.weights[prefix + "weight"] + self.weights[prefix + "bias"]

    def attend(self, prefix, *inputs):
        queries, keys, values = (x.reshape(len(x), -1, 64).swapaxes(0, 1) for x in inputs)
        weights = np.exp(queries @ keys.swapaxes(1, 2) / 8)
        mixed = weights / weights.sum(-1, keepdims=True) @ values
        return self.linear(prefix + "out_proj.", np.hstack(mixed))

    def feed_forward(self, prefix, norm, x):
        y = self.linear(prefix + "mlp.fc1.", self.norm(prefix + norm, x))
        y = y * (1 + np.tanh(np.sqrt(2 / np.pi) * (y + 0.044715 * y**3))) / 2
        return x + self.linear(prefix + "mlp.fc2.", y)

    def encode(self, tower, x):
        x = x + self.weights[tower + "embeddings.position_embedding.weight"]
        for number in range(network.LAYERS):
            layer = f"{tower}encoder.layers.{number}."
            y = self.norm(layer + "layer_norm1.", x)
            inputs = (self.linear(f"{layer}self_attn.{name}_proj.", y) for name in "qkv")
            x = x + self.attend(layer + "self_attn.", *inputs)
            x = self.feed_forward(layer, "layer_norm2.", x)
        return x

    def picture(self, image):
        pixels = np.asarray(image.resize((224, 224), Image.BILINEAR)) / 127.5 - 1
        patches = pixels.reshape(14, 16, 14, 16, 3).transpose(0, 2, 4, 1, 3).reshape(196, -1)
        x = self.linear("vision_model.embeddings.patch_embedding.", patches)
        x = self.norm("vision_model.post_layernorm.", self.encode("vision_model.", x))

        head = "vision_model.head."
        probe = self.weights[head + "probe"][0]
        query, _, _ = np.hsplit(self.linear(head + "attention.in_proj_", probe), 3)
        _, keys, values = np.hsplit(self.linear(head + "attention.in_proj_", x), 3)
        x = self.attend(head + "attention.", query, keys, values)
        return self.feed_forward(head, "layernorm.", x)[0]

    def text(self, pieces):
        names = [name for name, _ in network.PIECES]
        tokens = [*map(names.index, pieces[:63]), 1, *[0] * 63][:64]
        x = self.weights["text_model.embeddings.token_embedding.weight"][tokens]
        x = self.norm("text_model.final_layer_norm.", self.encode("text_model.", x))
        return self.linear("text_model.head.", x[-1])


def cosines(found, expected):
    expected = np.array(expected, float)
    products = (found[:, : expected.shape[1]] * expected).sum(1)
    return products / np.linalg.norm(expected, axis=1)


def saved(images, folder):
    paths = [folder / f"{number}.png" for number in range(len(images))]
    for image, path in zip(images, paths, strict=True):
        image.save(path)
    return paths


@pytest.fixture(scope="module")
def weights():
    return network.tiny_weights()


@pytest.fixture
def model(tmp_path, weights):
    return write_model(tmp_path / "model", weights)


@pytest.fixture
def pack(tmp_path, model):
    run("pack", tmp_path / "pack", model)
    return tmp_path / "pack"


def test_pictures_of_any_size_get_the_vectors_of_plain_floats(pack, weights, tmp_path):
    sizes = [(224, 224), (150, 40), (1, 1), (3, 224)]
    images = [scene(seed, size) for seed, size in enumerate(sizes)]
    images.append(Image.new("RGB", (224, 224), "white"))
    expected = [PlainNetwork(weights).picture(image) for image in images]

    found = embed("unmerged-pictures", pack, *saved(images, tmp_path))
    assert cosines(found, expected).min() > 0.998
    assert np.linalg.norm(found, axis=1) == pytest.approx(1)
    assert not found[:, network.WIDTH :].any()
    assert cosines(embed("pictures", pack, *saved(images, tmp_path)), expected).min() > 0.99


def test_texts_get_the_vectors_of_plain_floats(pack, weights):
    pieces = {
        "": [],
        "Red  DOG": ["red", "▁dog"],
        "cat é ß": ["cat", "▁", "é", "▁", "<0xC3>", "<0x9F>"],
        "<eos>": ["<0x3C>", "e", "o", "s", "<0x3E>"],
        b"do\xffg": ["do", "▁", "g"],
        "cat" + " dog" * 20_000: ["cat", *["▁dog"] * 99],
    }
    expected = [PlainNetwork(weights).text(each) for each in pieces.values()]
    assert cosines(embed("unmerged-texts", pack, *pieces), expected).min() > 0.998
    assert cosines(embed("texts", pack, *pieces), expected).min() > 0.99


def test_a_vector_does_not_depend_on_what_came_before(pack, tmp_path):
    first, second = saved([scene(1), scene(2)], tmp_path)
    assert (embed("pictures", pack, first, second)[1] == embed("pictures", pack, second)).all()
    assert (embed("texts", pack, "cat " * 70, "dog")[1] == embed("texts", pack, "dog")).all()


def test_a_pack_does_not_depend_on_the_order_of_the_weights_in_their_file(pack, weights, tmp_path):
    reordered = write_model(tmp_path / "files", dict(reversed(weights.items())))
    run("pack", tmp_path / "other", reordered)
    assert (tmp_path / "other").read_bytes() == pack.read_bytes()


def test_a_changed_bit_is_refused_and_never_changes_a_vector(pack, tmp_path):
    sound = pack.read_bytes()
    uses = [("pictures", pack, *saved([scene(1)], tmp_path)), ("texts", pack, "red dog")]
    vectors = [embed(*use) for use in uses]
    padding_row = len(sound) - len(network.PIECES) * (8 + network.WIDTH)

    places = [*range(0, 128, 8), *random.Random(1).sample(range(len(sound)), 12)]
    for place in [*places, padding_row + 64, len(sound) - 1]:
        pack.write_bytes(sound[:place] + bytes([sound[place] ^ 4]) + sound[place + 1 :])
        with pytest.raises(RuntimeError, match="pack is (damaged|from another version)"):
            run("verify", pack)
        for use, vector in zip(uses, vectors, strict=True):
            try:
                assert (embed(*use) == vector).all()
            except RuntimeError as error:
                assert "the model's pack is" in str(error)


@pytest.mark.parametrize("share", [0, 0.00001, 0.5, 0.999999])
def test_a_cut_pack_is_refused_at_once(pack, share):
    os.truncate(pack, int(pack.stat().st_size * share))
    with pytest.raises(RuntimeError, match="the model's pack is cut short"):
        run("texts", pack)


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        ("model.safetensors", lambda data: b"", "is cut short"),
        ("model.safetensors", lambda data: data[:-1], "is cut short"),
        ("model.safetensors", lambda data: b"<html>Sign in</html>", "is no safetensors file"),
        ("model.safetensors", lambda data: data.replace(b"shape", b"shap\0", 1), "has a damaged"),
        ("model.safetensors", lambda data: data.replace(b"[128]", b"[129]", 1), "has a damaged"),
        ("model.safetensors", lambda data: data.replace(b"probe", b"prove"), "is another model"),
        ("model.safetensors", lambda data: data[:-4] + b"\xff" * 4, "is damaged"),
        ("tokenizer.model", lambda data: b"", "is not this model's"),
        ("tokenizer.model", lambda data: data * 2, "is not this model's"),
        ("tokenizer.model", lambda data: data[:-3], "is cut short"),
    ],
)
def test_a_bad_file_is_named_and_leaves_no_pack(model, tmp_path, name, spoil, complaint):
    (model / name).write_bytes(spoil((model / name).read_bytes()))
    with pytest.raises(RuntimeError, match=f"{name} {complaint}"):
        run("pack", tmp_path / "pack", model)
    with pytest.raises(RuntimeError, match="the model's pack is"):
        run("verify", tmp_path / "pack")


def test_a_pack_that_cannot_be_written_names_the_cause(model, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    command = [BIN / "akin-embed", "pack", tmp_path / "pack", model]
    result = subprocess.run(command, preexec_fn=limit_files, capture_output=True, check=False)
    assert b"cannot write the model's pack: File too large" in result.stderr


def test_the_real_network_agrees_with_hugging_faces_transformers(real_model, tmp_path):
    pack = tmp_path / "pack"
    run("pack", pack, real_model)
    assert pack.stat().st_size < 450e6
    expected = np.load(reference.VECTORS)

    inputs = {"pictures": saved(reference.pictures(), tmp_path), "texts": reference.TEXTS}
    for kind, merged_floor in (("pictures", 0.98), ("texts", 0.99)):
        assert cosines(embed(f"unmerged-{kind}", pack, *inputs[kind]), expected[kind]).min() > 0.995
        assert cosines(embed(kind, pack, *inputs[kind]), expected[kind]).min() > merged_floor
    pack.unlink()
