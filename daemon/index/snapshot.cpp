#include "daemon/index/snapshot.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cwchar>

#include "daemon/index/lookups.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

constexpr std::size_t kBlock = sig::RowSet::kWordBits;

std::atomic<std::uint64_t> generations;

/// What Lookups say of one key: how many rows they cover, and which of those may have it.
struct Listed {
  std::size_t covered = 0;
  std::span<const sig::Row> rows;
};

Listed listed_in(const Lookups* lookups, Lookups::Key key, std::uint32_t value) {
  if (lookups == nullptr) {
    return {};
  }
  return {key == Lookups::Key::kContent ? lookups->pictures() : lookups->files(),
          lookups->rows_with(key, value)};
}

/// The last row that has `key` and `fits`.
std::optional<sig::Row> find_last(std::span<const std::uint32_t> keys, std::uint32_t key,
                                  Listed listed, const Snapshot::Fits& fits) {
  // wmemchr is the C library's vector search for a 32-bit value. It goes forwards, so it is given a
  // part at a time: the latest rows are the likeliest.
  static_assert(sizeof(wchar_t) == sizeof key);
  constexpr std::size_t kRowsAtOnce = 32'768;
  const auto* cells = reinterpret_cast<const wchar_t*>(keys.data());
  std::optional<sig::Row> found;
  for (std::size_t end = keys.size(), first = 0; end > listed.covered && !found; end = first) {
    first = end - std::min(end - listed.covered, kRowsAtOnce);
    const wchar_t* at = cells + first;
    for (; (at = std::wmemchr(at, static_cast<wchar_t>(key), cells + end - at)) != nullptr; ++at) {
      found = fits(at - cells) ? std::optional<sig::Row>(at - cells) : found;
    }
  }
  for (auto at = listed.rows.rbegin(); at != listed.rows.rend() && !found; ++at) {
    if (const sig::Row row = *at; row < keys.size() && keys[row] == key && fits(row)) {
      found = row;
    }
  }
  return found;
}

bool is_consecutive(std::span<const PictureRow, kBlock> block) {
  PictureRow differences = 0;
  for (PictureRow at = 0; at < kBlock; ++at) {
    differences |= (block[at] - at) ^ block[0];
  }
  return differences == 0;
}

}  // namespace

std::string_view state_of(sig::Damage damage) {
  switch (damage) {
    case sig::Damage::kNone:
      return "";
    case sig::Damage::kCutShort:
      return "cut short";
    case sig::Damage::kZeroed:
      return "partly zeroed";
    default:
      return "corrupt";
  }
}

Snapshot::Snapshot(const FileDescriptor& file, Schema schema, Header header,
                   const Snapshot* previous)
    : schema_(std::move(schema)),
      header_(std::move(header)),
      mapping_(previous != nullptr && previous->mapping_->fits(header_)
                   ? previous->mapping_
                   : std::make_shared<Mapping>(file, header_)),
      table_(mapping_->table(header_)),
      state_(previous != nullptr ? previous->state_ : JournalState{}),
      generation_(previous != nullptr ? previous->generation_ : ++generations) {
  const std::size_t known = previous != nullptr ? previous->table_[column::kJournal].size() : 0;
  state_.apply(Changes::decode(table_.bytes[column::kJournal.id].substr(known), known), schema_,
               files(), pictures());

  // Columns that were dropped take their values along, whatever the journal says.
  for (AttributeId id = 0; id < state_.present.size(); ++id) {
    if (table_.bytes[schema_.checksum_column(id)].empty()) {
      state_.present[id] = state_.current[id] = sig::RowSet(pictures(), false);
    }
  }
  searchable_ = find_searchable();
  if (previous != nullptr && previous->lookups_ && previous->lookups_->fits(*this)) {
    lookups_ = previous->lookups_;
  }
}

Snapshot::Snapshot(Schema schema, Header header, Table table, JournalState state, Verifier verifier)
    : schema_(std::move(schema)),
      header_(std::move(header)),
      table_(std::move(table)),
      state_(std::move(state)),
      verifier_(std::move(verifier)),
      generation_(++generations),
      searchable_(find_searchable()) {}

const Lookups* Snapshot::lookups() const {
  return lookups_ && lookups_->is_whole() ? lookups_.get() : nullptr;
}

Snapshot Snapshot::with_lookups(std::shared_ptr<const Lookups> lookups) const {
  Snapshot same = *this;
  same.lookups_ = std::move(lookups);
  return same;
}

