#include <random>

#include "daemon/config.hpp"
#include "daemon/watch/backlog.hpp"
#include "daemon/watch/listing.hpp"
#include "daemon/watch/power.hpp"
#include "daemon/watch/roots.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

TEST_CASE("patterns match names, whole paths and the ends of paths, in any letter case") {
  const Exclusions exclusions({"*.tmp", "node_modules/", "/p/private", "raw/rejects", "old [1]"});

  for (const char* path : {"/p/a.TMP", "/p/x/node_modules/a.png", "/p/private/a.jpg", "/p/old [1]",
                           "/p/2020/Raw/rejects/a.jpg", "/p/.cache/a.png", "/p/@eaDir/a.jpg"}) {
    CAPTURE(path);
    CHECK_FALSE(exclusions.reaches("/p", path));
  }
  for (const char* path : {"/p", "/p/a.tmp.jpg", "/p/x/private/a.jpg", "/p/draw/rejects/a.jpg"}) {
    CAPTURE(path);
    CHECK(exclusions.reaches("/p", path));
  }
  CHECK(exclusions.reaches("/p/.cache", "/p/.cache/a.png"));
  CHECK_FALSE(exclusions.reaches("/p", "/photos/a.jpg"));
}

TEST_CASE("the list of folders keeps any bytes of a path") {
  std::mt19937 random(1);
  Roots roots;
  for (int made = 0; made < 200; ++made) {
    std::string path = "/\"\\\n ";
    for (int left = random() % 12; left > 0; --left) {
      path += static_cast<char>(1 + random() % 255);
    }
    roots.by_path[path] = {made % 2 * 1'800'000'000};
  }

  CHECK(Roots::parse(roots.serialize()) == roots);
  CHECK_THROWS_WITH(Roots::parse("akin folders 1\nwatched \"/a\"\nwotched \"/b\"\n"),
                    "line 3 is damaged");
}

TEST_CASE("a waiter is held by earlier work within its folder, and by nothing else") {
  Backlog backlog;
  backlog.add_file("/a/1.jpg", {.since = backlog.epoch()});
  backlog.add_folder("/b", {backlog.epoch()});
  const Epoch epoch = backlog.end_epoch();
  backlog.hint_file("/c/later.jpg", {.since = backlog.epoch()}, Clock::now());

  CHECK(backlog.holds(epoch, "/a"));
  CHECK(backlog.holds(epoch, "/b/inside"));
  CHECK_FALSE(backlog.holds(epoch, "/a-b"));
  CHECK_FALSE(backlog.holds(epoch, "/c"));

  // An event for a file that a crawl had found must not make it any younger.
  backlog.hint_file("/a/1.jpg", {.since = backlog.epoch()}, Clock::now() + 1h);
  CHECK(backlog.files() == 2);
  CHECK(backlog.holds(epoch, "/a"));
}

TEST_CASE("work in every preferred folder comes first, whichever had the last") {
  using Taken = std::pair<std::string, FileLook>;
  Backlog backlog;
  const std::vector<std::string> preferred{"/b", "/c", "/d"};
  const auto take = [&] { return backlog.take_file(preferred).value_or(Taken()).first; };
  backlog.add_file("/a/1.jpg", {});
  backlog.add_file("/d/1.jpg", {});
  CHECK(take() == "/d/1.jpg");

  backlog.add_file("/b/1.jpg", {});
  CHECK(take() == "/b/1.jpg");
  CHECK(take() == "/a/1.jpg");
  CHECK(take().empty());
}

TEST_CASE("a folder that has been listed is not asked again") {
  const ScratchFolder scratch;
  const std::string path = scratch.path();
  scratch.write("a.jpg", "picture");
  OpenFolder folder(path, true);
  folder.list(path, Exclusions());
  folder.list(path, Exclusions());
  CHECK(folder.listing.value_or(Listing()).files.size() == 1);
}

TEST_CASE("settings are read as people type them") {
  const ScratchFolder scratch;
  const auto read = [&](const char* text) {
    return Config::read(scratch.write("config.toml", text));
  };

  const Config config =
      read("\xEF\xBB\xBF# mine\r\nexclude = '*.tmp'\r\n\r\nworkers = 3\r\npoll_interval = 1.5");

  CHECK(config.exclude == std::vector<std::string>{"*.tmp"});
  CHECK(config.workers == 3);
  CHECK(config.poll_interval == 1500ms);
  CHECK(read("") == Config{});
}

TEST_CASE("a mistake in the settings names its line") {
  const ScratchFolder scratch;
  const std::string mistake = GENERATE(
      "worker = 2", "workers = -1", "workers = '2'", "workers = 1.5", "workers = true",
      "poll_interval = 0", "poll_interval = nan", "exclude = [1]", "exclude = *.tmp", "[akin]");
  CAPTURE(mistake);

  std::string message;
  try {
    Config::read(scratch.write("config.toml", "# mine\n\n" + mistake + "\n"));
  } catch (const std::runtime_error& error) {
    message = error.what();
  }

  CHECK(message.find("config.toml, line 3: ") != std::string::npos);
}

TEST_CASE("only the machine's own battery counts, and only while nothing charges it") {
  const ScratchFolder supplies;
  const auto add = [&](const std::string& name, const std::string& type, const std::string& state) {
    std::filesystem::create_directory(supplies / name);
    supplies.write(name + "/type", type + "\n");
    supplies.write(name + (type == "Battery" ? "/status" : "/online"), state + "\n");
  };
  CHECK_FALSE(is_on_battery(supplies / "none"));

  add("mouse", "Battery", "Discharging");
  supplies.write("mouse/scope", "Device\n");
  CHECK_FALSE(is_on_battery(supplies.path()));

  add("BAT0", "Battery", "Discharging");
  add("AC", "Mains", "0");
  CHECK(is_on_battery(supplies.path()));

  add("dock", "USB", "1");
  CHECK_FALSE(is_on_battery(supplies.path()));
}

}  // namespace
}  // namespace akind
