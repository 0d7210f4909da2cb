#include "libsig/match/copies/derivation/noise.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "libsig/match/copies/check/quantile.hpp"

namespace sig::derivation {
namespace {

using Bands = std::array<float, kBands>;

// Blocks are classed in half octaves of activity. A class is large enough that an edit, which few
// blocks have, does not set its usual error; and larger for the sums that tell invented detail.
constexpr int kClasses = 16;
constexpr std::size_t kLeastBlocks = 32;
constexpr std::size_t kLeastBlocksToSum = 128;
// Codecs with larger blocks spread this share of a busy one's energy around it, and this share of
// the busiest class's error anywhere.
constexpr float kNeighborShare = 0.03F;
constexpr float kStrayShare = 0.25F;

/// How large a block's root mean square error in a band may be: the sum of three terms.
struct Tolerance {
  /// In grey levels, for the differences between decoders.
  float least = 0;
  /// Times the block's activity, for a resampler that is not quite the fitted one, and for chroma
  /// that clipping turns into luma.
  float of_activity = 0;
  /// They count for more in the coarse bands, which have few coefficients and strong ones.
  Bands weights = {2, 1.4F, 1};
  /// Times the usual error of the block's class.
  float of_usual = 3.4F;
};
// For a lossless copy of the same size.
constexpr Tolerance kUntouchedLuma = {1.4F, 0.007F};
constexpr Tolerance kLuma = {1.4F, 0.03F};
// Nearly every codec resamples chroma, each in its own way, but errs more evenly in it.
constexpr Tolerance kChroma = {1.4F, 0.08F, {2, 2, 1.6F}, 2.65F};
// A WebP's is read as it was coded.
constexpr Tolerance kCodedChroma = {0.5F, 0.015F};

// The usual error of the coarsest band at the lowest qualities in common use.
constexpr float kMostCoarseError = 11;
// That of chroma exceeds the luma's by at most so many levels.
constexpr float kMostChromaOverLuma = 4;
// Invented detail counts from this many grey levels on, plus this share of the activity, or
// a resampler's if the size has changed.
constexpr float kLeastInvented = 0.25F;
constexpr float kInventedOfActivity = 0.01F;
// It is over a third of all error between independent noises. Codecs stay below this.
constexpr float kMostInventedShare = 0.28F;
// So many blocks in a row are a line if each has invented this many grey levels, plus so many times
// what is usual in its class.
constexpr int kStreakBlocks = 3;
constexpr float kLeastStreak = 0.24F;
constexpr float kStreakOverUsual = 1.65F;
// Without resampling, and with all steps known, only the rounding of pixels makes a coefficient
// overshoot: fewer than this share of them.
constexpr float kMostOvershot = 0.003F;
// Noise flips coefficients between zero and one step, both ways alike, also where it is too weak to
// be seen. Rounding pixels flips fewer steps than this for each that is kept. They are counted in
// regions of so many blocks a side, since an edit of the tones flips them one way in each.
constexpr float kMostFlips = 0.25F;
constexpr int kFlipRegion = 6;
// So many kept coefficients are needed for either share.
constexpr float kLeastKept = 32;
// A codec errs in the calmest blocks by less than this share of their activity, or else by less
// than this share of its error in the busiest.
constexpr float kGrainOfActivity = 0.1F;
constexpr float kMostEvenness = 0.6F;

/// The energy of what both pictures show in a block. What only one has is not an excuse.
float shared_energy(const Block& block) {
  return std::min(block.predicted, 4 * block.found + 64);
}

/// How busy each block of a channel is, as a standard deviation in grey levels. Errors spread
/// between channels where colours are clipped, and between blocks in codecs with larger ones.
std::vector<float> activities(const Residual& residual, int channel) {
  const auto& [luma, blue, red] = residual.channels;
  const Blocks& blocks = residual.channels[channel];
  const int step = channel == 0 ? 2 : 1;
  std::vector<float> own;
  own.reserve(blocks.all.size());
  for (int y = 0; y < blocks.down; ++y) {
    for (int x = 0; x < blocks.across; ++x) {
      const float chroma =
          shared_energy(blue.at(x / step, y / step)) + shared_energy(red.at(x / step, y / step));
      float grey = 0;
      for (int part = 0; part < 4 && channel > 0; ++part) {
        grey += shared_energy(luma.at(2 * x + part % 2, 2 * y + part / 2)) / 64;
      }
      own.push_back(chroma + (channel == 0 ? shared_energy(luma.at(x, y)) : grey));
    }
  }

  std::vector<float> result(own.size());
  const auto row = [&](int y) {
    return &own[std::clamp(y, 0, blocks.down - 1) * std::size_t{1} * blocks.across];
  };
  for (int y = 0; y < blocks.down; ++y) {
    const std::array rows = {row(y - 1), row(y), row(y + 1)};
    const auto column = [&](int x) { return std::max({rows[0][x], rows[1][x], rows[2][x]}); };
    for (int x = 0; x < blocks.across; ++x) {
      const float near = std::max(
          {column(std::max(x - 1, 0)), column(x), column(std::min(x + 1, blocks.across - 1))});
      result[static_cast<std::size_t>(y) * blocks.across + x] =
          std::sqrt((rows[1][x] + kNeighborShare * near) / 64);
    }
  }
  return result;
}

/// Blocks that are about equally busy, by their places.
using Class = std::vector<std::uint32_t>;

/// Half an octave of activity each, or as much more as gives `least` blocks. The calmest is first.
std::vector<Class> classes_of(std::span<const float> activity, std::size_t least) {
  std::array<Class, kClasses> steps;
  for (std::uint32_t at = 0; at < activity.size(); ++at) {
    steps[std::min(std::ilogb(activity[at] * activity[at] + 1), kClasses - 1)].push_back(at);
  }

  std::vector<Class> classes(1);
  std::size_t left = activity.size();
  for (int step = kClasses; step-- > 0;) {
    if (classes.back().size() >= least && left >= least) {
      classes.emplace_back();
    }
    classes.back().insert(classes.back().end(), steps[step].begin(), steps[step].end());
    left -= steps[step].size();
  }
  std::ranges::reverse(classes);
  return classes;
}

/// A root mean square that most blocks of a class keep to, and that a minority cannot raise.
Bands usual_error(const Blocks& blocks, const Class& members) {
  constexpr std::size_t kEnough = 512;
  Bands usual{};
  // In a tiny picture, an edit may be all over.
  for (int band = 0; band < kBands && members.size() >= kLeastBlocks / 2; ++band) {
    std::vector<float> errors;
    for (std::size_t at = 0; at < members.size(); at += members.size() / kEnough + 1) {
      errors.push_back(std::sqrt(blocks.all[members[at]].excess[band] / kBandSizes[band]));
    }
    std::ranges::sort(errors);
    usual[band] = std::min(errors[errors.size() * 3 / 4], 2 * errors[errors.size() / 2]);
  }
  return usual;
}

/// Sets `ratios` to each block's error over its tolerance. Returns the busiest class's usual error.
Bands judge_blocks(const Blocks& blocks, std::span<const float> activity,
                   const Tolerance& tolerance, std::vector<float>& ratios) {
  ratios.resize(activity.size());
  const std::vector<Class> classes = classes_of(activity, kLeastBlocks);
  std::vector<Bands> usual;
  Bands most{};
  for (const Class& members : classes) {
    std::ranges::transform(most, usual_error(blocks, members), most.begin(), std::ranges::max);
    usual.push_back(most);
  }

  for (std::size_t at = 0; at < classes.size(); ++at) {
    for (const std::uint32_t place : classes[at]) {
      float worst = 0;
      for (int band = 0; band < kBands; ++band) {
        const float limit =
            (tolerance.least + tolerance.of_activity * activity[place]) * tolerance.weights[band] +
            tolerance.of_usual * std::max(usual[at][band], kStrayShare * most[band]);
        worst =
            std::max(worst, blocks.all[place].excess[band] / kBandSizes[band] / (limit * limit));
      }
      ratios[place] = std::sqrt(worst);
    }
  }
  return most;
}

/// Over blocks that have not changed.
struct Sums {
  void add(const Block& block, float block_activity) {
    samples += 64;
    activity += 64 * block_activity;
    excess += block.excess[0] + block.excess[1] + block.excess[2];
    coarse_excess += block.excess[0];
    error += block.error;
    invented += block.invented;
    kept += block.kept;
    overshot += block.overshot;
  }

