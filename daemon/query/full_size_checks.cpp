#include "daemon/query/full_size_checks.hpp"

#include <algorithm>

#include "daemon/index/files_by_picture.hpp"
#include "daemon/workers/job_queue.hpp"
#include "libsig/match/copies/full_size/grounds.hpp"
#include "libsig/match/copies/full_size/locate.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {
namespace {

// A check takes up to 50 MB, so no more run at once on any machine.
constexpr std::ptrdiff_t kMostChecks = 8;
// A pyramid takes up to 12 MB.
constexpr std::size_t kHeldPyramids = 8;

}  // namespace

Original original_of(const Snapshot& snapshot, PictureRow picture) {
  const auto open_any = [&snapshot, picture] {
    const auto open_row = [&](FileRow row) {
      return open_unchanged(snapshot.path(row), snapshot.file(row).stamp);
    };
    // The twins take longer to find.
    const FileRow first = snapshot.picture(picture).first_file;
    FileDescriptor file = snapshot.live().contains(first) ? open_row(first) : FileDescriptor();
    if (!file) {
      for (const FileRow row :
           FilesByPicture(snapshot, snapshot.live(), std::span(&picture, 1))[picture]) {
        file = file || row == first ? std::move(file) : open_row(row);
      }
    }
    return file;
  };
  return {snapshot.content(picture), snapshot.get(picture, attribute::kEncoding).size, open_any};
}

FullSizeChecks::FullSizeChecks(Pool& pool, Priority priority)
    : pool_(pool), priority_(priority), turns_(kMostChecks) {}

template <typename Typed, typename... Originals>
std::optional<typename Typed::Result> FullSizeChecks::run(const Typed& job,
                                                          const Originals&... originals) {
  const std::array<FileDescriptor, 2> files = {originals.open()...};
  if (!files.front() || !files[sizeof...(Originals) - 1]) {
    return std::nullopt;
  }
  Outcome<Typed> outcome = run_job(pool_, priority_, job, files[0], files[1]);
  return outcome ? std::optional(std::move(*outcome)) : std::nullopt;
}

FullSizeChecks::Promised FullSizeChecks::pyramid_of(const Original& original, bool plain) {
  const sig::Size size = sig::Pyramid::size_for(original.size, plain);
  const auto decode = [this, original, size]() -> Shared {
    auto made = run(job::MakePyramid{original.size, size}, original);
    return made ? std::make_shared<sig::Pyramid>(std::move(*made)) : nullptr;
  };

  const std::scoped_lock lock(mutex_);
  const auto held = std::ranges::find_if(
      held_, [&](const Held& one) { return one.content == original.content && one.size == size; });
  if (held != held_.end()) {
    held_.splice(held_.begin(), held_, held);
  } else {
    held_.push_front({original.content, size, std::async(std::launch::deferred, decode)});
    held_.resize(std::min(held_.size(), kHeldPyramids));
  }
  return held_.front().pyramid;
}

std::optional<std::array<FullSizeChecks::Shared, 2>> FullSizeChecks::pyramids_of(
    const Original& first, const Original& second, bool plain) {
  const std::array promised{pyramid_of(first, plain), pyramid_of(second, plain)};
  const auto is_undecoded = [](const Promised& one) {
    return one.wait_for(std::chrono::seconds(0)) == std::future_status::deferred;
  };
  // Background work has its cores busy with other pairs.
  const bool is_urgent = !is_idle(priority_) && std::ranges::all_of(promised, is_undecoded);
  if (!is_urgent && !promised[0].get()) {
    return std::nullopt;
  }
  std::array<Shared, 2> pyramids;
  sig::ThreadPool{is_urgent ? sig::usable_cores() : 1}.for_each(
      2, [&](std::size_t which) { pyramids[which] = promised[which].get(); });
  return pyramids[0] && pyramids[1] ? std::optional(pyramids) : std::nullopt;
}

std::optional<sig::Findings> FullSizeChecks::check(const Original& example, const Original& other,
                                                   const sig::Doubt& doubt) {
  std::optional<sig::Findings> findings = compare_pyramids(example, other, doubt);
  if (findings && findings->appeal == sig::Appeal::kNoise) {
    findings->is_same = !(kinship(example, other).value_or(sig::Kinship()).second.independence > 1);
  } else if (findings && findings->appeal == sig::Appeal::kDerivation &&
             (is_derived(example, other) || is_derived(other, example))) {
    findings->is_same = true;
    findings->marked = 0;
  }
  return findings;
}

bool FullSizeChecks::is_derived(const Original& source, const Original& copy) {
  return copy.size.width <= source.size.width &&
         sig::stretch_between(source.size, copy.size) <= 1 &&
         sig::surplus_of(kinship(source, copy).value_or(sig::Kinship())) == sig::Surplus::kNone;
}

std::optional<sig::Findings> FullSizeChecks::compare_pyramids(const Original& example,
                                                              const Original& other,
                                                              const sig::Doubt& doubt) {
  const Turn turn = await_turn(turns_);
  const auto both = pyramids_of(example, other, doubt.is_plain);
  if (!both) {
    return std::nullopt;
  }
  return sig::check_on_common_ground(*both->front(), *both->back(), doubt);
}

std::optional<sig::Affine> FullSizeChecks::locate(const Original& first, const Original& second,
                                                  const sig::Affine& rough) {
  const Turn turn = await_turn(turns_);
  const auto both = pyramids_of(first, second, /*plain=*/false);
  if (!both) {
    return std::nullopt;
  }
  return sig::locate_exactly(*both->front(), *both->back(), rough);
}

std::optional<sig::Kinship> FullSizeChecks::kinship(const Original& first, const Original& second) {
  const Turn turn = await_turn(turns_);
  return run(job::MeasureKinship{{}, {first.size, second.size}}, first, second);
}

}  // namespace akind
