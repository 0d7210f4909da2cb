#include "libsig/match/copies/groups/copy_finder.hpp"

#include <algorithm>

namespace sig::copies {
namespace {

// A picture with this many near misses is in a template set. Fewer are quicker to compare in pairs.
constexpr int kTemplateSetMisses = 6;
// The members of a template set are sought among so many places at a time, by one thread.
constexpr std::size_t kPlacesAShare = 256;

}  // namespace

CopyFinder::CopyFinder(const CopyColumns& columns, std::span<const Row> rows,
                       const FileEvidence& files, const ThreadPool& pool)
    : columns_(columns),
      rows_(rows),
      files_(files),
      pool_(pool),
      candidates_(columns, rows),
      shots_(rows.size()),
      template_set_of_(rows.size()),
      outside_all_(rows.size(), true) {
  std::ranges::transform(rows, shots_.begin(), files.shot_of);
}

RowSet CopyFinder::without_other_shots(Row place, RowSet among) const {
  const Shot own = shots_[place];
  for (std::size_t word = 0; own.writer != 0 && word < among.words().size(); ++word) {
    const std::size_t first = word * RowSet::kWordBits;
    std::uint64_t others = 0;
    for (std::size_t at = first; at < std::min(first + RowSet::kWordBits, shots_.size()); ++at) {
      others |= std::uint64_t{own.is_other_than(shots_[at])} << (at - first);
    }
    among.mask_word(word, ~others);
  }
  return among;
}

FullSizeCheck CopyFinder::check_from(Row place) const {
  return [this, place](Row other, const Doubt& doubt) {
    pool_.progress(0, 0);
    return files_.check(rows_[place], rows_[other], doubt);
  };
}

bool CopyFinder::may_be_same(Row place, Row other) const {
  return place != other && !shots_[place].is_other_than(shots_[other]) &&
         files_.may_be_same(rows_[place], rows_[other]);
}

std::optional<Copy> CopyFinder::check_pair(Row place, Row other) const {
  return check_sure_copy(columns_.at(rows_[place]), columns_.at(rows_[other]), other,
                         check_from(place));
}

bool CopyFinder::search(Row place, const RowSet& among, std::size_t count,
                        std::vector<Copy>& copies) const {
  // Photographs with equal signatures come one after another, and one check settles them all.
  std::optional<Row> last_checked;
  std::optional<Findings> findings;
  const FullSizeCheck check_files = [&](Row other, const Doubt& doubt) {
    if (!doubt.is_slight || !last_checked ||
        !have_same_bytes(columns_.at(rows_[other]), columns_.at(rows_[*last_checked]))) {
      findings = check_from(place)(other, doubt);
      last_checked = other;
    }
    return findings;
  };

  int misses = 0;
  const auto found = [&](Copy copy) {
    pool_.progress(0, 0);
    if (settle(copy, check_files)) {
      copies.push_back(std::move(copy));
    } else {
      ++misses;
    }
    return misses < kTemplateSetMisses && copies.size() < count;
  };
  candidates_.search(
      place, without_other_shots(place, among),
      [&](Row other) { return may_be_same(place, other); }, found);
  return misses < kTemplateSetMisses;
}

void CopyFinder::form_template_set(Row place) {
  std::vector<std::vector<Copy>> shares((rows_.size() + kPlacesAShare - 1) / kPlacesAShare);
  pool_.for_each(shares.size(), [&](std::size_t share) {
    const std::size_t first = share * kPlacesAShare;
    RowSet among(rows_.size(), false);
    among.assign(first, std::min(kPlacesAShare, rows_.size() - first), true);
    const auto found = [&](Copy copy) {
      pool_.progress(0, 0);
      shares[share].push_back(std::move(copy));
      return true;
    };
    candidates_.search(
        place, among & outside_all_, [&](Row other) { return other != place; }, found);
  });
  std::vector<Copy> related;
  for (std::vector<Copy>& share : shares) {
    std::ranges::move(share, std::back_inserter(related));
  }

  TemplateGroup& group = template_sets_.emplace_back(
      TemplateGroup{{place, related, check_from(place), pool_}, {rows_.size(), true}, {}});
  for (const Row member : group.pictures.rows()) {
    group.outside.erase(member);
    outside_all_.erase(member);
    template_set_of_[member] = &group;
  }
}

std::vector<Copy> CopyFinder::copies_of(Row place, const RowSet& among, std::size_t count) {
  std::vector<Copy> copies;
  if (template_set_of_[place] == nullptr) {
    if (search(place, among, count, copies) || !files_.is_readable(rows_[place])) {
      return copies;
    }
    copies.clear();
    form_template_set(place);
  }

  const TemplateGroup& group = *template_set_of_[place];
  const auto is_open = [&](Row other) {
    return among.contains(other) && may_be_same(place, other);
  };
  group.pictures.offer(place, is_open, [&](Row other) {
    const std::pair<Row, Row> pair = std::minmax(place, other);
    std::optional<Copy> copy = refuted_.contains(pair) ? std::nullopt : check_pair(place, other);
    if (!copy) {
      refuted_.insert(pair);
      return TemplateSet::Answer::kNoCopy;
    }
    copies.push_back(std::move(*copy));
    return copies.size() < count ? TemplateSet::Answer::kCopy : TemplateSet::Answer::kEnough;
  });

  if (copies.size() < count) {
    search(place, among & group.outside, count, copies);
  }
  return copies;
}

bool CopyFinder::has_copy(Row member) const {
  const TemplateGroup& group = *template_set_of_[member];
  bool is_found = false;
  const auto is_open = [&](Row other) { return may_be_same(member, other); };
  group.pictures.offer(member, is_open, [&](Row other) {
    // Both members of a pair ask the same, so its files are compared once.
    is_found = check_pair(std::min(member, other), std::max(member, other)).has_value();
    return is_found ? TemplateSet::Answer::kEnough : TemplateSet::Answer::kNoCopy;
  });

  std::vector<Copy> copies;
  if (!is_found) {
    search(member, group.outside, 1, copies);
  }
  return is_found || !copies.empty();
}

bool CopyFinder::may_have_copy(Row place) {
  TemplateGroup* group = template_set_of_[place];
  if (group == nullptr) {
    return true;
  }
  if (group->has_copy.empty()) {
    group->has_copy.resize(rows_.size());
    const std::span<const Row> members = group->pictures.rows();
    pool_.for_each(members.size(), [&](std::size_t at) {
      pool_.progress(0, 0);
      group->has_copy[members[at]] = has_copy(members[at]) ? 1 : 0;
    });
  }
  return group->has_copy[place] != 0;
}

}  // namespace sig::copies
