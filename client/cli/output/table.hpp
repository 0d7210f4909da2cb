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

}  // namespace akin::cli
