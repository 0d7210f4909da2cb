#include <sys/stat.h>

#include <random>

#include "client/tidy/moves.hpp"
#include "client/tidy/step_check.hpp"
#include "client/tidy/trash.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

using namespace akin;

namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// Real files, with a trash and an undo log of their own.
struct Tidying : akind::ScratchFolder {
  Tidying() {
    setenv("AKIN_HOME", (path() / ".akin").c_str(), 1);
    setenv("XDG_DATA_HOME", (path() / ".data").c_str(), 1);
    fs::create_directory(path() / "a");
    fs::create_directory(path() / "b");
  }

  /// Writes a file, and describes it as the daemon would.
  Match indexed(const std::string& name, const std::string& bytes,
                std::optional<bool> is_redundant = {}) const {
    const tidy::KnownFile known = tidy::look_at(write(name, bytes)).value_or(tidy::KnownFile());
    Match file;
    file.path = known.path;
    file.size = known.size;
    file.modified = known.modified;
    file.content = tidy::content_of(known);
    file.redundant = is_redundant;
    return file;
  }

  /// The same file in both folders, of which that in "b" is to go.
  tidy::Choice twins(const std::string& name) const {
    return {{indexed("a/" + name, name)}, {indexed("b/" + name, name, true)}};
  }

  void write_twice(const std::string& name) const {
    write("a/" + name, name);
    write("b/" + name, name);
  }

  Names left_in_b() const {
    Names names;
    for (const auto& entry : fs::directory_iterator(path() / "b")) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  static tidy::Report tidy_up(const std::vector<tidy::Choice>& choices) {
    return tidy::carry_out(tidy::make_plan(choices));
  }
};

void overwrite_keeping_size_and_date(const Path& path) {
  const auto date = last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out).put('!');
  last_write_time(path, date);
}

}  // namespace

TEST_CASE_METHOD(Tidying, "companions go with their picture, and come back with it") {
  const Names all{"x.jpg", "x.jpg.xmp", "x.MOV", "x.cr2", "x.cr2.xmp", "x.1.jpg", "x.1.jpg.xmp"};
  std::ranges::for_each(all, [&](const std::string& name) { write_twice(name); });

  const tidy::Report report = tidy_up({twins("x.jpg")});
  CHECK(report.amount().pictures == 1);
  CHECK(left_in_b() == Names{"x.1.jpg", "x.1.jpg.xmp"});
  CHECK(tidy::undo().has_value());
  CHECK(left_in_b() == all);
  CHECK_FALSE(tidy::last_run().has_value());
}

TEST_CASE_METHOD(Tidying, "a sidecar of two pictures goes only with both") {
  write_twice("x.xmp");
  const tidy::Choice jpeg = twins("x.jpg");
  const tidy::Choice png = twins("x.png");
  SECTION("one goes") {
    tidy_up({jpeg});
    CHECK(left_in_b() == Names{"x.png", "x.xmp"});
  }
  SECTION("both go") {
    tidy_up({jpeg, png});
    CHECK(left_in_b().empty());
  }
  SECTION("one has changed") {
    write("b/x.png", "edited");
    tidy_up({jpeg, png});
    CHECK(left_in_b().size() == 3);
  }
}

TEST_CASE_METHOD(Tidying, "a RAW file and its JPEG are not parted") {
  tidy::Choice jpeg = twins("x.jpg");
  tidy::Choice raw = twins("x.nef");
  SECTION("the JPEG stays") {
    jpeg.kept.push_back(std::exchange(jpeg.unwanted, {}).at(0));
  }
  SECTION("the RAW file stays") {
    raw.kept.push_back(std::exchange(raw.unwanted, {}).at(0));
  }
  SECTION("each is kept in another folder") {
    raw = {{indexed("b/x.nef", "x.nef")}, {indexed("a/x.nef", "x.nef", true)}};
  }
  const tidy::Plan plan = tidy::make_plan({jpeg, raw});
  CHECK(plan.steps.empty());
  CHECK_FALSE(plan.left.empty());
}

TEST_CASE_METHOD(Tidying, "a file that the user ticks takes its own sidecar, but no RAW file") {
  write("b/x.xmp", "of both");
  write("b/x.jpg.xmp", "its own");
  write("b/x.dng", "negative");
  tidy_up({{{indexed("a/x.jpg", "whole")}, {indexed("b/x.jpg", "crop", false)}}});
  CHECK(left_in_b() == Names{"x.dng", "x.xmp"});
}

