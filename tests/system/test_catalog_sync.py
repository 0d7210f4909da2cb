"""akin-catalog's mirror of an index, on a real PostgreSQL."""

import contextlib
import json
import random
import re
import shutil

import pytest
from cataloguing import Cable, new_server, sql_in_docs, strays
from drawing import draw, draw_many
from instance import PATIENCE, until


def test_init_may_run_again_and_nothing_works_before_it_or_on_another_version(machine, database):
    laptop = machine("laptop")
    example = draw(laptop.photos / "a.jpg", 1)
    commands = ["sync"], ["sync", "--once"], ["status"], ["find", example], ["forget", "nas"]
    for command in commands:
        assert "'akin-catalog init'" in laptop.refusal(*command)

    laptop.catalog("init")
    assert "is empty" in laptop.refusal("find", example)
    laptop.publish()
    assert b"There is a catalogue" in laptop.catalog("init").stdout
    assert len(laptop.mirrored()) == 1

    database.sql("UPDATE akin.catalog SET version = 2")
    for command in ["init"], *commands:
        assert "version 2" in laptop.refusal(*command)


def test_a_database_that_cannot_be_had_is_a_clear_error(machine, database, tmp_path):
    laptop = machine("laptop")
    for command in ["init"], ["sync", "--once"], ["status"]:
        away = laptop.refusal(*command, "--database", database.url(folder=tmp_path))
        assert away.startswith("akin-catalog: cannot open the database") and away.count("\n") == 1
    assert "stranger" in laptop.refusal("sync", "--database", database.url("stranger"))
    assert "host's name" in laptop.refusal("sync", "--host", "a:b")


def test_the_catalogue_follows_every_kind_of_change(laptop_and_nas, database, tmp_path):
    laptop, nas = laptop_and_nas
    draw_many(nas.photos, 3)
    nas.publish()
    files = draw_many(laptop.photos / "trip", 6)
    assert b"thumbnails" in laptop.publish().stderr
    assert laptop.publish().stderr == b""

    def is_current():
        laptop.run("wait")
        return until(lambda: laptop.mirrored() == laptop.indexed())

    with laptop.syncing():
        files[0].unlink()
        draw(files[1], 50)
        shutil.copy(files[2], laptop.photos / "twin.jpg")
        (laptop.photos / "trip").rename(laptop.photos / "2019")
        laptop.import_many([laptop.photos / "twin.jpg"], 2, "/elsewhere")
        laptop.run("find", laptop.photos / "twin.jpg", "--in", draw(tmp_path / "b/a.jpg", 9).parent)
        assert is_current() and len(laptop.mirrored()) == 8

        laptop.run("forget", "/elsewhere")
        laptop.run("unwatch", laptop.photos)
        assert is_current() and laptop.mirrored() == []
    assert nas.mirrored() == nas.indexed() and strays(database) == 0

    status = json.loads(laptop.catalog("status", "--json").stdout)
    assert [(host["name"], host["files"], host["current"]) for host in status["hosts"]] == [
        ("laptop", 0, True),
        ("nas", 3, True),
    ]


def test_only_what_changed_is_sent_again_and_a_new_index_replaces_the_old(laptop_and_nas, database):
    laptop, _ = laptop_and_nas
    files = draw_many(laptop.photos, 5)
    laptop.publish()
    laptop.run("stop")
    files[0].unlink()
    assert b"stored 0 files, removed 1" in laptop.catalog("sync", "--once").stdout

    laptop.run("stop")
    shutil.rmtree(laptop.home)
    files[1].unlink()
    laptop.publish()
    assert laptop.mirrored() == laptop.indexed() and len(laptop.mirrored()) == 3
    assert strays(database) == 0


def test_two_indexes_never_share_a_name(laptop_and_nas, database):
    laptop, nas = laptop_and_nas
    draw_many(laptop.photos, 2)
    laptop.publish()
    assert "--host NAME" in nas.refusal("sync", "--once", "--host", "laptop")
    assert len(laptop.mirrored()) == 2

    assert b"forget laptop" in laptop.catalog("sync", "--once", "--host", "renamed").stderr
    assert b"2 files" in nas.catalog("forget", "laptop").stdout
    assert "no host laptop" in nas.refusal("forget", "laptop")
    assert database.number("SELECT count(*) FROM akin.files") == 2 and strays(database) == 0


@pytest.fixture
def busy(laptop_and_nas):
    """A machine with three pages of rows."""
    laptop, _ = laptop_and_nas
    laptop.import_many(draw_many(laptop.photos, 7), 2100, "/archive")
    return laptop


def test_a_connection_that_is_cut_anywhere_loses_and_doubles_nothing(busy, database):
    early, late = sorted(random.Random(1).sample(range(10**5, 4 * 10**6), 2))
    cuts = [
        lambda sent: len(sent) > early,
        # The server commits, and the client never hears of it.
        lambda sent: sent.endswith(b"COMMIT\0"),
        lambda sent: b"UPDATE akin.hosts SET space" in sent[-1000:],
        lambda sent: len(sent) > late,
    ]
    with contextlib.closing(Cable(database.server, cuts)) as cable:
        done = busy.catalog("sync", "--once", "--database", database.url(folder=cable.folder))
    assert cable.cuts == [] and b"trying again" in done.stderr
    assert busy.mirrored() == busy.indexed() and strays(database) == 0


