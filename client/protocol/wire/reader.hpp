#pragma once

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/value.hpp>
#include <concepts>
#include <initializer_list>
#include <limits>

#include "client/protocol/wire/fields.hpp"

namespace akin::wire {

/// Counts the memory that one line turns into, and throws Error once that is too much.
class MemoryBudget final : public boost::container::pmr::memory_resource {
 public:
  void spend(std::size_t bytes);

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::size_t spent_ = 0;
};

/// Parses one line, and turns its parts into the protocol's types. Throws Error.
class Reader {
 public:
  using Value = boost::json::value;
  using Object = boost::json::object;

  /// A request may hold no unknown field or enumerator, and only absolute paths. The others may
  /// come from a newer release: an unknown field is passed over, and an unknown enumerator leaves
  /// the default. Only a reply is trusted to give all that a Record needs.
  enum class Source { kRequest, kRecordFile, kReply };

  Reader(std::string_view line, Source source);

  const Object& top() const { return document_.get_object(); }

  /// A field of top().
  template <typename T>
  T read(std::string_view name) {
    T value{};
    get_field(top(), name, value);
    return value;
  }

  /// The "error" field of top().
  Error read_error();

  /// Fills `target` from `source`, which may also hold the fields in `others`.
  template <typename T>
  void get_fields(const Object& source, T& target,
                  std::initializer_list<std::string_view> others = {}) {
    if (source_ == Source::kRequest) {
      std::vector<KnownField> known;
      for_each_field(target, [&]<typename Field>(std::string_view name, Field& /*field*/) {
        known.push_back({name, kHoldsPaths<Field>});
      });
      refuse_unknown(source, known, others);
    }
    for_each_field(target, [&](std::string_view name, auto& field) {
      // No default could stand in for the dimensions, the size or the date of an imported file.
      const bool is_required = std::is_same_v<T, Record> && source_ != Source::kReply &&
                               std::ranges::count(kFieldNames<File>, name) > 0;
      this->get_field(source, name, field, is_required);
    });
  }

  // Out of line, since a copy in every struct doubles the time to compile and gains nothing.
  template <typename T>
  [[gnu::noinline]] void get_field(const Object& source, std::string_view name, T& target,
                                   bool is_required = false) {
    location_.push_back({.field = name});
    const Value* exact = kHoldsPaths<T> ? exact_twin(source, name) : nullptr;
    const Value* value = exact != nullptr ? exact : source.if_contains(name);

    if (value != nullptr && !value->is_null()) {
      in_base64_ = exact != nullptr;
      get(*value, target);
      in_base64_ = false;
    } else if (is_required || std::is_same_v<T, Example> ||
               (std::is_same_v<T, Path> && !source.contains("bytes") &&
                !source.contains("pixels"))) {
      fail(value == nullptr ? "is missing" : "must not be null");
    }
    location_.pop_back();
  }

 private:
  struct Step {
    std::string_view field = {};
    std::size_t index = 0;
  };

  struct KnownField {
    std::string_view name;
    bool has_twin;
  };

  void get(const Value& value, std::string& text);
  void get(const Value& value, Path& path);
  void get(const Value& value, Bytes& bytes);
  void get(const Value& value, std::vector<float>& values);
  void get(const Value& value, Example& example);
  void get(const Value& value, bool& flag);
  void get(const Value& value, double& number);

  template <std::integral T>
  void get(const Value& value, T& number) {
    boost::system::error_code problem;
    number = value.to_number<T>(problem);
    if (problem) {
      fail_number(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    }
    refuse_rounded(value);
  }

  template <typename T>
  void get(const Value& value, std::optional<T>& target) {
    get(value, target.emplace());
  }

  template <typename T>
  void get(const Value& value, std::vector<T>& list) {
    const boost::json::array& entries = as_list(value);
    budget_.spend(entries.size() * sizeof(T));
    list = std::vector<T>(entries.size());

    location_.emplace_back();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      location_.back().index = index;
      get(entries[index], list[index]);
    }
    location_.pop_back();
  }

  template <typename T>
  requires std::is_enum_v<T>
  void get(const Value& value, T& target) {
    target =
        static_cast<T>(choice(value, spellings<T>()).value_or(static_cast<std::size_t>(target)));
  }

  template <typename T>
  requires std::is_class_v<T>
  void get(const Value& value, T& target) { get_fields(as_object(value), target); }

  std::string_view as_text(const Value& value) const;
  const boost::json::array& as_list(const Value& value) const;
  const Object& as_object(const Value& value) const;
  /// Nothing for a word that only a newer daemon knows.
  std::optional<std::size_t> choice(const Value& value,
                                    const std::vector<std::string>& words) const;
  static const Value* exact_twin(const Object& source, std::string_view name);

  void refuse_unknown(const Object& source, const std::vector<KnownField>& known,
                      std::initializer_list<std::string_view> others);
  void refuse_rounded(const Value& value) const;
  [[noreturn]] void fail_number(std::int64_t least, std::uint64_t most) const;
  /// `problem` completes a sentence that starts with the field being read.
  [[noreturn]] void fail(std::string_view problem) const;

  MemoryBudget budget_;
  boost::json::monotonic_resource memory_;
  Value document_;
  std::vector<Step> location_;
  Source source_;
  bool in_base64_ = false;
};

/// Text from a peer, cut to a length that suits a message, in quotes.
std::string quoted_excerpt(std::string_view text);

}  // namespace akin::wire
