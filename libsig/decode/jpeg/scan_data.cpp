#include "libsig/decode/jpeg/scan_data.hpp"

#include <cstring>

#include "libsig/decode/jpeg/block_finder.hpp"

namespace sig {
namespace {

constexpr std::uint8_t kMarkerPrefix = 0xFF;
constexpr std::uint8_t kFirstRestart = 0xD0;
constexpr std::uint32_t kRestartCycle = 8;

}  // namespace

ScanData::ScanData(Source& source, std::uint64_t offset)
    : source_(source),
      offset_(offset),
      window_(std::make_unique_for_overwrite<std::uint8_t[]>(kWindowBytes + kOverrunBytes)) {}

bool ScanData::advance(std::size_t spent) {
  size_ -= spent;
  std::memmove(window_.get(), &window_[spent], size_);
  restarts_.clear();
  if (has_ended_) {
    return false;
  }

  const std::size_t used = unstuff(source_.read(offset_, {&window_[size_], kWindowBytes - size_}));
  offset_ += used;
  std::memset(&window_[size_], 0, kOverrunBytes);
  return used > 0;
}

std::size_t ScanData::unstuff(std::size_t count) {
  std::uint8_t* output = &window_[size_];
  const std::uint8_t* const start = output;
  const std::uint8_t* const end = start + count;
  const std::uint8_t* input = start;

  while (input < end && restarts_.size() < kMostRestarts) {
    const auto* prefix =
        static_cast<const std::uint8_t*>(std::memchr(input, kMarkerPrefix, end - input));
    const std::size_t plain = (prefix == nullptr ? end : prefix) - input;
    std::memmove(output, input, plain);
    output += plain;
    input += plain;
    if (end - input < 2) {
      break;
    }

    const std::uint8_t code = input[1];
    if (code == 0) {
      *output++ = kMarkerPrefix;
      input += 2;
    } else if (code == kMarkerPrefix) {
      // A marker may be padded with any number of prefixes.
      input += 1;
    } else if (code == kFirstRestart + restarts_met_ % kRestartCycle) {
      ++restarts_met_;
      restarts_.push_back(output - window_.get());
      input += 2;
    } else {
      // A restart marker out of turn ends the data too, and so leaves the file to libjpeg.
      has_ended_ = true;
      break;
    }
  }

  size_ = output - window_.get();
  return input - start;
}

}  // namespace sig
