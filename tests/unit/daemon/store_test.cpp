#include "daemon/ingest/store.hpp"

#include "daemon/ingest/extractor.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {
namespace {

/// An index of one picture in the watched folder /p, made by `makers`.
void write_instance(const ScratchFolder& scratch, Makers makers, Entry entry) {
  IndexFile index = IndexFile::create(Disk::real(), scratch / "index", makers);
  Batch batch = index.snapshot()->next_batch();
  batch.put(1, {{.has_rows = 1}, "p"});
  entry.folder = 1;
  batch.add(entry);
  index.commit(batch);
  scratch.write("folders", Roots{{{"/p", {}}}}.serialize());
}

TEST_CASE("codes of another model are not searched until they are made anew from the descriptors") {
  const ScratchFolder scratch;
  Entry entry = entry_from(1);
  const sig::Codes right = std::exchange(entry.codes, {});
  write_instance(scratch, {extractor_version(), 1234}, entry);
  const Exclusions exclusions;
  Store store(Disk::real(), scratch.path(), exclusions);
  REQUIRE(store.is_outdated());
  REQUIRE(store.view()->shown.empty());

  store.compact([] {});

  REQUIRE(store.view()->shown.count() == 1);
  CHECK(store.snapshot()->entry(0).codes.embedding == right.embedding);
}

TEST_CASE("signatures of another extractor are never searched, and their rows wait as stale") {
  const ScratchFolder scratch;
  write_instance(scratch, {1234, sig::Model::built_in()->id()}, entry_from(1));
  const Exclusions exclusions;
  Store store(Disk::real(), scratch.path(), exclusions);
  REQUIRE(store.view()->shown.empty());

  store.compact([] {});

  CHECK_FALSE(store.is_outdated());
  CHECK(store.view()->shown.empty());
  CHECK(store.snapshot()->path(0) == "/p/picture-1");
  CHECK(store.snapshot()->facts(0).state == State::kStale);
}

TEST_CASE("a rewrite that is given up leaves the old index in use") {
  const ScratchFolder scratch;
  write_instance(scratch, {extractor_version(), sig::Model::built_in()->id()}, entry_from(1));
  const Exclusions exclusions;
  Store store(Disk::real(), scratch.path(), exclusions);

  CHECK_THROWS(store.compact([] { throw std::runtime_error("given up"); }));

  CHECK(store.view()->shown.count() == 1);
  CHECK_FALSE(std::filesystem::exists(draft_of(scratch / "index")));
}

}  // namespace
}  // namespace akind
