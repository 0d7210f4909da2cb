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
    const Table narrow{{bytes("facts", sizeof(Facts)), bytes("folder", sizeof(FolderId))}};
    facts = narrow[Column<Facts>{0}];
    folders = narrow[Column<FolderId>{1}];
    text = bytes("text");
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
    for (const std::string_view cells : parts_[part]) {
      const std::size_t width = cells.size() / facts.size();
      sum = checksum(cells.substr(row * width, width), sum);
    }
    const std::size_t offset = (row * kColumnsOf.size() + part) * sizeof(std::uint32_t);
    return checksums_.substr(offset).starts_with(bytes_of(static_cast<std::uint32_t>(sum)));
  }

  std::span<const Facts> facts;
  std::span<const FolderId> folders;
  std::string_view text;
  /// By the ids of the present format's columns: the fixed ones, and that of the encoding.
  std::array<std::string, column::kFixed + 1> made;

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

/// The file of a row, with that row for its picture. Nothing if it is damaged.
std::optional<FileEntry> file_at(const OldIndex& old, sig::Row row,
                                 std::span<const FolderId> homes) {
  const Facts& facts = old.facts[row];
  ByteReader texts(old.text.substr(std::min<std::size_t>(facts.text_offset, old.text.size())));
  const std::string_view name = texts.take(facts.name_length);
  const std::string_view reason = texts.take(facts.reason_length);
  const FolderId folder = new_id(old.folders[row]);
  if (!old.is_intact(row, kFacts, checksum(reason, checksum(name))) || folder >= homes.size()) {
    return std::nullopt;
  }
  if (facts.state <= kStale) {
    return FileEntry{homes[folder], name, facts.stamp, row};
  }
  return FileEntry{homes[folder],
                   name,
                   facts.stamp,
                   kNoRow,
                   static_cast<Fault>(facts.state),
                   static_cast<std::uint16_t>(facts.tried_by),
                   reason};
}

/// Makes the narrow columns, and gives what a journal would say of them. Each row keeps its number
/// in both tables, and the files with equal bytes are all given the picture of the first. The rows
/// that are signed have the first `attributes` of a signature.
Changes convert_rows(OldIndex& old, const Schema& schema, std::span<const FolderId> homes,
                     AttributeId attributes) {
  const auto put = [&](std::size_t column, const auto& cell) {
    old.made[column].reserve(old.facts.size() * sizeof cell);
    old.made[column] += bytes_of(cell);
  };
  boost::unordered_flat_map<Content, PictureRow> by_content(old.facts.size());
  std::vector<std::vector<Fill>> fills(attributes);
  Changes changes;
  for (sig::Row row = 0; row < old.facts.size(); ++row) {
    const Facts& facts = old.facts[row];
    const std::optional<FileEntry> intact = file_at(old, row, homes);
    FileEntry file = intact.value_or(FileEntry());
    if (file.picture != kNoRow) {
      file.picture = by_content.try_emplace(facts.content, row).first->second;
    }
    const bool is_first = file.picture == row;
    if (!is_first) {
      (!intact                  ? changes.dead
       : file.picture == kNoRow ? changes.skipped
                                : changes.twins)
          .push_back(row);
    }
    for (AttributeId id = 0; is_first && facts.state == kSigned && id < attributes; ++id) {
      const bool is_current =
          id == attribute::kCodes.id || facts.decoding == decoding_revision(facts.format);
      add_fill(fills[id], schema.key(id),
               is_current ? schema.attributes()[id].revision : Fill::kOutdated, row);
    }

    PictureRecord picture{is_first ? facts.content : Content{}, is_first ? row : kNoRow};
    picture.checksum = checksum_of(picture);
    put(column::kFile.id, record_of(file, facts.text_offset));
    put(column::kFolder.id, file.folder);
    put(column::kInodeKey.id, inode_key(file.stamp));
    put(column::kPictureOfFile.id, file.picture);
    put(column::kPicture.id, picture);
    put(column::kContentKey.id, content_key(picture.content));
    put(schema.first_column(attribute::kEncoding.id),
        Encoding{facts.size, facts.format, facts.quality});
  }
  for (const std::vector<Fill>& some : fills) {
    std::ranges::copy(some, std::back_inserter(changes.fills));
  }
  return changes;
}

}  // namespace

std::shared_ptr<const Snapshot> read_format_1(const FileDescriptor& file, const Schema& schema,
                                              const Header& header) {
  const auto old = std::make_shared<OldIndex>(file, header);
  const std::size_t rows = old->rows();
  JournalState state;
  state.apply(read_journal(*old), schema, rows, rows);
  const auto folders = std::make_shared<Folders>(*state.folders);
  const std::vector<FolderId> homes = move_imports(*folders);
  state.folders = folders;

  const bool has_signatures = header.find("descriptor")->version == extractor_version();
  const bool has_codes = has_signatures && header.find("hash")->version == schema.model()->id();
  const Changes converted = convert_rows(*old, schema, homes,
                                         has_codes        ? attribute::kInSignature
                                         : has_signatures ? attribute::kCodes.id
                                                          : 0);
  state.apply({&converted, 1}, schema, rows, rows);

  Table table{std::vector<std::string_view>(schema.columns().size())};
  std::ranges::copy(old->made, table.bytes.begin());
  table.bytes[column::kText.id] = old->text;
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
  return std::make_shared<Snapshot>(schema, header, std::move(table), std::move(state), verifier);
}

}  // namespace akind
