#include "daemon/index/journal.hpp"

namespace akind {
namespace {

void require(bool sound) {
  if (!sound) {
    throw DamagedIndex("its list of folders and deletions is damaged");
  }
}

template <typename Item>
void put_list(std::string& body, const std::vector<Item>& items) {
  body += bytes_of(static_cast<std::uint32_t>(items.size()));
  body += bytes_of_all(items);
}

template <typename Item>
void take_list(ByteReader& body, std::vector<Item>& items) {
  const std::string_view bytes = body.take(body.take<std::uint32_t>() * sizeof(Item));
  items.resize(bytes.size() / sizeof(Item));
  bytes.copy(reinterpret_cast<char*>(items.data()), bytes.size());
}

Changes decode_body(ByteReader body, std::uint32_t format) {
  Changes changes;
  take_list(body, changes.dead);
  take_list(body, changes.skipped);
  for (auto left = body.take<std::uint32_t>(); left > 0 && !body.has_failed(); --left) {
    const auto id = body.take<FolderId>();
    const auto facts = body.take<FolderFacts>();
    changes.folders[id] = {facts, std::string(body.take(body.take<std::uint16_t>()))};
  }
  if (format > 1) {
    take_list(body, changes.twins);
    take_list(body, changes.fills);
  }
  while (!body.rest().empty() && !body.has_failed()) {
    const auto labelled = changes.folders.find(body.take<FolderId>());
    require(labelled != changes.folders.end());
    labelled->second.label = body.take(body.take<std::uint16_t>());
  }
  require(!body.has_failed());
  return changes;
}

/// Every folder must lead up to a top one, or path_of() would never end.
void require_trees(const Folders& folders) {
  // The folder from which each was first reached.
  std::vector<FolderId> reached_from(folders.size());
  for (FolderId start = 0; start < folders.size(); ++start) {
    FolderId at = start;
    for (; !is_top(at) && reached_from[at] == 0; at = folders[at].parent) {
      require(folders[at].parent < folders.size());
      reached_from[at] = start;
    }
    require(is_top(at) ? folders[at].parent == at : reached_from[at] != start);
  }
}

void assign_all(sig::RowSet& set, std::span<const FileRow> rows, bool is_member) {
  for (const FileRow row : rows) {
    require(row < set.rows());
    set.assign(row, 1, is_member);
  }
}

}  // namespace

std::vector<Changes> Changes::decode(std::string_view journal, std::uint64_t offset,
                                     std::uint32_t format) {
  std::vector<Changes> records;
  for (ByteReader rest(journal); !rest.rest().empty();) {
    const std::uint64_t start = offset + journal.size() - rest.rest().size();
    const auto expected = rest.take<std::uint64_t>();
    const std::string_view body = rest.take(rest.take<std::uint64_t>());
    require(!rest.has_failed() && checksum(body, start) == expected);
    records.push_back(decode_body(ByteReader(body), format));
  }
  return records;
}

std::string Changes::encode(std::uint64_t offset) const {
  std::string body;
  put_list(body, dead);
  put_list(body, skipped);
  body += bytes_of(static_cast<std::uint32_t>(folders.size()));
  for (const auto& [id, folder] : folders) {
    body += bytes_of(id);
    body += bytes_of<FolderFacts>(folder);
    body += bytes_of(static_cast<std::uint16_t>(folder.name.size()));
    body += folder.name;
  }
  put_list(body, twins);
  put_list(body, fills);
  for (const auto& [id, folder] : folders) {
    if (!folder.label.empty()) {
      body += bytes_of(id);
      body += bytes_of(static_cast<std::uint16_t>(folder.label.size()));
      body += folder.label;
    }
  }
  return std::string(bytes_of(std::array{checksum(body, offset), body.size()})) + body;
}

void JournalState::apply(std::span<const Changes> records, const Schema& schema, std::size_t files,
                         std::size_t pictures) {
  live.grow(files, true);
  skipped.grow(files, false);
  twins.grow(files, false);
  for (auto* sets : {&present, &current}) {
    sets->resize(schema.attributes().size());
    for (sig::RowSet& set : *sets) {
      set.grow(pictures, false);
    }
  }

  std::shared_ptr<Folders> changed;
  for (const Changes& record : records) {
    assign_all(live, record.dead, false);
    assign_all(skipped, record.skipped, true);
    assign_all(twins, record.twins, true);
    for (const Fill& fill : record.fills) {
      require(std::uint64_t{fill.first} + fill.count <= pictures);
      if (const auto id = schema.with_key(fill.attribute)) {
        present[*id].assign(fill.first, fill.count, fill.revision != Fill::kAbsent);
        current[*id].assign(fill.first, fill.count,
                            fill.revision == schema.attributes()[*id].revision);
      }
    }
    for (const auto& [id, folder] : record.folders) {
      changed = changed ? changed : std::make_shared<Folders>(*folders);
      require(id <= changed->size() && folder.presence <= Presence::kGone);
      changed->resize(std::max<std::size_t>(changed->size(), id + 1));
      (*changed)[id] = folder;
    }
  }

  if (changed) {
    require_trees(*changed);
    folders = std::move(changed);
  }
}

}  // namespace akind
