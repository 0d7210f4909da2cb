#include "daemon/query/matcher.hpp"

#include <algorithm>
#include <set>

#include "daemon/query/same_picture.hpp"
#include "libsig/match/copies/search/confirmation.hpp"
#include "libsig/match/prefetch.hpp"

namespace akind {
namespace {

// Only so many matches have their codes verified as well as their names: the rest would cost
// more than the search, and the whole index is verified at each start.
constexpr std::size_t kMatchesVerified = 50;

/// A match is read from twenty columns, each with a cache miss. Asking for all at once overlaps
/// them.
void fetch_ahead(const Snapshot& snapshot, std::span<const Candidate> candidates) {
  const auto fetch = [&](std::size_t column, sig::Row row) {
    const std::string_view cells = snapshot.table().bytes[column];
    const std::size_t width = snapshot.schema().columns()[column].width;
    for (std::size_t at = row * width; at < std::min((row + 1) * width, cells.size());
         at += sig::kCacheLine - at % sig::kCacheLine) {
      __builtin_prefetch(&cells[at]);
      // Or GCC drops the whole function, as one that does nothing.
      asm volatile("");
    }
  };
  candidates = candidates.first(std::min(candidates.size(), kMatchesVerified));

  for (const Candidate& candidate : candidates) {
    fetch(column::kPicture.id, candidate.picture);
    fetch(column::kContentKey.id, candidate.picture);
    for (const AttributeId id : {attribute::kEncoding.id, attribute::kAppearance.id,
                                 attribute::kCodes.id, attribute::kMeaning.id}) {
      for (std::size_t column = snapshot.schema().first_column(id);
           column <= snapshot.schema().checksum_column(id); ++column) {
        fetch(column, candidate.picture);
      }
    }
  }
  for (const Candidate& candidate : candidates) {
    for (std::size_t column = column::kFile.id; column < column::kPicture.id; ++column) {
      fetch(column, snapshot.table()[column::kPicture][candidate.picture].first_file);
    }
  }
}

/// The copies of `picture` in `among`. No file is read, so only a slight doubt passes.
std::vector<sig::Copy> copies_among(const Snapshot& snapshot, PictureRow picture,
                                    const sig::RowSet& among) {
  const sig::FileInfo info = snapshot.info(picture);
  const auto may_be_same = [&](PictureRow other) {
    return may_be_same_picture(info, snapshot.info(other));
  };
  std::vector<sig::Copy> copies =
      sig::find_copies(snapshot.copies(), snapshot.get(picture, attribute::kCopySignature),
                       akin::kMaxCount, among, may_be_same);
  std::erase_if(copies, [](sig::Copy& copy) {
    return !sig::settle(copy, [](PictureRow, const sig::Doubt&) { return std::nullopt; });
  });
  return copies;
}

/// The greater, the likelier it is to be what the others were made from.
auto completeness_of(const Snapshot& snapshot, const sig::Copy& copy) {
  const sig::Advantages& has = copy.verdict.advantages;
  int fewer_edits = 0;
  for (const float advantage : {has.scene, has.bareness, has.color, has.cleanness}) {
    fewer_edits += (advantage > 0 ? 1 : 0) - (advantage < 0 ? 1 : 0);
  }
  const sig::FileInfo info = snapshot.info(copy.row);
  return std::tuple(info.damage == sig::Damage::kNone, fewer_edits, info.taken != 0, has.pixels,
                    has.sharpness);
}

/// Takes a candidate and its copies out of `among`. The most complete comes first, unless the
/// candidate is the example's own picture or a copy of it, and so has differences to tell.
std::vector<PictureRow> take_stack(const Snapshot& snapshot, const Candidate& candidate,
                                   sig::RowSet& among) {
  const auto completeness = std::bind_front(completeness_of, std::cref(snapshot));
  std::vector<PictureRow> stack{candidate.picture};
  among.erase(candidate.picture);
  // Two edits may have little in common, so each better top is asked for its copies in turn.
  while (true) {
    const std::vector<sig::Copy> copies = copies_among(snapshot, stack.front(), among);
    for (const sig::Copy& copy : copies) {
      stack.push_back(copy.row);
      among.erase(copy.row);
    }
    const auto best = std::ranges::max_element(copies, {}, completeness);
    if (best == copies.end() || candidate.relation != akin::Relation::kSimilar ||
        completeness(*best) <= completeness(sig::Copy{stack.front(), {}})) {
      return stack;
    }
    std::iter_swap(stack.begin(), std::ranges::find(stack, best->row));
  }
}

}  // namespace

sig::RowSet Matcher::without_own(sig::RowSet among) const {
  std::vector<PictureRow> own;
  for (const Example& example : examples_) {
    if (example.signature.picture) {
      own.push_back(*example.signature.picture);
    }
  }
  const FilesByPicture files(snapshot_, selection_.files, own);
  for (const PictureRow picture : own) {
    if (other_files(picture, files).empty()) {
      among.erase(picture);
    }
  }
  return among;
}

std::vector<akin::Match> Matcher::matches(std::span<const Candidate> candidates,
                                          std::size_t count) const {
  fetch_ahead(snapshot_, candidates);
  const FilesByPicture files = files_of(candidates);
  std::vector<akin::Match> found;
  found.reserve(std::min(count, candidates.size()));
  for (const Candidate& candidate : candidates) {
    for (const NamedFile& file : other_files(candidate.picture, files)) {
      found.push_back(match_of(candidate, file, found.size()));
      if (found.size() == count) {
        return found;
      }
    }
  }
  return found;
}

std::vector<akin::Match> Matcher::stacks(std::span<const Candidate> candidates,
                                         std::size_t count) const {
  const FilesByPicture files = files_of(candidates);
  sig::RowSet left(snapshot_.pictures(), false);
  for (const Candidate& candidate : candidates) {
    left.insert(candidate.picture);
  }

  std::vector<akin::Match> found;
  for (Candidate candidate : candidates) {
    if (!left.contains(candidate.picture)) {
      continue;
    }
    std::optional<akin::Match> top;
    for (const PictureRow picture : take_stack(snapshot_, candidate, left)) {
      candidate.picture = picture;
      for (const NamedFile& file : other_files(picture, files)) {
        if (top) {
          top->copies.push_back(file.described(snapshot_.get(picture, attribute::kEncoding).size));
        } else {
          top = match_of(candidate, file, found.size());
        }
      }
    }
    if (top) {
      found.push_back(std::move(*top));
    }
    if (found.size() == count) {
      break;
    }
  }
  return found;
}

FilesByPicture Matcher::files_of(std::span<const Candidate> candidates) const {
  std::vector<PictureRow> rows(candidates.size());
  std::ranges::transform(candidates, rows.begin(), &Candidate::picture);
  return {snapshot_, selection_.files, rows};
}

akin::Match Matcher::match_of(const Candidate& candidate, const NamedFile& file,
                              std::size_t place) const {
  const PictureRow picture = candidate.picture;
  for (const AttributeId id :
       {attribute::kAppearance.id, attribute::kCodes.id, attribute::kMeaning.id}) {
    if (place < kMatchesVerified && snapshot_.present(id).contains(picture)) {
      snapshot_.verify(picture, id);
    }
  }

  akin::Match match = file.as_match(snapshot_, picture);
  match.relation = candidate.relation;
  match.score = candidate.score;
  match.differences = candidate.differences;
  if (is_offline(file)) {
    match.drive = tree_.drive_of(snapshot_.folder_column()[file.row]);
  }
  if (is_offline(file) || tree_[snapshot_.folder_column()[file.row]].scope == Scope::kImported) {
    match.content = hex_of(snapshot_.content(picture));
  }
  return match;
}

bool Matcher::is_offline(const NamedFile& file) const {
  return tree_[snapshot_.folder_column()[file.row]].is_offline();
}

/// An example's path may also hold what the file was before a change that is not indexed yet.
std::vector<NamedFile> Matcher::other_files(PictureRow picture, const FilesByPicture& files) const {
  std::vector<NamedFile> names;
  for (const FileRow row : files[picture]) {
    names.push_back(NamedFile::at(snapshot_, row));
  }
  std::vector<NamedFile> others = distinct_files(without_stand_ins(std::move(names)));
  std::erase_if(others, [&](const NamedFile& file) {
    return std::ranges::any_of(examples_, [&](const Example& example) {
      return (file.path == example.file.path && !is_offline(file)) ||
             std::ranges::count(file.other_names, example.file.path) > 0 ||
             (example.signature.picture == picture &&
              sameness_of(file.identity, example.file.identity) == Sameness::kSame);
    });
  });
  return others;
}

/// An imported record stands in for a file that is offline, unless that is searched itself.
std::vector<NamedFile> Matcher::without_stand_ins(std::vector<NamedFile> names) const {
  std::set<std::string> offline;
  for (const NamedFile& name : names) {
    if (is_offline(name)) {
      offline.insert(name.path);
    }
  }
  std::erase_if(names, [&](const NamedFile& name) {
    return tree_[snapshot_.folder_column()[name.row]].scope == Scope::kImported &&
           offline.contains(name.path);
  });
  return names;
}

}  // namespace akind
