#include "daemon/ingest/importing.hpp"
#include "daemon/ingest/watching.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/faulty_disk.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/rig.hpp"

namespace akind {
namespace {

std::vector<ImportedFile> records(const std::string& folder, std::uint64_t first,
                                  std::size_t count) {
  std::vector<ImportedFile> files;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    files.push_back({folder + "/" + std::to_string(seed), 1, 1, {seed, seed}, values_from(seed)});
  }
  return files;
}

std::size_t files_after_restart(const ScratchFolder& home) {
  Rig rig(home.path());
  rig.upkeep.prepare();
  return contents_of(*rig.store.snapshot()).size();
}

TEST_CASE("a power cut during an import leaves all of it or none, with or without the index") {
  const ScratchFolder home;
  FaultyDisk disk(home.path());
  Rig rig(home.path(), standard_attributes(), disk);
  std::set<std::size_t> possible;
  disk.on_step = [&] {
    disk.after_power_cuts([&](const ScratchFolder& copy) {
      REQUIRE(possible.contains(files_after_restart(copy)));
      std::filesystem::remove(copy / "index");
      REQUIRE(possible.contains(files_after_restart(copy)));
    });
  };

  for (const std::size_t before : {0, 3}) {
    possible = {before, before + 3};
    import_files(rig.writer, records("/far", before + 1, 3));
    possible = {before + 3};
    disk.on_step();
  }
}

TEST_CASE("a power cut while records are forgotten leaves all of them or none") {
  const ScratchFolder home;
  FaultyDisk disk(home.path());
  Rig rig(home.path(), standard_attributes(), disk);
  import_files(rig.writer, records("/far", 1, 3));
  import_files(rig.writer, records("/farther", 4, 2));
  std::set<std::size_t> possible{5, 2};
  disk.on_step = [&] {
    disk.after_power_cuts([&](const ScratchFolder& copy) {
      const std::size_t left = files_after_restart(copy);
      REQUIRE(possible.contains(left));
      std::filesystem::remove(copy / "index");
      REQUIRE(files_after_restart(copy) == left);
    });
  };

  CHECK(forget_imports(rig.writer, std::vector<std::string>{"/far/1", "/farther"}) == 3);
  possible = {2};
  disk.on_step();
}

TEST_CASE("an import that fails adds nothing, then or later") {
  for (int failing = 0, calls = 1; failing < calls; ++failing) {
    CAPTURE(failing);
    const ScratchFolder home;
    FaultyDisk disk(home.path());
    Rig rig(home.path(), standard_attributes(), disk);
    import_files(rig.writer, records("/far", 1, 2));
    disk.calls = 0;
    disk.failing_call = failing;
    disk.fault = ENOSPC;

    REQUIRE_THROWS_AS(import_files(rig.writer, records("/far", 10, 3)), std::system_error);
    rig.settle();
    REQUIRE(rig.paths().size() == 2);
    REQUIRE(files_after_restart(home) == 2);

    disk.calls = 0;
    disk.failing_call = -1;
    import_files(rig.writer, records("/far", 20, 3));
    calls = failing == 0 ? disk.calls : calls;
    std::filesystem::remove(home / "index");
    REQUIRE(files_after_restart(home) == 5);
  }
}

TEST_CASE("the index and the log of imports each restore the other") {
  const ScratchFolder home;
  {
    Rig rig(home.path());
    import_files(rig.writer, records("/far", 1, 4));
  }

  for (const char* lost : {"index", "imports", "index"}) {
    std::filesystem::remove(home / lost);
    Rig rig(home.path());
    rig.settle();
    CHECK(rig.paths().size() == 4);
  }
}

TEST_CASE("a rewrite before the imports are loaded again does not lose them") {
  const ScratchFolder home;
  {
    Rig rig(home.path());
    import_files(rig.writer, records("/far", 1, 4));
  }
  std::filesystem::remove(home / "index");

  Rig(home.path()).store.compact([] {});

  CHECK(files_after_restart(home) == 4);
}

TEST_CASE("importing again takes no room, and what is unwatched leaves the log too") {
  const ScratchFolder home;
  Rig rig(home.path());
  import_files(rig.writer, records("/a-secret", 1, 2));
  import_files(rig.writer, records("/kept", 5, 2));
  const std::string log = home.read("imports");

  import_files(rig.writer, records("/kept", 5, 2));
  CHECK(home.read("imports") == log);

  unwatch(rig.writer, std::vector<akin::Path>{"/a-secret"});
  CHECK((home.read("imports") + home.read("index")).find("a-secret") == std::string::npos);
  std::filesystem::remove(home / "index");
  CHECK(files_after_restart(home) == 2);
}

}  // namespace
}  // namespace akind
