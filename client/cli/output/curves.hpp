#pragma once

#include <string>

#include "akin/protocol.hpp"

namespace akin::cli {

/// Writes a Page with each ranking's precision-recall curve, and a table of its figures.
void write_curves(const std::string& target, const std::string& subtitle,
                  const Evaluation& evaluation);

}  // namespace akin::cli