sig::RowSet Snapshot::find_searchable() const {
  sig::RowSet found = state_.live - state_.skipped;
  const auto is_full = [&](const sig::RowSet& set) { return set.count() == pictures(); };
  if (!std::ranges::all_of(std::span(state_.present).first(attribute::kInSignature), is_full)) {
    for (const FileRow row : found.members()) {
      found.assign(row, 1, has_signature(picture_column()[row]));
    }
  }
  return found;
}

std::string_view Snapshot::name(FileRow row) const {
  const FileRecord& record = table_[column::kFile][row];
  const std::string_view text = table_.bytes[column::kText.id];
  return text.substr(std::min<std::size_t>(record.text_offset, text.size()), record.name_length);
}

FileEntry Snapshot::unverified_file(FileRow row) const {
  const FileRecord& record = table_[column::kFile][row];
  const std::string_view text = table_.bytes[column::kText.id];
  const std::size_t reason = std::size_t{record.text_offset} + record.name_length;
  return {folder_column()[row],
          name(row),
          record.stamp,
          picture_column()[row],
          record.fault,
          record.tried_by,
          text.substr(std::min(reason, text.size()), record.reason_length),
          record.is_link != 0};
}

bool Snapshot::is_intact(FileRow row) const {
  const FileEntry entry = unverified_file(row);
  return table_[column::kFile][row].checksum == checksum_of(entry) &&
         table_[column::kInodeKey][row] == inode_key(entry.stamp) &&
         entry.folder < folders()->size() &&
         state_.skipped.contains(row) == (entry.picture == kNoRow || entry.fault != Fault::kNone) &&
         (entry.picture == kNoRow || entry.picture < pictures());
}

FileEntry Snapshot::file(FileRow row) const {
  const FileEntry entry = unverified_file(row);
  if (!is_intact(row)) {
    throw DamagedIndex(fmt::format("file {} of {} is damaged", row + 1, files()));
  }
  return entry;
}

std::string Snapshot::path(FileRow row) const {
  const FileEntry entry = file(row);
  return join(path_of(*folders(), entry.folder), entry.name);
}

std::optional<FileRow> Snapshot::find_file(const Stamp& stamp, const Fits& fits) const {
  const std::uint32_t key = inode_key(stamp);
  return find_last(table_[column::kInodeKey], key, listed_in(lookups(), Lookups::Key::kInode, key),
                   fits);
}

std::optional<FileRow> Snapshot::find_file(FolderId folder, std::string_view name,
                                           const Fits& fits) const {
  return find_last(folder_column(), folder,
                   listed_in(lookups(), Lookups::Key::kName, Lookups::name_key(folder, name)),
                   [&](FileRow row) { return this->name(row) == name && fits(row); });
}

sig::RowSet Snapshot::pictures_of(const sig::RowSet& files) const {
  const std::size_t count = pictures();
  sig::RowSet found(count, false);
  for (std::size_t first = 0; std::uint64_t word : files.words()) {
    const auto block = picture_column().subspan(std::exchange(first, first + kBlock));

    // Most files came with a picture of their own, so the two tables go in step.
    if (word != 0 && block.size() >= kBlock && block[0] + kBlock <= count &&
        is_consecutive(block.first<kBlock>())) {
      found.insert_bits(block[0], word);
      continue;
    }
    for (; word != 0; word &= word - 1) {
      if (const PictureRow picture = block[std::countr_zero(word)]; picture < count) {
        found.insert(picture);
      }
    }
  }
  return found;
}

bool Snapshot::has_signature(PictureRow row) const {
  return row < pictures() &&
         std::ranges::all_of(std::span(state_.present).first(attribute::kInSignature),
                             [&](const sig::RowSet& set) { return set.contains(row); });
}

std::optional<PictureRow> Snapshot::find_picture(const Content& content) const {
  const std::uint32_t key = content_key(content);
  const Listed listed = listed_in(lookups(), Lookups::Key::kContent, key);
  return find_last(table_[column::kContentKey], key, listed, [&](PictureRow row) {
    return table_[column::kPicture][row].content == content && has_intact_record(row);
  });
}

bool Snapshot::has_intact_record(PictureRow row) const {
  const PictureRecord& record = table_[column::kPicture][row];
  return record.checksum == checksum_of(record) &&
         table_[column::kContentKey][row] == content_key(record.content);
}

std::string_view Snapshot::cell(std::size_t column, PictureRow row) const {
  const std::size_t width = schema_.columns()[column].width;
  return table_.bytes[column].substr(row * width, width);
}

