#include "daemon/duplicates/precedence.hpp"

#include <algorithm>
#include <array>

namespace akind {
namespace {

using sig::Flag;
using sig::Surplus;

// A file that is older by this many seconds was not just copied first from a card.
constexpr double kClearlyOlder = 60;
// Less than this by Derivation::oddness may be chance.
constexpr float kClearlyOdd = 0.3F;
// Likewise between two values of Derivation::rounding.
constexpr float kClearlyRounder = 0.15F;
// Crushing a JPEG shifts its tones by up to this many times what a plain copy may have.
constexpr float kSimilarTones = 2;
// Enhancing shifts colours by less than this many times that, and toning a picture by more.
constexpr float kOtherHues = 30;
// No everyday sharpening invents this many times the detail that it hides, and little of it gives
// so much Derivation::crispness. Then the other file was blurred.
constexpr float kFarMoreDetail = 4;
constexpr float kMostSharpened = 2.6F;
// Between the two directions' Derivation::crispness. Cropping alone makes less of a difference.
constexpr float kFarCrisper = 8;
// A block with this many times its tolerance has been edited, and is no stray error.
constexpr float kClearChange = 2;
// In grey levels. Less of an error may be only the rounding of pixels.
constexpr float kLeastError = 0.05F;

bool is_from_camera(const sig::FileInfo& info) {
  return !info.camera().empty() && info.taken != 0 && !info.has(Flag::kNamesEditor) &&
         !info.has(Flag::kHistory) && !info.has(Flag::kResized);
}

bool is_explained(const sig::Derivation& copy) {
  return sig::surplus_of(copy) == Surplus::kNone;
}

/// Whether they were compared at full size, and show the same view in about the same tones.
bool are_aligned(const Rivalry& pair) {
  const auto is_near = [](const sig::Derivation& copy) {
    return copy.zoom > 0 && copy.stretch <= 1 && std::max(copy.tone, copy.color) <= kSimilarTones;
  };
  return (is_near(pair.kinship.first) || is_near(pair.kinship.second)) &&
         pair.advantages.scene == 0 && pair.advantages.bareness == 0;
}

/// Whether one can be made from the other. What thumbnails show is then only their noise.
bool are_akin(const Rivalry& pair) {
  return is_explained(pair.kinship.first) || is_explained(pair.kinship.second);
}

float seen(const Rivalry& pair, float advantage) {
  return are_akin(pair) ? 0 : advantage;
}

float seconds_older(const Rivalry& pair) {
  return static_cast<float>(
      (static_cast<double>(pair.first.modified) - static_cast<double>(pair.second.modified)) / 1e9);
}

// Each of these is above zero if it speaks for the second of the pair.

float is_whole(const Rivalry& pair) {
  // Zeros at the end of a file may be real black, unless another file has something else there.
  const bool is_zeroed = pair.first.info.zero_tail > 0 && pair.second.info.zero_tail == 0 &&
                         are_aligned(pair) && !are_akin(pair);
  return pair.second.info.damage == sig::Damage::kNone &&
         (pair.first.info.damage != sig::Damage::kNone || is_zeroed);
}

float is_raw(const Rivalry& pair) {
  return pair.second.info.color_model == sig::ColorModel::kSensor;
}

float has_more_than_a_still(const Rivalry& pair) {
  const sig::FileInfo& info = pair.second.info;
  return static_cast<float>(
      std::max<int>(info.frames, 1) + (info.hash_of(sig::Payload::kVideo) != 0) +
      (info.hash_of(sig::Payload::kViews) != 0) + (info.hash_of(sig::Payload::kLayers) != 0));
}

float was_shrunk_to_first(const Rivalry& pair) {
  const sig::Derivation& first = pair.kinship.first;
  return sig::surplus_of(pair.kinship.reversed()) == Surplus::kNone && first.zoom < 1
             ? 1 / first.zoom
             : 0;
}

float is_cameras_own(const Rivalry& pair) {
  return is_from_camera(pair.second.info);
}

float is_transparent(const Rivalry& pair) {
  return pair.second.info.has(Flag::kTransparent);
}

float was_saved_again_as_first(const Rivalry& pair) {
  const auto& [first, second] = pair.kinship;
  // Two files with the same steps both seem to have been rounded before.
  return are_aligned(pair) && second.zoom == 1 &&
         second.rounding < std::min(sig::kRoundedBefore, first.rounding - kClearlyRounder);
}

float is_deeper(const Rivalry& pair) {
  // A conversion to more bits gains nothing.
  const bool is_conversion =
      pair.first.info.bits <= sig::kUsualBits && !pair.second.info.has(Flag::kHighDynamicRange) &&
      (was_saved_again_as_first(pair.reversed()) > 0 ||
       (!pair.second.info.has(Flag::kLossless) && is_explained(pair.kinship.second) &&
        !is_explained(pair.kinship.first) && pair.kinship.second.zoom == 1));
  return is_conversion ? sig::kUsualBits : std::max(pair.second.info.bits, sig::kUsualBits);
}

float is_not_reduced_to_palette(const Rivalry& pair) {
  // A copy of a palette picture has no error beyond its own rounding.
  const sig::Derivation& second = pair.kinship.second;
  return pair.first.info.color_model == sig::ColorModel::kPalette &&
         pair.second.info.color_model == sig::ColorModel::kColor && pair.advantages.pixels >= 0 &&
         !(is_explained(second) && second.excess < kLeastError);
}

float was_enlarged_to_first(const Rivalry& pair) {
  return sig::is_enlargement(pair.kinship);
}

float is_bare(const Rivalry& pair) {
  return seen(pair, pair.advantages.bareness);
}

float is_far_sharper_crop(const Rivalry& pair) {
  return seen(pair, pair.advantages.scene) < 0 && pair.advantages.cleanness >= 0 &&
         pair.kinship.second.crispness > kFarCrisper * pair.kinship.first.crispness;
}

float shows_more(const Rivalry& pair) {
  return seen(pair, pair.advantages.scene);
}

float is_in_color(const Rivalry& pair) {
  return seen(pair, pair.advantages.color);
}

float is_untouched(const Rivalry& pair) {
  const auto oddness_of = [](const sig::Derivation& copy) {
    const bool is_local_edit = copy.zoom <= 1 && copy.change > kClearChange && copy.noise <= 1;
    return is_local_edit ? copy.oddness : 0;
  };
  const float oddness = oddness_of(pair.kinship.first) - oddness_of(pair.kinship.second);
  return seen(pair, are_aligned(pair) && std::abs(oddness) > kClearlyOdd
                        ? oddness
                        : pair.advantages.cleanness);
}

float has_more_detail(const Rivalry& pair) {
  const auto& [first, second] = pair.kinship;
  return are_aligned(pair) && second.invention > 1 && second.invented > first.invented
             ? second.invented
             : 0;
}

float has_more_pixels(const Rivalry& pair) {
  return pair.advantages.pixels;
}

float is_older_than_edit(const Rivalry& pair) {
  return pair.advantages.is_reversible && !are_akin(pair) && seconds_older(pair) > kClearlyOlder;
}

float is_unenhanced(const Rivalry& pair) {
  // Sharpening and contrast strengthen detail, but add little. Blurring takes some away.
  const auto& [first, second] = pair.kinship;
  return first.zoom == 1 && first.color < kOtherHues && first.sharpening > 0 &&
         first.crispness < kMostSharpened && second.softening > 1 && pair.advantages.scene == 0 &&
         first.invented < kFarMoreDetail * second.invented + kLeastError;
}

float has_more_hues(const Rivalry& pair) {
  return seen(pair, pair.advantages.hues);
}

float is_sharper(const Rivalry& pair) {
  return seen(pair, pair.advantages.sharpness);
}

float explains_first_better(const Rivalry& pair) {
  const auto& [first, second] = pair.kinship;
  if (is_explained(first) != is_explained(second)) {
    return is_explained(first);
  }
  // Between two JPEGs of nearly one quality, there is little to go by.
  if (is_explained(first) && std::max(first.excess, second.excess) < kLeastError) {
    return std::abs(first.rounding - second.rounding) > kClearlyRounder
               ? second.rounding < first.rounding
               : second.excess > 1.5F * first.excess + kLeastError / 10;
  }
  return are_aligned(pair) && second.excess > 2 * first.excess + kLeastError;
}

float knows_more(const Rivalry& pair) {
  // Either may be a conversion of the other, so a colour model tells nothing.
  std::vector<std::string_view> words = sig::lacks(pair.first.info, pair.second.info);
  std::erase(words, sig::beyond_rgb(pair.second.info.color_model));
  return static_cast<float>(words.size());
}

float has_palette(const Rivalry& pair) {
  return pair.second.info.palette != 0 && is_explained(pair.kinship.first);
}

float is_beyond_rgb(const Rivalry& pair) {
  return !sig::beyond_rgb(pair.second.info.color_model).empty();
}

float is_wanted(const Rivalry& pair) {
  return pair.second.is_wanted;
}

float has_more_companions(const Rivalry& pair) {
  return static_cast<float>(pair.second.companions);
}

float is_older(const Rivalry& pair) {
  return seconds_older(pair) > (pair.advantages.is_reversible ? 0 : kClearlyOlder);
}

float has_shorter_name(const Rivalry& pair) {
  return pair.second.name_length < pair.first.name_length;
}

float is_unpadded(const Rivalry& pair) {
  return pair.first.info.picture_digest == pair.second.info.picture_digest &&
         pair.second.bytes < pair.first.bytes;
}

struct Reason {
  float (*speaks_for_second)(const Rivalry&);
  const char* why;
};

/// From the weightiest on. The first that speaks more for one than for the other decides.
constexpr std::array kReasons = std::to_array<Reason>({
    {is_whole, "whole, where another is damaged"},
    {is_raw, "the RAW file"},
    {has_more_than_a_still, "it holds more than one still picture"},
    {was_shrunk_to_first, "the source of a smaller copy"},
    {is_cameras_own, "the camera's own file"},
    {is_transparent, "it has transparency"},
    {is_deeper, "it has more bits a colour"},
    {is_not_reduced_to_palette, "it has all the colours"},
    {was_enlarged_to_first, "the source of an enlarged copy"},
    {is_far_sharper_crop, "far sharper, though it shows less"},
    {shows_more, "it shows the most"},
    {is_bare, "the picture with nothing around it"},
    {is_in_color, "it is in colour"},
    {was_saved_again_as_first, "the source of a copy that was saved again"},
    {is_untouched, "it has no mark or patch"},
    {has_more_detail, "it has the most detail"},
    {has_more_pixels, "it has the most pixels"},
    {is_older_than_edit, "older than an edit of it"},
    {is_unenhanced, "it has not been sharpened or enhanced"},
    {has_more_hues, "it is in colour"},
    {is_sharper, "the sharpest"},
    {explains_first_better, "the source of a copy that was saved again"},
    {knows_more, "it has the most metadata"},
    {has_palette, "of equal pictures, the one with a palette"},
    {is_wanted, "of equal pictures, the one that you keep"},
    {has_more_companions, "it has companion files beside it"},
    {is_older, "the oldest of equal pictures"},
    {is_beyond_rgb, "it has colours beyond RGB"},
    {has_shorter_name, "the shortest name of equal pictures"},
    {is_unpadded, "the same data in fewer bytes"},
});

/// A camera's file is called so whatever else decides, since that is what its owner looks for.
std::string words_for(std::size_t rank, const Contender& better) {
  const Reason& reason = kReasons[rank];
  const bool is_source =
      reason.speaks_for_second == was_shrunk_to_first && is_from_camera(better.info);
  if (reason.speaks_for_second != is_cameras_own && !is_source) {
    return reason.why;
  }
  return better.info.has_place() ? "the camera's own file, with date and place"
                                 : "the camera's own file, with its date";
}

}  // namespace

Rivalry Rivalry::reversed() const {
  const auto& [scene, bareness, color, hues, cleanness, sharpness, pixels, is_reversible] =
      advantages;
  return {second,
          first,
          {-scene, -bareness, -color, -hues, -cleanness, -sharpness, -pixels, is_reversible},
          kinship.reversed()};
}

bool Precedence::outweighs(const Precedence& other) const {
  return rank != other.rank ? rank < other.rank : margin > other.margin;
}

Precedence precedence_in(const Rivalry& rivalry) {
  const Rivalry reversed = rivalry.reversed();
  for (std::size_t rank = 0; rank < kReasons.size(); ++rank) {
    const auto speaks = kReasons[rank].speaks_for_second;
    if (const float lead = speaks(rivalry) - speaks(reversed); std::abs(lead) > 0) {
      return {lead > 0, rank, std::abs(lead),
              words_for(rank, lead > 0 ? rivalry.second : rivalry.first)};
    }
  }
  return {false, kReasons.size(), 0, "one of equal pictures"};
}

}  // namespace akind
