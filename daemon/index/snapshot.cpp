#include "daemon/index/snapshot.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cwchar>

#include "daemon/paths.hpp"

namespace akind {
namespace {

std::atomic<std::uint64_t> generations;

}  // namespace

Snapshot::Snapshot(const FileDescriptor& file, const Header& header, const Snapshot* previous)
    : header_(header),
      mapping_(previous != nullptr && previous->mapping_->fits(header)
                   ? previous->mapping_
                   : std::make_shared<Mapping>(file, header)),
      table_(mapping_->table(header)),
      ledger_(previous != nullptr ? previous->ledger_ : Ledger{}),
      generation_(previous != nullptr ? previous->generation_ : ++generations) {
  ledger_.replay(table_[column::kJournal], rows());
}

sig::ShortCodeColumns Snapshot::short_codes() const {
  return {{table_[column::property(0)], table_[column::property(1)], table_[column::property(2)]},
          table_[column::kHash],
          table_[column::kContentKey]};
}

sig::CodeColumns Snapshot::codes() const {
  return {table_[column::kHash], table_[column::kWide], table_[column::kEmbedding]};
}

sig::CopyColumns Snapshot::copies() const {
  sig::CopyColumns columns{{}, table_[column::kCopySketch], table_[column::kCopyPrint]};
  for (std::size_t word = 0; word < sig::kCopyKeyWords; ++word) {
    columns.keys[word] = table_[column::copy_key(word)];
  }
  return columns;
}

std::string Snapshot::path(Row row) const {
  const FolderId folder = table_[column::kFolder][row];
  verify(row, Part::kFacts);
  return join(path_of(*folders(), folder), table_.name(row));
}

Entry Snapshot::entry(Row row) const {
  Entry entry = table_.entry(row);
  verify(row);
  return entry;
}

void Snapshot::verify(Row row) const {
  verify(row, Part::kFacts);
  for (const Part part : {Part::kSignature, Part::kCodes}) {
    if (header_.makers.of(part) != 0) {
      verify(row, part);
    }
  }
}

void Snapshot::verify(Row row, Part part) const {
  const bool sealed =
      table_[column::kSeals][row][static_cast<std::size_t>(part)] == table_.seal(row, part);
  if (!sealed || table_[column::kFolder][row] >= folders()->size()) {
    throw DamagedIndex(fmt::format("row {} of {} is damaged", row + 1, rows()));
  }
}

std::vector<Row> Snapshot::rows_with(Column<std::uint32_t> keys, std::uint32_t key,
                                     std::size_t from, std::size_t end) const {
  // wmemchr is the C library's vector search for a 32-bit value.
  static_assert(sizeof(wchar_t) == sizeof key);
  const auto* first = reinterpret_cast<const wchar_t*>(table_[keys].data());
  std::vector<Row> found;
  for (end = std::min(end, rows()); from < end; from = found.back() + 1) {
    const wchar_t* hit = std::wmemchr(first + from, static_cast<wchar_t>(key), end - from);
    if (hit == nullptr) {
      break;
    }
    found.push_back(hit - first);
  }
  return found;
}

}  // namespace akind
