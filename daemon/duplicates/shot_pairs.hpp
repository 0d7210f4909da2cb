#pragma once

#include <optional>

#include "daemon/duplicates/shots.hpp"
#include "libsig/match/series/overlap.hpp"

/// What two shots are to each other.
namespace akind {

/// The longest pause within a series, in seconds.
inline constexpr double kLongestPause = 60;

/// Compares one shot with others. It stays with the thread that made it.
class ShotComparer {
 public:
  ShotComparer(const Shot& shot, const SeriesSearch& search);

  /// How the shot lies on `other`, of the same stream, if the two may be of one moment. `likeness`
  /// is that of their embeddings.
  std::optional<sig::series::Overlap> link_to(const Shot& other, float likeness);

  /// Whether the shot is `other` again, saved anew or edited, and the less original of the two.
  bool is_copy_of(const Shot& other);

 private:
  sig::series::Overlap overlap_with(const Shot& other);
  bool are_screenshots(const Shot& other, const sig::series::Overlap& overlap) const;
  bool are_two_exposures(const Shot& other);

  const Shot& shot_;
  const SeriesSearch& search_;
  const sig::CopyColumns columns_;
  const sig::FileInfo info_;
  /// Made on first use.
  std::optional<sig::series::ShotView> view_;
};

}  // namespace akind
