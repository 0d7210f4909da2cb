#include "client/tidy/step_check.hpp"

#include <algorithm>

namespace akin::tidy {
namespace {

constexpr const char* kHasChanged = "it or a file that belongs to it has changed or gone";

void require(bool condition, const char* problem) {
  if (!condition) {
    throw Error(ErrorCode::kFailed, problem);
  }
}

void check_ties(const Step& step, Listings& listings) {
  const auto moves = [&](const std::string& path) {
    return std::ranges::any_of(step.items,
                               [&](const Item& item) { return item.file.path == path; });
  };
  const auto is_planned = [&](const std::string& path) {
    return moves(path) || std::ranges::count(step.shared, path) > 0;
  };

  for (const Item& item : step.items) {
    const std::string& path = item.file.path;
    require(listings.can_list_beside(path), "its folder cannot be read");
    require((item.is_companion() && !has_raw_suffix(path)) ||
                std::ranges::all_of(listings.companions_of(path), is_planned),
            "a new file belongs to it");
    require(!item.is_companion() || std::ranges::all_of(listings.owners_of(path), moves),
            "a file that belongs to it now also belongs to another picture");
  }
}

}  // namespace

StepCheck::StepCheck(const Step& step, Listings& listings) : step_(step) {
  for (const Item& item : step.items) {
    check_item(item);
  }
  check_ties(step, listings);
}

void StepCheck::check_item(const Item& item) {
  const Stamp& own = read_once(item.file, kHasChanged);
  for (const KnownFile& stand_in : item.stand_ins) {
    const Stamp& other = read_once(stand_in, "what was to stay in its place has changed or gone");
    require(other.identity != own.identity, "it is the very file that was to stay");
    require(
        stand_in.content != item.file.content || have_equal_bytes(item.file.path, stand_in.path),
        item.is_companion() ? "a file that belongs to it has no equal where the picture stays"
                            : "it is not identical after all");
  }
  require(!item.is_redundant ||
              std::ranges::includes(tags_of(item.stand_ins.front().path), tags_of(item.file.path)),
          "it has tags of its own");
}

const Stamp& StepCheck::read_once(const KnownFile& file, const char* problem) {
  if (!stamps_.contains(file.path)) {
    const std::optional<Stamp> stamp = read_if_unchanged(file);
    if (!stamp) {
      throw Error(ErrorCode::kFailed, problem);
    }
    stamps_.emplace(file.path, *stamp);
  }
  return stamps_.at(file.path);
}

void StepCheck::before_moving(const Item& item) const {
  require(stamp_of(item.file.path) == stamps_.at(item.file.path), kHasChanged);
}

void StepCheck::after_moving() const {
  for (const Item& item : step_.items) {
    for (const KnownFile& stand_in : item.stand_ins) {
      // NFS and some FUSE servers still open a file by the name that it has lost, but show the new
      // change time.
      const std::optional<Stamp> now = read_if_unchanged(stand_in);
      if (!now || now->changed != stamps_.at(stand_in.path).changed) {
        throw Error(ErrorCode::kFailed,
                    "moving it removed or changed " + stand_in.path +
                        ", so it was put back; they may be one file under two names");
      }
    }
  }
}

}  // namespace akin::tidy
