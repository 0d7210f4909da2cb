#include "daemon/index/columns.hpp"

#include <algorithm>
#include <cstring>

namespace akind {
namespace {

std::string_view text_at(const Table& table, std::uint64_t offset, std::size_t length) {
  const auto text = table[column::kText];
  const std::size_t start = std::min<std::uint64_t>(offset - table.text_base, text.size());
  return std::string_view(text.data(), text.size()).substr(start, length);
}

}  // namespace

const std::array<ColumnSpec, column::kCount>& column_specs() {
  static const auto specs = [] {
    std::array<ColumnSpec, column::kCount> all;
    const auto add = [&]<typename Cell>(Column<Cell> column, const std::string& name, Part part) {
      all[column.id] = {name, sizeof(Cell), part};
    };
    add(column::kText, "text", Part::kOther);
    add(column::kJournal, "journal", Part::kOther);
    add(column::kSeals, "seals", Part::kOther);
    add(column::kFacts, "facts", Part::kFacts);
    add(column::kFolder, "folder", Part::kFacts);
    add(column::kInodeKey, "inode-key", Part::kFacts);
    add(column::kContentKey, "content-key", Part::kFacts);
    add(column::kHash, "hash", Part::kCodes);
    add(column::kWide, "wide", Part::kCodes);
    add(column::kEmbedding, "embedding", Part::kCodes);
    add(column::kDescriptor, "descriptor", Part::kSignature);
    add(column::kCopySketch, "copy-sketch", Part::kSignature);
    add(column::kCopyPrint, "copy-print", Part::kSignature);
    add(column::property(0), "color", Part::kSignature);
    add(column::property(1), "texture", Part::kSignature);
    add(column::property(2), "shape", Part::kSignature);
    for (std::size_t word = 0; word < sig::kCopyKeyWords; ++word) {
      add(column::copy_key(word), "copy-key-" + std::to_string(word), Part::kSignature);
    }
    return all;
  }();
  return specs;
}

std::string_view Table::name(Row row) const {
  const Facts& facts = (*this)[column::kFacts][row];
  return text_at(*this, facts.text_offset, facts.name_length);
}

std::string_view Table::reason(Row row) const {
  const Facts& facts = (*this)[column::kFacts][row];
  return text_at(*this, facts.text_offset + facts.name_length, facts.reason_length);
}

Entry Table::entry(Row row) const {
  Entry entry;
  entry.name = name(row);
  entry.reason = reason(row);
  for_each_cell(entry, [&](auto column, auto& cell) {
    if (const auto cells = (*this)[column]; !cells.empty()) {
      cell = cells[row];
    }
  });
  return entry;
}

std::uint32_t Table::seal(Row row, Part part) const {
  std::uint64_t sum = part == Part::kFacts ? checksum(reason(row), checksum(name(row))) : 0;
  const auto& specs = column_specs();
  for (std::size_t id = 0; id < specs.size(); ++id) {
    if (specs[id].part == part) {
      sum = checksum(bytes[id].subspan(std::size_t{row} * specs[id].width, specs[id].width), sum);
    }
  }
  return sum;
}

}  // namespace akind
