#pragma once

#include "akin/protocol.hpp"
#include "client/text/syntax.hpp"

/// The options that make a query, which `akin` and `akin-window` both take. Throws Error.
namespace akin {

/// A few screens. "Show More" asks for five times as many.
inline constexpr std::uint32_t kWindowCount = 200;

struct FindOptions {
  std::vector<std::string> unlike;
  std::vector<std::string> in;
  std::optional<std::uint32_t> count;
  std::optional<std::string> by;
  std::optional<std::string> words;
  std::optional<std::string> after;
  std::optional<std::string> before;
  std::optional<std::string> camera;
  std::optional<std::string> min_side;
  std::optional<std::string> min_score;
  bool offline = false;

  std::vector<Parameter> parameters();
  Find request(const std::vector<std::string>& examples, bool is_for_window) const;
};

struct DupesOptions {
  std::vector<std::string> keep;
  std::optional<std::string> against;
  bool identical = false;
  bool any = false;

  std::vector<Parameter> parameters();
  Dupes request(const std::vector<std::string>& folders) const;
};

}  // namespace akin
