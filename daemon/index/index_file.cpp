#include "daemon/index/index_file.hpp"

#include <fcntl.h>

#include <algorithm>

#include "daemon/index/format_1.hpp"

namespace akind {
namespace {

// A column that is full grows by a share of its size, which keeps its extents few. The share is
// smaller for wider columns, whose unused ends would otherwise be most of the waste in the file.
std::uint64_t growth_divisor(std::uint32_t width) {
  return width >= 1024 ? 24 : width >= 128 ? 16 : 3;
}

std::uint64_t whole_pages(std::uint64_t bytes) {
  static const std::uint64_t page = std::max<std::uint64_t>(kPage, sysconf(_SC_PAGESIZE));
  return (bytes + page - 1) / page * page;
}

/// Gives a column room for `bytes` in all, at the end of the file.
void make_room(Header& header, StoredColumn& column, std::uint64_t bytes) {
  const std::uint64_t capacity = column.capacity();
  if (bytes <= capacity) {
    return;
  }

  const std::uint64_t step = std::max(bytes - capacity, capacity / growth_divisor(column.width));
  const Extent added{static_cast<std::uint32_t>(whole_pages(header.file_bytes) / kPage),
                     static_cast<std::uint32_t>(whole_pages(step) / kPage)};
  header.file_bytes = added.offset() + added.bytes();
  std::vector<Extent>& extents = column.extents;
  if (!extents.empty() && extents.back().first + extents.back().pages == added.first) {
    extents.back().pages += added.pages;
  } else {
    extents.push_back(added);
  }
}

/// How many cells a column has that is not text.
std::size_t cells_of(std::size_t column, const IndexFile::Rows& rows, const Schema& schema) {
  for (AttributeId id = 0; id < schema.attributes().size(); ++id) {
    if (rows.unused[id] && column >= schema.first_column(id) &&
        column <= schema.checksum_column(id)) {
      return 0;
    }
  }
  return column < column::kPicture.id ? rows.files : rows.pictures;
}

void write_to(Disk& disk, int file, const StoredColumn& column, std::uint64_t skip,
              std::string_view bytes) {
  for (const Extent& extent : column.extents) {
    if (skip >= extent.bytes()) {
      skip -= extent.bytes();
      continue;
    }
    const std::string_view here = bytes.substr(0, extent.bytes() - skip);
    disk.write_all(file, here, extent.offset() + skip);
    bytes.remove_prefix(here.size());
    skip = 0;
  }
}

/// Writes `batch` where `header` has nothing that counts, and updates `header` to count it.
void write_batch(Disk& disk, int file, const Schema& schema, Header& header, const Batch& batch,
                 std::int64_t now) {
  std::vector<StoredColumn>& columns = header.columns;
  auto [changes, writes] = batch.lay_out(schema, columns[column::kText.id].used);

  IndexFile::Rows rows{batch.first_file() + batch.files().size(),
                       batch.first_picture() + batch.pictures().size()};
  for (AttributeId id = 0; id < schema.attributes().size(); ++id) {
    const bool is_empty = columns[schema.checksum_column(id)].used == 0;
    rows.unused[id] = is_empty && batch.cells(id).empty();

    // The journal may still speak of columns that were dropped, and of which these are new ones.
    if (is_empty && !rows.unused[id] && batch.first_picture() > 0) {
      changes.fills.insert(changes.fills.begin(),
                           {schema.key(id), Fill::kAbsent, 0, batch.first_picture()});
    }
  }
  if (const std::uint64_t offset = columns[column::kJournal.id].used; !changes.empty()) {
    writes.push_back({column::kJournal.id, offset, changes.encode(offset)});
  }
  header.first_death = header.first_death == 0 && !changes.dead.empty() ? now : header.first_death;
  header.import_bytes = batch.import_bytes.value_or(header.import_bytes);

  for (std::size_t id = column::kFile.id; id < columns.size(); ++id) {
    columns[id].used = cells_of(id, rows, schema) * columns[id].width;
  }
  for (const Batch::Write& write : writes) {
    std::uint64_t& used = columns[write.column].used;
    used = std::max(used, write.offset + write.bytes.size());
  }

  const std::uint64_t old_end = header.file_bytes;
  for (StoredColumn& column : columns) {
    make_room(header, column, column.used);
  }
  if (header.file_bytes > old_end) {
    disk.allocate(file, old_end, header.file_bytes - old_end);
  }
  for (const Batch::Write& write : writes) {
    write_to(disk, file, columns[write.column], write.offset, write.bytes);
  }
}

Header write_whole(Disk& disk, int file, const Schema& schema, IndexFile::Rows expected,
                   const IndexFile::BatchSource& source) {
  Header header{.columns = schema.columns()};
  for (std::size_t id = column::kFile.id; id < header.columns.size(); ++id) {
    StoredColumn& column = header.columns[id];
    make_room(header, column, cells_of(id, expected, schema) * column.width);
  }
  disk.allocate(file, 0, header.file_bytes);

  IndexFile::Rows written;
  for (bool more = true; more;) {
    Batch batch(written.files, written.pictures);
    more = source(batch);
    write_batch(disk, file, schema, header, batch, 0);
    written.files += batch.files().size();
    written.pictures += batch.pictures().size();
  }
  for (const std::uint64_t commit : {0, 1}) {
    header.commit = commit;
    disk.write_all(file, header.serialize(), header.slot_offset());
  }
  disk.sync(file);
  return header;
}

}  // namespace

IndexFile IndexFile::open(Disk& disk, const std::filesystem::path& path, const Schema& schema) {
  const std::string action = "read " + path.string();
  IndexFile index(disk, path);
  index.file_ = FileDescriptor(checked(::open(path.c_str(), O_RDWR | O_CLOEXEC), action));

  std::string slots(kHeaderBytes, '\0');
  slots.resize(checked(pread(index.file_.get(), slots.data(), slots.size(), 0), action));
  const Header header =
      Header::parse(slots, checked(lseek(index.file_.get(), 0, SEEK_END), action));
  index.snapshot_ = header.format == kFormatVersion
                        ? std::make_shared<Snapshot>(index.file_, schema, schema.conform(header))
                        : read_format_1(index.file_, schema, header);
  return index;
}

IndexFile IndexFile::create(Disk& disk, const std::filesystem::path& path, const Schema& schema) {
  IndexFile index(disk, path);
  index.rewrite(schema, {}, [](Batch& /*batch*/) { return false; });
  return index;
}

void IndexFile::commit(const Batch& batch, std::int64_t now) {
  Header header = snapshot_->header();
  if (header.format != kFormatVersion) {
    throw std::logic_error("the index has not been converted to this release's format yet");
  }
  ++header.commit;
  clear_doubtful_slot();
  sync_name();

  write_batch(*disk_, file_.get(), snapshot_->schema(), header, batch, now);
  disk_->sync(file_.get());
  auto next = std::make_shared<Snapshot>(file_, snapshot_->schema(), header, snapshot_.get());

  try {
    disk_->write_all(file_.get(), header.serialize(), header.slot_offset());
    disk_->sync(file_.get());
  } catch (const std::system_error&) {
    // At once, or a restart would find a commit that its caller was told had failed.
    slot_in_doubt_ = true;
    clear_doubtful_slot();
    throw;
  }
  snapshot_ = std::move(next);
}

void IndexFile::clear_doubtful_slot() {
  if (slot_in_doubt_) {
    const std::uint64_t other_slot = kSlotBytes - snapshot_->header().slot_offset();
    disk_->write_all(file_.get(), std::string(kSlotBytes, '\0'), other_slot);
    disk_->sync(file_.get());
    slot_in_doubt_ = false;
  }
}

void IndexFile::rewrite(const Schema& schema, Rows rows, const BatchSource& source) {
  const std::filesystem::path draft = draft_of(path_);
  try {
    FileDescriptor file = disk_->create(draft);
    const Header header = write_whole(*disk_, file.get(), schema, rows, source);
    auto next = std::make_shared<Snapshot>(file, schema, header);
    disk_->rename(draft, path_);
    file_ = std::move(file);
    snapshot_ = std::move(next);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
  slot_in_doubt_ = false;
  name_in_doubt_ = true;
  sync_name();
}

void IndexFile::sync_name() {
  if (name_in_doubt_) {
    disk_->sync_folder(path_.parent_path());
    name_in_doubt_ = false;
  }
}

}  // namespace akind
