#pragma once

#include <array>
#include <string>

#include "akin/protocol.hpp"

/// What a file is, in words that can be compared row by row.
namespace akin::window {

inline constexpr std::array kFactNames = {"Pixels", "File",     "Taken", "Place",  "Camera",
                                          "Shot",   "Software", "Holds", "Beside", "Changed"};

/// Empty where the file does not say. Any bytes.
using FactRows = std::array<std::string, kFactNames.size()>;

FactRows rows_of(const Facts& facts, const std::vector<Path>& companions);

/// When it was taken or else changed, by the local clock: "2019-05-27T14:30:02".
std::string date_of(const Facts& facts);

}  // namespace akin::window
