#include <pthread.h>

#include "daemon/ingest/watching.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/rig.hpp"

namespace akind {
namespace {

/// A disk that is full for as long as it is told to be.
struct FillingDisk : Disk {
  void allocate(int file, std::uint64_t offset, std::uint64_t length) override {
    if (is_full) {
      throw std::system_error(ENOSPC, std::generic_category(), "simulated");
    }
    Disk::allocate(file, offset, length);
  }

  std::atomic<bool> is_full = false;
};

/// While it lives, no thread can be started: there is no room for its stack.
class NoThreads {
 public:
  NoThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t vast;
    pthread_attr_init(&vast);
    pthread_attr_setstacksize(&vast, std::size_t{1} << 60);
    pthread_setattr_default_np(&vast);
  }
  NoThreads(const NoThreads&) = delete;
  NoThreads& operator=(const NoThreads&) = delete;
  ~NoThreads() { pthread_setattr_default_np(&usual_); }

 private:
  pthread_attr_t usual_{};
};

struct Running {
  Running() { draw(photos / "a.jpg", 1); }

  void watch_photos() {
    indexer.write([&](Writer& writer) { watch(writer, std::vector<std::string>{photos.path()}); });
  }
  void settle() {
    indexer.settle({"/"}, [](auto, auto) {});
  }

  ScratchFolder home;
  ScratchFolder photos;
  FillingDisk disk;
  Pool pool{1};
  Indexer indexer{disk, home.path(), pool, {}, made_up_attributes()};
};

TEST_CASE_METHOD(Running, "a wait ends once what came before it is searchable") {
  watch_photos();
  for (unsigned seed = 2; seed < 6; ++seed) {
    draw(photos / "inner" / (std::to_string(seed) + ".jpg"), seed);
    settle();
    CHECK(indexer.view()->files().count() == seed);
  }
  CHECK(indexer.activity().decoded == 5);
}

TEST_CASE_METHOD(Running, "on a full disk a wait fails with the cause, and a later one succeeds") {
  disk.is_full = true;
  watch_photos();
  CHECK_THROWS_AS(settle(), Stalled);
  CHECK(indexer.pending() > 0);

  disk.is_full = false;
  settle();
  CHECK(indexer.view()->files().count() == 1);
  CHECK(indexer.activity().problems.empty());
}

TEST_CASE_METHOD(Running, "an indexer that can start no thread says so, and recovers") {
  watch_photos();
  settle();
  {
    const NoThreads none;
    watch_photos();
    for (int attempt = 0; attempt < 3; ++attempt) {
      CHECK_THROWS_WITH(settle(), Catch::Matchers::Predicate<std::string>([](const auto& what) {
                          return what.find("cannot start a thread") != std::string::npos;
                        }));
    }
  }

  draw(photos / "b.jpg", 2);
  settle();
  CHECK(indexer.view()->files().count() == 2);
}

TEST_CASE_METHOD(Running, "a stopped indexer refuses changes instead of hanging") {
  REQUIRE(indexer.stop());
  CHECK_THROWS_AS(settle(), Stopping);
}

}  // namespace
}  // namespace akind
