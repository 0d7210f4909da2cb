#include "daemon/index/store.hpp"

#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/faulty_disk.hpp"
#include "tests/unit/daemon/index_workload.hpp"

namespace akind {
namespace {

const Exclusions kNoExclusions;

/// Each live file's path and signature, in one string.
std::set<std::string> rows_of(const Store& store) {
  const Snapshot& snapshot = *store.snapshot();
  std::set<std::string> rows;
  for (const FileRow row : snapshot.live().members()) {
    const FileEntry file = snapshot.file(row);
    std::string text = snapshot.path(row).append(file.reason);
    for (const auto& value :
         (file.picture == kNoRow ? Values() : snapshot.values(file.picture)).all) {
      text += std::to_string(checksum(value.bytes));
    }
    rows.insert(text);
  }
  return rows;
}

void copy_released_home(const ScratchFolder& scratch) {
  std::filesystem::copy(RELEASED_HOME, scratch.path());
}

std::shared_ptr<const sig::Model> other_model(const ScratchFolder& released) {
  return ModelFiles(Disk::real(), released.path()).model();
}

/// An index of one picture in the watched folder /p.
void write_one_picture(const ScratchFolder& scratch) {
  IndexFile index = IndexFile::create(Disk::real(), scratch / "index", Schema());
  Batch batch = index.snapshot()->next_batch();
  batch.put(2, {{.has_rows = 1}, "p"});
  batch.add({2, "picture", {}, batch.add({1, 1}, values_from(1))});
  index.commit(batch, 1);
  scratch.write("folders", Roots{{{"/p", {}}}}.serialize());
}

TEST_CASE(
    "an index of format 1 is searched as it is, and a power cut in its conversion loses nothing") {
  const ScratchFolder scratch;
  copy_released_home(scratch);
  FaultyDisk disk(scratch.path());
  Store store(disk, scratch.path(), kNoExclusions);
  REQUIRE(store.is_outdated());
  REQUIRE(disk.calls == 0);
  REQUIRE(store.view()->files(std::vector<std::string>{"/elsewhere"}).count() == 6);
  const auto before = rows_of(store);
  REQUIRE(before.size() == 32);

  disk.on_step = [&] {
    disk.after_power_cuts([&](const ScratchFolder& copy) {
      Store again(Disk::real(), copy.path(), kNoExclusions);
      REQUIRE(rows_of(again) == before);
      REQUIRE((again.is_outdated() || again.imports().bytes() > 0));
    });
  };
  store.compact([] {});
  disk.on_step();

  CHECK_FALSE(store.is_outdated());
  CHECK(store.problems().empty());
  // Six of the files are imported twins of others.
  CHECK(store.snapshot()->pictures() == 25);
}

TEST_CASE(
    "any one call of the conversion may fail, and the index still answers and converts later") {
  for (int failing = 0, calls = 1; failing < calls; ++failing) {
    CAPTURE(failing);
    const ScratchFolder scratch;
    copy_released_home(scratch);
    FaultyDisk disk(scratch.path());
    Store store(disk, scratch.path(), kNoExclusions);
    const auto before = rows_of(store);
    disk.failing_call = failing;
    disk.fault = ENOSPC;

    CHECK_THROWS_AS(store.compact([] {}), std::system_error);
    REQUIRE(rows_of(store) == before);
    REQUIRE(store.view()->files(std::vector<std::string>{"/elsewhere"}).count() == 6);

    disk.calls = 0;
    disk.failing_call = -1;
    store.compact([] {});
    calls = failing == 0 ? disk.calls : calls;
    REQUIRE(rows_of(Store(Disk::real(), scratch.path(), kNoExclusions)) == before);
  }
}

TEST_CASE("after a power cut or a failure, a model and its labels are both there or neither") {
  const ScratchFolder released;
  copy_released_home(released);
  const auto trained = other_model(released);
  const std::vector<StoredLabels> labels{{"/p/picture", "0 1"}};
  const auto require_both_or_neither = [&](const ScratchFolder& folder) {
    const Store store(Disk::real(), folder.path(), kNoExclusions);
    REQUIRE((store.snapshot()->model().id() == trained->id()) ==
            std::filesystem::exists(folder / "labels.csv"));
  };

  for (int failing = -1, calls = 0; failing < calls; ++failing) {
    CAPTURE(failing);
    const ScratchFolder scratch;
    write_one_picture(scratch);
    FaultyDisk disk(scratch.path());
    Store store(disk, scratch.path(), kNoExclusions);
    disk.failing_call = failing;
    disk.fault = EIO;
    if (failing < 0) {
      disk.on_step = [&] { disk.after_power_cuts(require_both_or_neither); };
    }

    try {
      store.set_model(trained, labels, [] {});
      REQUIRE(scratch.read("labels.csv").find("/p/picture") != std::string::npos);
      store.set_model(sig::Model::built_in(), {}, [] {});
      REQUIRE_FALSE(std::filesystem::exists(scratch / "labels.csv"));
    } catch (const std::system_error&) {
      REQUIRE(failing >= 0);
    }
    calls = failing < 0 ? disk.calls : calls;
    require_both_or_neither(scratch);
  }
}

TEST_CASE("an attribute of another version is absent, even once its old version is back") {
  const ScratchFolder scratch;
  write_one_picture(scratch);
  Attributes other = standard_attributes();
  ++other[attribute::kCopySignature.id].version;

  for (const Attributes& attributes : {other, standard_attributes()}) {
    Store store(Disk::real(), scratch.path(), kNoExclusions, attributes);
    CHECK(store.view()->files().empty());
    store.commit(store.snapshot()->next_batch());
    CHECK(store.view()->files().empty());
    CHECK(store.snapshot()->values(0).has(attribute::kAppearance.id));
  }
}

TEST_CASE("a rewrite that is given up leaves the old index in use") {
  const ScratchFolder scratch;
  write_one_picture(scratch);
  Store store(Disk::real(), scratch.path(), kNoExclusions);

  int steps = 0;
  CHECK_THROWS(
      store.compact([&] { return ++steps < 2 ? void() : throw std::runtime_error("given up"); }));

  CHECK(store.view()->files().count() == 1);
  CHECK_FALSE(std::filesystem::exists(draft_of(scratch / "index")));
}

TEST_CASE("damage to one entry of a log costs no other") {
  const ScratchFolder scratch;
  Log log(Disk::real(), scratch / "log");
  const std::vector<std::string> entries{"first", std::string(9000, 'x'), "third"};
  for (const std::string& entry : entries) {
    log.append(entry, [] {});
  }
  const std::string sound = scratch.read("log");

  for (const std::size_t at : {kPage, kPage + 9, kPage + 20, 2 * kPage + 100}) {
    std::string bytes = sound;
    bytes[at] ^= 0x40;
    scratch.write("log", bytes);
    std::vector<std::string> read;
    CHECK_FALSE(log.read([&](std::string_view entry) { read.emplace_back(entry); }));
    CHECK(read == std::vector{entries[0], entries[2]});
  }
}

}  // namespace
}  // namespace akind
