#pragma once

#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

/// Plain values to the bytes that are stored or sent, and back. Bytes are held in strings.
namespace akind {

template <typename Value>
concept Plain = std::is_trivially_copyable_v<Value> && !std::ranges::view<Value>;

template <Plain Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <std::ranges::contiguous_range Values>
std::string_view bytes_of_all(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(*values.data())};
}

/// Adds what ByteReader::take_counted() reads.
inline void append_counted(std::string& bytes, std::string_view piece) {
  bytes += bytes_of(static_cast<std::uint32_t>(piece.size()));
  bytes += piece;
}

/// Takes pieces off the front of untrusted bytes. Past their end it gives zeros, and has failed.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count) {
    has_failed_ |= count > rest_.size();
    const std::string_view taken = has_failed_ ? "" : rest_.substr(0, count);
    rest_ = has_failed_ ? "" : rest_.substr(count);
    return taken;
  }

  template <Plain Value>
  Value take() {
    Value value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::string_view take_counted() { return take(take<std::uint32_t>()); }

  std::string_view rest() const { return rest_; }
  bool has_failed() const { return has_failed_; }

 private:
  std::string_view rest_;
  bool has_failed_ = false;
};

}  // namespace akind
