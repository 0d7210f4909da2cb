"""Measures akin-catalog among a million rows, beside `akin find` and beside pgvector alone."""

import contextlib
import json
import os
import random
import resource
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import Akin, Json, command_line, duration, row, running, some_of, table
from PIL import Image

sys.path.append(str(Path(__file__).resolve().parents[1]))
from edits import EDITS
from postgres import Database, Server

REAL_SETS = ("wang", "corel5k", "originals")
SETS_WITH_MEANING = ("objects", "holidays")
MOSAIC_FOLDERS = 50
QUERIES = 100
EDITS_A_PICTURE = 4
# pgvector's exact scan is slow, and its time does not vary.
PEER_QUERIES = 10
WANTED_RECALL = 0.95
# An index of the longer vectors of meaning is left out, to keep the run short.
MOST_INDEXED_DIMENSIONS = 256
# Asking for so many makes the shortlists of `akin find` long enough to lose next to nothing.
THOROUGH_COUNT = 20_000

# One core a query, on both sides.
SETTINGS = {
    "shared_buffers": "3GB",
    "max_wal_size": "4GB",
    "maintenance_work_mem": "1GB",
    "max_parallel_workers_per_gather": "0",
    "max_parallel_maintenance_workers": "0",
}

Query = list[object]


def processor_seconds(pid: int) -> float:
    """Of a process and all below it, living or ended."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for listed in lists for child in listed.read_text().split()]
        own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        return own + sum(map(processor_seconds, children))
    return 0


@dataclass
class Cost:
    """In seconds. The processor's are those of the server, the daemon and the client together."""

    wall: float = 0
    processor: float = 0


class Bench:
    def __init__(self, akin: Akin, database: Database) -> None:
        self.akin = akin
        self.database = database

    def catalog(self, *arguments: object) -> bytes:
        return self.akin.run(*arguments, "--database", self.database.url(), program="akin-catalog")

    def local(self, query: Query) -> list[Json]:
        return matches_in(self.akin.run("find", "--json", *query))

    def shared(self, query: Query) -> list[Json]:
        return matches_in(self.catalog("find", "--json", *query))

    @contextlib.contextmanager
    def timed(self, count: int = 1) -> Iterator[Cost]:
        """Afterwards, it holds the mean cost of `count` jobs."""
        server = (self.database.server.folder / "data/postmaster.pid").read_text().split()[0]
        pids = int(server), self.akin.status()["pid"]

        def used() -> float:
            clients = resource.getrusage(resource.RUSAGE_CHILDREN)
            return clients.ru_utime + clients.ru_stime + sum(map(processor_seconds, pids))

        cost, before, start = Cost(), used(), time.perf_counter()
        yield cost
        cost.wall = (time.perf_counter() - start) / count
        cost.processor = (used() - before) / count


def matches_in(answer: bytes) -> list[Json]:
    matches: list[Json] = json.loads(answer)["matches"]
    return matches


def share_kept(
    local: list[list[Json]], shared: list[list[Json]], counts: Callable[[Json], bool]
) -> str:
    """Of the local matches that count, those that the catalogue gave with the same relation."""

    def named(answers: list[list[Json]]) -> set[tuple[int, str, str]]:
        pairs = ((n, match) for n, matches in enumerate(answers) for match in matches)
        return {(n, match["path"], match["relation"]) for n, match in pairs if counts(match)}

    wanted = named(local)
    return f"{len(wanted & named(shared)) / len(wanted):.3f} of {len(wanted):,}"


def is_real(match: Json) -> bool:
    return not match["path"].startswith("/virtual/")


