#include "client/catalog/binary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/endian/conversion.hpp>
#include <cmath>

#include "client/protocol/utf8.hpp"

namespace akin::catalog {
namespace {

// From PostgreSQL's pg_type.
constexpr std::int32_t kBigintOid = 20;
constexpr std::int32_t kTextOid = 25;

template <std::integral Number>
std::string big_endian(Number number) {
  boost::endian::native_to_big_inplace(number);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

void append_sized(std::string& out, const Value& value) {
  out += big_endian<std::int32_t>(value.bytes ? std::ssize(*value.bytes) : -1);
  if (value.bytes) {
    out += *value.bytes;
  }
}

Value array(const char* type, std::int32_t oid, const auto& elements, const auto& encode) {
  // One dimension, no NULL, the type, the length, and the first subscript.
  std::string out;
  for (const std::int32_t field : {1, 0, oid, static_cast<std::int32_t>(elements.size()), 1}) {
    out += big_endian(field);
  }
  for (const auto& element : elements) {
    append_sized(out, encode(element));
  }
  return {type, std::move(out)};
}

Value bit_string(std::int32_t length, const std::string& packed) {
  return {fmt::format("bit({})", length), big_endian(length) + packed};
}

std::uint16_t half_of(float value) {
  // Scaling gives a float the exponent that the half will have, and so leaves only a shift.
  constexpr float kLargestHalf = 65504;
  constexpr int kLostBits = 13;
  const auto scaled =
      std::bit_cast<std::uint32_t>(std::fmin(std::abs(value), kLargestHalf) * 0x1p-112F);
  return (value < 0 ? 0x8000 : 0) | (scaled + (1U << (kLostBits - 1))) >> kLostBits;
}

}  // namespace

Value integer(std::int32_t number) {
  return {"integer", big_endian(number)};
}

Value bigint(std::int64_t number) {
  return {"bigint", big_endian(number)};
}

Value bigints(std::span<const std::uint64_t> numbers) {
  return array("bigint[]", kBigintOid, numbers, bigint);
}

Value boolean(bool is_so) {
  return {"boolean", std::string(1, is_so ? '\1' : '\0')};
}

Value bytea(std::span<const std::byte> bytes) {
  return {"bytea", std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size())};
}

Value text(std::string_view raw) {
  return {"text", boost::replace_all_copy(to_utf8(raw), std::string(1, '\0'), "\uFFFD")};
}

Value texts(std::span<const std::string> raw) {
  return array("text[]", kTextOid, raw, text);
}

Value timestamp(std::int64_t seconds) {
  // A timestamp counts microseconds from 2000. These limits are the years 1 and 10,000.
  constexpr std::int64_t kYear2000 = 946'684'800;
  const auto held = std::clamp<std::int64_t>(seconds, -62'135'596'800, 253'402'300'800);
  return {"timestamp", big_endian((held - kYear2000) * 1'000'000)};
}

Value uuid(std::string_view digits) {
  return {"uuid", boost::algorithm::unhex(std::string(digits))};
}

Value bits(std::string_view digits) {
  std::string packed((digits.size() + 7) / 8, '\0');
  for (std::size_t at = 0; at < digits.size(); ++at) {
    packed[at / 8] = static_cast<char>(packed[at / 8] | int{digits[at] == '1'} << (7 - at % 8));
  }
  return bit_string(digits.size(), packed);
}

Value bits_from_hex(std::string_view digits) {
  return bit_string(4 * digits.size(), boost::algorithm::unhex(std::string(digits)));
}

Value halfvec(std::span<const float> elements) {
  std::vector<std::uint16_t> words(2 + elements.size());
  words[0] = elements.size();
  std::ranges::transform(elements, words.begin() + 2, half_of);
  for (std::uint16_t& word : words) {
    boost::endian::native_to_big_inplace(word);
  }
  return {"halfvec", bytea(std::as_bytes(std::span(words))).bytes};
}

std::int64_t integer_in(std::string_view bytes) {
  std::uint64_t number = !bytes.empty() && (bytes[0] & 0x80) != 0 ? ~std::uint64_t{0} : 0;
  for (const char byte : bytes) {
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return static_cast<std::int64_t>(number);
}

void CopyData::add(std::initializer_list<Value> row) {
  rows_ += big_endian<std::int16_t>(row.size());
  for (const Value& value : row) {
    append_sized(rows_, value);
  }
}

std::string CopyData::whole() const {
  // The signature, no flags and no extension; and -1 for the end.
  using namespace std::string_literals;
  return "PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0"s + rows_ + big_endian<std::int16_t>(-1);
}

}  // namespace akin::catalog
