"""Drawn pictures and texts, with the vectors that Hugging Face's transformers gives them.

To make the vectors again, with torch, transformers and Pillow installed:
    python tests/system/reference.py FOLDER
FOLDER holds the publisher's files, its JSON files included.
"""

import sys
from pathlib import Path

import numpy as np
from drawing import scene
from PIL import Image, ImageDraw

VECTORS = Path(__file__).parent / "samples" / "reference_vectors.npz"

TEXTS = [
    "dog",
    "A Red Bicycle leaning against a wall",
    "Große Äpfel auf dem Tisch",
    "l'été à la plage, 2019",
    "Собака бежит по снегу",
    "ΕΝΑΣ ΜΑΥΡΟΣ ΣΚΥΛΟΣ",
    "一只猫坐在窗台上",
    "夕焼けの富士山",
    "바닷가의 아이들",
    "غروب الشمس فوق البحر",
    "פרחים צהובים בגינה",
    "पहाड़ों में एक मंदिर",
    "ช้างในป่า",
    "🎂 birthday 𓀀",
    "a long table with plates, glasses and candles in a garden at dusk, " * 2 + "seen from above",
    "far more words than the network has places for, " * 12 + "and so on",
]


def house():
    image = Image.new("RGB", (224, 224), "skyblue")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 170, 224, 224), fill="green")
    pen.rectangle((60, 100, 160, 180), fill="white")
    pen.polygon((50, 100, 110, 50, 170, 100), fill="darkred")
    pen.rectangle((100, 135, 122, 180), fill="saddlebrown")
    pen.ellipse((175, 15, 210, 50), fill="yellow")
    return image


def disc():
    image = Image.new("RGB", (224, 224), "white")
    ImageDraw.Draw(image).ellipse((60, 60, 164, 164), fill="red")
    return image


def pictures():
    sizes = [(224, 224), (224, 224), (120, 90), (200, 64), (640, 480), (300, 900)]
    return [house(), disc(), *(scene(seed, size) for seed, size in enumerate(sizes))]


def main(folder):
    import torch
    from transformers import AutoModel, AutoProcessor

    inputs = AutoProcessor.from_pretrained(folder)(
        images=pictures(),
        text=[text.lower() for text in TEXTS],
        padding="max_length",
        max_length=64,
        truncation=True,
        return_tensors="pt",
    )
    with torch.no_grad():
        model = AutoModel.from_pretrained(folder)
        outputs = model(input_ids=inputs["input_ids"], pixel_values=inputs["pixel_values"])
    np.savez(
        VECTORS,
        pictures=outputs.image_embeds.half().numpy(),
        texts=outputs.text_embeds.half().numpy(),
    )


if __name__ == "__main__":
    main(sys.argv[1])
