#pragma once

#include <charconv>
#include <concepts>
#include <span>

#include "client/protocol/wire/fields.hpp"

namespace akin::wire {

/// Writes straight into the line. A Boost.JSON document in between would cost an allocation a
/// field, and prints 0.98 as 9.8E-1.
class Writer {
 public:
  Writer& raw(std::string_view json);
  std::string finish() { return std::move(raw("\n").line_); }

  void put(const std::string& text);
  void put(const Path& path) { put(path.native()); }
  void put(const Bytes& bytes) { put_base64(bytes); }
  void put(const std::vector<float>& values) { put_base64(std::as_bytes(std::span(values))); }
  void put(bool flag) { raw(flag ? "true" : "false"); }
  void put(std::integral auto number) { put_number(number); }
  void put(double number);
  void put(const Example& example);
  void put(const Error& error);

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
    put_fields(object);
    raw("}");
  }

  template <typename T>
  void put_fields(const T& object) {
    for_each_field(object, [this](std::string_view name, const auto& field) {
      if (!is_absent<T>(name, field)) {
        this->put_field(name, field);
      }
    });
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
  static bool is_text(const Path& path);
  static bool is_text(const std::vector<Path>& paths);
  void put_exact(const Path& path) { put_base64(std::as_bytes(std::span(path.native()))); }
  void put_exact(const std::vector<Path>& paths);
  void put_base64(std::span<const std::byte> bytes);

  void put_number(auto number, auto... format) {
    std::array<char, 32> digits{};
    raw({digits.data(), std::to_chars(digits.begin(), digits.end(), number, format...).ptr});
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

}  // namespace akin::wire
