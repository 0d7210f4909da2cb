#include "daemon/index/lookups.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <numeric>

namespace akind {
namespace {

using sig::copies::KeyTable;

// A file of another version fails its checksum, and is made again.
constexpr std::uint64_t kLookupsVersion = 2;

// A section for each Lookups::Key, one of hashes, and then the parts of the key table.
constexpr std::size_t kHashSection = 4;
constexpr std::size_t kFirstKeySection = 5;

// Sections start on whole pages, whatever the size of a machine's pages.
constexpr std::size_t kSectionStep = 64 << 10;

/// Where the sections are, which follows from the counts of rows.
class Sections {
 public:
  Sections(std::size_t files, std::size_t pictures) : files_(files), pictures_(pictures) {}

  std::size_t count() const { return kFirstKeySection + KeyTable::parts_for(pictures_); }

  /// A section for a key holds the first entry of each bucket, one more for the end, and the rows.
  std::size_t rows(Lookups::Key key) const {
    return key == Lookups::Key::kContent ? pictures_ : files_;
  }
  std::size_t buckets(Lookups::Key key) const { return rows(key) / 2 + 1; }

  std::size_t bytes(std::size_t section) const {
    if (section < kHashSection) {
      const auto key = static_cast<Lookups::Key>(section);
      return (buckets(key) + 1 + rows(key)) * sizeof(sig::Row);
    }
    return section == kHashSection ? pictures_ / sig::RowSet::kWordBits * sizeof(sig::HashBlock)
                                   : KeyTable::part_bytes(pictures_, section - kFirstKeySection);
  }

  std::size_t offset(std::size_t section) const {
    std::size_t total = 0;
    for (std::size_t earlier = 0; earlier < section; ++earlier) {
      total += (bytes(earlier) + kSectionStep - 1) / kSectionStep * kSectionStep;
    }
    return total;
  }

  /// With a step for the trailer.
  std::size_t file_bytes() const { return offset(count()) + kSectionStep; }

