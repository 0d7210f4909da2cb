#include "daemon/index/journal.hpp"

#include <cstring>

namespace akind {
namespace {

/// A record is its checksum, its length, and then what encode() puts.
constexpr std::size_t kPreamble = 2 * sizeof(std::uint64_t);

void require(bool sound) {
  if (!sound) {
    throw DamagedIndex("its list of folders and deletions is damaged");
  }
}

class RecordReader {
 public:
  explicit RecordReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::span<const std::byte> take(std::size_t count) {
    require(count <= rest_.size());
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <typename Value>
  Value take() {
    Value value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

 private:
  std::span<const std::byte> rest_;
};

/// Every folder must lead up to the top one, or path_of() would never end.
void require_tree(const Folders& folders) {
  // The folder from which each was first reached.
  std::vector<FolderId> reached_from(folders.size());
  for (FolderId start = 1; start < folders.size(); ++start) {
    FolderId at = start;
    for (; at != kTopFolder && reached_from[at] == 0; at = folders[at].parent) {
      require(folders[at].parent < folders.size());
      reached_from[at] = start;
    }
    require(at == kTopFolder || reached_from[at] != start);
  }
  require(folders[kTopFolder].parent == kTopFolder);
}

void read_folder(RecordReader& record, Folders& folders) {
  const auto id = record.take<FolderId>();
  const auto facts = record.take<FolderFacts>();
  const auto name = record.take(record.take<std::uint16_t>());
  require(id <= folders.size() && facts.presence <= Presence::kGone);
  if (id == folders.size()) {
    folders.emplace_back();
  }
  folders[id] = {facts, {reinterpret_cast<const char*>(name.data()), name.size()}};
}

}  // namespace

std::vector<std::byte> Changes::encode(std::uint64_t offset) const {
  std::vector<std::byte> record(kPreamble);
  const auto put = [&](std::span<const std::byte> bytes) {
    record.insert(record.end(), bytes.begin(), bytes.end());
  };
  for (const auto* rows : {&dead, &blank}) {
    put(bytes_of(static_cast<std::uint32_t>(rows->size())));
    put(std::as_bytes(std::span(*rows)));
  }
  put(bytes_of(static_cast<std::uint32_t>(folders.size())));
  for (const auto& [id, folder] : folders) {
    put(bytes_of(id));
    put(bytes_of<FolderFacts>(folder));
    put(bytes_of(static_cast<std::uint16_t>(folder.name.size())));
    put(std::as_bytes(std::span(folder.name)));
  }

  const auto body = std::span(record).subspan(kPreamble);
  const std::array<std::uint64_t, 2> preamble{checksum(body, offset), body.size()};
  std::memcpy(record.data(), preamble.data(), kPreamble);
  return record;
}

void Ledger::replay(std::span<const std::byte> journal, std::size_t rows) {
  live.grow(rows, true);
  searchable.grow(rows, true);

  std::shared_ptr<Folders> changed;
  while (journal_read < journal.size()) {
    RecordReader rest(journal.subspan(journal_read));
    const auto expected = rest.take<std::uint64_t>();
    const auto body = rest.take(rest.take<std::uint64_t>());
    require(checksum(body, journal_read) == expected);
    journal_read += kPreamble + body.size();

    RecordReader record(body);
    for (const bool dead : {true, false}) {
      for (auto left = record.take<std::uint32_t>(); left > 0; --left) {
        const auto row = record.take<Row>();
        require(row < rows);
        searchable.erase(row);
        if (dead) {
          live.erase(row);
        }
      }
    }
    for (auto left = record.take<std::uint32_t>(); left > 0; --left) {
      if (!changed) {
        changed = std::make_shared<Folders>(*folders);
      }
      read_folder(record, *changed);
    }
  }

  if (changed) {
    require_tree(*changed);
    folders = std::move(changed);
  }
}

}  // namespace akind
