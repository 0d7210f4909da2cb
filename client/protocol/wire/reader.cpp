#include "client/protocol/wire/reader.hpp"

#include <bit>
#include <boost/algorithm/string/join.hpp>
#include <boost/json/parser.hpp>
#include <cmath>
#include <span>

#include "client/protocol/base64.hpp"

namespace akin::wire {
namespace {

/// The deepest message, an evaluation's curve, has six levels. The rest is for newer daemons.
constexpr std::size_t kMaxDepth = 16;

/// Room for the longest request's picture as text, as bytes, and once more while it is parsed.
constexpr std::size_t kMaxParsedBytes = 3 * kMaxRequestBytes;

/// std::filesystem::path keeps each of its components as a path of its own.
constexpr std::size_t kBytesAComponent = sizeof(Path) + sizeof(std::size_t);

/// A number with a point or an exponent is parsed as a double, which is sure of 15 digits.
constexpr double kFirstInexact = 1e15;

constexpr std::size_t kLongestExcerpt = 60;

boost::json::value parse(std::string_view line, MemoryBudget& budget,
                         boost::json::monotonic_resource& memory) {
  boost::json::parse_options options;
  options.max_depth = kMaxDepth;
  boost::json::parser parser(&budget, options);
  parser.reset(&memory);

  boost::system::error_code problem;
  const std::size_t offset = parser.write(line.data(), line.size(), problem);
  if (problem) {
    throw Error(ErrorCode::kBadRequest,
                "not JSON: " + problem.message() + " at byte " + std::to_string(offset + 1));
  }
  return parser.release();
}

}  // namespace

void MemoryBudget::spend(std::size_t bytes) {
  if (bytes > kMaxParsedBytes - spent_) {
    throw Error(ErrorCode::kTooLarge, "the request has too many parts; send it as several");
  }
  spent_ += bytes;
}

void* MemoryBudget::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  spend(bytes);
  return ::operator new(bytes);
}

void MemoryBudget::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
  spent_ -= bytes;
  ::operator delete(block);
}

Reader::Reader(std::string_view line, Source source)
    : memory_(line.size(), &budget_), document_(parse(line, budget_, memory_)), source_(source) {
  if (!document_.is_object()) {
    throw Error(ErrorCode::kBadRequest, "not a JSON object");
  }
}

Error Reader::read_error() {
  const auto failure = read<Failure>("error");
  return {failure.code, failure.reason};
}

void Reader::get(const Value& value, std::string& text) {
  text = as_text(value);
}

void Reader::get(const Value& value, Path& path) {
  if (value.is_object() && !in_base64_) {
    refuse_unknown(value.get_object(), {{"path", true}}, {});
    get_field(value.get_object(), "path", path);
    return;
  }

  Bytes exact;
  std::string_view text = as_text(value);
  if (in_base64_) {
    get(value, exact);
    text = {reinterpret_cast<const char*>(exact.data()), exact.size()};
  }

  if (text.find('\0') != std::string_view::npos) {
    fail("holds a NUL, which no path can");
  }
  if (source_ == Source::kRequest && !text.starts_with('/')) {
    fail("must be an absolute path, not " + quoted_excerpt(text));
  }
  budget_.spend(std::ranges::count(text, '/') * kBytesAComponent);
  path = text;
}

void Reader::get(const Value& value, Bytes& bytes) {
  auto decoded = from_base64(as_text(value));
  if (!decoded) {
    fail("must be base64");
  }
  bytes = std::move(*decoded);
}

void Reader::get(const Value& value, std::vector<float>& values) {
  static_assert(std::endian::native == std::endian::little);
  Bytes bytes;
  get(value, bytes);
  if (bytes.size() % sizeof(float) != 0) {
    fail("must be 32-bit floats in base64");
  }
  values.resize(bytes.size() / sizeof(float));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
}

void Reader::get(const Value& value, Example& example) {
  if (value.is_string()) {
    get(value, example.path);
    return;
  }
  if (value.is_object()) {
    get_fields(value.get_object(), example);
  }
  if (example.path.empty() != example.is_in_memory() || (example.bytes && example.pixels)) {
    fail(R"(must be a path, or an object with one of "path_base64", "bytes" and "pixels")");
  }
}

void Reader::get(const Value& value, bool& flag) {
  if (!value.is_bool()) {
    fail("must be true or false");
  }
  flag = value.get_bool();
}

void Reader::get(const Value& value, double& number) {
  boost::system::error_code problem;
  number = value.to_number<double>(problem);
  if (problem) {
    fail("must be a number");
  }
}

std::string_view Reader::as_text(const Value& value) const {
  if (!value.is_string()) {
    fail("must be a string");
  }
  return value.get_string();
}

const boost::json::array& Reader::as_list(const Value& value) const {
  if (!value.is_array()) {
    fail("must be a list");
  }
  return value.get_array();
}

const Reader::Object& Reader::as_object(const Value& value) const {
  if (!value.is_object()) {
    fail("must be an object");
  }
  return value.get_object();
}

std::optional<std::size_t> Reader::choice(const Value& value,
                                          const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, as_text(value));
  if (found == words.end() && source_ == Source::kRequest) {
    fail("is " + quoted_excerpt(as_text(value)) +
         ", but must be one of: " + boost::algorithm::join(words, " "));
  }
  return found == words.end() ? std::nullopt : std::optional(found - words.begin());
}

const Reader::Value* Reader::exact_twin(const Object& source, std::string_view name) {
  const Value* twin = source.if_contains(std::string(name).append(kExactSuffix));
  return twin == nullptr || twin->is_null() ? nullptr : twin;
}

void Reader::refuse_unknown(const Object& source, const std::vector<KnownField>& known,
                            std::initializer_list<std::string_view> others) {
  for (const auto& entry : source) {
    const std::string_view key = entry.key();
    const auto names = [&](const KnownField& field) {
      return key == field.name || (field.has_twin && key.starts_with(field.name) &&
                                   key.substr(field.name.size()) == kExactSuffix);
    };
    if (std::ranges::none_of(known, names) && std::ranges::count(others, key) == 0) {
      fail("has no field " + quoted_excerpt(key));
    }
  }
}

void Reader::refuse_rounded(const Value& value) const {
  if (value.is_double() && std::abs(value.get_double()) >= kFirstInexact) {
    fail("has a decimal point or an exponent, and would be rounded; write it as a whole number");
  }
}

void Reader::fail_number(std::int64_t least, std::uint64_t most) const {
  fail("must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

void Reader::fail(std::string_view problem) const {
  std::string place;
  for (const Step& step : location_) {
    if (step.field.empty()) {
      place.append("[").append(std::to_string(step.index)).append("]");
    } else {
      place.append(place.empty() ? "" : ".").append(step.field);
    }
  }
  place = place.empty() ? "this object" : '"' + place + '"';
  throw Error(ErrorCode::kBadRequest, place.append(" ").append(problem));
}

std::string quoted_excerpt(std::string_view text) {
  return std::string("\"")
      .append(text.substr(0, kLongestExcerpt))
      .append(text.size() > kLongestExcerpt ? "...\"" : "\"");
}

}  // namespace akin::wire
