#pragma once

#include <cstdint>
#include <vector>

#include "client/lib/is_within.hpp"
#include "client/tidy/choice.hpp"
#include "client/tidy/state_log.hpp"

namespace akin::window {

using tidy::StateLog;

/// For each file of a group, whether it is to go. One file always stays, as does any protected one.
using Ticks = std::vector<bool>;

/// Those of the files that `akin tidy` would take.
Ticks offered_ticks(const Group& group);

/// Whether they keep the rules above.
bool are_allowed(const Ticks& ticks, const Group& group);

tidy::Choice choice_of(const Group& group, const Ticks& ticks);

/// What the user has set, or else what is offered. A tick, or its absence, counts only while its
/// file has the same path, bytes and date; and a tick only while the very same files stay.
Ticks saved_ticks(const Group& group, const StateLog& state);
void save_ticks(const Group& group, const Ticks& ticks, StateLog& state);

/// The files below a folder. An empty path stands for every folder.
struct Below {
  bool operator()(const File& file) const { return is_within(file.path, folder); }

  Path folder;
};

enum class FolderTicks : std::uint8_t {
  /// Unticks them.
  kNone,
  /// Ticks those that are proved redundant, and whose stand-in stays.
  kRedundant,
  /// Ticks them all where the group has a file elsewhere, and makes sure that one of those stays.
  /// Where it has none, ticks all but the best. Leaves brackets and focus stacks alone.
  kAll,
};

/// What the ticks become when the files `below` a folder are dealt with together.
Ticks folder_ticks(const Group& group, Ticks ticks, const Below& below, FolderTicks which);

}  // namespace akin::window
