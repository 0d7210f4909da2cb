#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace akin::cli {

struct CsvRow {
  /// Where it starts, from 1.
  std::size_t line = 0;
  std::vector<std::string> cells;
};

struct CsvTable {
  std::vector<CsvRow> rows;
  /// Where the row starts whose quotes are broken; that and the rest are left out.
  std::optional<std::size_t> broken_line;
};

CsvTable split_table(std::string_view text, char delimiter);

}  // namespace akin::cli
