#include "client/cli/labels.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <unordered_map>

#include "client/cli/files.hpp"
#include "client/lib/line_reader.hpp"
#include "client/protocol/csv.hpp"
#include "client/protocol/utf8.hpp"
#include "client/text/arguments.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/pieces.hpp"

namespace akin::cli {
namespace {

/// More than would fit one request.
constexpr std::size_t kLargestTable = 100'000'000;

/// Spreadsheets write semicolons where the comma is the decimal mark.
constexpr std::string_view kDelimiters = ",;\t";
constexpr std::string_view kBetweenLabels = " \t\r\n,;|";
constexpr std::array kSplits = {"query", "train", "database"};

/// In one form whatever their letter case, and however an accent or a space was typed.
std::vector<std::string> words_in(const std::string& cell) {
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(to_utf8(cell).c_str())),
      std::free);
  if (!folded) {
    throw std::bad_alloc();
  }
  return pieces_of(reinterpret_cast<const char*>(folded.get()), kBetweenLabels);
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

/// A word such as "test" may well mean a query, and learning from it would flatter every figure.
bool is_query(const CsvRow& row, std::optional<std::size_t> column) {
  const std::string split = cell_at(row, column);
  const auto is_split = [&](const char* word) { return says(split, word); };
  if (!words_in(split).empty() && std::ranges::none_of(kSplits, is_split)) {
    throw mistake_at(row.line, fmt::format(R"(the split is "{}"; write query to set a picture )"
                                           "aside, and train, database or nothing for the others",
                                           split));
  }
  return is_split("query");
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

    if (!is_utf8(cell_at(row, labels_column))) {
      throw mistake_at(row.line, "the labels are not UTF-8; save the table as CSV in UTF-8");
    }

    const Path path = path_in_uri(name).value_or(folder / name);
    const auto [entry, is_new] = position.try_emplace(path, files.size());
    if (is_new) {
      files.push_back({.path = path, .labels = {}});
    }
    LabelledFile& file = files[entry->second];
    file.query = is_query(row, split_column) || file.query;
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
    const CsvTable table = read_csv(without_byte_order_mark(csv), delimiter);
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

Path folder_of_classes(const std::string& argument) {
  Path folder = path_from(argument);
  if (std::error_code ignored; is_regular_file(folder, ignored)) {
    throw Error(ErrorCode::kBadRequest, argument + " is not a folder; put --labels before a table");
  }
  return folder;
}

}  // namespace akin::cli