  double samples = 1;
  double activity = 0;
  double excess = 1;
  double coarse_excess = 0;
  double error = 0;
  double invented = 0;
  double kept = kLeastKept;
  double overshot = 0;
};

float invention(const Sums& sums, bool is_same_size) {
  const double amount = std::sqrt(sums.invented / sums.samples) /
                        (kLeastInvented + (is_same_size ? kInventedOfActivity : kLuma.of_activity) *
                                              sums.activity / sums.samples);
  const double share = sums.invented / sums.excess / kMostInventedShare;
  return static_cast<float>(std::min(amount, share));
}

/// The most that all of kStreakBlocks `ratios` reach, in a run that goes a `step` at a time and may
/// swerve by one block with each.
float strongest_run(const Blocks& blocks, const std::vector<float>& ratios, Pixel step) {
  std::vector<float> runs = ratios;
  for (int length = 1; length < kStreakBlocks; ++length) {
    std::vector<float> longer(runs.size());
    for (int y = step.y; y < blocks.down; ++y) {
      for (int x = step.x; x < blocks.across; ++x) {
        const auto before = [&](int swerve) {
          return runs[blocks.index(std::clamp(x - step.x + swerve * step.y, 0, blocks.across - 1),
                                   std::clamp(y - step.y + swerve * step.x, 0, blocks.down - 1))];
        };
        longer[blocks.index(x, y)] =
            std::min(ratios[blocks.index(x, y)], std::max({before(-1), before(0), before(1)}));
      }
    }
    runs = std::move(longer);
  }
  return std::ranges::max(runs);
}

/// A thin line that only the copy has may be too faint for any one block. Codecs invent detail here
/// and there, so this gives how far that is exceeded all along the worst run of neighbours.
float streak(const Blocks& luma, std::span<const float> activity, const auto& energy) {
  std::vector<float> ratios(activity.size());
  const auto amount = [&](std::uint32_t place) { return std::sqrt(energy(luma.all[place]) / 64); };
  for (const Class& members : classes_of(activity, kLeastBlocks)) {
    std::vector<float> amounts(members.size());
    std::ranges::transform(members, amounts.begin(), amount);
    const float usual = copies::quantile(std::move(amounts), 0.75F);
    for (const std::uint32_t place : members) {
      ratios[place] = amount(place) / (kLeastStreak + kStreakOverUsual * usual +
                                       kLuma.of_activity * activity[place]);
    }
  }

  return std::max(strongest_run(luma, ratios, {1, 0}), strongest_run(luma, ratios, {0, 1}));
}

float independence(const Blocks& luma) {
  std::vector<float> shares{0};
  for (int top = 0; top < luma.down; top += kFlipRegion) {
    for (int left = 0; left < luma.across; left += kFlipRegion) {
      float kept = 0;
      float born = 0;
      float died = 0;
      for (int y = top; y < std::min(top + kFlipRegion, luma.down); ++y) {
        for (int x = left; x < std::min(left + kFlipRegion, luma.across); ++x) {
          kept += luma.at(x, y).kept;
          born += luma.at(x, y).born;
          died += luma.at(x, y).died;
        }
      }
      if (kept >= kLeastKept) {
        shares.push_back(std::min(born, died) / kept);
      }
    }
  }
  return copies::quantile(std::move(shares), 0.4F) / kMostFlips;
}

float grain(const Sums& calm, const Sums& busy) {
  const double error = std::sqrt(calm.excess / calm.samples);
  const double amount = error / (kLeastInvented + kGrainOfActivity * calm.activity / calm.samples);
  return static_cast<float>(
      std::min(amount, error / std::sqrt(busy.excess / busy.samples) / kMostEvenness));
}

}  // namespace

Noise noise_in(const Residual& residual, const Rendition& source, const Rendition& copy) {
  const bool is_same_size = source.full_size == copy.full_size;
  const Blocks& luma = residual.channels[0];
  const std::vector<float> activity = activities(residual, 0);
  std::vector<float> ratios;
  const Bands usual = judge_blocks(
      luma, activity, is_same_size && copy.is_lossless ? kUntouchedLuma : kLuma, ratios);
  Noise noise{.worst_block = std::ranges::max(ratios),
              .coarse = usual.front() / kMostCoarseError,
              .fine = usual.back()};
  std::ranges::transform(ratios, std::back_inserter(noise.changed),
                         [](float ratio) { return ratio > 1; });

  Sums all;
  std::vector<Sums> classes;
  for (const Class& members : classes_of(activity, kLeastBlocksToSum)) {
    Sums& some = classes.emplace_back();
    for (const std::uint32_t place : members) {
      if (!noise.changed[place]) {
        some.add(luma.all[place], activity[place]);
        all.add(luma.all[place], activity[place]);
      }
    }
    noise.invention = std::max(noise.invention, invention(some, is_same_size));
  }
  noise.overshoot = static_cast<float>(all.overshot / all.kept / kMostOvershot);
  noise.independence = independence(luma);
  noise.streak = streak(luma, activity, std::mem_fn(&Block::invented));
  if (copy.quantisation.is_jpeg() || copy.quantisation.is_vp8()) {
    // Across a texture a line invents nothing, but it is still more than the rounding allows.
    const auto excess = [](const Block& block) {
      return std::reduce(block.excess.begin(), block.excess.end());
    };
    noise.streak = std::max(noise.streak, streak(luma, activity, excess));
  }
  if (!copy.has_unknown_steps()) {
    noise.grain = grain(classes.front(), classes.back());
  }

  const auto root_mean = [&](double energy) {
    return static_cast<float>(std::sqrt(energy / all.samples));
  };
  // A WebP's bounds are too wide to tell by them which of two files came first, or how even it is.
  const bool is_vp8 = copy.quantisation.is_vp8();
  noise.excess = root_mean(is_vp8 ? all.error : all.excess);
  noise.unexplained = root_mean(is_vp8 ? all.error : all.excess - all.coarse_excess);
  noise.invented = root_mean(all.invented);

  // A larger copy is no proof, and is measured to tell an enlargement: there, strictness is a risk.
  const bool is_larger = copy.full_size.width > source.full_size.width;
  Tolerance of_chroma = is_vp8 ? kCodedChroma : kChroma;
  of_chroma.of_usual = is_larger ? kLuma.of_usual : kChroma.of_usual;
  const std::vector<float> chroma_activity = activities(residual, 1);
  for (const Blocks& chroma : std::span(residual.channels).subspan(1)) {
    noise.chroma =
        std::max(noise.chroma, judge_blocks(chroma, chroma_activity, of_chroma, ratios).front());
    noise.worst_block = std::max(noise.worst_block, std::ranges::max(ratios));
  }
  noise.blotches = is_larger ? 0 : (noise.chroma - usual.front()) / kMostChromaOverLuma;
  return noise;
}

}  // namespace sig::derivation
