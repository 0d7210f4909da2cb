#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/rig.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

TEST_CASE("identical files share one picture, which is decoded once") {
  const ScratchFolder home;
  const ScratchFolder photos;
  for (int copy = 0; copy < 10; ++copy) {
    draw(photos / (std::to_string(copy) + ".jpg"), 1);
  }
  Rig rig(home.path());

  rig.watch(photos.path());

  CHECK(rig.paths().size() == 10);
  CHECK(rig.store.snapshot()->pictures() == 1);
  CHECK(rig.pipeline.decoded() == 1);
}

TEST_CASE("a file that is renamed or linked is not decoded, and one that is edited is") {
  const ScratchFolder home;
  const ScratchFolder photos;
  draw(photos / "a.jpg", 1);
  Rig rig(home.path());
  rig.watch(photos.path());

  fs::rename(photos / "a.jpg", photos / "b.jpg");
  fs::create_hard_link(photos / "b.jpg", photos / "c.jpg");
  rig.settle();
  CHECK(rig.paths() == std::set<std::string>{photos / "b.jpg", photos / "c.jpg"});
  CHECK(rig.pipeline.decoded() == 1);

  draw(photos / "b.jpg", 2);
  rig.settle();
  CHECK(rig.pipeline.decoded() == 2);
  const Snapshot& snapshot = *rig.store.snapshot();
  CHECK(snapshot.pictures_of(snapshot.live()).count() == 1);
}

TEST_CASE("files that cannot be read are listed with the reason, and equal ones are tried once") {
  const ScratchFolder home;
  const ScratchFolder photos;
  photos.write("a.jpg", "\xff\xd8\xff\xe0 and then nonsense");
  photos.write("b.jpg", photos.read("a.jpg"));
  photos.write("notes.txt", "no picture");
  Rig rig(home.path());

  rig.watch(photos.path());

  REQUIRE(rig.store.view()->skipped().size() == 2);
  CHECK_FALSE(rig.store.snapshot()->file(0).reason.empty());
  CHECK(rig.pipeline.decoded() == 1);
}

TEST_CASE("a file that changes while it is read ends as what it became") {
  const ScratchFolder home;
  const ScratchFolder photos;
  const ScratchFolder other_home;
  Rig rig(home.path());
  rig.watch(photos.path());

  for (unsigned seed = 0; seed < 30; ++seed) {
    draw(photos / "a.jpg", seed);
    for (unsigned step = 0; step < seed; ++step) {
      rig.step();
    }
  }
  rig.settle();

  Rig fresh(other_home.path());
  fresh.watch(photos.path());
  const auto content_of = [](const Snapshot& snapshot) {
    return snapshot.content(snapshot.file(snapshot.live().members().at(0)).picture);
  };
  CHECK(content_of(*rig.store.snapshot()) == content_of(*fresh.store.snapshot()));
}

}  // namespace
}  // namespace akind
