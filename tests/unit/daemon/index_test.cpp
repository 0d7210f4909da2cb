#include <fcntl.h>

#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/faulty_disk.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {
namespace {

Contents reopened(const std::filesystem::path& path) {
  return contents_of(*IndexFile::open(Disk::real(), path, Schema()).snapshot());
}

void require_survives_power_cut(FaultyDisk& disk, const IndexWorkload& workload) {
  CAPTURE(disk.calls);
  disk.after_power_cuts([&](const ScratchFolder& copy) {
    REQUIRE(workload.possible.contains(reopened(copy / "index")));
  });
}

TEST_CASE("random commits and compactions leave what a plain model does") {
  const ScratchFolder scratch;
  FaultyDisk disk(scratch.path());
  IndexWorkload workload(disk, scratch / "index", 1);

  for (int step = 0; step < 120; ++step) {
    const auto before = workload.index.snapshot();
    const Contents held_before = workload.acknowledged;
    workload.step(40);

    REQUIRE(contents_of(*workload.index.snapshot()) == workload.acknowledged);
    REQUIRE(reopened(scratch / "index") == workload.acknowledged);
    REQUIRE(contents_of(*before) == held_before);
  }
}

TEST_CASE("a power cut at any step leaves a whole commit, no older than the last acknowledged") {
  const ScratchFolder scratch;
  FaultyDisk disk(scratch.path());
  IndexWorkload workload(disk, scratch / "index", GENERATE(2, 3));
  disk.on_step = [&] { require_survives_power_cut(disk, workload); };

  for (int step = 0; step < 10; ++step) {
    workload.step(3);
    disk.on_step();
  }
}

TEST_CASE("any one call may fail, and the writer carries on with nothing lost") {
  const int fault = GENERATE(ENOSPC, EIO, FaultyDisk::kShortWrite);

  int failures = 0;
  for (int failing = 0, calls = 1; failing < calls; ++failing) {
    CAPTURE(fault, failing);
    const ScratchFolder scratch;
    FaultyDisk disk(scratch.path());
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
            require_survives_power_cut(disk, workload);
          }
        };
      }
      REQUIRE(contents_of(*workload.index.snapshot()) == workload.acknowledged);
    }
    require_survives_power_cut(disk, workload);
    REQUIRE_FALSE(std::filesystem::exists(draft_of(scratch / "index")));
    calls = failing == 0 ? disk.calls : std::max(calls, disk.calls);
  }
  CHECK((failures > 0) == (fault != FaultyDisk::kShortWrite));
}

TEST_CASE("a changed byte is noticed, or was one that nothing reads") {
  const ScratchFolder scratch;
  FaultyDisk disk(scratch.path());
  IndexWorkload workload(disk, scratch / "index", 4);
  for (int step = 0; step < 5; ++step) {
    workload.step(4);
  }
  workload.index.commit(workload.index.snapshot()->next_batch(), 1);
  const std::string sound = scratch.read("index");

  std::vector<std::size_t> used{9, 20, 100, kSlotBytes + 9, kSlotBytes + 17, kSlotBytes + 100};
  const std::size_t in_header = used.size();
  std::mt19937 random(5);
  for (const StoredColumn& place : workload.index.snapshot()->header().columns) {
    for (int sample = 0; sample < 12 && place.used > 0; ++sample) {
      used.push_back(place.extents[0].offset() +
                     random() % std::min(place.used, place.extents[0].bytes()));
    }
  }

  std::size_t noticed = 0;
  for (std::size_t at = 0; at < used.size(); ++at) {
    CAPTURE(used[at]);
    std::string bytes = sound;
    bytes[used[at]] ^= 1 << random() % 8;
    if (at < in_header) {
      REQUIRE(reopened(scratch.write("damaged", bytes)) == workload.acknowledged);
      continue;
    }
    try {
      const Contents found = reopened(scratch.write("damaged", bytes));
      REQUIRE(found == workload.acknowledged);
    } catch (const DamagedIndex&) {
      ++noticed;
    }
  }
  CHECK(noticed > used.size() / 3);
  for (const std::size_t length :
       {std::size_t{0}, std::size_t{50}, kHeaderBytes, sound.size() - 1}) {
    REQUIRE_THROWS_AS(reopened(scratch.write("damaged", sound.substr(0, length))), DamagedIndex);
  }
}

TEST_CASE("a file cut short under its readers is damage, not a crash") {
  const ScratchFolder scratch;
  FaultyDisk disk(scratch.path());
  IndexWorkload workload(disk, scratch / "index", 6);
  while (workload.acknowledged.empty()) {
    workload.step(10);
  }

  std::filesystem::resize_file(scratch / "index", kHeaderBytes);

  CHECK_THROWS_AS(contents_of(*workload.index.snapshot()), DamagedIndex);
}

TEST_CASE("growing in small steps wastes little and keeps the header small") {
  const ScratchFolder scratch;
  IndexFile index = IndexFile::create(Disk::real(), scratch / "index", Schema());

  index.rewrite(Schema(), {}, [&](Batch& batch) {
    batch.add({kTopFolder, "picture.jpg", {}, batch.add({1, 1}, values_from(1))});
    return batch.first_file() + 1 < 5000;
  });

  CHECK(std::filesystem::file_size(scratch / "index") <= 5000 * 4300);
  CHECK(index.snapshot()->header().serialize().size() < kSlotBytes / 2);
}

TEST_CASE("the pictures of any set of files are those that a plain loop finds") {
  const ScratchFolder scratch;
  IndexFile index = IndexFile::create(Disk::real(), scratch / "index", Schema());
  std::mt19937 random(7);
  Batch batch = index.snapshot()->next_batch();
  for (std::uint64_t file = 0; file < 2000; ++file) {
    const bool is_twin = file > 0 && random() % 100 == 0;
    batch.add({kTopFolder,
               "a",
               {},
               is_twin ? static_cast<PictureRow>(random() % batch.pictures().size())
                       : batch.add({file, 0}, {})});
  }
  index.commit(batch, 1);
  const Snapshot& snapshot = *index.snapshot();

  for (const unsigned share : {1, 2, 50}) {
    sig::RowSet files(snapshot.files(), false);
    sig::RowSet expected(snapshot.pictures(), false);
    for (FileRow row = 0; row < snapshot.files(); ++row) {
      if (random() % share == 0) {
        files.insert(row);
        expected.insert(snapshot.file(row).picture);
      }
    }
    CHECK(snapshot.pictures_of(files).members() == expected.members());
  }
}

}  // namespace
}  // namespace akind
