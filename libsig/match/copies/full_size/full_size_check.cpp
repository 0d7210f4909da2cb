#include "libsig/match/copies/full_size/full_size_check.hpp"

#include <algorithm>
#include <numeric>

#include "libsig/match/copies/full_size/changes.hpp"
#include "libsig/match/copies/full_size/color_pairs.hpp"
#include "libsig/match/copies/full_size/icons.hpp"
#include "libsig/match/copies/full_size/lettering.hpp"
#include "libsig/match/copies/full_size/noise.hpp"

namespace sig::copies {
namespace {

// A mark is longer than this share of the picture. A digit or a bird is not.
constexpr float kShortestMark = 0.04F;
// Thumbnails of files that coincide put no corner further off than this share of a side.
constexpr float kInPlace = 0.0015F;
// Tones this many levels apart mean a filter, and what comes with a filter is a caption.
constexpr float kFiltered = 12;
// A filter that moves the colours moves their greys too, in ways that no tone curve follows.
constexpr float kRetoningOverRecoloring = 3;
// In grey levels. Fitting leaves less than this between equal pixels.
constexpr float kNoNoise = 0.5F;
// In pixels. Less cannot be aligned.
constexpr int kLeastSide = 8;
// No text is legible up to this many.
constexpr int kTinySide = 160;
// More changes than this are taken as one, to bound the work.
constexpr std::size_t kMostChanges = 64;

/// What the files show. What has not been measured yet speaks for a copy.
struct FileFacts {
  bool are_other_icons = false;
  bool differ_all_over = false;
  bool has_changed_text = false;
  bool has_independent_noise = false;
  /// Both its tones and its framing are other ones, as when a picture is posted again.
  bool is_reworked = false;
  /// And so are its colours, which a change of the light leaves alone.
  bool is_refiltered = false;
  Ownership changes{};
  bool is_recolored_in_part = false;
};

enum class FileReason : std::uint8_t {
  kOtherIcon,
  kOtherPicture,
  kOtherText,
  kOtherExposure,
  kEachHasItsOwn,
  kSmallChange,
  kOtherColors,
  /// The only one that makes a copy: editing explains all, but for marks on one of the two.
  kExplained,
};

FileReason decide(const FileFacts& facts) {
  using enum FileReason;
  if (facts.are_other_icons) {
    return kOtherIcon;
  }
  if (facts.differ_all_over) {
    return kOtherPicture;
  }
  if (facts.has_changed_text) {
    return kOtherText;
  }
  if (facts.has_independent_noise) {
    return kOtherExposure;
  }
  // Other tones bend the outlines by which a caption's owner is told, and clipped colours can erase
  // a thing.
  if ((facts.changes.owner == Ownership::Owner::kEach && !facts.is_refiltered) ||
      (facts.changes.owner == Ownership::Owner::kUnclear && !facts.is_reworked)) {
    return kEachHasItsOwn;
  }
  if (facts.changes.owner != Ownership::Owner::kNeither && facts.changes.length < kShortestMark &&
      !facts.is_reworked) {
    return kSmallChange;
  }
  return facts.is_recolored_in_part ? kOtherColors : kExplained;
}

/// Whether one picture is so much smaller, and so small, that resampling has bent all its lines.
bool has_tiny_picture(const Registration& registration) {
  const auto side = [](const Pyramid& pyramid) {
    return std::max(pyramid.greys()[0].width(), pyramid.greys()[0].height());
  };
  return side(registration.fixed()) <= std::min(kTinySide, side(registration.moving()) / 2);
}

/// Whether a document changed at all, or something changed amid the text of another picture.
bool has_changed_text(const Changes& changes, const Registration& registration,
                      const Residual& residual, bool is_plain) {
  if (changes.faint.empty()) {
    return false;
  }
  // A caption may make a photograph seem a document, so it is the other picture that counts.
  const bool fixed_is_bare =
      std::accumulate(changes.faint.begin(), changes.faint.end(), Mismatch{}).side() <= 0;
  const Pyramid& bare = fixed_is_bare ? registration.fixed() : registration.moving();
  if (!has_tiny_picture(registration) && is_document(bare)) {
    return true;
  }

  const Affine to_bare =
      registration.to_file(fixed_is_bare == registration.is_first_fixed() ? 0 : 1, *residual.layer);
  const auto is_in_text = [&](const Mismatch& change) {
    return is_lettered(bare, to_bare(as_point({change.left, change.top}) * Residual::kCellSide),
                       to_bare(as_point({change.right, change.bottom}) * Residual::kCellSide));
  };
  return is_plain && residual.retoning < kFiltered &&
         std::ranges::any_of(changes.clear, is_in_text);
}

bool are_encoded_alike(const Pyramid& a, const Pyramid& b) {
  return a.greys()[0].width() == b.greys()[0].width() &&
         a.greys()[0].height() == b.greys()[0].height() && a.coding_noise() == b.coding_noise() &&
         a.format() == b.format();
}

/// Whether they may be two JPEG frames of a camera, whose coefficients show their noise best.
bool may_be_jpeg_frames(const Registration& registration, const Residual& residual,
                        const Doubt& doubt) {
  return doubt.may_be_frames && registration.fixed().is_inexact() &&
         are_encoded_alike(registration.fixed(), registration.moving()) &&
         !is_one_crushed(registration, residual);
}

Appeal appeal_against(FileReason reason, const Registration& registration, const Residual& residual,
                      const Doubt& doubt) {
  if (reason == FileReason::kExplained) {
    return may_be_jpeg_frames(registration, residual, doubt) ? Appeal::kNoise : Appeal::kNone;
  }
  // Pages of one template, and frames of one camera, come in thousands.
  const bool may_be_derived = reason != FileReason::kOtherText &&
                              !are_encoded_alike(registration.fixed(), registration.moving());
  return may_be_derived ? Appeal::kDerivation : Appeal::kNone;
}

/// Measures the cheapest things first, and stops once they rule a copy out.
FileFacts measure(const Registration& registration, const Residual& residual, const Doubt& doubt) {
  const Changes changes(residual);
  FileFacts facts{.differ_all_over = residual.is_everywhere()};
  facts.is_reworked = !doubt.may_be_frames && residual.retoning >= kFiltered;
  facts.is_refiltered = facts.is_reworked && doubt.recoloring > 0;
  facts.has_changed_text = has_changed_text(changes, registration, residual, doubt.is_plain);

  // Where the colours changed more than the light, a filter has mixed colour noise into the grey.
  const bool is_filtered = 2 * kRetoningOverRecoloring * doubt.recoloring > residual.retoning;
  if (decide(facts) == FileReason::kExplained && doubt.may_be_frames && !is_filtered) {
    facts.has_independent_noise = have_independent_noise(registration, residual);
  }

  // Without resampling to blame, what the thumbnails show must be accounted for, however faint.
  const bool counts_faint = doubt.has_mismatches && doubt.may_be_frames && changes.clear.empty();
  std::vector<Mismatch> places = counts_faint ? changes.faint : changes.whole();
  if (places.size() > kMostChanges) {
    places = {std::accumulate(places.begin(), places.end(), Mismatch{})};
  }
  if (decide(facts) == FileReason::kExplained) {
    facts.changes = ownership_of(places, registration, residual);
  }
  if (decide(facts) == FileReason::kExplained) {
    const Recoloring colors =
        compare_colors(color_pairs(registration, residual, places), doubt.is_plain);
    facts.is_recolored_in_part = colors.is_partial;
    if (!colors.is_partial && !colors.strays.empty()) {
      std::ranges::copy(color_changes(colors.strays, registration, residual),
                        std::back_inserter(places));
      facts.changes = ownership_of(places, registration, residual);
    }
  }
  return facts;
}

Registration registration_of(const Pyramid& example, const Pyramid& other, const Doubt& doubt,
                             bool are_icons) {
  if (are_icons || (doubt.may_be_frames && displacement(doubt.to_other) < kInPlace)) {
    return {example, other};
  }
  // What a thumbnail takes for the edge of a frame may be a page's last line.
  const bool leaves_frames = (doubt.framed[0] || doubt.framed[1]) && !is_document(example);
  return {example, other, doubt.to_other, leaves_frames ? doubt.framed : Doubt::Frames{}};
}

}  // namespace
}  // namespace sig::copies

