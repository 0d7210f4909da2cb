#include "daemon/duplicates/shot_links.hpp"

#include <algorithm>
#include <numeric>

#include "daemon/duplicates/shot_pairs.hpp"
#include "libsig/match/series/neighbors.hpp"

namespace akind {
namespace {

using sig::series::Link;
using sig::series::Neighbors;

// How many others a shot is compared with at most, and after how many links it stops. That bridges
// a few frames that are spoilt or show something else, and keeps the work linear.
constexpr std::size_t kCandidates = 6;
constexpr std::size_t kEnoughLinks = 2;
// A frame's original is sought among so many look-alikes.
constexpr std::size_t kCopyCandidates = 8;

class Linker {
 public:
  Linker(std::span<const Shot> shots, const SeriesSearch& search)
      : shots_(shots),
        search_(search),
        wide_codes_(shots.size()),
        embeddings_(shots.size()),
        compared_(shots.size()),
        is_copy_(shots.size()),
        was_examined_(shots.size()) {
    // The thresholds hold for the built-in model, whatever has been trained since.
    search.for_each(shots.size(), [&](std::size_t at) {
      const sig::Codes codes = sig::Model::built_in()->encode(
          search.snapshot.get(shots[at].picture, attribute::kAppearance).descriptor);
      wide_codes_[at] = codes.wide;
      embeddings_[at] = codes.embedding;
    });
  }

  /// Copies crowd out the frames that are wanted, so the shots are linked again without them.
  std::vector<Link> run() {
    std::vector<std::uint32_t> places(shots_.size());
    std::iota(places.begin(), places.end(), 0);
    std::vector<Neighbors> look_alikes;
    std::vector<Link> links;
    // Each of the two sorts the codes on one thread.
    search_.threads.for_each(2, [&](std::size_t which) {
      if (which == 0) {
        links = link_among(places);
      } else {
        look_alikes = sig::series::nearest_neighbors(
            wide_codes_, std::vector<std::uint32_t>(shots_.size()), kCopyCandidates, {1});
      }
    });

    for (;; links = link_among(places)) {
      std::vector<Neighbors> partners(shots_.size());
      for (const Link& link : links) {
        partners[link.first].push_back(link.second);
        partners[link.second].push_back(link.first);
      }
      std::erase_if(places, [&](std::uint32_t place) { return partners[place].empty(); });

      search_.for_each(places.size(), [&](std::size_t at) {
        examine(places[at], look_alikes[places[at]], partners[places[at]]);
      });
      if (std::erase_if(places, [&](std::uint32_t place) { return is_copy_[place] != 0; }) == 0) {
        return links;
      }
    }
  }

 private:
  struct Comparison {
    std::uint32_t other = 0;
    std::optional<sig::series::Overlap> overlap;
  };

  /// For each of `places`, others of them, the likeliest first.
  std::vector<Neighbors> candidates_among(std::span<const std::uint32_t> places) const {
    std::vector<Neighbors> candidates(places.size());
    std::vector<std::size_t> undated;
    std::vector<sig::WideCode> codes;
    std::vector<std::uint32_t> streams;
    for (std::size_t at = 0; at < places.size(); ++at) {
      const Shot& shot = shots_[places[at]];
      if (!shot.time) {
        undated.push_back(at);
        codes.push_back(wide_codes_[places[at]]);
        streams.push_back(shot.stream);
        continue;
      }
      for (const std::uint32_t next : places.subspan(at + 1)) {
        if (candidates[at].size() == kCandidates || shots_[next].stream != shot.stream ||
            *shots_[next].time - *shot.time > kLongestPause) {
          break;
        }
        candidates[at].push_back(next);
      }
    }

    const auto nearest =
        sig::series::nearest_neighbors(codes, streams, kCandidates, search_.threads);
    for (std::size_t at = 0; at < undated.size(); ++at) {
      for (const std::uint32_t other : nearest[at]) {
        candidates[undated[at]].push_back(places[undated[other]]);
      }
    }
    return candidates;
  }

  std::vector<Link> link_among(std::span<const std::uint32_t> places) {
    const std::vector<Neighbors> candidates = candidates_among(places);
    std::vector<std::vector<Link>> by_shot(places.size());
    search_.for_each(places.size(),
                     [&](std::size_t at) { by_shot[at] = links_from(places[at], candidates[at]); });

    std::vector<Link> links;
    for (const std::vector<Link>& some : by_shot) {
      links.insert(links.end(), some.begin(), some.end());
    }
    return links;
  }

  std::vector<Link> links_from(std::uint32_t place, const Neighbors& candidates) {
    ShotComparer comparer(shots_[place], search_);
    std::vector<Comparison>& compared = compared_[place];
    // By look alone, a burst would fall apart into the frames that are each other's nearest.
    const std::size_t enough = shots_[place].time ? kEnoughLinks : kCandidates;
    std::vector<Link> links;
    for (const std::uint32_t other : candidates) {
      auto known = std::ranges::find(compared, other, &Comparison::other);
      if (known == compared.end()) {
        const float likeness = sig::likeness(embeddings_[place], embeddings_[other]);
        known = compared.insert(known, {other, comparer.link_to(shots_[other], likeness)});
      }
      if (known->overlap) {
        links.push_back({place, other, known->overlap->to_other, known->overlap->inliers});
      }
      if (links.size() == enough) {
        break;
      }
    }
    return links;
  }

  /// Finds out whether a shot is a copy of one of the others, passing over those tried before.
  void examine(std::uint32_t place, const Neighbors& look_alikes, const Neighbors& partners) {
    ShotComparer comparer(shots_[place], search_);
    Neighbors& tried = was_examined_[place];
    for (const Neighbors* others : {&look_alikes, &partners}) {
      for (const std::uint32_t other : *others) {
        if (is_copy_[place] == 0 && std::ranges::count(tried, other) == 0) {
          tried.push_back(other);
          is_copy_[place] = comparer.is_copy_of(shots_[other]) ? 1 : 0;
        }
      }
    }
  }

  std::span<const Shot> shots_;
  const SeriesSearch& search_;
  // The rest are by place. A thread writes only the entries of the shot that it was given.
  std::vector<sig::WideCode> wide_codes_;
  std::vector<sig::Embedding> embeddings_;
  std::vector<std::vector<Comparison>> compared_;
  std::vector<std::uint8_t> is_copy_;
  std::vector<Neighbors> was_examined_;
};

}  // namespace

std::vector<Link> link_shots(std::span<const Shot> shots, const SeriesSearch& search) {
  return Linker(shots, search).run();
}

}  // namespace akind
