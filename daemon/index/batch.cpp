#include "daemon/index/batch.hpp"

namespace akind {

Batch::Batch(std::size_t rows, std::uint64_t text_bytes) : first_row_(rows) {
  table_.text_base = text_bytes;
}

Row Batch::add(Entry entry) {
  const Row added = table_.rows();
  entry.facts.text_offset = table_.text_base + table_[column::kText].size();
  entry.facts.name_length = entry.name.size();
  entry.facts.reason_length = entry.reason.size();

  append(column::kText.id, std::as_bytes(std::span(entry.name)));
  append(column::kText.id, std::as_bytes(std::span(entry.reason)));
  append(column::kInodeKey.id, bytes_of(inode_key(entry.facts.stamp)));
  append(column::kContentKey.id, bytes_of(content_key(entry.facts.content)));
  for_each_cell(entry, [&](auto column, const auto& cell) { append(column.id, bytes_of(cell)); });

  const Seals seals{table_.seal(added, Part::kFacts), table_.seal(added, Part::kSignature),
                    table_.seal(added, Part::kCodes)};
  append(column::kSeals.id, bytes_of(seals));

  if (entry.facts.state != State::kSigned) {
    changes_.blank.push_back(first_row_ + added);
  }
  return first_row_ + added;
}

void Batch::append(std::size_t id, std::span<const std::byte> bytes) {
  buffers_[id].insert(buffers_[id].end(), bytes.begin(), bytes.end());
  table_.bytes[id] = buffers_[id];
}

}  // namespace akind
