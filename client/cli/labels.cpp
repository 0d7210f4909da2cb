#include "client/cli/labels.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <unordered_map>

#include "client/cli/files.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/line_reader.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

/// More than would fit one request.
constexpr std::size_t kLargestTable = 100'000'000;

/// Spreadsheets write semicolons where the comma is the decimal mark.
constexpr std::string_view kDelimiters = ",;\t";
constexpr std::string_view kBetweenLabels = " \t\r\n,;|";

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
};

struct CsvTable {
  std::vector<CsvRow> rows;
  /// Where the row starts whose quotes are broken; that and the rest are left out.
  std::optional<std::size_t> broken_line;
};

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

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char byte) { return std::tolower(byte); });
  return text;
}

/// In lower case, so that "Sky" and "sky" are one label.
std::vector<std::string> words_in(std::string cell) {
  // Text pasted from a web page has no-break spaces.
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  for (std::size_t at = 0; (at = cell.find(kNoBreakSpace, at)) != std::string::npos;) {
    cell.replace(at, kNoBreakSpace.size(), kNoBreakSpace.size(), ' ');
  }

  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0;
       (start = cell.find_first_not_of(kBetweenLabels, end)) != std::string::npos;) {
    end = cell.find_first_of(kBetweenLabels, start);
    words.push_back(lower_case(cell.substr(start, end - start)));
  }
  return words;
}

bool says(const std::string& cell, const char* word) {
  return words_in(cell) == std::vector<std::string>{word};
}

std::optional<std::size_t> column_named(const CsvRow& row, const char* name) {
  const auto found =
      std::ranges::find_if(row.cells, [&](const std::string& cell) { return says(cell, name); });
  return found == row.cells.end() ? std::nullopt : std::optional(found - row.cells.begin());
}

bool is_header(const CsvRow& row) {
  return column_named(row, "path") && column_named(row, "labels");
}

Error mistake_at(std::size_t line, std::string_view problem) {
  return {ErrorCode::kBadRequest, fmt::format("line {}: {}", line, problem)};
}

std::string cell_at(const CsvRow& row, std::optional<std::size_t> column) {
  return column && *column < row.cells.size() ? row.cells[*column] : "";
}

std::vector<LabelledFile> labelled_files(const CsvRow& header, std::span<const CsvRow> rows,
                                         const Path& folder) {
  const auto path_column = column_named(header, "path");
  const auto labels_column = column_named(header, "labels");
  const auto split_column = column_named(header, "split");

  std::vector<LabelledFile> files;
  std::unordered_map<std::string, std::size_t> position;
  for (const CsvRow& row : rows) {
    const auto is_filled = std::not_fn(&std::string::empty);
    const std::size_t filled =
        row.cells.rend() - std::find_if(row.cells.rbegin(), row.cells.rend(), is_filled);
    if (filled == 0 || row.cells == header.cells) {
      continue;
    }
    if (filled > header.cells.size()) {
      throw mistake_at(row.line,
                       "more cells than the header has; put quotes around a path or a "
                       "list of labels that holds the separator");
    }
    const std::string name = cell_at(row, path_column);
    if (name.empty()) {
      throw mistake_at(row.line, "the path is empty");
    }

    const Path path = name.starts_with("file://") ? path_from(name) : folder / name;
    const auto [entry, is_new] = position.try_emplace(path, files.size());
    if (is_new) {
      files.push_back({.path = path, .labels = {}});
    }
    LabelledFile& file = files[entry->second];
    file.query = file.query || says(cell_at(row, split_column), "query");
    std::ranges::move(words_in(cell_at(row, labels_column)), std::back_inserter(file.labels));
  }

  for (LabelledFile& file : files) {
    std::ranges::sort(file.labels);
    file.labels.erase(std::unique(file.labels.begin(), file.labels.end()), file.labels.end());
  }
  if (files.empty()) {
    throw mistake_at(header.line, "no file is listed below the header");
  }
  return files;
}

}  // namespace

std::vector<LabelledFile> parse_labels(std::string_view csv, const Path& folder) {
  if (const std::size_t nul = csv.find('\0'); nul != std::string_view::npos) {
    throw mistake_at(1 + std::ranges::count(csv.substr(0, nul), '\n'),
                     "a NUL, as in UTF-16 or a binary format; save the table as CSV in UTF-8");
  }

  for (const char delimiter : kDelimiters) {
    const CsvTable table = split_table(without_byte_order_mark(csv), delimiter);
    const auto header = std::ranges::find_if(table.rows, is_header);
    if (header == table.rows.end()) {
      continue;
    }
    if (table.broken_line) {
      throw mistake_at(*table.broken_line,
                       "a stray or unclosed quote; put the cell in quotes, and double those in it");
    }
    return labelled_files(*header, {header + 1, table.rows.end()}, folder);
  }
  throw mistake_at(1, "expected a header such as \"path,labels\" or \"path,labels,split\"");
}

std::vector<LabelledFile> read_labels(const std::string& argument) {
  const std::string name = input_name(argument);
  const std::string csv = LineReader(open_input(argument).get(), name, kLargestTable).rest();
  try {
    return parse_labels(csv, is_stream(argument) ? std::filesystem::current_path()
                                                 : path_from(argument).parent_path());
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}, {}", name, error.what()));
  }
}

void notify_missing(const std::vector<Path>& files) {
  if (!files.empty()) {
    notify(fmt::format("left out {} that could not be found or read as pictures, such as {}",
                       count_phrase(files.size(), "labelled file"), files.front().native()));
  }
}

}  // namespace akin::cli
