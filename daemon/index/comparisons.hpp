#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "daemon/index/snapshot.hpp"
#include "libsig/match/series/frame_quality.hpp"

// What `dupes` and `series` remember, in files of the data folder that only save time. Each is a
// list of plain values, and then a checksum that names the release. Any thread may use them.

namespace akind {

/// How those files name a picture.
inline std::uint64_t short_name(const Content& content) {
  return content[1];
}

struct ClusterMember {
  static constexpr const char* kFileName = "clusters";

  std::array<std::uint64_t, 1> pictures{};
  /// A picture has one of these for each strictness at which it was compared.
  std::uint32_t strictness = 0;
  std::uint32_t cluster = 0;
  /// A digest of the pictures among which that was last split, and its part then.
  std::uint32_t split_among = 0;
  std::uint32_t part = 0;
};

struct StoredCheck {
  static constexpr const char* kFileName = "checks";

  enum class Kind : std::uint64_t { kFindings, kKinship };

  /// The two that were compared.
  std::array<std::uint64_t, 2> pictures{};
  Kind kind = Kind::kFindings;
  std::array<std::byte, 392> bytes{};
};

struct StoredFrame {
  static constexpr const char* kFileName = "frames";

  std::array<std::uint64_t, 1> pictures{};
  /// What it was measured at.
  std::uint32_t side = 0;
  sig::series::FrameQuality quality;
};

/// Empty if the file is missing, damaged, or from another release.
template <typename Item>
std::vector<Item> load_comparisons(const std::filesystem::path& folder);

/// Leaves no file if it cannot write one: a full disk is when `dupes` is wanted most.
template <typename Item>
void save_comparisons(const std::filesystem::path& folder, const std::vector<Item>& items);

/// Takes out of those files every picture that has no live file in `snapshot`.
void forget_comparisons(const std::filesystem::path& folder, const Snapshot& snapshot);

}  // namespace akind