 private:
  std::size_t files_;
  std::size_t pictures_;
};

std::vector<PictureRow> unsigned_pictures(const Snapshot& snapshot, std::size_t covered) {
  sig::RowSet with_all(snapshot.pictures(), true);
  for (AttributeId id = 0; id < attribute::kInSignature; ++id) {
    with_all = std::move(with_all) & snapshot.present(id);
  }
  std::vector<PictureRow> rows = (sig::RowSet(snapshot.pictures(), true) - with_all).members();
  std::erase_if(rows, [&](PictureRow row) { return row >= covered; });
  return rows;
}

/// Stands for all that the tables are made from, by the checksums that the index has of it.
std::uint64_t checksum_of_rows(const Snapshot& snapshot, std::size_t files, std::size_t pictures) {
  const Schema& schema = snapshot.schema();
  std::uint64_t sum = checksum(bytes_of_all(snapshot.file_column().first(files)), kLookupsVersion);
  for (const std::size_t column :
       {column::kContentKey.id, schema.checksum_column(attribute::kCopySignature.id),
        schema.checksum_column(attribute::kCodes.id)}) {
    sum = checksum(snapshot.table().bytes[column].substr(0, pictures * sizeof(std::uint32_t)), sum);
  }
  return checksum(bytes_of_all(unsigned_pictures(snapshot, pictures)), sum);
}

std::uint32_t value_of(const Snapshot& snapshot, Lookups::Key key, sig::Row row) {
  switch (key) {
    case Lookups::Key::kInode:
      return snapshot.table()[column::kInodeKey][row];
    case Lookups::Key::kName:
      return Lookups::name_key(snapshot.folder_column()[row], snapshot.name(row));
    case Lookups::Key::kPicture:
      return snapshot.picture_column()[row];
    default:
      return snapshot.table()[column::kContentKey][row];
  }
}

std::vector<sig::Row> rows_by(Lookups::Key key, const Snapshot& snapshot,
                              const Sections& sections) {
  const std::uint32_t buckets = sections.buckets(key);
  std::vector<std::uint32_t> bucket_of(sections.rows(key));
  std::vector<sig::Row> words(buckets + 1 + bucket_of.size());
  for (sig::Row row = 0; row < bucket_of.size(); ++row) {
    bucket_of[row] = value_of(snapshot, key, row) % buckets;
    ++words[bucket_of[row]];
  }
  std::partial_sum(words.begin(), words.begin() + buckets + 1, words.begin());

  // Filled from behind, so that the end of each bucket becomes its start.
  for (sig::Row row = bucket_of.size(); row-- > 0;) {
    words[buckets + 1 + --words[bucket_of[row]]] = row;
  }
  return words;
}

template <typename Cell>
std::span<const Cell> cells_in(std::string_view bytes) {
  return {reinterpret_cast<const Cell*>(bytes.data()), bytes.size() / sizeof(Cell)};
}

}  // namespace

Lookups::Lookups(const FileDescriptor& file, std::size_t bytes, Trailer trailer,
                 const Snapshot& snapshot)
    : trailer_(trailer), unsigned_(unsigned_pictures(snapshot, trailer.pictures)) {
  // As one column, for the sake of what a Mapping does when a page cannot be read.
  const Header header{
      .columns = {{kFileName, 1, 0, bytes, {{0, static_cast<std::uint32_t>(bytes / kPage)}}}}};
  mapping_ = std::make_unique<Mapping>(file, header);
  const std::string_view whole = mapping_->table(header).bytes.front();
  // Queries read all over it. Where the file system has large folios, this spares them TLB misses.
  madvise(const_cast<char*>(whole.data()), bytes, MADV_HUGEPAGE);
  mapped_trailer_ = cells_in<Trailer>(whole.substr(bytes - sizeof trailer)).data();

  const Sections sections(files(), pictures());
  std::vector<std::span<const std::byte>> parts;
  for (std::size_t section = 0; section < sections.count(); ++section) {
    sections_.push_back(whole.substr(sections.offset(section), sections.bytes(section)));
    if (section >= kFirstKeySection) {
      parts.push_back(cells_in<std::byte>(sections_.back()));
    }
  }
  key_table_.emplace(pictures(), std::move(parts));
}

std::shared_ptr<const Lookups> Lookups::open(const std::filesystem::path& folder,
                                             const Snapshot& snapshot) {
  const FileDescriptor file(::open((folder / kFileName).c_str(), O_RDONLY | O_CLOEXEC));
  const off_t bytes = file ? lseek(file.get(), 0, SEEK_END) : 0;
  Trailer trailer;
  if (pread(file.get(), &trailer, sizeof trailer, bytes - sizeof trailer) != sizeof trailer ||
      trailer.files > snapshot.files() || trailer.pictures > snapshot.pictures() ||
      std::cmp_not_equal(bytes, Sections(trailer.files, trailer.pictures).file_bytes())) {
    return nullptr;
  }

  const std::shared_ptr<const Lookups> lookups(new Lookups(file, bytes, trailer, snapshot));
  std::uint64_t sum = checksum_of_rows(snapshot, trailer.files, trailer.pictures);
  for (const std::string_view section : lookups->sections_) {
    sum = checksum(section, sum);
  }
  return sum == trailer.checksum ? lookups : nullptr;
}

void Lookups::remove(const std::filesystem::path& folder) {
  std::filesystem::remove(folder / kFileName);
  std::filesystem::remove(draft_of(folder / kFileName));
}

std::span<const sig::Row> Lookups::rows_with(Key key, std::uint32_t value) const {
  const std::size_t buckets = Sections(files(), pictures()).buckets(key);
  const auto words = cells_in<sig::Row>(sections_[static_cast<std::size_t>(key)]);
  const auto rows = words.subspan(buckets + 1);
  const std::size_t end = std::min<std::size_t>(words[value % buckets + 1], rows.size());
  return rows.first(end).subspan(std::min<std::size_t>(words[value % buckets], end));
}

std::span<const sig::HashBlock> Lookups::hash_blocks() const {
  return cells_in<sig::HashBlock>(sections_[kHashSection]);
}

bool Lookups::fits(const Snapshot& snapshot) const {
  return std::ranges::none_of(unsigned_, [&](auto row) { return snapshot.has_signature(row); });
}

bool LookupsWriter::can_cover(const Snapshot& snapshot) {
  return snapshot.copies().keys[0].size() == snapshot.pictures() &&
         snapshot.codes().hashes.size() == snapshot.pictures();
}

LookupsWriter::LookupsWriter(Disk& disk, const std::filesystem::path& folder,
                             std::shared_ptr<const Snapshot> snapshot)
    : disk_(disk),
      path_(folder / Lookups::kFileName),
      snapshot_(std::move(snapshot)),
      draft_(disk.create(draft_of(path_))),
      trailer_{snapshot_->files(), snapshot_->pictures(),
               checksum_of_rows(*snapshot_, snapshot_->files(), snapshot_->pictures())} {}

LookupsWriter::~LookupsWriter() {
  std::error_code ignored;
  std::filesystem::remove(draft_of(path_), ignored);
}

bool LookupsWriter::step() {
  const Sections sections(trailer_.files, trailer_.pictures);
  const auto write = [&](const auto& cells) {
    disk_.write_all(draft_.get(), bytes_of_all(cells), sections.offset(section_));
    trailer_.checksum = checksum(bytes_of_all(cells), trailer_.checksum);
  };
  if (section_ == 0) {
    disk_.allocate(draft_.get(), 0, sections.file_bytes());
  }
  if (section_ < kHashSection) {
    write(rows_by(static_cast<Lookups::Key>(section_), *snapshot_, sections));
  } else if (section_ == kHashSection) {
    write(sig::to_hash_blocks(snapshot_->codes().hashes));
  } else {
    write(KeyTable::build_part(snapshot_->copies().keys, trailer_.pictures,
                               section_ - kFirstKeySection));
  }
  if (++section_ < sections.count()) {
    return false;
  }

  disk_.write_all(draft_.get(), bytes_of(trailer_), sections.file_bytes() - sizeof trailer_);
  disk_.rename(draft_of(path_), path_);
  return true;
}

}  // namespace akind
