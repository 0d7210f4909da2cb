#include "daemon/ingest/decoder_pool.hpp"

#include <algorithm>

namespace akind {
namespace {

using namespace std::chrono_literals;

// A file's load is its bytes, plus this for the work that even the smallest takes.
constexpr std::uint64_t kLoadOfAFile = 64 << 10;

// Some tens of milliseconds: enough to last through a commit, and little enough that a new photo
// does not queue for long. A decoder always gets a second file, whatever their size.
constexpr std::uint64_t kLoadAhead = 4 << 20;

// Bridges the gaps between the files of a slow copy.
constexpr auto kLinger = 500ms;

// A decoder with this many files to sign is busy for longer than kRounds. Its readings are then
// collected in rounds, since waking for each would interrupt it for a twentieth of its time.
constexpr std::ptrdiff_t kWellStocked = 12;
constexpr auto kRounds = 4ms;

std::uint64_t load_of(const OpenFile& file) {
  return kLoadOfAFile + file.status.stamp.size;
}

}  // namespace

bool DecoderPool::Worker::is_well_stocked() const {
  const auto is_digested = [](const OpenFile& file) { return file.content.has_value(); };
  return std::ranges::count_if(files, is_digested) >= kWellStocked;
}

bool DecoderPool::wants_more() const {
  return workers_.size() < size_ || std::ranges::any_of(workers_, [](const Worker& worker) {
           return worker.files.size() < 2 || worker.load < kLoadAhead;
         });
}

void DecoderPool::submit(OpenFile file) {
  auto chosen = std::ranges::min_element(workers_, {}, [](const Worker& worker) {
    return std::pair(worker.files.size() >= 2, worker.load);
  });
  if (workers_.size() < size_ && (workers_.empty() || !chosen->files.empty())) {
    chosen = workers_.emplace(workers_.end());
  }
  chosen->decoder.send({file.content ? Task::kSign : Task::kDigest}, file.descriptor);
  chosen->load += load_of(file);
  chosen->files.push_back(std::move(file));
}

std::vector<DecoderPool::Outcome> DecoderPool::collect() {
  std::vector<Outcome> outcomes;
  const auto now = Clock::now();
  for (auto worker = workers_.begin(); worker != workers_.end();) {
    if (!worker->files.empty()) {
      worker->last_busy = now;
    }
    while (auto reading = worker->decoder.receive()) {
      worker->load -= load_of(worker->files.front());
      outcomes.push_back({std::move(worker->files.front()), std::move(reading)});
      worker->files.pop_front();
    }

    const auto& ending = worker->decoder.ending();
    if (ending && ending->attempts == 0) {
      throw std::runtime_error("cannot start a decoder: " + ending->verdict.body);
    }
    if (ending) {
      bury(*worker, outcomes);
    }
    const bool done = ending || now >= worker->last_busy + kLinger;
    worker = done ? workers_.erase(worker) : std::next(worker);
  }
  return outcomes;
}

void DecoderPool::bury(Worker& worker, std::vector<Outcome>& outcomes) {
  const Ending& ending = *worker.decoder.ending();
  for (OpenFile& file : worker.files) {
    std::optional<Reading> reading;
    if (&file == &worker.files.front()) {
      file.look.failures += ending.attempts;
      if (file.look.failures >= kMaxAttempts) {
        reading = ending.verdict;
      }
    }
    outcomes.push_back({std::move(file), std::move(reading)});
  }
}

std::vector<int> DecoderPool::descriptors() const {
  std::vector<int> descriptors;
  descriptors.reserve(workers_.size());
  for (const Worker& worker : workers_) {
    if (!worker.is_well_stocked()) {
      descriptors.push_back(worker.decoder.descriptor());
    }
  }
  return descriptors;
}

std::optional<Clock::time_point> DecoderPool::next_due() const {
  if (workers_.empty()) {
    return std::nullopt;
  }
  return Clock::now() +
         (std::ranges::any_of(workers_, &Worker::is_well_stocked) ? kRounds : kLinger);
}

}  // namespace akind
