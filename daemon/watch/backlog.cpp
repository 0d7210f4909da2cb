#include "daemon/watch/backlog.hpp"

#include <algorithm>
#include <utility>

#include "daemon/paths.hpp"

namespace akind {
namespace {

void merge(FileLook& into, const FileLook& later) {
  into.since = std::min(into.since, later.since);
  into.written |= later.written;
  into.renamed &= later.renamed;
  into.fresh |= later.fresh;
  into.open = later.open;
  into.unsettled = std::max(into.unsettled, later.unsettled);
}

/// Tries `preferred` in a circle from `turn` on, which it leaves at the folder that had work.
template <typename Look>
std::optional<std::pair<std::string, Look>> take_first(
    std::map<std::string, Look, std::less<>>& looks, std::span<const std::string> preferred,
    std::size_t& turn) {
  if (looks.empty()) {
    return std::nullopt;
  }
  auto chosen = looks.begin();
  for (std::size_t tried = 0; tried < preferred.size(); ++tried, ++turn) {
    const std::string& folder = preferred[turn % preferred.size()];
    const auto exact = looks.find(folder);
    const auto inside = below(looks, folder);
    if (exact != looks.end() || !inside.empty()) {
      chosen = exact != looks.end() ? exact : inside.begin();
      break;
    }
  }
  auto node = looks.extract(chosen);
  return std::pair{std::move(node.key()), node.mapped()};
}

}  // namespace

Epoch Backlog::end_epoch() {
  const auto now = Clock::now();
  for (auto& [path, hint] : hinted_) {
    if (std::exchange(hint.open, false)) {
      timers_.erase(hint.timer);
      hint.timer = timers_.emplace(now, &path);
    }
  }
  return epoch_++;
}

void Backlog::add_folder(const std::string& path, FolderLook look) {
  FolderLook& held = folders_.try_emplace(path, look).first->second;
  held = {std::min(held.since, look.since), std::max(held.descent, look.descent)};
}

void Backlog::add_file(const std::string& path, FileLook look) {
  if (const auto hint = hinted_.find(path); hint != hinted_.end()) {
    hint->second.since = std::min(hint->second.since, look.since);
    return;
  }
  merge(found_.try_emplace(path, look).first->second, look);
}

void Backlog::hint_file(const std::string& path, FileLook look, Clock::time_point due) {
  if (const auto found = found_.extract(path)) {
    look.since = std::min(look.since, found.mapped().since);
  }

  const auto [held, is_new] = hinted_.try_emplace(path, Hint{look, {}});
  Hint& hint = held->second;
  merge(hint, look);
  // Someone waits for it, so a busy writer must not hold it back.
  hint.open &= hint.since == epoch_;
  if (!is_new) {
    // Likewise, no run of events may put off the look for good.
    due = std::min(due, hint.timer->first);
    timers_.erase(hint.timer);
  }
  hint.timer = timers_.emplace(due, &held->first);
}

std::optional<std::pair<std::string, FolderLook>> Backlog::take_folder(
    std::span<const std::string> preferred) {
  return take_first(folders_, preferred, folders_turn_);
}

std::optional<std::pair<std::string, FileLook>> Backlog::take_file(
    std::span<const std::string> preferred) {
  return take_first(found_, preferred, files_turn_);
}

std::optional<std::pair<std::string, FileLook>> Backlog::take_hint(Clock::time_point now) {
  if (timers_.empty() || timers_.begin()->first > now) {
    return std::nullopt;
  }
  auto node = hinted_.extract(*timers_.begin()->second);
  timers_.erase(timers_.begin());
  return std::pair<std::string, FileLook>{std::move(node.key()), node.mapped()};
}

bool Backlog::has_closed_hints() const {
  return std::ranges::any_of(hinted_, [](const auto& hint) { return !hint.second.open; });
}

std::optional<Clock::time_point> Backlog::next_due() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.begin()->first);
}

bool Backlog::holds(Epoch epoch, std::string_view folder) const {
  const auto is_due = [&](const auto& work) { return work.second.since <= epoch; };
  for (std::string_view above = folder;; above = parent_of(above)) {
    if (const auto look = folders_.find(above); look != folders_.end() && is_due(*look)) {
      return true;
    }
    if (above == "/") {
      break;
    }
  }
  return std::ranges::any_of(below(folders_, folder), is_due) ||
         std::ranges::any_of(below(found_, folder), is_due) ||
         std::ranges::any_of(below(hinted_, folder), is_due);
}

}  // namespace akind
