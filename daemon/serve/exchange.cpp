#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <climits>

#include "daemon/paths.hpp"
#include "daemon/serve/examples.hpp"
#include "daemon/serve/handlers.hpp"
#include "daemon/serve/properties.hpp"
#include "daemon/serve/refusal.hpp"

namespace akind {
namespace {

/// A record's `data` is this, followed by the packed signature.
struct DataStart {
  /// Of the signature, the content and the three fields below.
  std::uint32_t checksum = 0;
  sig::Format format = sig::Format::kNone;
  std::uint8_t quality = 0;
  std::uint8_t decoding = 0;
  std::uint8_t reserved = 0;
};

std::string hex_of(std::uint64_t word) {
  return fmt::format("{:016x}", word);
}

std::uint32_t checksum_of(std::string_view packed, const Facts& facts) {
  const std::array fields{static_cast<std::uint8_t>(facts.format), facts.quality, facts.decoding};
  return checksum(packed, checksum(bytes_of(facts.content), checksum(bytes_of(fields))));
}

akin::Record record_of(std::string path, const Entry& entry, const sig::Model& model) {
  const auto [color, texture, shape] = entry.signature.appearance.properties;
  akin::Record record;
  static_cast<akin::File&>(record) = file_of(std::move(path), entry.facts);
  record.content = fmt::format("{:016x}", fmt::join(entry.facts.content, ""));
  record.extractor = hex_of(extractor_version());
  record.model = hex_of(model.id());
  record.color = fmt::format("{:08x}", color);
  record.texture = fmt::format("{:08x}", texture);
  record.shape = fmt::format("{:08x}", shape);
  record.hash = hex_of(entry.codes.hash);
  record.wide = fmt::format("{:016x}", fmt::join(entry.codes.wide, ""));

  const std::string packed = pack(entry.signature);
  const DataStart start{checksum_of(packed, entry.facts), entry.facts.format, entry.facts.quality,
                        entry.facts.decoding};
  for (const auto bytes : {bytes_of(start), std::as_bytes(std::span(packed))}) {
    record.data.insert(record.data.end(), bytes.begin(), bytes.end());
  }
  return record;
}

Entry entry_of(const akin::Record& record, const sig::Model& model) {
  const std::string path = without_dots(record.path);
  if (!path.starts_with('/') || path == "/" || path.size() >= PATH_MAX) {
    refuse(akin::ErrorCode::kBadRequest,
           "cannot import \"{}\": that is not the absolute path of a file",
           path.substr(0, NAME_MAX));
  }
  if (record.extractor != hex_of(extractor_version())) {
    refuse(akin::ErrorCode::kOtherModel,
           "the signature of {} was made by another release's model ({}; this one is {}); make it "
           "again with this release",
           path, record.extractor, hex_of(extractor_version()));
  }
  if (record.model != hex_of(model.id())) {
    refuse(akin::ErrorCode::kOtherModel,
           "the signature of {} was made with another model ({}; this index has {}); run `akin "
           "train --reset` where a model was trained, and train after the import",
           path, record.model, hex_of(model.id()));
  }

  Entry entry;
  entry.name = name_of(path);
  entry.facts.stamp = {.size = record.size, .modified = record.modified};
  entry.facts.size = {record.width, record.height};
  const bool is_hex =
      record.content.size() == 2 * sizeof(Content) &&
      std::ranges::all_of(record.content, [](unsigned char c) { return std::isxdigit(c); });
  if (is_hex && record.data.size() == sizeof(DataStart) + kPackedBytes) {
    DataStart start;
    std::memcpy(&start, record.data.data(), sizeof start);
    const std::string_view packed(reinterpret_cast<const char*>(record.data.data()) + sizeof start,
                                  kPackedBytes);
    boost::algorithm::unhex(record.content, entry.facts.content.data());
    entry.facts.format = start.format;
    entry.facts.quality = start.quality;
    entry.facts.decoding = start.decoding;
    if (start.checksum == checksum_of(packed, entry.facts)) {
      entry.signature = unpack(packed);
      entry.codes = model.encode(entry.signature.appearance.descriptor);
      return entry;
    }
  }
  refuse(akin::ErrorCode::kBadRequest, "the data or the content of {} is missing or damaged", path);
}

void load_records(Writer& writer, std::span<const akin::Record> records) {
  writer.upkeep.prepare();
  std::vector<Entry> entries;
  entries.reserve(records.size());
  for (const akin::Record& record : records) {
    entries.push_back(entry_of(record, writer.store.model()));
  }

  Roots roots = writer.store.roots();
  roots.imports = Imports::kHeld;
  writer.store.set_roots(roots);

  Catalog& catalog = writer.pipeline.catalog();
  for (std::size_t at = 0; at < entries.size(); ++at) {
    Entry& entry = entries[at];
    const std::string folder(parent_of(without_dots(records[at].path)));
    entry.folder = catalog.folders().make(folder);

    const Root* root = roots.covering(folder, writer.exclusions);
    if (root != nullptr && !root->is_borrowed()) {
      // What is on disk has the last word in a watched folder.
      writer.pipeline.crawl(folder);
    } else if (catalog.folders()[entry.folder].is_imported == 0) {
      // Rows that were only borrowed must not come to show with the imported ones.
      catalog.remove_all(entry.folder);
      catalog.folders().change(entry.folder, [](Folder& changed) { changed.is_imported = 1; });
    }

    const auto old = catalog.find(entry.folder, entry.name);
    if (!old || catalog.facts(*old).state != State::kSigned ||
        catalog.facts(*old).content != entry.facts.content) {
      catalog.put(std::move(entry));
    }
  }

  writer.pipeline.commit_firmly();
}

}  // namespace

akin::Record handle(const akin::Signature& request, Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  const auto [path, entry] = read_example(request.example, *view, context);
  akin::Record record = record_of(path, entry, *view->model);
  for (const sig::Family family : sig::kFamilies) {
    const auto code = static_cast<std::size_t>(family);
    name_properties(family, entry.signature.appearance.properties[code], record.properties);
  }
  return record;
}

akin::ExportSummary handle(const akin::Export& /*request*/, Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  const std::vector<Row> rows = view->shown.members();
  for (const Row row : rows) {
    context.caller.item(
        record_of(view->snapshot->path(row), view->snapshot->entry(row), *view->model));
  }
  return {{rows.size()}};
}

akin::Count handle(const akin::Import& request, Context& context) {
  if (!request.records.empty()) {
    context.indexer.write([&](Writer& writer) { load_records(writer, request.records); });
  }
  return {request.records.size()};
}

}  // namespace akind
