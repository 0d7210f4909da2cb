#include "daemon/index/feed.hpp"

#include <map>

#include "daemon/ingest/importing.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/faulty_disk.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/rig.hpp"

namespace akind {
namespace {

/// Mirrors the paths of a feed.
struct FeedReader {
  bool take_page(Feed& feed, std::size_t count) {
    const FeedPage page = feed.read(cursor, count, false);
    if (page.starts_over) {
      by_id.clear();
      ++restarts;
    }
    for (const FeedEntry& change : page.changes) {
      by_id.erase(change.id);
      if (change.is_tombstone == 0) {
        by_id[change.id] = page.view->snapshot().path(change.row);
      }
    }
    cursor = page.cursor;
    return page.has_more;
  }

  std::multiset<std::string> follow(Feed& feed) {
    while (take_page(feed, 2)) {
    }
    std::multiset<std::string> paths;
    for (const auto& [id, path] : by_id) {
      paths.insert(path);
    }
    return paths;
  }

  std::string cursor;
  std::map<std::uint64_t, std::string> by_id;
  int restarts = 0;
};

std::multiset<std::string> indexed(const Rig& rig) {
  const std::set<std::string> paths = rig.paths();
  return {paths.begin(), paths.end()};
}

void upload(Rig& rig, const std::string& path, std::uint64_t seed) {
  import_files(rig.writer, {{path, 1, 1, {seed, seed}, values_from(seed)}});
}

void forget(Rig& rig, const std::string& path) {
  forget_imports(rig.writer, {path});
}

TEST_CASE("only a reader that has missed more removals than are kept starts over") {
  const ScratchFolder home;
  Rig rig(home.path());
  Feed feed(
      Disk::real(), home / "short", [&] { return rig.store.view(); }, 4);
  for (const char* path : {"/a", "/b", "/c"}) {
    upload(rig, path, 1);
  }
  FeedReader steady;
  FeedReader asleep;
  asleep.follow(feed);
  forget(rig, "/a");

  for (std::uint64_t turn = 0; turn < 12; ++turn) {
    upload(rig, "/brief", 2);
    steady.follow(feed);
    forget(rig, "/brief");
    REQUIRE(steady.follow(feed) == indexed(rig));
  }
  upload(rig, "/d", 3);
  FeedReader late;
  CHECK(late.follow(feed) == indexed(rig));
  CHECK(asleep.follow(feed) == indexed(rig));
  CHECK(std::tuple(steady.restarts, late.restarts, asleep.restarts) == std::tuple(0, 0, 1));
}

TEST_CASE("after a power cut at any step, a reader goes on from its cursor") {
  const ScratchFolder home;
  FaultyDisk disk(home.path());
  Rig rig(home.path(), standard_attributes(), disk);
  upload(rig, "/a", 1);
  upload(rig, "/b", 2);
  FeedReader reader;
  reader.follow(rig.store.feed());

  int cuts = 0;
  disk.on_step = [&] {
    disk.after_power_cuts([&](const ScratchFolder& copy) {
      Rig again(copy.path());
      again.upkeep.prepare();
      FeedReader resumed = reader;
      REQUIRE(resumed.follow(again.store.feed()) == indexed(again));
      REQUIRE(resumed.restarts == 0);
      ++cuts;
    });
  };
  upload(rig, "/c", 3);
  reader.follow(rig.store.feed());
  forget(rig, "/a");
  reader.follow(rig.store.feed());
  CHECK(cuts > 10);
}

TEST_CASE("a feed that cannot be written gives nothing out, and erases all the same") {
  const ScratchFolder home;
  const ScratchFolder full;
  FaultyDisk disk(full.path());
  Rig rig(home.path());
  Feed feed(disk, full / "feed", [&] { return rig.store.view(); });
  const auto fail_next_call = [&] {
    disk.calls = 0;
    disk.failing_call = 0;
    disk.fault = ENOSPC;
  };
  FeedReader reader;
  upload(rig, "/a", 1);
  reader.follow(feed);

  upload(rig, "/b", 2);
  fail_next_call();
  REQUIRE_THROWS_AS(reader.follow(feed), std::system_error);
  REQUIRE(reader.follow(feed) == indexed(rig));
  REQUIRE(reader.restarts == 0);

  forget(rig, "/a");
  fail_next_call();
  feed.erase_traces();
  CHECK(std::filesystem::is_empty(full.path()));
  CHECK(reader.follow(feed) == indexed(rig));
  CHECK(reader.restarts == 1);
}

}  // namespace
}  // namespace akind