namespace sig {

Findings check_full_size(const Pyramid& example, const Pyramid& other, const Doubt& doubt) {
  using namespace copies;
  for (const Pyramid* pyramid : {&example, &other}) {
    if (std::min(pyramid->greys()[0].width(), pyramid->greys()[0].height()) < kLeastSide) {
      return {};
    }
  }

  const bool are_icons =
      is_icon(example, doubt.has_background) && is_icon(other, doubt.has_background);
  const Registration registration = registration_of(example, other, doubt, are_icons);
  Residual residual = residual_of(registration);
  residual.retoning += kRetoningOverRecoloring * doubt.recoloring;
  const FileFacts facts = are_icons
                              ? FileFacts{.are_other_icons = !agree_as_they_stand(registration)}
                              : measure(registration, residual, doubt);

  using enum Ownership::Owner;
  Findings findings{.is_same = decide(facts) == FileReason::kExplained, .hash = residual.hash};
  findings.appeal = appeal_against(decide(facts), registration, residual, doubt);
  if (doubt.may_be_frames && are_encoded_alike(example, other)) {
    findings.noise = sample_noise(registration, residual);
    findings.differ_only_in_text =
        decide(facts) == FileReason::kOtherText && residual.noise < kNoNoise;
  }
  findings.marked = static_cast<std::int8_t>(int{facts.changes.owner == kOther} -
                                             int{facts.changes.owner == kExample});
  if (!residual.cells.empty()) {
    const Mismatch& worst = *std::ranges::max_element(residual.cells, {}, &Mismatch::mass);
    const Point middle = as_point({worst.left, worst.top}) + Point{0.5F, 0.5F};
    findings.zone = zone_of(registration.to_file(0, *residual.layer)(middle * Residual::kCellSide));
  }
  return findings;
}

}  // namespace sig