bool Snapshot::is_intact(PictureRow row, AttributeId id) const {
  if (verifier_) {
    return verifier_(row, id);
  }
  std::uint64_t sum = table_[column::kPicture][row].content[0];
  std::size_t column = schema_.first_column(id);
  for (; column < schema_.checksum_column(id); ++column) {
    sum = checksum(cell(column, row), sum);
  }
  return cell(column, row) == bytes_of(static_cast<std::uint32_t>(sum));
}

const PictureRecord& Snapshot::picture(PictureRow row) const {
  if (row >= pictures() || !has_intact_record(row)) {
    throw DamagedIndex(fmt::format("picture {} of {} is damaged", row + 1, pictures()));
  }
  return table_[column::kPicture][row];
}

void Snapshot::verify(PictureRow row, AttributeId id) const {
  if (row >= pictures() || !present(id).contains(row) || !is_intact(row, id)) {
    throw DamagedIndex(fmt::format("the {} of picture {} of {} is damaged",
                                   schema_.attributes()[id].name, row + 1, pictures()));
  }
}

void Snapshot::read(PictureRow row, AttributeId id, char* value) const {
  verify(row, id);
  for (auto column = schema_.first_column(id); column < schema_.checksum_column(id); ++column) {
    value = std::ranges::copy(cell(column, row), value).out;
  }
}

Values Snapshot::values(PictureRow row, AttributeSet left_out) const {
  Values found;
  for (AttributeId id = 0; id < schema_.attributes().size(); ++id) {
    if (present(id).contains(row) && !left_out[id]) {
      found.all[id] = {std::string(schema_.attributes()[id].width(), '\0'),
                       !current(id).contains(row)};
      read(row, id, found.all[id].bytes.data());
    }
  }
  return found;
}

sig::Damage Snapshot::damage(PictureRow row) const {
  const bool may_be = present(attribute::kInfo.id).contains(row) &&
                      part<sig::Damage>(attribute::kInfo.id, 1)[row] != sig::Damage::kNone;
  return may_be ? info(row).damage : sig::Damage::kNone;
}

sig::RowSet Snapshot::damaged_pictures() const {
  sig::RowSet found(pictures(), false);
  const std::string_view column = bytes_of_all(part<char>(attribute::kInfo.id, 1));
  constexpr std::array<char, kBlock> kWhole{};
  for (std::size_t first = 0; first < column.size(); first += kBlock) {
    const std::string_view block = column.substr(first, kBlock);
    for (std::size_t at = block == bytes_of(kWhole) ? kBlock : 0; at < block.size(); ++at) {
      found.assign(first + at, 1, damage(first + at) != sig::Damage::kNone);
    }
  }
  return found;
}

sig::ShortCodeColumns Snapshot::short_codes() const {
  const AttributeId id = attribute::kAppearance.id;
  return {{part<std::uint32_t>(id, 0), part<std::uint32_t>(id, 1), part<std::uint32_t>(id, 2)},
          codes().hashes,
          table_[column::kContentKey]};
}

sig::CodeColumns Snapshot::codes() const {
  const AttributeId id = attribute::kCodes.id;
  const Lookups* tables = lookups();
  return {part<std::uint64_t>(id, 0), part<sig::WideCode>(id, 1), part<sig::Embedding>(id, 2),
          tables != nullptr ? tables->hash_blocks() : std::span<const sig::HashBlock>()};
}

sig::MeaningColumns Snapshot::meanings() const {
  const AttributeId id = attribute::kMeaningCodes.id;
  constexpr std::size_t kWords = sig::MeaningCodes::kCoarseWords;
  sig::MeaningColumns columns{{},
                              part<sig::MeaningCodes::Fine>(id, kWords),
                              part<sig::LabelCoordinates>(id, kWords + 1),
                              part<sig::MeaningVector>(attribute::kMeaning.id, 0),
                              codes()};
  for (std::size_t word = 0; word < kWords; ++word) {
    columns.coarse[word] = part<std::uint64_t>(id, word);
  }
  return columns;
}

sig::CopyColumns Snapshot::copies() const {
  const AttributeId id = attribute::kCopySignature.id;
  sig::CopyColumns columns{{},
                           part<sig::CopySketch>(id, sig::kCopyKeyWords),
                           part<sig::CopyThumbnail>(id, sig::kCopyKeyWords + 1)};
  for (std::size_t word = 0; word < sig::kCopyKeyWords; ++word) {
    columns.keys[word] = part<std::uint64_t>(id, word);
  }
  if (const Lookups* tables = lookups()) {
    columns.key_table = &tables->key_table();
  }
  return columns;
}

}  // namespace akind
