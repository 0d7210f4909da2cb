"""`akin meaning on` and `off`, with a small model pinned in place of the real one."""

import hashlib
import json
import os
import random
import re
import resource
import shutil
import subprocess
import threading

import pytest
from hub import WEIGHTS, Hub, new_certificate
from instance import BIN, PATIENCE, until
from network import safetensors, tiny_weights, tokenizer

FILES = {"tokenizer.model": tokenizer(), WEIGHTS: safetensors(tiny_weights())}
SUMS = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
SIZE = sum(map(len, FILES.values()))
HALF = SIZE // 2
FLIPPED = FILES[WEIGHTS][:HALF] + bytes([FILES[WEIGHTS][HALF] ^ 1]) + FILES[WEIGHTS][HALF + 1 :]

NETWORK_VARIABLES = re.compile(r"HF_|HUGGINGFACE_|XDG_CACHE|SSL_CERT|.*_CA_BUNDLE|.*_proxy", re.I)


@pytest.fixture
def hub(akin, tmp_path):
    """The only one that `akin` knows of."""
    with Hub(FILES) as server:
        akin.env = {k: v for k, v in akin.env.items() if not NETWORK_VARIABLES.match(k)}
        akin.env |= {"HF_ENDPOINT": server.url + "/", "HOME": str(tmp_path / "user")}
        yield server


