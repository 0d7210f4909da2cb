#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "libsig/image/geometry.hpp"

namespace sig::series {

/// Two shots that may be of one moment, by their places in a list.
struct Link {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  /// Between their unit frames.
  Affine to_second;
  /// Of links between shots without a time, the strong are followed first.
  int strength = 0;
};

struct Member {
  std::uint32_t shot = 0;
  /// From the unit frame of one of the members to this one's.
  Affine pose;
};

/// By rising place.
using Moment = std::vector<Member>;

/// The longest that a moment lasts, in seconds.
inline constexpr double kLongestMoment = 120;

/// Joins linked shots into moments of two or more, the nearest in time first. Links do not chain: a
/// moment is brief, and its views stay near each other. A time lapse is no moment, nor is any part
/// of it.
///
/// `times` has each shot's in seconds, if it has one. Linked shots both have or both lack one, and
/// those that have are listed in the order of their times.
std::vector<Moment> join_into_moments(std::span<const std::optional<double>> times,
                                      std::vector<Link> links);

}  // namespace sig::series
