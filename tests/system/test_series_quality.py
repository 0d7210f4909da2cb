"""The figures of docs/series.md, held with floors. `pytest -s` prints them."""

import itertools
import random
from pathlib import Path

import pytest
from bursts import burst
from PIL import Image
from test_series import series_in


def pairs_in(groups):
    return {pair for group in groups for pair in itertools.combinations(sorted(group), 2)}


def test_other_shots_of_a_scene_are_grouped_and_other_scenes_are_not(akin, shared_data):
    top = (shared_data / "holidays").resolve()
    scenes = [list(folder.iterdir()) for folder in sorted(top.iterdir()) if folder.is_dir()]
    found = pairs_in(series_in(akin, top))

    for name, half in ("tuned on", scenes[::2]), ("held out", scenes[1::2]), ("all", scenes):
        paths, true = set(itertools.chain(*half)), pairs_in(half)
        grouped = {pair for pair in found if paths.intersection(pair)}
        right = len(grouped & true)
        print(f"{name}: {right} right of {len(grouped)} grouped pairs, and of {len(true)} true")
        assert right >= 0.95 * len(grouped) and right >= 0.2 * len(true)


@pytest.mark.parametrize("is_harsh", [False, True])
@pytest.mark.parametrize("is_dated", [False, True])
def test_the_sharp_frame_of_a_photo_comes_first(akin, photos, shared_data, is_dated, is_harsh):
    # The measure was tuned on the first hundred.
    first = 100 + 100 * (2 * is_dated + is_harsh)
    sources = sorted(Path(shared_data, "originals").rglob("*.jpg"))[first : first + 100]
    rng = random.Random(first)
    bursts = []
    for at, source in enumerate(sources):
        start = 600 * at if is_dated else None
        image = Image.open(source).convert("RGB")
        bursts.append(burst(photos / str(at), image, rng, start, is_harsh=is_harsh))

    found = series_in(akin, photos)
    led = len({frames[0] for frames in found} & {frames[0] for frames in bursts})
    whole = len(set(map(frozenset, found)) & set(map(frozenset, bursts)))
    print(f"of {len(bursts)} bursts, {led} are led by the sharp frame, and {whole} are whole")
    assert led >= 0.95 * len(bursts) and pairs_in(found) <= pairs_in(bursts)
