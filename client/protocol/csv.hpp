#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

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

/// Passes over empty lines, and over blanks around a cell that is not in quotes.
CsvTable read_csv(std::string_view text, char delimiter = ',');

/// One row, with commas and a newline. Every cell is in quotes, so read_csv() gives it back whole.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace akin
