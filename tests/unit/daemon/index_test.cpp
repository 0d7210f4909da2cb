#include <fcntl.h>

#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/faulty_disk.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {
namespace {

Holdings reopened(const std::filesystem::path& path) {
  return holdings_of(*IndexFile::open(Disk::real(), path).snapshot());
}

void require_survives_power_cut(FaultyDisk& disk, const IndexWorkload& workload,
                                const ScratchFolder& scratch) {
  for (const Unsynced unsynced : {Unsynced::kKept, Unsynced::kDropped, Unsynced::kTorn}) {
    CAPTURE(disk.calls, unsynced);
    const Holdings found = reopened(scratch.write("after", disk.after_power_cut(unsynced)));
    REQUIRE(workload.possible.contains(found));
  }
}

TEST_CASE("random commits and compactions leave what a plain model does") {
  const ScratchFolder scratch;
  FaultyDisk disk;
  IndexWorkload workload(disk, scratch / "index", 1);

  for (int step = 0; step < 120; ++step) {
    const auto before = workload.index.snapshot();
    const Holdings held_before = workload.acknowledged;
    workload.step(40);

    REQUIRE(holdings_of(*workload.index.snapshot()) == workload.acknowledged);
    REQUIRE(reopened(scratch / "index") == workload.acknowledged);
    REQUIRE(holdings_of(*before) == held_before);
  }
}

TEST_CASE("a power cut at any step leaves a whole commit, no older than the last acknowledged") {
  const ScratchFolder scratch;
  FaultyDisk disk;
  IndexWorkload workload(disk, scratch / "index", GENERATE(2, 3));
  disk.on_step = [&] { require_survives_power_cut(disk, workload, scratch); };

  for (int step = 0; step < 10; ++step) {
    workload.step(3);
    disk.on_step();
  }
}

TEST_CASE("any one call may fail, and the writer carries on with nothing lost") {
  const int fault = GENERATE(ENOSPC, EIO, FaultyDisk::kShortWrite);
  const ScratchFolder scratch;

  int failures = 0;
  for (int failing = 0, calls = 1; failing < calls; ++failing) {
    CAPTURE(fault, failing);
    FaultyDisk disk;
    IndexWorkload workload(disk, scratch / "index", 8);
    disk.calls = 0;
    disk.failing_call = failing;
    disk.fault = fault;

    for (int step = 0; step < 4; ++step) {
      try {
        workload.step(2);
      } catch (const std::system_error&) {
        ++failures;
        // What a failure leaves behind shows when the power goes during the next write.
        disk.on_step = [&] {
          if (disk.calls <= failing + 8) {
            require_survives_power_cut(disk, workload, scratch);
          }
        };
      }
      REQUIRE(holdings_of(*workload.index.snapshot()) == workload.acknowledged);
    }
    require_survives_power_cut(disk, workload, scratch);
    REQUIRE_FALSE(std::filesystem::exists(draft_of(scratch / "index")));
    calls = failing == 0 ? disk.calls : std::max(calls, disk.calls);
    // Four steps of this seed hold a compaction as well as commits.
    REQUIRE(workload.index.snapshot()->header().commit < 5);
  }
  CHECK((failures > 0) == (fault != FaultyDisk::kShortWrite));
}

TEST_CASE("a changed byte is noticed, or was one that nothing reads") {
  const ScratchFolder scratch;
  FaultyDisk disk;
  IndexWorkload workload(disk, scratch / "index", 4);
  for (int step = 0; step < 5; ++step) {
    workload.step(4);
  }
  workload.index.commit(workload.index.snapshot()->next_batch());
  const std::string sound = scratch.read("index");

  std::vector<std::size_t> used{9, 20, 100, kSlotBytes + 9, kSlotBytes + 17, kSlotBytes + 100};
  const std::size_t in_header = used.size();
  std::mt19937 random(5);
  for (const ColumnPlace& place : workload.index.snapshot()->header().columns) {
    for (int sample = 0; sample < 12; ++sample) {
      used.push_back(place.extents[0].offset() +
                     random() % std::min(place.used, place.extents[0].bytes()));
    }
  }

  for (std::size_t at = 0; at < used.size(); ++at) {
    CAPTURE(used[at]);
    std::string bytes = sound;
    bytes[used[at]] ^= 1 << random() % 8;
    if (at < in_header) {
      REQUIRE(reopened(scratch.write("damaged", bytes)) == workload.acknowledged);
    } else {
      REQUIRE_THROWS_AS(reopened(scratch.write("damaged", bytes)), DamagedIndex);
    }
  }
  for (const std::size_t length :
       {std::size_t{0}, std::size_t{50}, kHeaderBytes, sound.size() - 1}) {
    REQUIRE_THROWS_AS(reopened(scratch.write("damaged", sound.substr(0, length))), DamagedIndex);
  }
}

TEST_CASE("a file cut short under its readers is damage, not a crash") {
  const ScratchFolder scratch;
  FaultyDisk disk;
  IndexWorkload workload(disk, scratch / "index", 6);
  while (workload.acknowledged.empty()) {
    workload.step(10);
  }

  std::filesystem::resize_file(scratch / "index", kHeaderBytes);

  CHECK_THROWS_AS(holdings_of(*workload.index.snapshot()), DamagedIndex);
}

TEST_CASE("growing in small steps wastes little and keeps the header small") {
  const ScratchFolder scratch;
  IndexFile index = IndexFile::create(Disk::real(), scratch / "index", {1, 1});
  const Entry entry = entry_from(1);

  index.rewrite({1, 1}, 0, [&](Batch& batch) {
    batch.add(entry);
    return batch.first_row() + 1 < 5000;
  });

  CHECK(std::filesystem::file_size(scratch / "index") <= 5000 * 4096);
  CHECK(index.snapshot()->header().serialize().size() < kSlotBytes / 3);
}

}  // namespace
}  // namespace akind
