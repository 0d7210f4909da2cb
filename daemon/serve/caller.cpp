#include "daemon/serve/caller.hpp"

#include "daemon/ingest/indexer.hpp"
#include "daemon/serve/connection.hpp"

namespace akind {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{90};

// Items are sent in lots of about this size.
constexpr std::size_t kSendBytes = 64 << 10;

}  // namespace

void Caller::progress(std::string_view stage, std::uint64_t done, std::uint64_t total) {
  if (connection_.is_winding_down()) {
    throw Stopping();
  }
  const std::lock_guard lock(mutex_);
  if (const auto now = Clock::now(); now >= last_progress_ + kProgressInterval) {
    last_progress_ = now;
    unsent_ += akin::wire::progress_line({std::string(stage), done, total});
    connection_.write(std::exchange(unsent_, {}));
  }
}

void Caller::queue(const std::string& line) {
  const std::lock_guard lock(mutex_);
  unsent_ += line;
  if (unsent_.size() >= kSendBytes) {
    connection_.write(std::exchange(unsent_, {}));
  }
}

void Caller::finish(const std::string& line) {
  const std::lock_guard lock(mutex_);
  connection_.write(unsent_.empty() ? line : unsent_ + line);
}

}  // namespace akind
