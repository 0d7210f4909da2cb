#include "client/catalog/rows.hpp"

#include <algorithm>
#include <map>

namespace akin::catalog {
namespace {

const Value kNull{};

Value signs_of(const Bytes& elements) {
  std::string digits(elements.size(), '0');
  std::ranges::transform(elements, digits.begin(), [](std::byte element) {
    return static_cast<std::int8_t>(element) > 0 ? '1' : '0';
  });
  return elements.empty() ? kNull : bits(digits);
}

Value vector_of(const Bytes& elements, double scale) {
  std::vector<float> scaled(elements.size());
  std::ranges::transform(elements, scaled.begin(), [&](std::byte element) {
    return static_cast<std::int8_t>(element) * scale;
  });
  return elements.empty() ? kNull : halfvec(scaled);
}

/// Both in the order of their table's columns.
void add_file(CopyData& files, std::uint64_t id, const Host& host, const Record& record,
              const SearchKeys& keys) {
  const std::string& path = record.path.native();
  const Value shown = text(path);
  files.add({bigint(id), signs_of(keys.look), signs_of(keys.meaning), integer(host.id),
             integer(record.width), integer(record.height), timestamp(keys.date),
             bigint(record.size), bigint(record.modified), uuid(record.content),
             bits_from_hex(record.color), bits_from_hex(record.texture),
             bits_from_hex(record.shape), bits_from_hex(keys.hash),
             keys.camera.empty() ? kNull : text(keys.camera), shown,
             shown.bytes == path ? kNull : bytea(std::as_bytes(std::span(path)))});
}

void add_signature(CopyData& signatures, std::uint64_t id, const Record& record,
                   const SearchKeys& keys) {
  signatures.add({bigint(id), uuid(record.content), vector_of(keys.look, 1),
                  vector_of(keys.meaning, keys.meaning_scale), bigints(keys.keypoints),
                  text(record.extractor), bytea(record.data), bytea(record.info),
                  bytea(record.meaning)});
}

Bytes bytes_in(const ResultRow& row, const char* column) {
  const auto bytes = std::as_bytes(std::span(row.bytes(column)));
  return {bytes.begin(), bytes.end()};
}

Record record_in(const ResultRow& row) {
  Record record;
  record.path = row.text(row.bytes("exact_path").empty() ? "path" : "exact_path");
  record.width = row.integer("width");
  record.height = row.integer("height");
  record.size = row.integer("size");
  record.modified = row.integer("modified");
  record.content = row.text("content");
  std::erase(record.content, '-');
  record.extractor = row.text("extractor");
  record.data = bytes_in(row, "record_data");
  record.info = bytes_in(row, "record_info");
  record.meaning = bytes_in(row, "record_meaning");
  return record;
}

}  // namespace

RowCounts apply_changes(Database& database, const Host& host, std::span<const Change> changes) {
  std::map<std::uint64_t, const Change*> latest;
  for (const Change& change : changes) {
    if (change.id >> kFeedIdBits != 0) {
      throw Error(ErrorCode::kTooLarge, "the feed's ids have outgrown the catalogue's");
    }
    latest[host.first_id() + change.id] = &change;
  }

  RowCounts counts;
  std::vector<std::uint64_t> replaced;
  std::vector<std::uint64_t> removed;
  CopyData files;
  CopyData signatures;
  for (const auto& [id, change] : latest) {
    if (change->record && change->keys) {
      add_file(files, id, host, *change->record, *change->keys);
      add_signature(signatures, id, *change->record, *change->keys);
      replaced.push_back(id);
    } else {
      removed.push_back(id);
    }
  }

  // Triggers take a file's signature and keypoints along. A table that is still filling has no
  // statistics, and without them the planner would read all of it for each page.
  database.run_script("SET LOCAL enable_seqscan = off");
  const auto delete_rows = [&](const std::vector<std::uint64_t>& ids) {
    const char* statement = "DELETE FROM akin.files WHERE id = ANY ($1::bigint[])";
    return ids.empty() ? 0 : database.run(statement, {bigints(ids)}).changed();
  };
  counts.removed = delete_rows(removed);
  delete_rows(replaced);
  if (!replaced.empty()) {
    database.copy("akin.files", files);
    database.copy("akin.signatures", signatures);
  }
  counts.stored = replaced.size();
  return counts;
}

std::vector<HostedRecord> fetch_records(Database& database, const Partitions& partitions,
                                        std::span<const Host> hosts,
                                        std::span<const std::uint64_t> ids) {
  const Result rows = database.run(
      "SELECT host, path, exact_path, width, height, size, modified, content::text, extractor,"
      " record_data, record_info, record_meaning FROM (" +
          partitions.each(
              "SELECT host, path, exact_path, width, height, size, modified, f.content, extractor,"
              " record_data, record_info, record_meaning"
              " FROM akin.files_# f JOIN akin.signatures_# s ON s.id = f.id"
              " WHERE f.id = ANY ($1::bigint[]) AND s.id = ANY ($1::bigint[])") +
          ") AS found",
      {bigints(ids)});

  std::vector<HostedRecord> records;
  for (const ResultRow& row : rows) {
    if (const auto host = std::ranges::find(hosts, row.integer("host"), &Host::id);
        host != hosts.end()) {
      records.push_back({host->name, record_in(row)});
    }
  }
  return records;
}

}  // namespace akin::catalog
