#include "libsig/match/series/moments.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sig::series {
namespace {

using Times = std::span<const std::optional<double>>;

// The middles of a moment's views lie within this share of a view, each way.
constexpr float kMostDrift = 0.5F;
// The areas that they show are within this factor.
constexpr float kMostAreaRatio = 4;

// A time lapse keeps a beat for longer than anyone does by hand. Clocks tell whole seconds.
constexpr std::size_t kFewestInTimeLapse = 8;
constexpr double kShortestTimeLapse = 90;
constexpr double kBeatSlack = 1;
constexpr double kBeatSlackShare = 0.05;
// Without times, so many shots of one view are taken for a time lapse, a webcam or a video.
constexpr std::size_t kMostUndated = 60;

/// By place, the shots that are in a run of linked ones at even intervals.
std::vector<bool> in_time_lapse(Times times, std::span<const Link> links) {
  // The first later shot that each is linked to.
  constexpr std::uint32_t kNone = UINT32_MAX;
  std::vector<std::uint32_t> next(times.size(), kNone);
  for (const Link& link : links) {
    const auto [earlier, later] = std::minmax(link.first, link.second);
    next[earlier] = times[earlier] ? std::min(next[earlier], later) : kNone;
  }

  std::vector<bool> marked(times.size());
  std::vector<bool> passed(times.size());
  const auto gap_after = [&](std::uint32_t shot) { return *times[next[shot]] - *times[shot]; };
  for (std::uint32_t start = 0; start < times.size(); ++start) {
    std::vector<std::uint32_t> run{start};
    while (next[run.back()] != kNone && !passed[run.back()] &&
           std::abs(gap_after(run.back()) - gap_after(start)) <=
               kBeatSlack + kBeatSlackShare * gap_after(start)) {
      passed[run.back()] = true;
      run.push_back(next[run.back()]);
    }
    if (run.size() >= kFewestInTimeLapse &&
        *times[run.back()] - *times[start] >= kShortestTimeLapse) {
      std::ranges::for_each(run, [&](std::uint32_t shot) { marked[shot] = true; });
    }
  }
  return marked;
}

struct Range {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  double width() const { return most - least; }
};

/// What some shots cover, in the unit frame that their poses start from.
struct Extent {
  void add(const Affine& pose, std::optional<double> when) {
    const Point middle = pose.inverse()({});
    across.add(middle.x);
    down.add(middle.y);
    log_area.add(std::log(std::abs(pose.determinant())));
    time.add(when.value_or(0));
  }

  bool is_of_one_moment() const {
    return across.width() <= kMostDrift && down.width() <= kMostDrift &&
           log_area.width() <= std::log(kMostAreaRatio) && time.width() <= kLongestMoment;
  }

  Range across;
  Range down;
  Range log_area;
  Range time;
};

/// Kruskal's algorithm, but for the unions that would cover too much.
class Partition {
 public:
  explicit Partition(Times times)
      : times_(times), heads_(times.size()), poses_(times.size()), parts_(times.size()) {
    std::iota(heads_.begin(), heads_.end(), 0);
    for (const std::uint32_t shot : heads_) {
      parts_[shot].shots = {shot};
      parts_[shot].extent.add({}, times[shot]);
    }
  }

  void join(Link link) {
    if (parts_[heads_[link.first]].shots.size() < parts_[heads_[link.second]].shots.size()) {
      link = {link.second, link.first, link.to_second.inverse()};
    }
    Part& larger = parts_[heads_[link.first]];
    Part& smaller = parts_[heads_[link.second]];
    if (&larger == &smaller) {
      return;
    }

    const Affine to_smaller = poses_[link.second].inverse() * link.to_second * poses_[link.first];
    Extent both = larger.extent;
    for (const std::uint32_t shot : smaller.shots) {
      both.add(poses_[shot] * to_smaller, times_[shot]);
      if (!both.is_of_one_moment()) {
        return;
      }
    }
    larger.extent = both;
    for (const std::uint32_t shot : std::exchange(smaller.shots, {})) {
      poses_[shot] = poses_[shot] * to_smaller;
      heads_[shot] = heads_[link.first];
      larger.shots.push_back(shot);
    }
  }

  std::vector<Moment> moments() const {
    std::vector<Moment> found;
    for (const auto& [shots, extent] : parts_) {
      if (shots.size() > 1 && (times_[shots[0]] || shots.size() <= kMostUndated)) {
        Moment& moment = found.emplace_back();
        for (const std::uint32_t shot : shots) {
          moment.push_back({shot, poses_[shot]});
        }
        std::ranges::sort(moment, {}, &Member::shot);
      }
    }
    return found;
  }

 private:
  struct Part {
    std::vector<std::uint32_t> shots;
    Extent extent;
  };

  Times times_;
  /// For each shot, the one that holds its part, and its pose from that one.
  std::vector<std::uint32_t> heads_;
  std::vector<Affine> poses_;
  std::vector<Part> parts_;
};

}  // namespace

std::vector<Moment> join_into_moments(Times times, std::vector<Link> links) {
  const std::vector<bool> is_lapse = in_time_lapse(times, links);
  std::erase_if(links,
                [&](const Link& link) { return is_lapse[link.first] || is_lapse[link.second]; });
  std::ranges::stable_sort(links, {}, [&](const Link& link) {
    return std::pair(std::abs(times[link.first].value_or(0) - times[link.second].value_or(0)),
                     -link.strength);
  });

  Partition partition(times);
  for (const Link& link : links) {
    partition.join(link);
  }
  return partition.moments();
}

}  // namespace sig::series