class Small:
    """`akin meaning` in an installation whose akin-meaning pins FILES."""

    def __init__(self, akin, folder):
        self.akin, self.pack = akin, akin.home / "meaning.pack"
        folder.mkdir()
        self.program = shutil.copy(BIN / "akin", folder)
        (folder / "akin-meaning").symlink_to(BIN / "akin-meaning-small")
        self.pin(pack_size=4_000_000)

    def pin(self, pack_size):
        pins = (f"{name} {len(FILES[name])} {SUMS[name]}" for name in FILES)
        self.akin.env["SMALL_MODEL"] = f"{' '.join(pins)} {pack_size}"

    def start(self, *args, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [self.program, "meaning", *args]
        return subprocess.Popen(command, env=self.akin.env, **streams, **options)

    def run(self, *args, code=0, **options):
        process = self.start(*args, stdin=subprocess.DEVNULL, **options)
        output = process.communicate(timeout=PATIENCE)[0]
        assert process.returncode == code, output
        return output

    def offer(self):
        return json.loads(self.run("on", "--dry-run", "--json").splitlines()[0])["item"]

    def files(self):
        """What meaning takes of the disk."""
        found = [*self.akin.home.glob("meaning*"), *self.akin.home.glob("meaning*/*")]
        return {path.name: path.stat().st_size for path in found if path.is_file()}

    def is_on(self):
        return self.offer()["installed"] and list(self.files()) == ["meaning.pack"]


@pytest.fixture
def meaning(akin, hub, tmp_path):
    return Small(akin, tmp_path / "bin")


def folder_with(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def test_on_says_what_it_fetches_keeps_only_the_pack_and_off_erases_it(meaning, hub):
    assert meaning.offer()["download"] == SIZE
    assert hub.asked == [] and not meaning.akin.home.exists()

    said = meaning.run("on")
    assert all(part in said for part in (f"{hub.url}/akin/small", "MIT", f"{SIZE / 1e6:.1f} MB"))
    assert meaning.is_on() and hub.sent == SIZE
    assert "on already" in meaning.run("on") and hub.sent == SIZE

    assert "erased" in meaning.run("off")
    assert meaning.files() == {} and "off already" in meaning.run("off")


def test_json_gives_the_offer_the_progress_and_the_result(meaning):
    offer, *progress, result = map(json.loads, meaning.run("on", "--json").splitlines())
    assert offer["item"]["bytes"] == SIZE and result == {"result": {"changed": True}}
    assert {"progress": {"stage": "downloading", "done": SIZE, "total": SIZE}} in progress
    assert progress[-1]["progress"]["stage"] == "packing"


@pytest.mark.parametrize("position", [0, 2_000_000, None])
def test_on_repairs_a_damaged_pack(meaning, position):
    meaning.run("on")
    meaning.akin.run("stop")
    sound = meaning.pack.read_bytes()
    cut = position is None
    meaning.pack.write_bytes(
        sound[:-1] if cut else sound[:position] + b"rot" + sound[position + 3 :]
    )
    assert "already" not in meaning.run("on")
    assert meaning.pack.read_bytes() == sound


def test_a_folder_needs_no_connection_and_its_wrong_files_change_nothing(meaning, hub, tmp_path):
    folder = tmp_path / "model"
    assert "tokenizer.model: No such file" in meaning.run("on", "--from", folder, code=2)
    for name, content, complaint in (
        (WEIGHTS, FILES[WEIGHTS][:HALF], "is cut short"),
        (WEIGHTS, FILES[WEIGHTS] + b"\n", "is another file"),
        (WEIGHTS, b"version https://git-lfs.github.com/spec/v1\n", "is only a Git LFS pointer"),
        (WEIGHTS, FLIPPED, "is damaged"),
        (WEIGHTS, random.Random(0).randbytes(len(FLIPPED)), "is damaged"),
        ("tokenizer.model", FILES["tokenizer.model"][::-1], "is damaged"),
    ):
        folder_with(folder, FILES | {name: content})
        assert f"{folder / name} {complaint}" in meaning.run("on", "--from", folder, code=2)
        assert meaning.files() == {} and (folder / name).read_bytes() == content

    assert str(folder) in meaning.run("on", "--from", folder_with(folder, FILES))
    assert meaning.is_on() and hub.asked == []


@pytest.mark.parametrize("has_ranges", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_download_is_resumed_wherever_it_is_cut(meaning, hub, has_ranges, seed):
    rng = random.Random(seed)
    ends = sorted(rng.sample(range(1, len(FLIPPED)), 8))
    cuts = [{"end": end, "headers": rng.choice([{}, {"Content-Length": None}])} for end in ends]
    hub.has_ranges, hub.faults = has_ranges, [*cuts[:4], {"status": 403}, *cuts[4:]]

    assert "status 403; the next run resumes it" in meaning.run("on", code=2)
    assert meaning.offer()["download"] == len(FLIPPED) - ends[3] and not meaning.pack.exists()
    meaning.run("on")
    assert meaning.is_on() and hub.sent == SIZE + (0 if has_ranges else sum(ends))


def test_a_busy_or_stalled_server_is_asked_again_but_not_for_ever(meaning, hub):
    busy = {"status": 429, "headers": {"Retry-After": 1}}
    hub.faults = 5 * [busy]
    assert "status 429" in meaning.run("on", code=2) and hub.faults == []
    hub.faults = [{"status": 429, "headers": {"Retry-After": 86400}}]
    assert "status 429" in meaning.run("on", code=2)
    hub.faults = [{"status": 429, "headers": {"RateLimit": '"resolvers";r=0;t=86400'}}]
    assert "status 429" in meaning.run("on", code=2)

    released = threading.Event()
    hub.faults = [{"status": 503}, {"end": 10, "held_until": released}]
    meaning.akin.env["HF_HUB_DOWNLOAD_TIMEOUT"] = "1"
    assert "waiting to try again" in meaning.run("on")
    released.set()
    assert meaning.is_on()


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"content": FLIPPED}, "SHA-256 sum is not"),
        ({"content": FLIPPED[:HALF]}, "in place of"),
        ({"content": 2 * FLIPPED, "headers": {"Content-Length": None}}, "a longer file"),
        ({"status": 200, "headers": {"Content-Type": "text/html"}}, "a web page"),
        ({"status": 206}, "another part"),
        ({"status": 302, "headers": {"Location": "file:///dev/null"}}, 'Protocol "file"'),
        ({"status": 404}, "status 404"),
    ],
)
def test_a_wrong_answer_is_refused_and_spoils_no_later_run(meaning, hub, fault, complaint):
    hub.faults = [fault]
    meaning.akin.env["HF_ENDPOINT"] = hub.url.replace("//", "//me:secret@")
    said = meaning.run("on", code=2)
    assert complaint in said and "secret" not in said and not meaning.pack.exists()
    meaning.run("on")
    assert meaning.is_on()


def test_a_hub_without_the_model_leaves_nothing_behind(meaning, hub):
    hub.files["tokenizer.model"] = FILES["tokenizer.model"][::-1]
    assert "SHA-256" in meaning.run("on", code=2) and hub.sent < HALF
    assert list(meaning.akin.home.iterdir()) == []
    hub.files.clear()
    assert "status 404" in meaning.run("on", code=2)
    assert list(meaning.akin.home.iterdir()) == []


def start_held(meaning, hub):
    """An `on` that has half of the weights, and what lets it go on."""
    released = threading.Event()
    hub.faults = [{"end": HALF, "held_until": released}]
    process = meaning.start("on")
    until(lambda: meaning.files().get(SUMS[WEIGHTS]) == HALF)
    return process, released


@pytest.mark.parametrize("then", ["on", "off", "damage"])
def test_a_kill_ends_the_download_and_keeps_only_its_start(meaning, hub, then):
    process, released = start_held(meaning, hub)
    process.kill()
    # The end of the output shows that akin-meaning has gone too.
    process.communicate(timeout=PATIENCE)
    released.set()
    assert set(meaning.files()) == set(SUMS.values())

    if then == "off":
        meaning.run("off")
        assert meaning.files() == {}
        return
    if then == "damage":
        (meaning.akin.home / "meaning.download" / SUMS[WEIGHTS]).write_bytes(bytes(HALF))
    assert ("damaged" in meaning.run("on")) == (then == "damage")
    assert meaning.is_on() and hub.sent == SIZE + (then == "damage") * len(FLIPPED)


