#pragma once

#include "client/tidy/moves.hpp"

/// Bringing files back, from what the log and the disk say. Whatever is killed here can be done
/// again.
namespace akin::tidy {

enum class Outcome : std::uint8_t {
  kRestored,
  /// It never left, or someone else has put it back.
  kWasBack,
  /// As from a trash that has been emptied.
  kGone,
};

/// Never overwrites. Throws Error if the file cannot come back for now.
Outcome take_back(const Move& move, const RunStart& run);

/// Waits for its turn, and ends a run that was killed: the moves that it had not confirmed are
/// taken back. Nothing if the observer gave up waiting. Throws Error.
std::optional<UndoLock> take_turn(const Observer& observer);

}  // namespace akin::tidy
