#include "daemon/index/files_by_picture.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/rig.hpp"

namespace akind {
namespace {

/// An index of `count` pictures in each of the folders a and b, with the standard attributes.
void index_pictures(const ScratchFolder& home, const ScratchFolder& photos, unsigned count) {
  for (unsigned seed = 0; seed < 2 * count; ++seed) {
    draw(photos / (seed % 2 == 0 ? "a" : "b") / (std::to_string(seed) + ".jpg"), seed);
  }
  Rig(home.path()).watch(photos.path());
}

std::size_t filled(const Rig& rig) {
  return rig.store.snapshot()->present(length_attribute().id).count();
}

TEST_CASE(
    "an attribute that is added to an existing index is filled, and no row is written again") {
  const ScratchFolder home;
  const ScratchFolder photos;
  index_pictures(home, photos, 5);
  Rig rig(home.path(), made_up_attributes());
  const std::shared_ptr<const Snapshot> before = rig.store.snapshot();
  REQUIRE(rig.paths().size() == 10);
  REQUIRE(filled(rig) == 0);

  rig.settle();

  const Snapshot& snapshot = *rig.store.snapshot();
  CHECK(snapshot.generation() == before->generation());
  CHECK(snapshot.files() == 10);
  CHECK(snapshot.pictures() == 10);
  CHECK(rig.pipeline.decoded() == 0);
  for (const FileRow row : snapshot.live().members()) {
    const FileEntry file = snapshot.file(row);
    CHECK(snapshot.get(file.picture, length_attribute()) == file.stamp.size);
    CHECK(snapshot.get(file.picture, Attribute<std::uint64_t>{length_attribute().id + 1}) ==
          file.stamp.size);
  }
  CHECK(before->present(length_attribute().id).empty());
}

TEST_CASE("the filler takes the folder that is asked about first, and resumes where it was ended") {
  const ScratchFolder home;
  const ScratchFolder photos;
  index_pictures(home, photos, 200);
  std::size_t done = 0;
  {
    Rig rig(home.path(), attributes_with_length());
    const std::vector<std::string> asked{photos / "a"};
    const Epoch epoch = rig.pipeline.catch_up(asked);
    do {
      rig.pipeline.work(asked);
    } while (rig.pipeline.holds(epoch, asked));
    rig.pipeline.commit();

    const Snapshot& snapshot = *rig.store.snapshot();
    const auto lacking = snapshot.pictures_of(rig.store.view()->files(asked)) -
                         snapshot.present(length_attribute().id);
    CHECK(lacking.empty());
    done = filled(rig);
    REQUIRE(done < 400);
  }

  Rig rig(home.path(), attributes_with_length());
  rig.settle();
  CHECK(filled(rig) == 400);
  CHECK(rig.pipeline.files_done() == 400 - done);
}

TEST_CASE("values of an earlier revision serve until they are made again, for all their files") {
  const ScratchFolder home;
  const ScratchFolder photos;
  draw(photos / "twin.jpg", 0);
  index_pictures(home, photos, 2);
  Attributes revised = standard_attributes();
  ++revised[attribute::kAppearance.id].revision;
  Rig rig(home.path(), revised);
  const std::set<std::string> before = rig.paths();
  REQUIRE(before.size() == 5);

  rig.settle();

  const Snapshot& snapshot = *rig.store.snapshot();
  const sig::RowSet pictures = snapshot.pictures_of(snapshot.live());
  CHECK(rig.paths() == before);
  CHECK(rig.pipeline.decoded() == 4);
  CHECK(pictures.count() == 4);
  CHECK((pictures - snapshot.current(attribute::kAppearance.id)).empty());
}

TEST_CASE("a picture is filled from any of its files, and one that is away holds up nobody") {
  const ScratchFolder home;
  const ScratchFolder photos;
  const ScratchFolder drive;
  draw(drive / "in" / "twin.jpg", 0);
  draw(drive / "in" / "own.jpg", 99);
  Rig(home.path()).watch(drive / "in");
  index_pictures(home, photos, 1);
  std::filesystem::rename(drive / "in", drive / "away");
  Rig rig(home.path(), attributes_with_length());

  rig.settle();
  CHECK(filled(rig) == 2);
  CHECK(rig.pipeline.pending() == 0);

  std::filesystem::rename(drive / "away", drive / "in");
  rig.settle();
  CHECK(filled(rig) == 3);
}

}  // namespace
}  // namespace akind
