#include "client/desktop/window/review/review.hpp"

#include <algorithm>
#include <numeric>

namespace akin::window {
namespace {

void count_ticks(Case& each) {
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

TickCount sum(TickCount total, const Case& each) {
  return {total.files + each.ticked.files, total.bytes + each.ticked.bytes,
          total.unproved + each.ticked.unproved};
}

/// What is sure to be gained, and then what might be.
std::pair<std::uint64_t, std::uint64_t> space_of(const Group& group) {
  return {group.reclaimable,
          std::transform_reduce(group.files.begin() + 1, group.files.end(), std::uint64_t{0},
                                std::plus(), [](const Match& file) { return file.size; })};
}

std::string bookmark_of(const Case& each) {
  return std::to_string(Memory::key_of(each.group.files[0].path.native()));
}

}  // namespace

Review::Review(std::vector<Group> groups, Memory memory) : memory_(std::move(memory)) {
  cases_.reserve(groups.size());
  for (Group& group : groups) {
    Ticks ticks = recall_ticks(group, memory_);
    count_ticks(cases_.emplace_back(Case{std::move(group), std::move(ticks), {}}));
  }
}

void Review::arrange(Arrangement arrangement) {
  arrangement_ = std::move(arrangement);
  const std::size_t before = shown_.empty() ? cases_.size() : shown_[position_];

  of_kind_.clear();
  std::vector<std::pair<std::uint64_t, std::uint64_t>> spaces;
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    spaces.push_back(space_of(cases_[index].group));
    if (arrangement_.is_of_kind(cases_[index])) {
      of_kind_.push_back(index);
    }
  }
  std::ranges::stable_sort(of_kind_, [&](std::size_t one, std::size_t other) {
    switch (arrangement_.order) {
      case Order::kSpace:
        return spaces[one] > spaces[other];
      case Order::kNewest:
        return cases_[one].date > cases_[other].date;
      case Order::kOldest:
        return cases_[one].date < cases_[other].date;
      default:
        return cases_[one].group.files[0].path.native() <
               cases_[other].group.files[0].path.native();
    }
  });

  shown_.clear();
  std::ranges::copy_if(of_kind_, std::back_inserter(shown_), [&](std::size_t index) {
    return std::ranges::any_of(cases_[index].group.files, std::cref(arrangement_.below));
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
      shown_, bookmark, [this](std::size_t index) { return bookmark_of(cases_[index]); });
  position_ = found == shown_.end() ? 0 : found - shown_.begin();
}

bool Review::set_ticks(std::size_t index, Ticks ticks) {
  Case& each = cases_.at(index);
  if (each.is_settled || !are_allowed(ticks, each.group)) {
    return false;
  }
  note_ticks(each.group, ticks, memory_);
  each.ticks = std::move(ticks);
  count_ticks(each);
  return true;
}

void Review::set_settled(std::size_t index, bool is_settled) {
  Case& each = cases_.at(index);
  each.is_settled = is_settled;
  each.ticks = is_settled ? Ticks(each.ticks.size()) : recall_ticks(each.group, memory_);
  count_ticks(each);
}

void Review::set_dates(std::vector<std::string> dates) {
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    cases_[index].date = std::move(dates.at(index));
  }
}

TickCount Review::ticked() const {
  return std::accumulate(
      shown_.begin(), shown_.end(), TickCount(),
      [this](TickCount total, std::size_t at) { return sum(total, cases_[at]); });
}

TickCount Review::ticked_anywhere() const {
  return std::accumulate(cases_.begin(), cases_.end(), TickCount(), sum);
}

std::vector<tidy::Choice> Review::choices() const {
  std::vector<bool> is_shown(cases_.size());
  for (const std::size_t index : shown_) {
    is_shown[index] = true;
  }

  std::vector<tidy::Choice> choices;
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    const Case& each = cases_[index];
    choices.push_back(
        choice_of(each.group, is_shown[index] ? each.ticks : Ticks(each.ticks.size())));
  }
  return choices;
}

void Review::remove(const std::function<bool(const Match&)>& is_gone) {
  for (Case& each : cases_) {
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
  std::erase_if(cases_, [](const Case& each) { return each.group.files.size() < 2; });
  std::ranges::for_each(cases_, count_ticks);
  shown_.clear();
  arrange(arrangement_);
  go_to_bookmark(place);
}

}  // namespace akin::window
