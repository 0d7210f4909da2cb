#include "libsig/match/copies/groups/gathering.hpp"

#include <numeric>

namespace sig::copies {
namespace {

// A picture with this many near misses is in a crowd. Fewer are quicker to compare in pairs.
constexpr int kCrowdedMisses = 6;

std::vector<std::uint32_t> all_places(std::size_t count) {
  std::vector<std::uint32_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

}  // namespace

Gathering::Gathering(const CopyColumns& columns, std::span<const Row> rows,
                     const FileEvidence& files, const ThreadPool& pool)
    : columns_(columns),
      rows_(rows),
      files_(files),
      pool_(pool),
      lineup_(columns, rows, all_places(rows.size())),
      crowd_of_(rows.size()),
      uncrowded_(rows.size(), true) {}

FullSizeCheck Gathering::look_from(Row place) const {
  return [this, place](Row other, const Doubt& doubt) {
    pool_.progress(0, 0);
    return files_.look(rows_[place], rows_[other], doubt);
  };
}

bool Gathering::search(Row place, const RowSet& among, std::size_t count,
                       std::vector<Copy>& copies) const {
  // Photographs with equal signatures come one after another, and one look settles them all.
  std::optional<Row> looked_at;
  std::optional<Findings> findings;
  const FullSizeCheck look = [&](Row other, const Doubt& doubt) {
    if (!doubt.is_slight || !looked_at ||
        !have_same_bytes(columns_.at(rows_[other]), columns_.at(rows_[*looked_at]))) {
      findings = look_from(place)(other, doubt);
      looked_at = other;
    }
    return findings;
  };

  int misses = 0;
  const auto found = [&](Copy copy) {
    pool_.progress(0, 0);
    if (settle(copy, look)) {
      copies.push_back(std::move(copy));
    } else {
      ++misses;
    }
    return misses < kCrowdedMisses && copies.size() < count;
  };
  lineup_.search(
      place, 0, among, [&](Row other) { return other != place; }, found);
  return misses < kCrowdedMisses;
}

void Gathering::form_crowd(Row place) {
  std::vector<Copy> kin;
  const auto found = [&](Copy copy) {
    pool_.progress(0, 0);
    kin.push_back(std::move(copy));
    return true;
  };
  lineup_.search(
      place, 0, uncrowded_, [&](Row other) { return other != place; }, found);

  Gathered& gathered =
      crowds_.emplace_back(Gathered{{place, kin, look_from(place), pool_}, {rows_.size(), true}});
  for (const Row member : gathered.crowd.rows()) {
    gathered.outside.erase(member);
    uncrowded_.erase(member);
    crowd_of_[member] = &gathered;
  }
}

std::vector<Copy> Gathering::copies_of(Row place, const RowSet& among, std::size_t count) {
  std::vector<Copy> copies;
  if (crowd_of_[place] == nullptr) {
    if (search(place, among, count, copies) || !files_.is_readable(rows_[place])) {
      return copies;
    }
    copies.clear();
    form_crowd(place);
  }

  const auto& [crowd, outside] = *crowd_of_[place];
  const CopySignature example = columns_.at(rows_[place]);
  const auto accept = [&](Row other) {
    std::optional<Copy> copy =
        copies.size() < count && !refuted_.contains(std::minmax(place, other))
            ? check_sure_copy(example, columns_.at(rows_[other]), other, look_from(place))
            : std::nullopt;
    if (copy) {
      copies.push_back(std::move(*copy));
    } else if (copies.size() < count) {
      refuted_.insert(std::minmax(place, other));
    }
    return copy.has_value();
  };
  crowd.offer(
      place, [&](Row other) { return among.contains(other); }, accept);

  if (copies.size() < count) {
    RowSet others = among;
    for (std::size_t word = 0; word < others.words().size(); ++word) {
      others.mask_word(word, outside.words()[word]);
    }
    search(place, others, count, copies);
  }
  return copies;
}

}  // namespace sig::copies
