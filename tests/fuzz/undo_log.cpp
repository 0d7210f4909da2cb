// Any text is a run whose moves are all between absolute paths, unless a later release wrote it.

#include "client/tidy/undo_log.hpp"

#include <cstdint>
#include <cstdlib>

#include "client/tidy/trash.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace akin;
  try {
    const tidy::Run run = tidy::parse_run({reinterpret_cast<const char*>(data), size});
    for (const tidy::Move& move : run.away()) {
      if (!move.from.is_absolute() || !tidy::note_path(move.to).is_absolute() ||
          !tidy::note_text(move.from, move.to, run.start.date).ends_with('\n')) {
        std::abort();
      }
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kUnsupportedVersion) {
      std::abort();
    }
  }
  return 0;
}
