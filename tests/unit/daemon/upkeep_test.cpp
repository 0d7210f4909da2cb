#include "daemon/ingest/watching.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/rig.hpp"

namespace akind {
namespace {

constexpr std::int64_t kHour = 3600;
constexpr std::int64_t kYear = 365 * 24 * kHour;

void pass(Rig& rig, std::int64_t seconds) {
  rig.date += seconds;
  rig.upkeep.wake();
  rig.settle();
}

bool is_stored(const ScratchFolder& home, const std::string& name) {
  return home.read("index").find(name) != std::string::npos;
}

TEST_CASE("a borrowed folder is erased after a day unused, even if the clock was far ahead") {
  const std::int64_t error = GENERATE(std::int64_t{0}, kYear);
  const ScratchFolder home;
  const ScratchFolder photos;
  draw(photos / "a-secret.jpg", 1);
  Rig rig(home.path());
  rig.date += error;
  borrow(rig.writer, std::vector<std::string>{photos.path()});
  rig.settle();

  pass(rig, -error);
  pass(rig, 23 * kHour);
  CHECK(is_stored(home, "a-secret"));
  pass(rig, kHour);
  CHECK_FALSE(is_stored(home, "a-secret"));
  CHECK(rig.store.roots().by_path.empty());
}

TEST_CASE("using a borrowed folder keeps it for another day") {
  const ScratchFolder home;
  const ScratchFolder photos;
  draw(photos / "a-secret.jpg", 1);
  Rig rig(home.path());

  for (int use = 0; use < 3; ++use) {
    borrow(rig.writer, std::vector<std::string>{photos.path()});
    pass(rig, 20 * kHour);
  }
  CHECK(is_stored(home, "a-secret"));
  CHECK(rig.pipeline.decoded() == 1);
}

TEST_CASE("a deleted picture is erased within a day, even if the clock was far ahead") {
  const std::int64_t error = GENERATE(std::int64_t{0}, kYear);
  const ScratchFolder home;
  const ScratchFolder photos;
  draw(photos / "a-secret.jpg", 1);
  draw(photos / "kept.jpg", 2);
  Rig rig(home.path());
  rig.watch(photos.path());
  rig.date += error;
  std::filesystem::remove(photos / "a-secret.jpg");
  rig.settle();
  REQUIRE(is_stored(home, "a-secret"));

  pass(rig, 24 * kHour - error);

  CHECK_FALSE(is_stored(home, "a-secret"));
  CHECK(rig.store.snapshot()->pictures() == 1);
}

TEST_CASE("a disk too full for the lookups holds up no indexing, and keeps no draft of them") {
  struct FullForLookups : Disk {
    FileDescriptor create(const std::filesystem::path& path) override {
      FileDescriptor file = Disk::create(path);
      drafts += path.filename() == "lookups.new" ? 1 : 0;
      return file;
    }
    std::size_t write(int file, std::string_view bytes, std::uint64_t offset) override {
      if (std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file)).stem() ==
          "lookups") {
        throw std::system_error(ENOSPC, std::generic_category());
      }
      return Disk::write(file, bytes, offset);
    }
    int drafts = 0;
  } disk;
  const ScratchFolder home;
  const ScratchFolder photos;
  draw(photos / "first.jpg", 1);
  Rig rig(home.path(), standard_attributes(), disk);
  rig.watch(photos.path());

  // So many files with one picture are enough for lookups.
  Catalog& catalog = rig.pipeline.catalog();
  const FolderId folder = catalog.folders().make("/elsewhere", kTopOfImports);
  for (int number = 100'000; number < 117'000; ++number) {
    catalog.put({folder, std::to_string(number), {}, 0});
  }
  rig.pipeline.commit();
  rig.upkeep.finish_lookups();
  draw(photos / "second.jpg", 2);
  rig.settle();
  rig.upkeep.finish_lookups();

  CHECK(disk.drafts == 1);
  CHECK_FALSE(std::filesystem::exists(home / "lookups.new"));
  CHECK(rig.paths().contains(photos / "second.jpg"));
}

TEST_CASE("a changed byte in any column costs only its own row") {
  const ScratchFolder home;
  const ScratchFolder photos;
  for (unsigned seed = 0; seed < 6; ++seed) {
    draw(photos / (std::to_string(seed) + ".jpg"), seed);
  }
  Rig(home.path()).watch(photos.path());
  const std::string sound = home.read("index");

  for (const StoredColumn& column : Header::parse(sound, sound.size()).columns) {
    CAPTURE(column.name);
    if (column.name == "journal" || column.used == 0) {
      continue;
    }
    std::string bytes = sound;
    bytes[column.extents[0].offset() + column.used - 1] ^= 4;
    home.write("index", bytes);
    Rig rig(home.path());

    REQUIRE_THROWS_AS(rig.upkeep.prepare(), DamagedIndex);
    rig.store.repair([] {});
    CHECK(rig.paths().size() >= 5);
    rig.settle();

    CHECK(rig.paths().size() == 6);
    CHECK(rig.pipeline.decoded() <= 1);
    CHECK(DamagedRows::find(*rig.store.snapshot()).empty());
  }
}

}  // namespace
}  // namespace akind
