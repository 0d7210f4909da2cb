#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <random>

#include "client/tidy/moves.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

using namespace akin;

namespace {

namespace fs = std::filesystem;

/// Real files, and a folder that they are moved to.
struct Tidying : akind::ScratchFolder {
  /// Writes a file, and describes it as the daemon would.
  Match indexed(const std::string& name, const std::string& bytes) const {
    struct stat facts {};
    REQUIRE(stat(write(name, bytes).c_str(), &facts) == 0);
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());

    Match file;
    file.path = path() / name;
    file.size = bytes.size();
    file.modified = facts.st_mtim.tv_sec * 1'000'000'000 + facts.st_mtim.tv_nsec;
    file.content = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
    return file;
  }

  tidy::Report carry_out(const std::vector<tidy::Plan>& plans) const {
    const auto put = [this](const Path& file) {
      Path moved = file.native() + ".moved";
      fs::rename(file, moved);
      after_move(file);
      return moved;
    };
    return tidy::carry_out(plans, {put, take_back}, [](const Progress& /*progress*/) {});
  }

  std::function<void(const Path&)> after_move = [](const Path& /*file*/) {};
  std::function<void(const tidy::Move&)> take_back = [](const tidy::Move& move) {
    fs::rename(move.destination, move.original);
  };
};

void overwrite_keeping_size_and_date(const Path& path) {
  const auto date = last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out).put('!');
  last_write_time(path, date);
}

}  // namespace

TEST_CASE_METHOD(Tidying, "whatever befalls a kept file during a move, its group comes back") {
  const std::vector<std::function<void(const Path&)>> harms = {
      [](const Path& path) { fs::remove(path); }, [](const Path& path) { resize_file(path, 1); },
      [](const Path& path) {
        fs::remove(path);
        mkfifo(path.c_str(), S_IRWXU);
      },
      overwrite_keeping_size_and_date};

  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    tidy::Plan harmed{{indexed("kept", "picture")}, {}};
    for (std::size_t count = 1 + random() % 4; count > 0; --count) {
      harmed.unwanted.push_back(indexed(std::to_string(count), random() % 2 ? "picture" : "copy"));
    }
    const tidy::Plan sound{{indexed("other", "scene")}, {indexed("other copy", "scene")}};
    const std::size_t fatal = random() % harmed.unwanted.size();
    after_move = [&](const Path& file) {
      if (file == harmed.unwanted[fatal].path) {
        harms[round % harms.size()](harmed.kept[0].path);
      }
    };

    const tidy::Report report = carry_out({harmed, sound});
    REQUIRE(std::ranges::all_of(harmed.unwanted, [](auto& file) { return exists(file.path); }));
    REQUIRE(report.put_back == fatal + 1);
    REQUIRE(report.problems.size() == 1);
    REQUIRE(report.moved.size() == 1);
    REQUIRE(report.moved[0].original == sound.unwanted[0].path);
  }
}

TEST_CASE_METHOD(Tidying, "a second kept file is guarded against its other name too") {
  const tidy::Plan plan{{indexed("first", "whole"), indexed("crop", "part")},
                        {indexed("alias", "part")}};
  after_move = [&](const Path& /*file*/) { fs::remove(plan.kept[1].path); };
  CHECK(carry_out({plan}).put_back == 1);
  CHECK(read("alias") == "part");
}

TEST_CASE_METHOD(Tidying, "a file that cannot come back is named first, and can still be undone") {
  const tidy::Plan plan{{indexed("kept", "picture")}, {indexed("alias", "picture")}};
  after_move = [&](const Path& /*file*/) { fs::remove(plan.kept[0].path); };
  take_back = [](const tidy::Move& /*move*/) { throw Error(ErrorCode::kDenied, "read-only"); };

  const tidy::Report report = carry_out({plan});
  CHECK(report.problems.at(0).find("alias.moved: read-only") != std::string::npos);
  CHECK(report.moved.size() == 1);
}

TEST_CASE_METHOD(Tidying, "nothing moves where it is plain beforehand that it would be a loss") {
  tidy::Plan plan{{indexed("kept", "picture")}, {indexed("unwanted", "copy")}};
  SECTION("no file is kept") {
    plan.kept.clear();
  }
  SECTION("the kept file was edited") {
    overwrite_keeping_size_and_date(plan.kept[0].path);
  }
  SECTION("the unwanted file was edited") {
    overwrite_keeping_size_and_date(plan.unwanted[0].path);
  }
  SECTION("the kept file is a link to the unwanted one") {
    plan.kept[0] = plan.unwanted[0];
    plan.kept[0].path = path() / "link";
    create_symlink(plan.unwanted[0].path, plan.kept[0].path);
  }

  after_move = [](const Path& file) { FAIL("moved " << file); };
  CHECK(carry_out({plan}).problems.size() == 1);
}

TEST_CASE("only a redundant file whose first file stays goes without a warning") {
  Match file;
  file.path = "/p/b.jpg";
  CHECK(tidy::loss_of(file, /*keeps_first=*/false).has_value());

  file.redundant = true;
  CHECK_FALSE(tidy::loss_of(file, /*keeps_first=*/true).has_value());
  CHECK(tidy::loss_of(file, /*keeps_first=*/false).has_value());

  file.redundant = false;
  file.has = {"unchecked"};
  CHECK(tidy::loss_of(file, /*keeps_first=*/true) == "b.jpg is not proved redundant.");
  file.has = {"unchecked", "crop", "caption"};
  CHECK(tidy::loss_of(file, /*keeps_first=*/true) == "b.jpg has its own: crop, caption.");
}
