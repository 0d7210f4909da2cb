#include "libsig/match/copies/groups/counterparts.hpp"

#include <algorithm>
#include <atomic>

#include "libsig/match/copies/check/differences.hpp"
#include "libsig/match/copies/groups/copy_finder.hpp"

namespace sig {
namespace {

// Enough that a library's thumbnails of a picture do not crowd out its original.
constexpr std::size_t kCandidates = 8;

}  // namespace

std::vector<std::vector<Copy>> find_counterparts(const CopyColumns& columns,
                                                 std::span<const Row> offered,
                                                 std::span<const Row> kept,
                                                 const FileEvidence& files,
                                                 const ThreadPool& pool) {
  std::vector<Row> rows(offered.begin(), offered.end());
  rows.insert(rows.end(), kept.begin(), kept.end());
  RowSet library(rows.size(), true);
  for (Row place = 0; place < offered.size(); ++place) {
    library.erase(place);
  }

  std::vector<std::vector<Copy>> counterparts(offered.size());
  std::atomic<std::size_t> done = 0;
  const ThreadPool steps{pool.threads, [&](auto, auto) { pool.progress(done, offered.size()); }};
  const auto choose = [&](Row place, std::vector<Copy> copies) {
    std::ranges::stable_sort(copies, std::greater(), [](const Copy& c) { return c.verdict.score; });
    for (const Copy& copy : copies) {
      // The words must say how the offered picture differs, so the verdict is taken again.
      const Row row = rows[copy.row];
      if (auto verdict = check_copy(columns.at(row), columns.at(rows[place]))) {
        for (const std::string& word : copy.verdict.differences) {
          if (word.ends_with("marked")) {
            copies::note_mark(*verdict, word == "unmarked");
          }
        }
        counterparts[place].push_back({row, std::move(*verdict)});
      }
    }
    pool.progress(++done, offered.size());
  };

  copies::CopyFinder finder(columns, rows, files, steps);
  std::vector<std::uint8_t> has_template_set(offered.size());
  pool.for_each(offered.size(), [&](std::size_t place) {
    std::vector<Copy> copies;
    if (finder.search(place, library, kCandidates, copies) || !copies.empty()) {
      choose(place, std::move(copies));
    } else {
      has_template_set[place] = 1;
    }
  });
  for (Row place = 0; place < offered.size(); ++place) {
    if (has_template_set[place] != 0) {
      choose(place, finder.copies_of(place, library, 1));
    }
  }
  return counterparts;
}

}  // namespace sig
