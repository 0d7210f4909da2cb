#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace akin::cli {

using Row = std::vector<std::string>;

/// Prints rows in columns. `alignment` has a '<' or a '>' for each column but the last, which is
/// not padded, and so may hold a hyperlink.
void print_table(std::string_view alignment, const std::vector<Row>& rows,
                 std::string_view indent = "");

/// Puts each note on a line of its own, below the last column of the last row.
void add_notes(std::vector<Row>& rows, const std::vector<std::string>& notes);

}  // namespace akin::cli
