#include "libsig/decode/inspect/reader.hpp"

namespace sig::inspection {
namespace {

/// Holds a JPEG's longest segment, and stays in the cache.
constexpr std::size_t kBufferBytes = 64 << 10;

/// Reading less costs as much.
constexpr std::size_t kLeastReadBytes = 4 << 10;

/// A byte counts when it is read and whenever it is streamed, and a small field costs a whole read.
constexpr std::uint64_t kBudgetAByte = 16;
/// So the first bytes of a file earn more.
constexpr std::uint64_t kFirstBytes = 1 << 20;
constexpr std::uint64_t kMoreAFirstByte = 64;

}  // namespace

std::string_view Fields::take(std::uint64_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

std::uint64_t Fields::number(std::size_t length) {
  const std::span<const std::uint8_t> bytes = unsigned_bytes(take(length));
  std::uint64_t value = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    value = value << 8 | bytes[order == std::endian::big ? index : bytes.size() - 1 - index];
  }
  return value;
}

std::string_view Fields::text() {
  const std::string_view taken = take(rest.find('\0'));
  take(1);
  return taken;
}

bool Fields::skip(std::string_view prefix) {
  const bool is_next = rest.starts_with(prefix);
  take(is_next ? prefix.size() : 0);
  return is_next;
}

Reader::Reader(Source& source)
    : source_(source),
      buffer_(std::make_unique_for_overwrite<std::uint8_t[]>(kBufferBytes)),
      budget_(kLeastReadBytes + kBudgetAByte * source.size() +
              kMoreAFirstByte * std::min(source.size(), kFirstBytes)) {
  fill(0, kBufferBytes);
}

void Reader::fill(std::uint64_t offset, std::uint64_t count) {
  const std::size_t wanted = std::clamp<std::uint64_t>(count, kLeastReadBytes, kBufferBytes);
  buffered_ = range_at(offset, source_.read(offset, {buffer_.get(), wanted}));
  spend(buffered_.size());
}

std::string_view Reader::piece(Range range, std::size_t least) {
  range.end = std::min(range.end, size());
  has_met_limit_ |= budget_ == 0;
  if (range.size() == 0 || budget_ == 0) {
    return {};
  }

  const std::uint64_t needed = std::min<std::uint64_t>(least, range.size());
  if (range.begin < buffered_.begin || range.begin + needed > buffered_.end) {
    fill(range.begin, range.size());
  }
  return {reinterpret_cast<const char*>(&buffer_[range.begin - buffered_.begin]),
          std::min(range.end, buffered_.end) - range.begin};
}

std::string Reader::bytes(Range range) {
  range.end = std::min(range.end, size());
  has_met_limit_ |= range.size() > kMaxBlockBytes;

  std::string result;
  stream(range_at(range.begin, std::min<std::uint64_t>(range.size(), kMaxBlockBytes)),
         [&](std::string_view part) { result += part; });
  return result;
}

std::uint64_t Reader::number(std::uint64_t offset, std::size_t length, std::endian order) {
  return Fields{piece(range_at(offset, length), length), order}.number(length);
}

}  // namespace sig::inspection
