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

struct RecoveredLock {
  UndoLock lock;
  /// If the last run had been killed, the files that it had moved without confirming that.
  std::optional<std::vector<Move>> taken_back;
};

/// Waits for the lock, and ends a run that was killed. Nothing if the observer gave up waiting.
/// Throws Error.
std::optional<RecoveredLock> lock_and_recover(const Observer& observer);

}  // namespace akin::tidy
