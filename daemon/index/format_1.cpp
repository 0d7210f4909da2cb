#include "daemon/index/format_1.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "daemon/paths.hpp"

namespace akind {
namespace {

struct Facts {
  Stamp stamp;
  Content content{};
  std::uint64_t text_offset = 0;
  sig::Size size;
  std::uint16_t name_length = 0;
  std::uint16_t reason_length = 0;
  /// kSigned, kStale, or else a Fault.
  std::uint8_t state = 0;
  sig::Format format = sig::Format::kNone;
  std::uint8_t quality = 0;
  std::uint8_t decoding = 0;
  std::uint64_t tried_by = 0;
};

constexpr std::uint8_t kSigned = 0;
constexpr std::uint8_t kStale = 1;

/// A row has a checksum for each of these, over these columns in this order.
enum Part : std::uint8_t { kFacts, kSignature, kCodes };
const std::array<std::vector<std::string>, 3> kColumnsOf{{
    {"facts", "folder", "inode-key", "content-key"},
    {"descriptor", "copy-sketch", "copy-print", "color", "texture", "shape", "copy-key-0",
     "copy-key-1", "copy-key-2", "copy-key-3", "copy-key-4", "copy-key-5", "copy-key-6",
     "copy-key-7"},
    {"hash", "wide", "embedding"},
}};

/// The file, and the columns that are made from it.
class OldIndex {
 public:
  OldIndex(const FileDescriptor& file, const Header& header)
      : header_(header), mapping_(file, header), table_(mapping_.table(header)) {
    checksums_ = bytes("seals", sizeof(std::uint32_t) * kColumnsOf.size());
    for (std::size_t part = 0; part < kColumnsOf.size(); ++part) {
      for (const std::string& name : kColumnsOf[part]) {
        const StoredColumn* column = header_.find(name);
        parts_[part].push_back(bytes(name, column != nullptr ? column->width : 0));
      }
    }
  }

  std::size_t rows() const { return header_.rows_of("facts"); }

  /// A column with a cell of `width` for each row, or of text if that is 0.
  std::string_view bytes(std::string_view name, std::size_t width = 0) const {
    const StoredColumn* column = header_.find(name);
    if (column == nullptr || (width != 0 && column->used != rows() * width)) {
      throw DamagedIndex("its columns do not fit together");
    }
    return table_.bytes[column - header_.columns.data()];
  }

  bool is_intact(sig::Row row, Part part, std::uint64_t sum = 0) const {
    const std::size_t count = checksums_.size() / sizeof(std::uint32_t) / kColumnsOf.size();
    for (const std::string_view cells : parts_[part]) {
      const std::size_t width = cells.size() / count;
      sum = checksum(cells.substr(row * width, width), sum);
    }
    const std::size_t offset = (row * kColumnsOf.size() + part) * sizeof(std::uint32_t);
    return checksums_.substr(offset).starts_with(bytes_of(static_cast<std::uint32_t>(sum)));
  }

  /// By the ids of the present format's columns.
  std::map<std::size_t, std::string> made;

