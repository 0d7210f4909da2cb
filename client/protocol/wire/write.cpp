// Writes straight into the line. A Boost.JSON document in between would cost an allocation a
// field, and prints 0.98 as 9.8E-1.

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cmath>
#include <concepts>

#include "client/protocol/base64.hpp"
#include "client/protocol/requests.hpp"
#include "client/protocol/utf8.hpp"
#include "client/protocol/wire.hpp"
#include "client/protocol/wire/fields.hpp"

namespace akin::wire {
namespace {

/// Scores and precisions are computed as floats, which hold no more.
constexpr int kSignificantDigits = 6;

class Writer {
 public:
  Writer& raw(std::string_view json) {
    line_ += json;
    return *this;
  }

  std::string finish() {
    line_ += '\n';
    return std::move(line_);
  }

  void put(const std::string& text) {
    const auto is_plain = [](unsigned char byte) {
      return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    };
    if (std::ranges::all_of(text, is_plain)) {
      raw("\"").raw(text).raw("\"");
    } else {
      raw(boost::json::serialize(boost::json::string_view(to_utf8(text))));
    }
  }

  void put(const Path& path) { put(path.native()); }
  void put(const Bytes& bytes) { put_base64(bytes); }
  void put(bool flag) { raw(flag ? "true" : "false"); }
  void put(std::integral auto number) { put_number(number); }

  void put(double number) {
    put_number(std::isfinite(number) ? number : 0, std::chars_format::general, kSignificantDigits);
  }

  void put(const Example& example) {
    raw("{");
    if (example.bytes) {
      put_field("bytes", example.bytes);
    } else {
      put_field("path", example.path);
    }
    raw("}");
  }

  template <typename T>
  void put(const std::vector<T>& list) {
    raw("[");
    for (const T& entry : list) {
      separate();
      put(entry);
    }
    raw("]");
  }

  template <typename T>
  requires std::is_enum_v<T>
  void put(T value) { put(spellings<T>().at(static_cast<std::size_t>(value))); }

  template <typename T>
  requires std::is_class_v<T>
  void put(const T& object) {
    raw("{");
    put_fields(object, Fields<T>());
    raw("}");
  }

  template <typename T, template <typename...> class List, typename... Field>
  void put_fields([[maybe_unused]] const T& object, List<Field...> /*fields*/) {
    (put_field(Field::name, object.*Field::pointer), ...);
  }

  template <typename T>
  void put_field(std::string_view name, const std::optional<T>& value) {
    if (value) {
      put_field(name, *value);
    }
  }

  // Out of line, since a copy in every struct doubles the time to compile and gains nothing.
  template <typename T>
  [[gnu::noinline]] void put_field(std::string_view name, const T& value) {
    separate();
    raw("\"").raw(name).raw("\":").put(value);

    if constexpr (kHoldsPaths<T>) {
      if (!is_text(value)) {
        raw(",\"").raw(name).raw(kExactSuffix).raw("\":").put_exact(value);
      }
    }
  }

 private:
  static bool is_text(const Path& path) { return is_utf8(path.native()); }

  static bool is_text(const std::vector<Path>& paths) {
    return std::ranges::all_of(paths, [](const Path& path) { return is_text(path); });
  }

  void put_exact(const Path& path) { put_base64(std::as_bytes(std::span(path.native()))); }

  void put_exact(const std::vector<Path>& paths) {
    raw("[");
    for (const Path& path : paths) {
      separate();
      put_exact(path);
    }
    raw("]");
  }

  void put_base64(std::span<const std::byte> bytes) {
    raw("\"");
    append_base64(line_, bytes);
    raw("\"");
  }

  void put_number(auto number, auto... format) {
    std::array<char, 32> digits{};
    line_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format...).ptr);
  }

  void separate() {
    if (line_.back() != '{' && line_.back() != '[') {
      line_ += ',';
    }
  }

  std::string line_;
};

template <typename T>
std::string tagged_line(std::string_view tag, const T& value) {
  Writer writer;
  writer.raw("{").put_field(tag, value);
  return writer.raw("}").finish();
}

Refusal refusal_of(const Error& error) {
  return {spellings<ErrorCode>().at(static_cast<std::size_t>(error.code())), error.what()};
}

}  // namespace

std::int64_t build_time(const char* path) {
  struct stat facts {};
  return stat(path, &facts) == 0 ? facts.st_mtime : 0;
}

template <typename Result>
std::string result_line(const Result& result) {
  return tagged_line("result", result);
}

template <typename Item>
std::string item_line(const Item& item) {
  return tagged_line("item", item);
}

std::string progress_line(const Progress& progress) {
  return tagged_line("progress", progress);
}

std::string error_line(const Error& error) {
  return tagged_line("error", refusal_of(error));
}

template <typename R>
std::string request_line(const R& request, std::int64_t build) {
  Writer writer;
  writer.raw("{").put_field("v", kProtocolVersion);
  writer.put_field("op", std::string(R::kOp));
  if (build != 0) {
    writer.put_field("build", build);
  }
  writer.put_fields(request, Fields<R>());
  return writer.raw("}").finish();
}

template <typename Value>
std::string json_line(const Value& value) {
  Writer writer;
  writer.put(value);
  return writer.finish();
}

std::string failed_answer_line(const Path& example, const Error& error) {
  return json_line(FailedAnswer{{example}, 0, {}, {}, {}, refusal_of(error)});
}

#define AKIN_WRITE_REQUEST(R) template std::string request_line(const R&, std::int64_t)
AKIN_FOR_EACH_REQUEST(AKIN_WRITE_REQUEST);

#define AKIN_WRITE_RESULT(Result)                  \
  template std::string result_line(const Result&); \
  template std::string json_line(const Result&)
AKIN_WRITE_RESULT(Answer);
AKIN_WRITE_RESULT(CheckReport);
AKIN_WRITE_RESULT(Comparison);
AKIN_WRITE_RESULT(Count);
AKIN_WRITE_RESULT(DaemonStatus);
AKIN_WRITE_RESULT(Done);
AKIN_WRITE_RESULT(DupesSummary);
AKIN_WRITE_RESULT(Evaluation);
AKIN_WRITE_RESULT(ExportSummary);
AKIN_WRITE_RESULT(Preview);
AKIN_WRITE_RESULT(Record);
AKIN_WRITE_RESULT(Training);

template std::string item_line(const Group&);
template std::string item_line(const Record&);
template std::string json_line(const Group&);

}  // namespace akin::wire
