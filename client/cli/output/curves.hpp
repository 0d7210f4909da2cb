#pragma once

#include <string>

#include "akin/protocol.hpp"
#include "client/cli/output/page.hpp"

namespace akin::cli {

/// Fills and finishes a page with each ranking's precision-recall curve, and a table of its
/// figures.
void write_curves(Page& page, const std::string& subtitle, const Evaluation& evaluation);

}  // namespace akin::cli
