#pragma once

#include <boost/algorithm/string/split.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

/// What stands between any of the separators, leaving out what is empty.
inline std::vector<std::string> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  boost::split(pieces, text,
               [=](char letter) { return separators.find(letter) != std::string_view::npos; });
  std::erase(pieces, "");
  return pieces;
}

}  // namespace akin
