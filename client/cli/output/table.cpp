#include "client/cli/output/table.hpp"

#include <algorithm>

#include "client/cli/output/terminal.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

std::size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

void print_table(std::string_view alignment, const std::vector<Row>& rows,
                 std::string_view indent) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::max(widths[column], characters_in(row[column]));
    }
  }

  std::string text;
  for (const Row& row : rows) {
    text += indent;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const std::size_t padding = widths[column] - characters_in(row[column]);
      const std::size_t before = alignment[column] == '>' ? padding : 0;
      text.append(before, ' ').append(row[column]).append(padding - before + 2, ' ');
    }
    text += row.back();
    text.erase(row.back().empty() ? text.find_last_not_of(' ') + 1 : text.size());
    text += '\n';
  }
  print(text);
}

void add_notes(std::vector<Row>& rows, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    rows.emplace_back(rows.back().size()).back() = "  " + printable(note);
  }
}

}  // namespace akin::cli
