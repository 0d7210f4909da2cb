#include "libsig/match/copies/groups/clusters.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "libsig/match/copies/groups/candidate_set.hpp"

namespace sig {
namespace {

// Pictures are handed to the threads in runs of this many.
constexpr std::size_t kRun = 32;
// A cluster this large is kept out of its members' scans, or each of them would hit all the others.
constexpr std::size_t kLargeCluster = 32;

/// The members of a candidate set that are not in one large cluster.
struct Outsiders {
  RowSet rows;
  /// Tells when they must be worked out again.
  std::pair<std::uint32_t, std::size_t> cluster{};
};

}  // namespace

Clusters::Clusters(const CopyColumns& columns, std::span<const Row> rows,
                   std::span<const Label> known)
    : columns_(columns),
      rows_(rows),
      known_(rows.size()),
      finished_(rows.size()),
      heads_(rows.size()),
      members_(rows.size()) {
  std::iota(heads_.begin(), heads_.end(), 0);
  std::unordered_map<std::uint32_t, std::uint32_t> first_with;
  for (std::uint32_t place = 0; place < rows.size(); ++place) {
    if (const Label label = known[place]) {
      known_[place] = 1;
      join(first_with.try_emplace(*label, place).first->second, place);
    }
  }
}

void Clusters::join(std::uint32_t a, std::uint32_t b) {
  const std::scoped_lock lock(mutex_);
  a = heads_[a];
  b = heads_[b];
  if (a == b) {
    return;
  }
  if (members_[a].size() < members_[b].size()) {
    std::swap(a, b);
  }
  members_[b].push_back(b);
  for (const std::uint32_t member : std::exchange(members_[b], {})) {
    heads_[member] = a;
    members_[a].push_back(member);
  }
}

bool Clusters::share_a_cluster(std::uint32_t a, std::uint32_t b) {
  const std::scoped_lock lock(mutex_);
  return heads_[a] == heads_[b];
}

void Clusters::compare(const ThreadPool& pool) {
  std::vector<std::uint32_t> everyone(rows_.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  std::vector<std::uint32_t> newcomers;
  std::ranges::copy_if(everyone, std::back_inserter(newcomers),
                       [&](std::uint32_t place) { return known_[place] == 0; });
  if (newcomers.empty()) {
    return;
  }
  // Indexed by whether the example is known, in which case only newcomers are news to it.
  const std::array candidates{copies::CandidateSet(columns_, rows_, std::move(everyone)),
                              copies::CandidateSet(columns_, rows_, std::move(newcomers))};
  const std::array all{RowSet(candidates[0].members().size(), true),
                       RowSet(candidates[1].members().size(), true)};

  // Describing a picture in another shape takes time, so that falls to a newcomer, and of two
  // newcomers to the square, which is the rarer shape.
  const RowSet no_newcomer(all[1].rows(), false);
  RowSet known(rows_.size(), true);
  for (const std::uint32_t place : candidates[1].members()) {
    known.erase(place);
  }
  const auto stretched_from = [&](std::uint32_t place) -> const RowSet& {
    if (known_[place] != 0) {
      return no_newcomer;
    }
    const copies::Aspect aspect = copies::aspect_of(columns_.sketches[rows_[place]].size);
    return aspect == copies::Aspect::kSmallSquare ? all[0] : known;
  };

  const auto outsiders_to = [&](std::uint32_t place, Outsiders& cached) -> const RowSet& {
    const std::scoped_lock lock(mutex_);
    const std::vector<std::uint32_t>& related = members_[heads_[place]];
    if (related.size() < kLargeCluster) {
      return all[known_[place]];
    }
    if (const std::pair cluster(heads_[place], related.size()); cached.cluster != cluster) {
      cached = {all[known_[place]], cluster};
      const auto members = candidates[known_[place]].members();
      for (std::uint32_t at = 0; at < members.size(); ++at) {
        if (heads_[members[at]] == heads_[place]) {
          cached.rows.erase(at);
        }
      }
    }
    return cached.rows;
  };

  std::atomic<std::size_t> done = 0;
  pool.for_each((rows_.size() + kRun - 1) / kRun, [&](std::size_t run) {
    std::array<Outsiders, 2> outsiders;
    for (std::uint32_t place = run * kRun; place < std::min((run + 1) * kRun, rows_.size());
         ++place) {
      const auto is_wanted = [&](std::uint32_t other) { return !share_a_cluster(place, other); };
      const auto found = [&](const Copy& copy) {
        join(place, copy.row);
        pool.progress(done, rows_.size());
        return true;
      };
      candidates[known_[place]].search(place, place + 1,
                                       outsiders_to(place, outsiders[known_[place]]), is_wanted,
                                       found, &stretched_from(place));
      const std::scoped_lock lock(mutex_);
      finished_[place] = 1;
    }
    pool.progress(std::min(done += kRun, rows_.size()), rows_.size());
  });
}

std::vector<Clusters::Label> Clusters::labels() const {
  const std::scoped_lock lock(mutex_);
  // A newcomer has met everyone once it, and all before it, have searched.
  const auto finished =
      static_cast<std::size_t>(std::ranges::find(finished_, 0) - finished_.begin());
  std::vector<Label> labels(rows_.size());
  std::vector<Label> first_of(rows_.size());
  for (std::uint32_t place = 0; place < rows_.size(); ++place) {
    if (known_[place] != 0 || place < finished) {
      Label& first = first_of[heads_[place]];
      labels[place] = first = first.value_or(place);
    }
  }
  return labels;
}

}  // namespace sig
