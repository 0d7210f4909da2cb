#include "client/lib/line_reader.hpp"

#include <algorithm>

#include "client/lib/system_failure.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin {
namespace {

/// An answer of 20 matches fits the first read, which touches no more pages than that.
constexpr std::size_t kFirstRead = 8 << 10;
constexpr std::size_t kLargestRead = 256 << 10;

}  // namespace

LineReader::LineReader(int fd, std::string name, std::size_t longest_line)
    : fd_(fd), name_(std::move(name)), longest_line_(longest_line) {}

std::optional<std::string_view> LineReader::next() {
  std::size_t newline = buffer_.find('\n', start_);
  while (newline == std::string::npos) {
    const std::size_t searched = buffer_.size() - start_;
    if (!fill("a line of ")) {
      break;
    }
    newline = buffer_.find('\n', searched);
  }

  const std::size_t end = newline == std::string::npos ? buffer_.size() : newline + 1;
  const std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
  start_ = end;
  return line.empty() ? std::nullopt : std::optional(line);
}

std::string LineReader::rest() {
  while (fill("")) {
  }
  return std::exchange(buffer_, {});
}

bool LineReader::fill(const char* part) {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t held = buffer_.size();
  if (held > longest_line_) {
    throw Error(ErrorCode::kTooLarge, part + name_ + " is past the limit of " +
                                          std::to_string(longest_line_ / 1'000'000) + " MB");
  }

  buffer_.resize(held + std::clamp(buffer_.capacity(), kFirstRead, kLargestRead));
  const ssize_t count = TEMP_FAILURE_RETRY(read(fd_, buffer_.data() + held, buffer_.size() - held));
  const int cause = errno;
  buffer_.resize(held + std::max<ssize_t>(count, 0));

  // A peer that closes its socket with input unread ends the stream this way.
  if (count < 0 && cause != ECONNRESET) {
    throw system_failure("read " + name_, cause);
  }
  return count > 0;
}

}  // namespace akin