 private:
  Header header_;
  Mapping mapping_;
  Table table_;
  std::string_view checksums_;
  std::array<std::vector<std::string_view>, kColumnsOf.size()> parts_;
};

/// Gives the folders of `journal` the ids of the present format, which has a second top folder.
FolderId new_id(FolderId old) {
  return old == kTopFolder ? old : old + 1;
}

std::vector<Changes> read_journal(const OldIndex& old) {
  std::vector<Changes> records = Changes::decode(old.bytes("journal"), 0, 1);
  for (Changes& record : records) {
    record.skipped.clear();
    for (auto [id, folder] : std::exchange(record.folders, {})) {
      folder.parent = new_id(folder.parent);
      record.folders[new_id(id)] = std::move(folder);
    }
  }
  return records;
}

/// Where the files of each folder now lie. One that was marked as imported, in the byte that is
/// now is_read_only, hands them to a folder of the same path among the imports.
std::vector<FolderId> move_imports(Folders& folders) {
  std::vector<FolderId> homes(folders.size());
  std::map<std::string, FolderId, std::less<>> imported{{"/", kTopOfImports}};
  for (FolderId id = 0; id < homes.size(); ++id) {
    homes[id] = id;
    if (std::exchange(folders[id].is_read_only, 0) == 0) {
      continue;
    }
    const std::string path = path_of(folders, id);
    std::string way = "/";
    homes[id] = kTopOfImports;
    for (const std::string_view part : parts_of(path)) {
      way = join(way, part);
      const auto [known, is_new] = imported.try_emplace(way, folders.size());
      if (is_new) {
        folders.push_back({{.parent = homes[id]}, std::string(part)});
      }
      homes[id] = known->second;
    }
    folders[homes[id]].has_rows |= std::exchange(folders[id].has_rows, 0);
  }
  return homes;
}

/// Makes the narrow columns. Each row keeps its number in both tables, and the files with equal
/// bytes are all given the picture of the last. Gives what the journal would say of them.
Changes convert_rows(OldIndex& old, const Schema& schema, std::span<const FolderId> homes,
                     bool has_signatures, bool has_codes) {
  const Table table{{old.bytes("facts", sizeof(Facts)), old.bytes("folder", sizeof(FolderId))}};
  const auto facts = table[Column<Facts>{0}];
  const auto folders = table[Column<FolderId>{1}];
  const std::string_view text = old.bytes("text");

  std::vector<FileEntry> files(facts.size());
  boost::unordered_flat_map<Content, PictureRow> by_content(facts.size());
  Changes changes;
  for (sig::Row row = 0; row < facts.size(); ++row) {
    ByteReader texts(text.substr(std::min<std::size_t>(facts[row].text_offset, text.size())));
    const std::string_view name = texts.take(facts[row].name_length);
    const std::string_view reason = texts.take(facts[row].reason_length);
    if (!old.is_intact(row, kFacts, checksum(reason, checksum(name))) ||
        new_id(folders[row]) >= homes.size()) {
      changes.dead.push_back(row);
      continue;
    }
    files[row] = {homes[new_id(folders[row])], name, facts[row].stamp, row};
    if (facts[row].state > kStale) {
      files[row].picture = kNoRow;
      files[row].fault = static_cast<Fault>(facts[row].state);
      files[row].tried_by = facts[row].tried_by;
      files[row].reason = reason;
      changes.skipped.push_back(row);
    } else {
      by_content[facts[row].content] = row;
    }
  }

  for (sig::Row row = 0; row < facts.size(); ++row) {
    FileEntry& file = files[row];
    const Facts& its = facts[row];
    file.picture = file.picture == kNoRow ? kNoRow : by_content.at(its.content);
    const bool is_first = file.picture == row;
    if (!is_first && file.picture != kNoRow) {
      changes.twins.push_back(row);
    }
    for (AttributeId id = 0; is_first && its.state == kSigned && id < attribute::kInSignature;
         ++id) {
      if (const bool is_codes = id == attribute::kCodes.id; is_codes ? has_codes : has_signatures) {
        const std::uint32_t revision = is_codes ? schema.attributes()[id].revision : its.decoding;
        changes.fills.push_back(
            {schema.key(id), revision == 0 ? Fill::kOutdated : revision, row, 1});
      }
    }

    PictureRecord picture{is_first ? its.content : Content{}, is_first ? row : kNoRow};
    picture.checksum = checksum_of(picture);
    old.made[column::kFile.id] += bytes_of(record_of(file, its.text_offset));
    old.made[column::kFolder.id] += bytes_of(file.folder);
    old.made[column::kInodeKey.id] += bytes_of(inode_key(file.stamp));
    old.made[column::kPictureOfFile.id] += bytes_of(file.picture);
    old.made[column::kPicture.id] += bytes_of(picture);
    old.made[column::kContentKey.id] += bytes_of(content_key(picture.content));
    old.made[schema.first_column(attribute::kEncoding.id)] +=
        bytes_of(Encoding{its.size, its.format, its.quality});
  }
  return changes;
}

}  // namespace

std::shared_ptr<const Snapshot> read_format_1(const FileDescriptor& file, const Schema& schema,
                                              const Header& header) {
  const auto old = std::make_shared<OldIndex>(file, header);
  const std::size_t rows = old->rows();
  Ledger ledger;
  ledger.apply(read_journal(*old), schema, rows, rows);
  const auto folders = std::make_shared<Folders>(*ledger.folders);
  const std::vector<FolderId> homes = move_imports(*folders);
  ledger.folders = folders;

  const bool has_signatures = header.find("descriptor")->version == extractor_version();
  const bool has_codes = has_signatures && header.find("hash")->version == schema.model()->id();
  const Changes converted = convert_rows(*old, schema, homes, has_signatures, has_codes);
  ledger.apply({&converted, 1}, schema, rows, rows);

  Table table{std::vector<std::string_view>(schema.columns().size())};
  table.bytes[column::kText.id] = old->bytes("text");
  for (const auto& [id, bytes] : old->made) {
    table.bytes[id] = bytes;
  }
  for (const AttributeId id :
       {attribute::kAppearance.id, attribute::kCopySignature.id, attribute::kCodes.id}) {
    for (auto at = schema.first_column(id); has_signatures && at < schema.checksum_column(id);
         ++at) {
      const StoredColumn& column = schema.columns()[at];
      const std::string name = column.name == "copy-thumbnail" ? "copy-print" : column.name;
      table.bytes[at] = old->bytes(name, column.width);
    }
  }

  const auto verifier = [old](PictureRow row, AttributeId id) {
    return id == attribute::kEncoding.id ||
           old->is_intact(row, id == attribute::kCodes.id ? kCodes : kSignature);
  };
  return std::make_shared<Snapshot>(schema, header, std::move(table), std::move(ledger), verifier);
}

}  // namespace akind
