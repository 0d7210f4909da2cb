#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "akin/protocol.hpp"

/// The fields and the enumerators of the protocol's types, from their AKIN_FIELDS and AKIN_ENUM.
namespace akin::wire {

/// A field of paths that are not all UTF-8 has a twin, named with this suffix, that holds them
/// exactly.
inline constexpr std::string_view kExactSuffix = "_base64";

template <typename T>
inline constexpr bool kHoldsPaths =
    std::is_same_v<T, Path> || std::is_same_v<T, std::optional<Path>> ||
    std::is_same_v<T, std::vector<Path>>;

/// Takes the first name off a list such as "a, b, c".
constexpr std::string_view take_name(std::string_view& list) {
  const std::string_view name = list.substr(0, list.find(','));
  list.remove_prefix(std::min(list.find_first_not_of(", ", name.size()), list.size()));
  return name;
}

/// Whether values of these types initialise all of the aggregate T, leaving no room for one more.
template <typename T, typename... Field>
concept ConsistsOf = requires(Field&... fields) {
  T{fields...};
}
&&!requires(Field & ... fields) {
  T{fields..., {}};
};

// A base class is initialised field by field.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
template <typename T, typename... Field>
consteval auto field_names(std::type_identity<std::tuple<Field&...>> /*fields*/) {
  static_assert(ConsistsOf<T, Field...>, "AKIN_FIELDS must name every field, in order");
  std::array<std::string_view, sizeof...(Field)> names;
  std::string_view list = T::kFieldList;
  std::ranges::generate(names, [&] { return take_name(list); });
  return names;
}
#pragma GCC diagnostic pop

template <typename T>
inline constexpr auto kFieldNames =
    field_names<T>(std::type_identity<decltype(std::declval<T&>().tie_fields())>());

/// Calls `visit(name, field)` for each field. Only a struct without any needs no AKIN_FIELDS.
template <typename T, typename Visit>
void for_each_field(T& object, Visit visit) {
  if constexpr (!std::is_empty_v<T>) {
    static constexpr auto& kNames = kFieldNames<std::remove_const_t<T>>;
    static_assert(std::ranges::all_of(
                      kNames, [](auto name) { return std::ranges::count(kNames, name) == 1; }),
                  "AKIN_FIELDS must name every field once");
    auto name = kNames.begin();
    std::apply([&](auto&... fields) { (visit(*name++, fields), ...); }, object.tie_fields());
  }
}

/// Whether this field of T stays off the wire: it is empty, and T's kAbsentIfEmpty names it.
template <typename T, typename Field>
bool is_absent(std::string_view name, const Field& field) {
  if constexpr (requires { T::kAbsentIfEmpty.size() && field.empty(); }) {
    return field.empty() && std::ranges::count(T::kAbsentIfEmpty, name) > 0;
  } else {
    return false;
  }
}

/// "bad-request" and "busy" for "kBadRequest, kBusy".
std::vector<std::string> spell_enumerators(std::string_view list);

/// The words for an enumeration, by value.
template <typename Enum>
const std::vector<std::string>& spellings() {
  static const std::vector<std::string> words = spell_enumerators(enumerator_list(Enum()));
  return words;
}

}  // namespace akin::wire
