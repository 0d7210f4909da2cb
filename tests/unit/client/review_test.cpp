#include "client/desktop/window/review/review.hpp"

#include <fstream>
#include <random>
#include <set>

#include "client/desktop/window/review/contrast.hpp"
#include "client/desktop/window/review/difference.hpp"
#include "client/desktop/window/review/folder_counts.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akin::window {
namespace {

const std::array<Path, 6> kReviewFolders = {"/p/a", "/p/a b", "/p/a/x", "/p/a/x/y/z", "/q/r", "/"};

Match random_member(std::mt19937& random, bool is_first) {
  Match file;
  file.path =
      kReviewFolders[random() % kReviewFolders.size()] / (std::to_string(random()) + ".jpg");
  file.size = 1 + random() % 1000;
  file.content = std::to_string(random());
  file.stays = random() % 8 == 0 ? kStaysProtected : "";
  if (!is_first) {
    file.redundant = file.stays.empty() && random() % 3 > 0;
  }
  return file;
}

std::vector<Group> random_groups(std::mt19937& random) {
  std::vector<Group> groups(12);
  for (Group& group : groups) {
    for (std::size_t left = 2 + random() % 4; left > 0; --left) {
      group.files.push_back(random_member(random, group.files.empty()));
    }
  }
  return groups;
}

void tick_at_random(Review& review, std::mt19937& random) {
  for (int step = 0; step < 40; ++step) {
    const std::size_t index = random() % review.groups().size();
    const ReviewedGroup& each = review.groups()[index];
    Ticks ticks = each.ticks;
    ticks[random() % ticks.size()].flip();
    const Below below{kReviewFolders[random() % kReviewFolders.size()]};
    review.set_ticks(index, step % 4 > 0 ? ticks
                                         : folder_ticks(each.group, each.ticks, below,
                                                        static_cast<FolderTicks>(random() % 3)));
  }
  review.state().save();
}

std::set<Path> staying_in(const ReviewedGroup& each) {
  std::set<Path> paths;
  for (const Match& file : choice_of(each.group, each.ticks).kept) {
    paths.insert(file.path);
  }
  return paths;
}

TEST_CASE("Ticks outlast the window, and a file of each group always stays") {
  std::mt19937 random(GENERATE(range(0, 30)));
  const akind::ScratchFolder folder;
  const Path path = folder.path() / "reviews";
  const std::vector<Group> groups = random_groups(random);
  Review first(groups, StateLog(path));
  tick_at_random(first, random);
  std::ofstream(path, std::ios::app) << "0123456789abcdef cut sho";
  Review second(groups, StateLog(path));
  tick_at_random(second, random);

  const Review third(groups, StateLog(path));
  for (std::size_t index = 0; index < groups.size(); ++index) {
    CHECK(third.groups()[index].ticks == second.groups()[index].ticks);
    CHECK(are_allowed(third.groups()[index].ticks, groups[index]));
  }
}

TEST_CASE("A tick without proof outlives no change to its file, or to those that stay") {
  std::mt19937 random(GENERATE(range(0, 60)));
  const akind::ScratchFolder folder;
  std::vector<Group> groups = random_groups(random);
  Review before(groups, StateLog(folder.path() / "reviews"));
  tick_at_random(before, random);

  std::vector<Path> changed;
  for (Group& group : groups) {
    Match& file = group.files[random() % group.files.size()];
    const unsigned change = random() % 3;
    file.modified += change == 0 ? 1 : 0;
    file.content += change == 1 ? "0" : "";
    file.path += change == 2 ? "x" : "";
    changed.push_back(file.path);
  }

  const Review after(groups, StateLog(folder.path() / "reviews"));
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const ReviewedGroup& each = after.groups()[index];
    const tidy::Choice choice = choice_of(each.group, each.ticks);
    CHECK(are_allowed(each.ticks, each.group));
    for (const Match& file : choice.unwanted) {
      if (tidy::proof_for(file, choice) == nullptr) {
        CHECK(file.path != changed[index]);
        CHECK_FALSE(staying_in(before.groups()[index]).contains(changed[index]));
        CHECK(std::ranges::includes(staying_in(each), staying_in(before.groups()[index])));
      }
    }
  }
}

