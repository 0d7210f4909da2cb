#include "client/cli/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

namespace akin::cli {

CsvTable split_table(std::string_view text, char delimiter) {
  struct State {
    CsvTable table;
    CsvRow row;
  } state;
  const auto on_cell = [](void* cell, std::size_t size, void* context) {
    static_cast<State*>(context)->row.cells.emplace_back(static_cast<char*>(cell), size);
  };
  const auto on_row = [](int /*ending*/, void* context) {
    State& current = *static_cast<State*>(context);
    current.table.rows.push_back(std::exchange(current.row, {}));
  };

  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
  csv_set_delim(&parser, delimiter);

  // A line at a time, to know where each row starts.
  bool is_sound = true;
  for (std::size_t line = 1; is_sound && !text.empty(); ++line) {
    const std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    if (state.row.line == 0 && text[0] != '\r' && text[0] != '\n') {
      state.row.line = line;
    }
    is_sound = csv_parse(&parser, text.data(), length, on_cell, on_row, &state) == length;
    text.remove_prefix(length + (text.substr(length - 1).starts_with("\r\n") ? 1 : 0));
  }
  if (!is_sound || csv_fini(&parser, on_cell, on_row, &state) != 0) {
    state.table.broken_line = state.row.line;
  }
  csv_free(&parser);
  return std::move(state.table);
}

}  // namespace akin::cli