def test_two_at_once_download_once(meaning, hub):
    first, released = start_held(meaning, hub)
    second = meaning.start("on")
    assert "waiting for another" in second.stdout.readline()
    released.set()
    assert "Meaning is on." in first.communicate(timeout=PATIENCE)[0]
    assert "on already" in second.communicate(timeout=PATIENCE)[0]
    assert meaning.is_on() and hub.sent == SIZE


def test_a_disk_without_room_is_found_first_and_one_that_fills_keeps_no_pack(
    meaning, hub, tmp_path
):
    meaning.pin(pack_size=10**17)
    assert "not enough space" in meaning.run("on", code=2) and hub.asked == []
    meaning.pin(pack_size=0)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    folder = folder_with(tmp_path / "model", FILES)
    assert "cannot write" in meaning.run("on", "--from", folder, code=2, preexec_fn=limit)
    assert meaning.files() == {}
    assert "cannot write" in meaning.run("on", code=2, preexec_fn=limit)
    meaning.run("on")
    assert meaning.is_on()


@pytest.mark.parametrize(
    ("variable", "below", "has_links"),
    [
        ("HF_HUB_CACHE", "", True),
        ("HF_HOME", "hub", False),
        ("XDG_CACHE_HOME", "huggingface/hub", True),
        ("HOME", ".cache/huggingface/hub", True),
    ],
)
def test_a_cache_is_used_and_never_changed(meaning, hub, tmp_path, variable, below, has_links):
    model = tmp_path / "cache" / below / "models--akin--small"
    names = SUMS if has_links else {name: name for name in FILES}
    files = {names[name]: content for name, content in FILES.items()}
    folder = folder_with(model / ("blobs" if has_links else "snapshots/1234"), files)
    meaning.akin.env |= {variable: str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    assert str(model) in meaning.run("on") and meaning.is_on()

    meaning.run("off")
    folder_with(folder, {names[WEIGHTS]: FLIPPED})
    assert "HF_HUB_OFFLINE" in meaning.run("on", code=2) and hub.asked == []
    del meaning.akin.env["HF_HUB_OFFLINE"]
    assert "damaged" in meaning.run("on") and hub.sent == len(FLIPPED)
    assert {
        path.name: path.read_bytes() for path in model.rglob("*") if path.is_file()
    } == files | {names[WEIGHTS]: FLIPPED}


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "ALL_PROXY"])
def test_a_proxy_is_used_unless_the_host_is_exempt(meaning, hub, variable):
    with Hub(FILES) as proxy:
        meaning.akin.env[variable] = proxy.url
        meaning.run("on")
        assert hub.asked == [] and all(url.startswith(hub.url) for url in proxy.asked)
        meaning.run("off")
        meaning.akin.env["NO_PROXY"] = "127.0.0.1"
        meaning.run("on")
        assert hub.sent == proxy.sent == SIZE


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"])
def test_a_private_certificate_is_trusted_only_when_it_is_named(meaning, hub, tmp_path, variable):
    certificate = new_certificate(tmp_path / "hub.pem")
    with Hub(FILES, certificate) as hub.behind:
        meaning.akin.env |= {"HF_ENDPOINT": hub.behind.url, "HTTPS_PROXY": hub.url}
        assert "certificate" in meaning.run("on", code=2)
        meaning.akin.env[variable] = str(certificate)
        meaning.run("on")
        assert hub.behind.sent == SIZE and set(hub.asked) == {hub.behind.url.partition("//")[2]}


def test_the_shipped_program_takes_no_model_but_its_own(meaning, tmp_path):
    folder = folder_with(tmp_path / "model", FILES)
    assert "the publisher's has 4,241,003" in meaning.akin.error("meaning", "on", "--from", folder)
    os.truncate(folder / "tokenizer.model", 4_241_003)
    os.truncate(folder / WEIGHTS, 1_500_800_904)
    assert "SHA-256 sum is not 61a7b147" in meaning.akin.error("meaning", "on", "--from", folder)


def test_the_real_model_is_packed_in_the_space_that_was_offered(akin, hub, real_model):
    offer = akin.json("meaning", "on", "--from", real_model)[0]["item"]
    size = (akin.home / "meaning.pack").stat().st_size
    akin.run("meaning", "off")
    assert 0.95 * offer["kept"] < size <= offer["kept"] < 450e6 and hub.asked == []
