#include "daemon/ingest/lookups_upkeep.hpp"

#include <malloc.h>

#include <algorithm>

namespace akind {
namespace {

// The rows that are left to a scan: so many, which take about 50 µs, or this share of the covered.
constexpr std::size_t kRowsWorthTables = 16'384;
constexpr std::size_t kCoveredPerScanned = 64;

// While the index grows, the tables take no more of the indexer's time than one part in this.
constexpr int kRestPerWork = 50;
constexpr std::chrono::minutes kRestAfterFailure{10};

bool is_far_past(std::size_t rows, std::size_t covered) {
  return rows - covered >= std::max(kRowsWorthTables, covered / kCoveredPerScanned);
}

}  // namespace

std::optional<Clock::time_point> LookupsUpkeep::next_due() const {
  if (store_.is_outdated()) {
    return std::nullopt;
  }
  if (writer_ || opened_generation_ != store_.snapshot()->generation()) {
    return Clock::time_point();
  }
  return is_behind() ? std::optional(rests_until_) : std::nullopt;
}

void LookupsUpkeep::step() {
  try {
    if (const std::uint64_t generation = store_.snapshot()->generation();
        std::exchange(opened_generation_, generation) != generation) {
      writer_.reset();
      rests_until_ = {};
      take_up_file();
    } else {
      write_section();
    }
  } catch (const DamagedIndex&) {
    throw;
  } catch (const std::exception&) {
    writer_.reset();
    has_failed_ = true;
    rests_until_ = Clock::now() + kRestAfterFailure;
  }
}

void LookupsUpkeep::hurry() {
  if (!has_failed_) {
    rests_until_ = {};
  }
}

bool LookupsUpkeep::is_behind() const {
  const Snapshot& snapshot = *store_.snapshot();
  const Lookups* lookups = snapshot.lookups();
  return (is_far_past(snapshot.files(), lookups != nullptr ? lookups->files() : 0) ||
          is_far_past(snapshot.pictures(), lookups != nullptr ? lookups->pictures() : 0)) &&
         LookupsWriter::can_cover(snapshot);
}

void LookupsUpkeep::take_up_file() {
  store_.open_lookups();
  if (store_.snapshot()->lookups() != nullptr) {
    // The catalog then lets go of the snapshot that was without them.
    pipeline_.catalog();
    malloc_trim(0);
  }
}

void LookupsUpkeep::write_section() {
  const auto start = Clock::now();
  if (!writer_) {
    writer_.emplace(store_.disk(), store_.folder(), store_.snapshot());
    spent_ = {};
  }
  const bool is_done = writer_->step();
  spent_ += Clock::now() - start;
  if (is_done) {
    writer_.reset();
    take_up_file();
    // A signature was filled in meanwhile, or the disk does not keep what it is given.
    has_failed_ = store_.snapshot()->lookups() == nullptr;
    rests_until_ = Clock::now() + (has_failed_ ? kRestAfterFailure : kRestPerWork * spent_);
  }
}

}  // namespace akind