def make_copies(originals: list[Path], folder: Path) -> None:
    folder.mkdir()
    rng = random.Random(1)
    edits = list(EDITS.items())
    for number in range(len(originals) * EDITS_A_PICTURE):
        name, edit = edits[number % len(edits)]
        original = Image.open(originals[number // EDITS_A_PICTURE]).convert("RGB")
        edit(original, rng).save(folder / f"{number}-{name}.jpg", quality=85)


def load(bench: Bench, name: str) -> None:
    bench.catalog("init")
    bench.akin.await_rest()
    with bench.timed() as cost:
        bench.catalog("sync", "--once")
    bench.database.sql("VACUUM ANALYZE")
    rows = bench.database.number("SELECT count(*) FROM akin.files")
    sizes = [
        bench.database.number(f"SELECT pg_total_relation_size('akin.{part}_0')") // rows
        for part in ("files", "signatures", "keypoints")
    ]
    rates = [f"{rows / taken:,.0f}" for taken in (cost.wall, cost.processor)]
    row(name, f"{rows:,}", *rates, f"{sum(sizes):,}", " + ".join(f"{size:,}" for size in sizes))


def compare(bench: Bench, name: str, queries: list[Query]) -> None:
    local = list(map(bench.local, queries))
    thorough = [bench.local([*query, "-n", THOROUGH_COUNT])[:20] for query in queries]
    bench.shared(queries[0])
    with bench.timed(len(queries)) as cost:
        shared = list(map(bench.shared, queries))
    pairs = (thorough, shared), (thorough, local), (local, shared)
    kept = [f"{share_kept(*pair, is_real)}; {share_kept(*pair, bool)}" for pair in pairs]
    row(name, *kept, duration(cost.wall), duration(cost.processor))


def compare_copies(bench: Bench, originals: list[Path], copies: Path, work: Path) -> None:
    def is_copy(match: Json) -> bool:
        return bool(match["relation"] == "copy")

    queries: list[Query] = [[path, "--by", "look"] for path in originals]
    local = list(map(bench.local, queries))
    table("Copies that `akin find` lists", "Kept")
    row("where the files can be read", share_kept(local, list(map(bench.shared, queries)), is_copy))

    bench.akin.run("stop")
    away = copies.rename(work / "away")
    with running(work / "elsewhere") as elsewhere:
        shared = list(map(Bench(elsewhere, bench.database).shared, queries))
    away.rename(copies)
    row("where they cannot", share_kept(local, shared, is_copy))
    for match in (match for matches in shared for match in matches):
        if match["differences"] == ["may be a copy"]:
            match["relation"] = "copy"
    row('the same, with those that "may be a copy"', share_kept(local, shared, is_copy))


def time_pgvector(bench: Bench, column: str, dimensions: int, examples: list[Path]) -> None:
    """The 20 nearest by cosine in a table of float vectors alone, by a scan and by an index."""
    sql = bench.database.sql
    sql(f"""DROP TABLE IF EXISTS peer;
            CREATE UNLOGGED TABLE peer (id bigint, v vector({dimensions}));
            ALTER TABLE peer ALTER v SET STORAGE PLAIN;
            INSERT INTO peer SELECT id, {column} FROM akin.signatures WHERE {column} IS NOT NULL;
            VACUUM ANALYZE peer""")
    paths = ", ".join("'" + str(path).replace("'", "''") + "'" for path in examples)
    vectors = sql(f"""SELECT {column} FROM akin.signatures
                      WHERE id = ANY (ARRAY(SELECT id FROM akin.files WHERE path IN ({paths})))""")

    def nearest(setting: str) -> tuple[list[set[str]], Cost]:
        script = "SET jit = off; SET {}; SELECT id FROM peer ORDER BY v <=> '{}' LIMIT 20"
        with bench.timed(len(vectors)) as cost:
            found = [{id for [id] in sql(script.format(setting, v))} for [v] in vectors]
        return found, cost

    def report(method: str, recall: float, cost: Cost) -> None:
        row(column, method, f"{recall:.3f}", duration(cost.wall), duration(cost.processor))

    exact, cost = nearest("enable_indexscan = off")
    report("exact scan", 1, cost)
    if dimensions > MOST_INDEXED_DIMENSIONS:
        return
    lists = max(1, bench.database.number("SELECT count(*) FROM peer") // 1000)
    with bench.timed() as building:
        sql(f"CREATE INDEX ON peer USING ivfflat (v vector_cosine_ops) WITH (lists = {lists})")
    for probes in (1 << power for power in range(5, 16)):
        found, cost = nearest(f"enable_seqscan = off; SET ivfflat.probes = {probes}")
        recall = statistics.mean(len(a & b) / len(a) for a, b in zip(exact, found, strict=True))
        built = f"built in {duration(building.processor)}"
        report(f"IVFFlat, {probes} of {lists} lists, {built}", recall, cost)
        if recall >= WANTED_RECALL:
            break


def gather_sources(
    server: Server, mosaics: Path, data: Path, model: Path | None, work: Path
) -> None:
    """Writes the records that the rows are blended from, and those of the sets with meaning."""
    with running(work / "mosaics") as akin:
        akin.run("watch", "--wait", *sorted(mosaics.iterdir())[:MOSAIC_FOLDERS])
        load(Bench(akin, server.new_database()), "mosaics, without meaning")
        records = akin.run("export")
    with_meaning = b""
    if model:
        with running(work / "meaning") as akin:
            akin.run("meaning", "on", "--from", model)
            akin.run("watch", "--wait", *(data / name for name in SETS_WITH_MEANING))
            akin.run("wait", "--all")
            with_meaning = akin.run("export")
    (work / "meaning.jsonl").write_bytes(with_meaning)
    (work / "sources.jsonl").write_bytes(records + with_meaning)


def fill(akin: Akin, rows: int, data: Path, work: Path) -> None:
    akin.run("fill", "--rows", rows, "--like", work / "sources.jsonl", program="akin-bench")
    akin.run("watch", "--wait", *(data / name for name in REAL_SETS), work / "copies")
    if (work / "meaning.jsonl").stat().st_size:
        akin.run("import", work / "meaning.jsonl")


def compare_by_meaning(bench: Bench, data: Path, work: Path) -> None:
    # Otherwise the background pass would take their meaning, for ten minutes and amid the timings.
    bench.akin.run("unwatch", *(data / name for name in REAL_SETS), work / "copies")
    bench.akin.run("stop")
    shutil.copy(work / "meaning/meaning.pack", bench.akin.home)
    bench.akin.await_rest()
    bench.catalog("sync", "--once")
    bench.database.sql("VACUUM ANALYZE")

    examples = [path for name in SETS_WITH_MEANING for path in some_of(data / name, QUERIES // 8)]
    compare(bench, "an example, with meaning", [[path] for path in examples])
    kinds = sorted(path.name.replace("_", " ") for path in (data / "objects").iterdir())
    compare(bench, "words", [["--words", kind, "--min-score", 0] for kind in kinds[::4]])


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--postgres", type=Path, required=True, help="its folder of programs")
    parser.add_argument("--model", type=Path, help="without it, no row has meaning")
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    data, work = args.data.resolve(), args.work.resolve()

    originals = some_of(data / "originals", QUERIES)
    make_copies(originals, work / "copies")
    examples = [path for name in REAL_SETS[:2] for path in some_of(data / name, QUERIES // 4)]
    shares = "Of the thorough 20, real and all", "`akin find` of those", "Of `akin find`'s 20"
    searches = partial(table, "Query", *shares, "Time", "Processor")
    with contextlib.closing(Server(args.postgres, **SETTINGS)) as server:
        table("`sync` of", "Rows", "A second", "A processor second", "Bytes a row", "By table")
        gather_sources(server, args.pictures, data, args.model, work)
        with running(work / "home") as akin:
            fill(akin, args.rows, data, work)
            bench = Bench(akin, server.new_database())
            load(bench, "blended rows")
            compare_copies(bench, originals, work / "copies", work)

            akin.await_rest()
            searches()
            compare(bench, "an example, by look", [[path] for path in examples])
            table("pgvector, by", "Method", "Recall", "Time", "Processor")
            time_pgvector(bench, "look", 256, examples[:: len(examples) // PEER_QUERIES])
            if args.model:
                time_pgvector(bench, "meaning", 768, some_of(data / "objects", PEER_QUERIES))
                bench.database.sql("DROP TABLE peer")
                searches()
                compare_by_meaning(bench, data, work)


if __name__ == "__main__":
    main()
