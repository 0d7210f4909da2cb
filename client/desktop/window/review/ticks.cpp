#include "client/desktop/window/review/ticks.hpp"

#include <algorithm>
#include <set>

namespace akin::window {
namespace {

constexpr std::string_view kTicked = "1";
constexpr std::string_view kUnticked = "0";

/// A file may be a frame of a series and also have duplicates.
StateLog::Key key_of(const Match& file, const Group& group) {
  const auto seed = static_cast<StateLog::Key>(file.modified) + (group.kind.empty() ? 0 : 1);
  return StateLog::key_of(file.path.native(), StateLog::key_of(file.content, seed));
}

/// Names the files that stay, in any order.
StateLog::Key key_of_staying(const Group& group, const Ticks& ticks) {
  StateLog::Key sum = 0;
  for (std::size_t file = 0; file < ticks.size(); ++file) {
    sum += ticks[file] ? 0 : key_of(group.files[file], group);
  }
  return StateLog::key_of("staying", sum);
}

}  // namespace

Ticks offered_ticks(const Group& group) {
  Ticks ticks(group.files.size());
  std::transform(group.files.begin(), group.files.end(), ticks.begin(), tidy::is_offered);
  return ticks;
}

bool are_allowed(const Ticks& ticks, const Group& group) {
  bool has_kept = false;
  for (std::size_t file = 0; file < ticks.size(); ++file) {
    if (ticks[file] && tidy::is_protected(group.files[file])) {
      return false;
    }
    has_kept = has_kept || !ticks[file];
  }
  return has_kept;
}

tidy::Choice choice_of(const Group& group, const Ticks& ticks) {
  return tidy::choose(group, [&](const Match& file) { return ticks[&file - group.files.data()]; });
}

Ticks saved_ticks(const Group& group, const StateLog& state) {
  Ticks cautious = offered_ticks(group);
  if (state.is_empty()) {
    return cautious;
  }

  Ticks recalled = cautious;
  std::vector<std::size_t> unknown;
  for (std::size_t file = 0; file < recalled.size(); ++file) {
    const std::string_view value = state.get(key_of(group.files[file], group));
    if (value.empty()) {
      unknown.push_back(file);
    } else {
      recalled[file] = value == kTicked;
      cautious[file] = cautious[file] && recalled[file];
    }
  }
  if (recalled == cautious || !are_allowed(recalled, group) ||
      state.get(key_of_staying(group, recalled)).empty()) {
    return cautious;
  }

  // A file that the user has not seen is ticked only on proof.
  const tidy::Choice choice = choice_of(group, recalled);
  for (const std::size_t file : unknown) {
    recalled[file] = recalled[file] && tidy::proof_for(group.files[file], choice) != nullptr;
  }
  return recalled;
}

void save_ticks(const Group& group, const Ticks& ticks, StateLog& state) {
  state.set(key_of_staying(group, saved_ticks(group, state)), "");
  for (std::size_t file = 0; file < ticks.size(); ++file) {
    state.set(key_of(group.files[file], group), ticks[file] ? kTicked : kUnticked);
  }
  state.set(key_of_staying(group, ticks), kTicked);
}

Ticks folder_ticks(const Group& group, Ticks ticks, const Below& below, FolderTicks which) {
  const bool is_meant_whole = group.kind == "bracket" || group.kind == "focus stack";
  if (std::ranges::none_of(group.files, below) || (is_meant_whole && which == FolderTicks::kAll)) {
    return ticks;
  }

  const tidy::Choice before =
      which == FolderTicks::kRedundant ? choice_of(group, ticks) : tidy::Choice();
  std::set<Path> stand_ins;
  for (const Match& file : group.files) {
    stand_ins.insert(file.instead.value_or(Path()));
  }
  const auto can_go = [&](const Match& file) {
    const Match* proof = tidy::proof_for(file, before);
    // A backup goes only where the user has picked its side out.
    return proof != nullptr && !stand_ins.contains(file.path) &&
           (file.stays == kStaysBackup ? !below(*proof) : file.stays.empty());
  };

  for (std::size_t at = 0; at < ticks.size(); ++at) {
    const Match& file = group.files[at];
    if (!below(file)) {
      continue;
    }
    const bool is_free = !tidy::is_spared(file);
    ticks[at] = which != FolderTicks::kNone &&
                (ticks[at] || (which == FolderTicks::kAll ? is_free : can_go(file)));
  }

  if (!are_allowed(ticks, group)) {
    const auto elsewhere = std::ranges::find_if_not(group.files, below);
    ticks[elsewhere == group.files.end() ? 0 : elsewhere - group.files.begin()] = false;
  }
  return ticks;
}

}  // namespace akin::window
