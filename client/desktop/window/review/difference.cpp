#include "client/desktop/window/review/difference.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace akin::window {
namespace {

// In levels of one channel. Saving a JPEG again moves a pixel by less than the first, and the
// second is plain to see.
constexpr int kUnseenGap = 12;
constexpr int kGlaringGap = 44;

using Rgb = std::array<int, 3>;
constexpr Rgb kGlow = {255, 64, 160};
constexpr Rgb kUnshared = {53, 132, 228};

constexpr std::size_t kChannels = sizeof(std::uint32_t);
constexpr std::uint32_t kOpaque = 0xff000000;

using Samples = std::vector<std::uint8_t>;

constexpr auto kLower = [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); };
constexpr auto kHigher = [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); };

/// Erodes or dilates by 3 × 3. A sample's neighbours are `across` and `down` samples away.
Samples extremes(std::span<const std::uint8_t> samples, std::size_t across, std::size_t down,
                 auto pick) {
  const auto along = [&](std::span<const std::uint8_t> from, std::size_t step) {
    Samples to(from.begin(), from.end());
    std::uint8_t* const picked = to.data();
    for (std::size_t at = step; at + step < from.size(); ++at) {
      picked[at] = pick(from[at], pick(from[at - step], from[at + step]));
    }
    return to;
  };
  return along(along(samples, across), down);
}

/// Raises each of `gaps` to how far the sample of `one` is outside the range around it in `other`.
void widen_gaps(std::span<const std::uint32_t> one, std::span<const std::uint32_t> other,
                std::size_t width, std::span<std::uint8_t> gaps) {
  const auto* own = reinterpret_cast<const std::uint8_t*>(one.data());
  const std::span others(reinterpret_cast<const std::uint8_t*>(other.data()), other.size_bytes());
  const Samples lowest = extremes(others, kChannels, kChannels * width, kLower);
  const Samples highest = extremes(others, kChannels, kChannels * width, kHigher);
  const std::uint8_t* const low = lowest.data();
  const std::uint8_t* const high = highest.data();
  for (std::size_t at = 0; at < gaps.size(); ++at) {
    const std::uint8_t below = kHigher(low[at], own[at]) - own[at];
    const std::uint8_t above = own[at] - kLower(high[at], own[at]);
    // Where there is detail, a sharper view of it overshoots.
    const std::uint8_t overshoot = (high[at] - low[at]) / 2;
    gaps[at] = kHigher(gaps[at], kHigher(kHigher(below, above), overshoot) - overshoot);
  }
}

/// The pixel in dim grey, mixed with a colour by `share` of 255.
std::uint32_t tinted(std::uint32_t pixel, const Rgb& colour, int share) {
  const auto dim = static_cast<int>((pixel >> 8 & 0xff) * 2 / 5) + 16;
  std::uint32_t mixed = 0;
  for (const int level : colour) {
    mixed = mixed << 8 | (dim + (level - dim) * share / 255);
  }
  return kOpaque | mixed;
}

}  // namespace

DifferenceCount paint_difference(std::span<std::uint32_t> first,
                                 std::span<const std::uint32_t> second, std::size_t width) {
  Samples gaps(first.size_bytes());
  widen_gaps(first, second, width, gaps);
  widen_gaps(second, first, width, gaps);

  DifferenceCount count;
  Samples glow(first.size());
  for (std::size_t at = 0; at < first.size(); ++at) {
    if ((first[at] & second[at]) >= kOpaque) {
      const int gap = std::ranges::max(std::span(gaps).subspan(kChannels * at, kChannels));
      glow[at] = std::clamp((gap - kUnseenGap) * 255 / (kGlaringGap - kUnseenGap), 0, 255);
      ++count.shared;
      count.differing += gap > kUnseenGap ? 1 : 0;
    }
  }

  // A single pixel would be overlooked.
  glow = extremes(glow, 1, width, kHigher);
  constexpr int kUnsharedShare = 110;
  for (std::size_t at = 0; at < first.size(); ++at) {
    if ((first[at] & second[at]) >= kOpaque) {
      first[at] = tinted(first[at], kGlow, glow[at]);
    } else if (const std::uint32_t shown = std::max(first[at], second[at]); shown >= kOpaque) {
      first[at] = tinted(shown, kUnshared, kUnsharedShare);
      ++count.unshared;
    }
  }
  return count;
}

}  // namespace akin::window
