#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "akin/protocol.hpp"

/// PostgreSQL's binary form of values, in which all of them travel, so that none is ever quoted.
namespace akin::catalog {

struct Value {
  /// As SQL names it.
  std::string type;
  /// Nothing for NULL.
  std::optional<std::string> bytes = {};
};

Value integer(std::int32_t number);
Value bigint(std::int64_t number);
Value bigints(std::span<const std::uint64_t> numbers);
Value boolean(bool is_so);
Value bytea(std::span<const std::byte> bytes);

/// With U+FFFD in place of stray bytes and of NUL, which a text cannot hold.
Value text(std::string_view raw);
Value texts(std::span<const std::string> raw);

/// From seconds since 1970, by a wall clock.
Value timestamp(std::int64_t seconds);

/// From 32 hexadecimal digits.
Value uuid(std::string_view digits);

/// From a '0' or a '1' for each bit, and from hexadecimal digits.
Value bits(std::string_view digits);
Value bits_from_hex(std::string_view digits);

/// pgvector's vector of half floats.
Value halfvec(std::span<const float> elements);

/// Of a smallint, an integer, a bigint or a boolean in a result.
std::int64_t integer_in(std::string_view bytes);

/// The input of a binary COPY.
class CopyData {
 public:
  void add(std::initializer_list<Value> row);
  bool empty() const { return rows_.empty(); }
  std::string whole() const;

 private:
  std::string rows_;
};

}  // namespace akin::catalog
