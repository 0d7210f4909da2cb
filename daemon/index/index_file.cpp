#include "daemon/index/index_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <ctime>

namespace akind {
namespace {

// A column that is full grows by a share of its size, which keeps its extents few. The share is
// small for wide columns, whose unused ends would otherwise be most of the waste in the file.
constexpr std::uint32_t kWideCell = 128;
constexpr std::uint64_t kWideGrowthDivisor = 16;
constexpr std::uint64_t kNarrowGrowthDivisor = 3;

std::uint64_t whole_pages(std::uint64_t bytes) {
  static const std::uint64_t page = std::max<std::uint64_t>(kPage, sysconf(_SC_PAGESIZE));
  return (bytes + page - 1) / page * page;
}

/// Gives a column room for `bytes` in all, at the end of the file.
void make_room(Header& header, std::size_t id, std::uint64_t bytes) {
  ColumnPlace& place = header.columns[id];
  const std::uint64_t capacity = place.capacity();
  if (bytes <= capacity) {
    return;
  }

  const bool wide = column_specs()[id].width >= kWideCell;
  const std::uint64_t step = capacity / (wide ? kWideGrowthDivisor : kNarrowGrowthDivisor);
  const auto pages =
      static_cast<std::uint32_t>(whole_pages(std::max(bytes - capacity, step)) / kPage);
  const auto first = static_cast<std::uint32_t>(whole_pages(header.file_bytes()) / kPage);
  if (!place.extents.empty() && place.extents.back().first + place.extents.back().pages == first) {
    place.extents.back().pages += pages;
  } else {
    place.extents.push_back({first, pages});
  }
}

void append_to(Disk& disk, int file, ColumnPlace& place, std::span<const std::byte> bytes) {
  std::uint64_t skip = place.used;
  place.used += bytes.size();
  for (const Extent& extent : place.extents) {
    if (skip >= extent.bytes()) {
      skip -= extent.bytes();
      continue;
    }
    const std::size_t here = std::min<std::uint64_t>(bytes.size(), extent.bytes() - skip);
    disk.write_all(file, bytes.first(here), extent.offset() + skip);
    bytes = bytes.subspan(here);
    skip = 0;
  }
}

/// Writes `batch` past what `header` counts as used, and updates `header` to count it.
void write_batch(Disk& disk, int file, Header& header, const Batch& batch) {
  auto added = batch.table().bytes;
  std::vector<std::byte> record;
  if (!batch.changes().empty()) {
    record = batch.changes().encode(header.columns[column::kJournal.id].used);
    added[column::kJournal.id] = record;
  }
  if (header.first_death == 0 && !batch.changes().dead.empty()) {
    header.first_death = std::time(nullptr);
  }

  const std::uint64_t old_end = header.file_bytes();
  for (std::size_t id = 0; id < column::kCount; ++id) {
    make_room(header, id, header.columns[id].used + added[id].size());
  }
  if (header.file_bytes() > old_end) {
    disk.allocate(file, old_end, header.file_bytes() - old_end);
  }
  for (std::size_t id = 0; id < column::kCount; ++id) {
    append_to(disk, file, header.columns[id], added[id]);
  }
}

Header write_whole(Disk& disk, int file, Makers makers, std::size_t rows,
                   const IndexFile::Source& source) {
  Header header;
  header.makers = makers;
  for (std::size_t id = column::kSeals.id; id < column::kCount; ++id) {
    make_room(header, id, rows * column_specs()[id].width);
  }
  disk.allocate(file, 0, header.file_bytes());

  for (bool more = true; more;) {
    Batch batch(header.rows(), header.columns[column::kText.id].used);
    more = source(batch);
    write_batch(disk, file, header, batch);
  }
  for (const std::uint64_t commit : {0, 1}) {
    header.commit = commit;
    disk.write_all(file, header.serialize(), header.slot_offset());
  }
  disk.sync(file);
  return header;
}

}  // namespace

IndexFile IndexFile::open(Disk& disk, const std::filesystem::path& path) {
  const std::string action = "read " + path.string();
  IndexFile index(disk, path);
  index.file_ = FileDescriptor(checked(::open(path.c_str(), O_RDWR | O_CLOEXEC), action));

  std::vector<std::byte> slots(kHeaderBytes);
  slots.resize(checked(pread(index.file_.get(), slots.data(), slots.size(), 0), action));
  const Header header =
      Header::parse(slots, checked(lseek(index.file_.get(), 0, SEEK_END), action));
  index.snapshot_ = std::make_shared<Snapshot>(index.file_, header, nullptr);
  return index;
}

IndexFile IndexFile::create(Disk& disk, const std::filesystem::path& path, Makers makers) {
  IndexFile index(disk, path);
  index.rewrite(makers, 0, [](Batch& /*batch*/) { return false; });
  return index;
}

void IndexFile::commit(const Batch& batch) {
  Header header = snapshot_->header();
  ++header.commit;
  if (slot_in_doubt_) {
    disk_->write_all(file_.get(), std::vector<std::byte>(kSlotBytes), header.slot_offset());
    disk_->sync(file_.get());
    slot_in_doubt_ = false;
  }
  sync_name();

  write_batch(*disk_, file_.get(), header, batch);
  disk_->sync(file_.get());
  auto next = std::make_shared<Snapshot>(file_, header, snapshot_.get());

  slot_in_doubt_ = true;
  disk_->write_all(file_.get(), header.serialize(), header.slot_offset());
  disk_->sync(file_.get());
  slot_in_doubt_ = false;
  snapshot_ = std::move(next);
}

void IndexFile::rewrite(Makers makers, std::size_t rows, const Source& source) {
  const std::filesystem::path draft = draft_of(path_);
  try {
    FileDescriptor file = disk_->create(draft);
    const Header header = write_whole(*disk_, file.get(), makers, rows, source);
    auto next = std::make_shared<Snapshot>(file, header, nullptr);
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