def test_sync_outlasts_a_kill_of_itself_the_daemon_or_the_server(busy, database):
    def is_current():
        busy.run("wait")
        wanted = busy.indexed()
        return until(lambda: busy.mirrored() == wanted)

    with busy.syncing():
        until(busy.mirrored)
    with busy.syncing() as first, busy.syncing() as second:
        assert is_current()
        busy.kill()
        busy.watch(busy.photos)
        assert is_current()

        database.server.crash()
        try:
            busy.run("forget", "/archive/5.jpg")
            until(lambda: "database: " in first.said())
        finally:
            database.server.start()
        assert is_current() and first.poll() is None and second.poll() is None
    assert len(busy.mirrored()) == 2106 and strays(database) == 0


def test_sync_leaves_a_stopped_daemon_stopped(laptop_and_nas):
    laptop, _ = laptop_and_nas
    draw(laptop.photos / "a.jpg", 1)
    laptop.watch(laptop.photos)
    with laptop.syncing() as sync:
        until(laptop.mirrored)
        # A stop between two of its requests is one that sync does not hear of.
        until(lambda: laptop.close() or "was stopped" in sync.said())
        with pytest.raises(OSError):
            laptop.connect()

        draw(laptop.photos / "b.jpg", 2)
        laptop.run("wait")
        until(lambda: len(laptop.mirrored()) == 2)


def test_the_roles_in_the_docs_may_do_their_own_work_and_no_more(laptop_and_nas, database):
    laptop, _ = laptop_and_nas
    database.sql("CREATE ROLE syncer LOGIN; CREATE ROLE searcher LOGIN;" + sql_in_docs("GRANT"))
    files = draw_many(laptop.photos, 3)
    laptop.env["AKIN_DATABASE"] = database.url("syncer")
    laptop.publish()
    files[2].unlink()
    laptop.publish()

    laptop.env["AKIN_DATABASE"] = database.url("searcher")
    assert [match["path"] for match in laptop.found(files[0])] == [str(files[1])]
    assert "permission denied" in laptop.refusal("sync")


@pytest.fixture
def further_databases(postgres):
    with contextlib.closing(new_server()) as one, contextlib.closing(new_server()) as two:
        yield one.new_database(), two.new_database()


def test_a_catalogue_works_alike_over_two_further_servers(machine, database, further_databases):
    laptop, nas = machine("laptop"), machine("nas")
    script = sql_in_docs("postgres_fdw").replace("user 'akin'", "user 'postgres'")
    for host, further in zip(("db1", "db2"), further_databases, strict=True):
        place = f"'{further.server.folder}', dbname '{further.name}'"
        script = script.replace(f"'{host}', dbname 'photos'", place)
    database.sql(script)
    init = "init", "--server", "one", "--server", "two"
    assert "must have run first" in laptop.refusal(*init)
    for further in further_databases:
        laptop.catalog("init", "--database", further.url())
    assert "in use" in laptop.refusal("init", "--server", "one", "--server", "one")
    laptop.catalog(*init)
    laptop.catalog(*init)
    assert "not on these" in laptop.refusal("init", "--server", "one")
    assert "a part of" in laptop.refusal("sync", "--database", further_databases[0].url())

    files = draw_many(nas.photos, 200)
    example = draw(laptop.photos / "a.jpg", 7, (640, 480))
    laptop.publish()
    nas.publish()
    for options in [], ["--in", nas.photos, "--min-side", 100], ["--by", "color+shape", "-n", 1]:
        found = laptop.found(example, *options)
        assert [(m["relation"], m["score"]) for m in found] == [
            (m["relation"], m["score"]) for m in nas.matches(example, *options)
        ]
    assert (found[0]["host"], found[0]["path"]) == ("nas", str(files[7]))

    # The further servers take a page, and the cursor is not stored.
    [[cursor]] = database.sql("SELECT cursor FROM akin.hosts WHERE name = 'nas'")
    for number, file in enumerate(files[:20]):
        file.unlink() if number % 2 else draw(file, 1000 + number)
    nas.publish()
    database.sql(f"UPDATE akin.hosts SET cursor = '{cursor}' WHERE name = 'nas'")
    further_databases[1].server.crash()
    with nas.syncing("--once") as sync:
        until(lambda: "trying again" in sync.said())
        further_databases[1].server.start()
        assert sync.wait(PATIENCE) == 0

    assert nas.mirrored() == nas.indexed()
    shares = [further.number("SELECT count(*) FROM akin.files") for further in further_databases]
    assert sum(shares) == 191 and min(shares) > 50
    assert list(map(strays, further_databases)) == [0, 0]

    # With more rows than a shortlist has, the servers scan at the same time, and send only theirs.
    nas.import_many(files[20:], 1500, "/archive")
    nas.publish()
    for further in further_databases:
        further.sql("ANALYZE")
    log = database.server.folder / "log"
    start = log.stat().st_size
    explain = "session_preload_libraries=auto_explain auto_explain.log_min_duration=0"
    explain += " auto_explain.log_verbose=on"
    laptop.env["PGOPTIONS"] = " ".join(f"-c {setting}" for setting in explain.split())
    assert laptop.found(example, "--in", "/archive", "--by", "hash")
    plans = log.read_bytes()[start:].decode()
    scans = re.findall(r"(Async )?Foreign Scan.*\n.*\n.*Remote SQL: (.*<~>.*)", plans)
    assert len(scans) == 2 and all(is_async and "LIMIT" in sql for is_async, sql in scans)
