#include "client/protocol/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

namespace akin {

CsvTable read_csv(std::string_view text, char delimiter) {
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
    std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    length += text.substr(length - 1).starts_with("\r\n") ? 1 : 0;
    if (state.row.line == 0 && text[0] != '\r' && text[0] != '\n') {
      state.row.line = line;
    }
    is_sound = csv_parse(&parser, text.data(), length, on_cell, on_row, &state) == length;
    text.remove_prefix(length);
  }
  if (!is_sound || csv_fini(&parser, on_cell, on_row, &state) != 0) {
    state.table.broken_line = state.row.line;
  }
  csv_free(&parser);
  return std::move(state.table);
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    line.append(line.empty() ? "" : ",").append(quoted);
  }
  return line + '\n';
}

}  // namespace akin
