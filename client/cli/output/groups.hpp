#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/cli/command.hpp"
#include "client/cli/output/contact_sheet.hpp"

namespace akin::cli {

/// What `dupes` and `series` show, once all their groups have come.
struct GroupListing {
  const char* title;
  /// With --html, the page and what goes on it.
  std::optional<Page> page;
  std::vector<Section> sections = {};
  bool is_json = false;

  /// Writes the page, or else prints `total`, and says what was not searched.
  Exit finish(const DupesSummary& summary, const std::string& total);
};

}  // namespace akin::cli