TEST_CASE("Ticking what can go in a folder ticks nothing unproved, and nothing elsewhere") {
  std::mt19937 random(GENERATE(range(0, 20)));
  for (const Group& group : random_groups(random)) {
    const tidy::Choice choice = choice_of(
        group, folder_ticks(group, Ticks(group.files.size()), {"/p/a"}, FolderTicks::kRedundant));
    const auto is_there = [](const Match& file) { return file.path.native().starts_with("/p/a/"); };
    CHECK(std::ranges::all_of(choice.unwanted, is_there));
    CHECK(std::ranges::all_of(choice.unwanted, is_redundant));
    CHECK(std::ranges::none_of(
        choice.kept, [&](const Match& file) { return is_there(file) && is_redundant(file); }));
  }
}

TEST_CASE("Ticking all of a folder leaves the best of a burst, and all of a bracket") {
  Group series{.files = {Match{}, Match{}}, .kind = "burst"};
  series.files[1].redundant = false;
  CHECK(folder_ticks(series, {false, false}, {}, FolderTicks::kAll) == Ticks{false, true});
  series.kind = "bracket";
  CHECK(folder_ticks(series, {false, false}, {}, FolderTicks::kAll) == Ticks{false, false});
}

TEST_CASE("Each folder counts what is below it, and only shown groups are moved") {
  std::mt19937 random(GENERATE(range(0, 20)));
  Review review(random_groups(random), StateLog());
  review.arrange({.below = {"/q"}});
  tick_at_random(review, random);

  for (const FolderCount& count : count_by_folder(review)) {
    std::uint64_t files = 0;
    std::uint64_t ticked = 0;
    for (const ReviewedGroup& each : review.groups()) {
      files += std::ranges::count_if(each.group.files, Below{count.folder});
      ticked +=
          std::ranges::count_if(choice_of(each.group, each.ticks).unwanted, Below{count.folder});
    }
    CHECK(count.files == files);
    CHECK(count.ticked == ticked);
    CHECK(count.folder != "/q");
  }

  const std::vector<tidy::Choice> choices = review.choices();
  for (std::size_t index = 0; index < choices.size(); ++index) {
    const ReviewedGroup& each = review.groups()[index];
    const bool is_shown = std::ranges::any_of(each.group.files, Below{"/q"});
    CHECK(choices[index].unwanted.size() == (is_shown ? each.ticked.files : 0));
  }
}

TEST_CASE("A state log that is mostly outdated shrinks, and keeps what counts") {
  const akind::ScratchFolder folder;
  const Path path = folder.path() / "reviews";
  StateLog state(path);
  state.set(1, "old but current");
  state.set(2, "forgotten");
  state.set(2, "");
  for (int change = 0; change <= 400'000; ++change) {
    state.set(3, std::to_string(change));
  }
  state.save();

  for (int window = 0; window < 2; ++window) {
    const StateLog later(path);
    CHECK(later.get(1) == "old but current");
    CHECK(later.get(2).empty());
    CHECK(later.get(3) == "400000");
    CHECK(file_size(path) < 100);
  }
}

TEST_CASE("The part of a path that differs is whole folders") {
  const auto parts = [](const char* text, const char* other) {
    const auto [before, differing, after] = contrast(text, other, "/");
    return before + "[" + differing + "]" + after;
  };
  CHECK(parts("/p/backup 2019/DCIM", "/p/backup 2021/DCIM") == "/p/[backup 2019]/DCIM");
  CHECK(parts("/p/old/x", "/p/x") == "/p/[old/]x");
  CHECK(parts("/p/x", "/p/old/x") == "/p/[]x");
  CHECK(parts("/p/ab", "/p/a") == "/p/[ab]");
  CHECK(parts("/p/é", "/p/è") == "/p/[é]");
  CHECK(parts("/p", "/p") == "/p[]");
  CHECK(parts("", "/p") == "[]");
}

TEST_CASE("A mark is a difference, and a shift by one pixel is none") {
  constexpr std::size_t kWidth = 40;
  static constexpr std::uint32_t kBlack = 0xff000000;
  const auto view = [](std::size_t shift) {
    std::vector<std::uint32_t> pixels(kWidth * kWidth, kBlack);
    for (std::size_t row = 10; row < 20; ++row) {
      std::fill_n(&pixels[row * kWidth + 10 + shift], 8, 0xffffffff);
    }
    return pixels;
  };

  std::vector<std::uint32_t> first = view(0);
  std::vector<std::uint32_t> second = view(1);
  second[30 * kWidth + 30] = 0xff008000;
  second[35 * kWidth + 5] = 0;
  const DifferenceCount count = paint_difference(first, second, kWidth);
  CHECK(count.differing == 1);
  CHECK(count.unshared == 1);
  CHECK(count.shared == kWidth * kWidth - 1);
  CHECK(first[30 * kWidth + 30] != first[25 * kWidth + 25]);
}

}  // namespace
}  // namespace akin::window
