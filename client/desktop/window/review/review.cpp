#include "client/desktop/window/review/review.hpp"

#include <algorithm>
#include <numeric>

namespace akin::window {
namespace {

void count_ticks(ReviewedGroup& each) {
  each.ticked = {};
  for (std::size_t file = 0; file < each.ticks.size(); ++file) {
    each.ticked.files += each.ticks[file] ? 1 : 0;
    each.ticked.bytes += each.ticks[file] ? each.group.files[file].size : 0;
  }

  // What is offered in a whole group is proved, and most groups stay that way.
  if (!is_first(each.group.files[0]) || each.ticks != offered_ticks(each.group)) {
    const tidy::Choice choice = choice_of(each.group, each.ticks);
    each.ticked.unproved = std::ranges::count_if(choice.unwanted, [&](const Match& file) {
      return tidy::proof_for(file, choice) == nullptr;
    });
  }
}

TickCount sum(TickCount total, const ReviewedGroup& each) {
  return {total.files + each.ticked.files, total.bytes + each.ticked.bytes,
          total.unproved + each.ticked.unproved};
}

/// What is sure to be gained, and then what might be.
std::pair<std::uint64_t, std::uint64_t> space_of(const Group& group) {
  return {group.reclaimable,
          std::transform_reduce(group.files.begin() + 1, group.files.end(), std::uint64_t{0},
                                std::plus(), [](const Match& file) { return file.size; })};
}

std::string bookmark_of(const ReviewedGroup& each) {
  return std::to_string(StateLog::key_of(each.group.files[0].path.native()));
}

}  // namespace

Review::Review(std::vector<Group> groups, StateLog state) : state_(std::move(state)) {
  groups_.reserve(groups.size());
  for (Group& group : groups) {
    Ticks ticks = saved_ticks(group, state_);
    count_ticks(groups_.emplace_back(ReviewedGroup{std::move(group), std::move(ticks), {}}));
  }
}

void Review::arrange(Arrangement arrangement) {
  arrangement_ = std::move(arrangement);
  const std::size_t before = shown_.empty() ? groups_.size() : shown_[position_];

  of_kind_.clear();
  std::vector<std::pair<std::uint64_t, std::uint64_t>> spaces;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    spaces.push_back(space_of(groups_[index].group));
    if (arrangement_.is_of_kind(groups_[index])) {
      of_kind_.push_back(index);
    }
  }
  std::ranges::stable_sort(of_kind_, [&](std::size_t one, std::size_t other) {
    switch (arrangement_.order) {
      case Order::kSpace:
        return spaces[one] > spaces[other];
      case Order::kNewest:
        return groups_[one].date > groups_[other].date;
      case Order::kOldest:
        return groups_[one].date < groups_[other].date;
      default:
        return groups_[one].group.files[0].path.native() <
               groups_[other].group.files[0].path.native();
    }
  });

  shown_.clear();
  std::ranges::copy_if(of_kind_, std::back_inserter(shown_), [&](std::size_t index) {
    return std::ranges::any_of(groups_[index].group.files, std::cref(arrangement_.below));
  });
  const auto found = std::ranges::find(shown_, before);
  position_ = found == shown_.end() ? 0 : found - shown_.begin();
}

void Review::go_to(std::size_t position) {
  position_ = std::min(position, std::max<std::size_t>(shown_.size(), 1) - 1);
}

std::string Review::bookmark() const {
  return shown_.empty() ? "" : bookmark_of(*current());
}

void Review::go_to_bookmark(std::string_view bookmark) {
  const auto found = std::ranges::find(
      shown_, bookmark, [this](std::size_t index) { return bookmark_of(groups_[index]); });
  position_ = found == shown_.end() ? 0 : found - shown_.begin();
}

bool Review::set_ticks(std::size_t index, Ticks ticks) {
  ReviewedGroup& each = groups_.at(index);
  if (each.is_kept || !are_allowed(ticks, each.group)) {
    return false;
  }
  save_ticks(each.group, ticks, state_);
  each.ticks = std::move(ticks);
  count_ticks(each);
  return true;
}

void Review::set_kept(std::size_t index, bool is_kept) {
  ReviewedGroup& each = groups_.at(index);
  each.is_kept = is_kept;
  each.ticks = is_kept ? Ticks(each.ticks.size()) : saved_ticks(each.group, state_);
  count_ticks(each);
}

void Review::set_dates(std::vector<std::string> dates) {
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    groups_[index].date = std::move(dates.at(index));
  }
}

TickCount Review::ticked() const {
  return std::accumulate(
      shown_.begin(), shown_.end(), TickCount(),
      [this](TickCount total, std::size_t at) { return sum(total, groups_[at]); });
}

TickCount Review::ticked_anywhere() const {
  return std::accumulate(groups_.begin(), groups_.end(), TickCount(), sum);
}

std::vector<tidy::Choice> Review::choices() const {
  std::vector<bool> is_shown(groups_.size());
  for (const std::size_t index : shown_) {
    is_shown[index] = true;
  }

  std::vector<tidy::Choice> choices;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    const ReviewedGroup& each = groups_[index];
    choices.push_back(
        choice_of(each.group, is_shown[index] ? each.ticks : Ticks(each.ticks.size())));
  }
  return choices;
}

void Review::remove(const std::function<bool(const Match&)>& is_gone) {
  for (ReviewedGroup& each : groups_) {
    std::vector<Match> files;
    Ticks ticks;
    each.group.reclaimable = 0;
    for (std::size_t at = 0; at < each.ticks.size(); ++at) {
      if (Match& file = each.group.files[at]; !is_gone(file)) {
        each.group.reclaimable += tidy::is_offered(file) ? file.size : 0;
        files.push_back(std::move(file));
        ticks.push_back(each.ticks[at]);
      }
    }
    each.group.files = std::move(files);
    // Its last unticked file may have gone as another group's companion.
    each.ticks = are_allowed(ticks, each.group) ? ticks : Ticks(ticks.size());
  }

  const std::string place = shown_.empty() || current()->ticks.empty() ? "" : bookmark();
  std::erase_if(groups_, [](const ReviewedGroup& each) { return each.group.files.size() < 2; });
  std::ranges::for_each(groups_, count_ticks);
  shown_.clear();
  arrange(arrangement_);
  go_to_bookmark(place);
}

}  // namespace akin::window
