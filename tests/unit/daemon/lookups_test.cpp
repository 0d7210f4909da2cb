#include "daemon/index/lookups.hpp"

#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {
namespace {

std::shared_ptr<const Lookups> write_lookups(const ScratchFolder& home,
                                             const std::shared_ptr<const Snapshot>& snapshot) {
  for (LookupsWriter writer(Disk::real(), home.path(), snapshot); !writer.step();) {
  }
  return Lookups::open(home.path(), *snapshot);
}

/// What every way of looking a row up gives, for every row.
std::vector<std::optional<sig::Row>> looked_up(const Snapshot& snapshot) {
  std::vector<std::optional<sig::Row>> found;
  for (FileRow row = 0; row < snapshot.files(); ++row) {
    const FileEntry file = snapshot.file(row);
    found.push_back(snapshot.find_file(file.stamp, [&](FileRow other) { return other <= row; }));
    found.push_back(snapshot.find_file(file.folder, file.name, [](FileRow) { return true; }));
  }
  for (PictureRow row = 0; row < snapshot.pictures(); ++row) {
    found.push_back(snapshot.find_picture(snapshot.content(row)));
    const FileRows files = FilesByPicture(snapshot, snapshot.live(), std::span(&row, 1))[row];
    found.insert(found.end(), files.begin(), files.end());
  }
  return found;
}

TEST_CASE("rows are found alike with lookups and without, while the index changes") {
  const ScratchFolder home;
  IndexWorkload work(Disk::real(), home / "index", GENERATE(1, 2));
  for (int step = 0; step < 12; ++step) {
    CAPTURE(step);
    work.step(step % 4 == 0 ? 40 : 6);
    const std::shared_ptr<const Snapshot> snapshot = work.index.snapshot();
    const auto scanned = looked_up(snapshot->with_lookups(nullptr));
    REQUIRE(looked_up(*snapshot) == scanned);

    if (LookupsWriter::can_cover(*snapshot)) {
      const auto lookups = write_lookups(home, snapshot);
      REQUIRE(lookups);
      work.index.attach(lookups);
      REQUIRE(looked_up(*work.index.snapshot()) == scanned);
    }
  }
}

TEST_CASE("lookups go on with later commits, but not once a signature is filled in below them") {
  const ScratchFolder home;
  IndexFile index = IndexFile::create(Disk::real(), home / "index", Schema());
  const AttributeId late = attribute::kCopySignature.id;
  const auto add = [&](std::uint64_t seed, bool is_signed) {
    Batch batch = index.snapshot()->next_batch();
    Values values = values_from(seed);
    values.all[late] = is_signed ? values.all[late] : Values::Value();
    const PictureRow picture = batch.add({seed, seed}, values);
    batch.add({kTopFolder, "new", {.inode = seed}, picture});
    batch.add({kTopFolder, "twin", {.inode = seed}, 0});
    index.commit(batch, 1);
  };
  add(1, true);
  add(2, false);
  index.attach(write_lookups(home, index.snapshot()));

  add(3, true);
  REQUIRE(index.snapshot()->lookups() != nullptr);
  CHECK(looked_up(*index.snapshot()) == looked_up(index.snapshot()->with_lookups(nullptr)));
  CHECK(Lookups::open(home.path(), *index.snapshot()));

  Batch batch = index.snapshot()->next_batch();
  batch.fill(1, late, {{2, 2}, values_from(2).all[late]});
  index.commit(batch, 1);
  CHECK(index.snapshot()->lookups() == nullptr);
  CHECK_FALSE(Lookups::open(home.path(), *index.snapshot()));
}

TEST_CASE("lookups that are damaged, cut short or of another index are not used") {
  const ScratchFolder home;
  IndexWorkload work(Disk::real(), home / "index", 3);
  IndexWorkload other(Disk::real(), home / "other", 4);
  work.step(30);
  for (int step = 0; step < 2; ++step) {
    other.step(200);
  }
  const std::shared_ptr<const Snapshot> snapshot = work.index.snapshot();
  work.index.attach(write_lookups(home, snapshot));
  const std::string sound = home.read(Lookups::kFileName);
  REQUIRE(work.index.snapshot()->lookups() != nullptr);
  REQUIRE(other.index.snapshot()->pictures() >= snapshot->pictures());
  CHECK_FALSE(Lookups::open(home.path(), *other.index.snapshot()));

  std::filesystem::resize_file(home / Lookups::kFileName, 100);
  CHECK(work.index.snapshot()->lookups() == nullptr);
  CHECK_FALSE(Lookups::open(home.path(), *snapshot));

  for (const std::size_t place : {std::size_t{4}, sound.size() / 2, sound.size() - 24}) {
    std::string bytes = sound;
    std::fill_n(bytes.begin() + place, std::min<std::size_t>(70'000, bytes.size() - place), 1);
    home.write(Lookups::kFileName, bytes);
    CHECK_FALSE(Lookups::open(home.path(), *snapshot));
  }
}

}  // namespace
}  // namespace akind
