#include "libsig/match/copies/groups/copy_finder.hpp"

#include <algorithm>

namespace sig::copies {
namespace {

// A picture with this many near misses is in a template set. Fewer are quicker to compare in pairs.
constexpr int kTemplateSetMisses = 6;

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
    return files_.look(rows_[place], rows_[other], doubt);
  };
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
      [&](Row other) { return other != place && files_.may_be_same(rows_[place], rows_[other]); },
      found);
  return misses < kTemplateSetMisses;
}

void CopyFinder::form_template_set(Row place) {
  std::vector<Copy> related;
  const auto found = [&](Copy copy) {
    pool_.progress(0, 0);
    related.push_back(std::move(copy));
    return true;
  };
  candidates_.search(
      place, outside_all_, [&](Row other) { return other != place; }, found);

  TemplateGroup& group = template_sets_.emplace_back(
      TemplateGroup{{place, related, check_from(place), pool_}, {rows_.size(), true}});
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

  const auto& [pictures, outside] = *template_set_of_[place];
  const CopySignature example = columns_.at(rows_[place]);
  const auto accept = [&](Row other) {
    std::optional<Copy> copy =
        copies.size() < count && !refuted_.contains(std::minmax(place, other))
            ? check_sure_copy(example, columns_.at(rows_[other]), other, check_from(place))
            : std::nullopt;
    if (copy) {
      copies.push_back(std::move(*copy));
    } else if (copies.size() < count) {
      refuted_.insert(std::minmax(place, other));
    }
    return copy.has_value();
  };
  pictures.offer(
      place,
      [&](Row other) {
        return among.contains(other) && !shots_[place].is_other_than(shots_[other]) &&
               files_.may_be_same(rows_[place], rows_[other]);
      },
      accept);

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