TEST_CASE_METHOD(Tidying, "nothing moves where it is plain beforehand that it would be a loss") {
  write_twice("x.xmp");
  tidy::Choice choice = twins("x.jpg");
  std::function<void()> meanwhile = [] {};
  SECTION("no file is kept") {
    choice.kept.clear();
  }
  SECTION("it is protected") {
    choice.unwanted[0].stays = kStaysProtected;
  }
  SECTION("the kept file is a link to the unwanted one") {
    fs::remove(choice.kept[0].path);
    create_symlink(choice.unwanted[0].path, choice.kept[0].path);
    choice.kept[0].modified = choice.unwanted[0].modified;
  }
  SECTION("a file was edited") {
    const char* name = GENERATE("a/x.jpg", "b/x.jpg", "a/x.xmp", "b/x.xmp");
    meanwhile = [this, name] { overwrite_keeping_size_and_date(path() / name); };
  }
  SECTION("a file has appeared") {
    const char* name = GENERATE("b/x.jpg.pp3", "b/x.png");
    meanwhile = [this, name] { write(name, "new"); };
  }

  const tidy::Plan plan = tidy::make_plan({choice});
  meanwhile();
  const Names before = left_in_b();
  CHECK(tidy::carry_out(plan).problems.size() + plan.left.size() == 1);
  CHECK(left_in_b() == before);
  CHECK_FALSE(tidy::undo().has_value());
}

TEST_CASE_METHOD(Tidying, "whatever befalls a kept file during a move is noticed") {
  const tidy::Choice choice{{indexed("a/first", "whole"), indexed("a/crop", "part")},
                            {indexed("b/alias", "part", true)}};
  const tidy::Plan plan = tidy::make_plan({choice});
  tidy::Listings listings;
  const tidy::StepCheck check(plan.steps.at(0), listings);
  CHECK_NOTHROW(check.after_moving());

  const Path& harmed = choice.kept[GENERATE(0, 1)].path;
  SECTION("it is deleted") {
    fs::remove(harmed);
  }
  SECTION("a pipe takes its place") {
    fs::remove(harmed);
    mkfifo(harmed.c_str(), S_IRWXU);
  }
  SECTION("it is written to") {
    overwrite_keeping_size_and_date(harmed);
  }
  CHECK_THROWS_AS(check.after_moving(), Error);
}

TEST_CASE_METHOD(Tidying, "a run that is asked to stop ends between two steps") {
  int asked = 0;
  const tidy::Report report = tidy::carry_out(tidy::make_plan({twins("x.jpg"), twins("y.jpg")}), {},
                                              {.should_stop = [&] { return ++asked > 1; }});
  CHECK(report.was_stopped);
  CHECK(left_in_b() == Names{"y.jpg"});
  CHECK(tidy::last_run().value_or(tidy::Run()).away().size() == 1);
}

TEST_CASE_METHOD(Tidying, "damage to one line of the undo log costs no other step") {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    REQUIRE(tidy_up({twins("x.jpg"), twins("y.jpg"), twins("z.jpg")}).moved.size() == 3);
    const Path log = tidy::undo_logs().back();
    const std::string text = read(log);
    const std::size_t at = random() % text.size();
    if (text[at] != '\n') {
      std::fstream(log, std::ios::in | std::ios::out).seekp(at).put('\0');
    }
    tidy::undo();
    REQUIRE(left_in_b().size() >= 2);
    fs::remove_all(path() / ".data");
  }
}

TEST_CASE("a note in the trash of another drive holds wherever that is mounted") {
  const auto path_line = [](const Path& trashed) {
    const std::string text = tidy::note_text("/media/x/a b/\xff.jpg", trashed, "now");
    return text.substr(text.find("Path="));
  };
  CHECK(path_line("/media/x/.Trash-1000/files/a") == "Path=a%20b/%FF.jpg\nDeletionDate=now\n");
  CHECK(path_line("/media/x/.Trash/1000/files/a") == "Path=a%20b/%FF.jpg\nDeletionDate=now\n");
  CHECK(path_line("/media/x/Trash/files/a") == "Path=/media/x/a%20b/%FF.jpg\nDeletionDate=now\n");
}

TEST_CASE("only a redundant file whose stand-in stays goes without a warning") {
  Match first;
  first.path = "/p/a.jpg";
  const tidy::Choice keeping_first{{first}, {}};
  Match file;
  file.path = "/p/b.jpg";
  CHECK(tidy::loss_of(file, {}).has_value());

  file.redundant = true;
  CHECK_FALSE(tidy::loss_of(file, keeping_first).has_value());
  CHECK(tidy::loss_of(file, {}).has_value());
  file.instead = "/p/c.jpg";
  CHECK(tidy::loss_of(file, keeping_first) == "b.jpg is redundant only while /p/c.jpg stays.");

  file.redundant = false;
  file.has = {"unchecked"};
  CHECK(tidy::loss_of(file, keeping_first) == "b.jpg is not proved redundant.");
  file.has = {"unchecked", "crop", "caption"};
  CHECK(tidy::loss_of(file, keeping_first) == "b.jpg has its own: crop, caption.");
}
