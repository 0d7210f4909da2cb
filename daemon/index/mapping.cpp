#include "daemon/index/mapping.hpp"

#include <sys/mman.h>

#include <atomic>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <csignal>

namespace akind {

struct AddressRange {
  std::atomic<std::uintptr_t> begin;
  std::atomic<std::uintptr_t> end;
};

namespace {

namespace ipc = boost::interprocess;

// More than there can be mappings at once: each client holds one at most.
std::array<AddressRange, 1024> mapped_ranges;
const std::uintptr_t kSystemPage = sysconf(_SC_PAGESIZE);

void read_as_zeros(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  for (const AddressRange& range : mapped_ranges) {
    if (range.begin <= address && address < range.end) {
      // Everything from here on, since a mapping a page would soon pass the kernel's limit.
      char* page = static_cast<char*>(fault->si_addr) - address % kSystemPage;
      const std::size_t length = range.end - address + address % kSystemPage;
      const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
      if (mmap(page, length, PROT_READ, flags, -1, 0) != MAP_FAILED) {
        return;
      }
    }
  }
  std::signal(SIGBUS, SIG_DFL);
  std::raise(SIGBUS);
}

AddressRange* guard(const void* start, std::size_t length) {
  [[maybe_unused]] static const int installed = [] {
    struct sigaction action {};
    action.sa_sigaction = read_as_zeros;
    action.sa_flags = SA_SIGINFO;
    return sigaction(SIGBUS, &action, nullptr);
  }();

  const auto begin = reinterpret_cast<std::uintptr_t>(start);
  for (AddressRange& range : mapped_ranges) {
    if (std::uintptr_t unused = 0; range.begin.compare_exchange_strong(unused, begin)) {
      range.end = begin + length;
      return &range;
    }
  }
  throw std::length_error("too many versions of the index are in use");
}

}  // namespace

/// One reserved run of addresses, which the regions take over from its start.
struct Mapping::Regions {
  ~Regions() {
    if (guarded != nullptr) {
      guarded->end = 0;
      guarded->begin = 0;
    }
    if (unused_bytes > 0) {
      munmap(unused, unused_bytes);
    }
  }

  char* unused = nullptr;
  std::size_t unused_bytes = 0;
  std::vector<ipc::mapped_region> mapped;
  AddressRange* guarded = nullptr;
};

Mapping::Mapping(const FileDescriptor& file, const Header& header)
    : regions_(std::make_unique<Regions>()),
      extents_(header.columns.size()),
      starts_(header.columns.size()) {
  std::size_t total = 0;
  for (const StoredColumn& column : header.columns) {
    total += column.capacity();
  }
  if (total == 0) {
    return;
  }

  // Linux aligns a run of whole huge pages, and can then map a file's large folios as such.
  constexpr std::size_t kHugePage = 2 << 20;
  total = (total + kHugePage - 1) / kHugePage * kHugePage;
  void* reserved = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  checked(reserved == MAP_FAILED ? -1 : 0, "map the index");
  regions_->unused = static_cast<char*>(reserved);
  regions_->unused_bytes = total;
  regions_->guarded = guard(reserved, total);

  const ipc::file_mapping source(file.link().c_str(), ipc::read_only);
  for (std::size_t id = 0; id < starts_.size(); ++id) {
    starts_[id] = regions_->unused;
    extents_[id] = header.columns[id].extents;
    for (const Extent& extent : extents_[id]) {
      if (extent.offset() % kSystemPage != 0 || extent.bytes() % kSystemPage != 0) {
        throw DamagedIndex("it was written on a machine with smaller memory pages");
      }
      regions_->mapped.emplace_back(source, ipc::read_only, extent.offset(), extent.bytes(),
                                    regions_->unused, MAP_FIXED);
      regions_->unused += extent.bytes();
      regions_->unused_bytes -= extent.bytes();
    }
  }
}

Mapping::~Mapping() = default;

bool Mapping::fits(const Header& header) const {
  return std::ranges::equal(extents_, header.columns, {}, {}, &StoredColumn::extents);
}

Table Mapping::table(const Header& header) const {
  Table table;
  for (std::size_t id = 0; id < starts_.size(); ++id) {
    table.bytes.emplace_back(starts_[id], header.columns[id].used);
  }
  return table;
}

}  // namespace akind
