#include "daemon/duplicates/redundancy.hpp"

#include <algorithm>
#include <array>

#include "client/protocol/special_folders.hpp"

namespace akind {
namespace {

/// What a copy has, for each difference that thumbnails show and that is no mere loss.
constexpr auto kEditWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"mirrored", "mirroring"},
    {"turned", "rotation"},
    {"tilted", "rotation"},
    {"stretched", "another shape"},
    {"cropped", "crop"},
    {"fuller", "wider view"},
    {"framed", "frame"},
    {"unframed", "crop"},
    {"grey", "black and white"},
    {"coloured", "colour"},
    {"recoloured", "other colours"},
    {"marked", "mark"},
    {"unmarked", "unmarked part"},
});

/// In the order of sig::Surplus.
constexpr std::array kSurplusWords = {
    "",           kUnchecked,  "more pixels", "another shape", "other tones", "other colours",
    "sharpening", "smoothing", "more detail", "local changes"};

/// Only the full-size test can prove that there is nothing. Thumbnails often name it better.
Words surplus_of_pixels(const sig::Kinship& kinship, const sig::CopyVerdict& verdict) {
  const sig::Surplus surplus = sig::surplus_of(kinship);
  if (surplus == sig::Surplus::kNone) {
    return {};
  }

  Words words;
  for (const auto& [difference, word] : kEditWords) {
    if (std::ranges::count(verdict.differences, difference) > 0) {
      words.emplace_back(word);
    }
  }
  return words.empty() ? Words{kSurplusWords.at(static_cast<std::size_t>(surplus))} : words;
}

/// Of two files with the same coded data, whether no tag turns or colours the copy in another way.
bool is_shown_alike(const sig::Derivation& copy) {
  return copy.zoom == 1 && copy.stretch == 0 && copy.tone == 0 && copy.color == 0 &&
         copy.change == 0 && copy.excess == 0;
}

/// Pixels are compared as 8 bits of sRGB. Between two files that both hold more, that proves
/// nothing.
std::string_view beyond_comparison(const sig::FileInfo& first, const sig::FileInfo& other) {
  if (other.picture_digest == first.picture_digest) {
    return {};
  }
  if (const std::string_view model = sig::beyond_rgb(other.color_model); !model.empty()) {
    return model;
  }
  return other.bits > sig::kUsualBits ? "depth" : "";
}

/// Of a lossless file with just the first's pixels. It may be what that was made from, and serve
/// where that does not: as a mask whose indices are classes, or as a plain picture.
std::string_view own_form(const sig::FileInfo& first, const sig::FileInfo& other) {
  if (!other.has(sig::Flag::kLossless) || other.picture_digest == first.picture_digest) {
    return {};
  }
  if (other.palette != 0 && other.palette != first.palette && first.has(sig::Flag::kLossless)) {
    return "palette";
  }
  if (first.frames > 1 && other.frames <= 1) {
    return "single picture";
  }
  const bool is_rgb = sig::beyond_rgb(other.color_model).empty();
  return is_rgb && !sig::beyond_rgb(first.color_model).empty() ? "RGB" : "";
}

}  // namespace

Words surplus_of_picture(PictureRow first, const sig::Copy& copy, const GroupSearch& search) {
  const sig::FileInfo kept = search.snapshot.info(first);
  const sig::FileInfo other = search.snapshot.info(copy.row);
  const sig::Kinship kinship = search.checks.kinship(first, copy.row, copy.verdict);
  Words words;
  if (other.picture_digest == 0 || other.picture_digest != kept.picture_digest ||
      !is_shown_alike(kinship.second)) {
    words = surplus_of_pixels(kinship, copy.verdict);
  }
  if (const std::string_view word = own_form(kept, other);
      !word.empty() && words.empty() && kinship.second.zoom == 1) {
    words.emplace_back(word);
  }
  if (kept.damage != sig::Damage::kNone && other.damage == sig::Damage::kNone) {
    words.emplace_back("undamaged data");
  }
  if (const std::string_view word = beyond_comparison(kept, other); !word.empty()) {
    words.emplace_back(word);
  }
  for (const std::string_view word : sig::lacks(kept, other)) {
    words.emplace_back(word);
  }
  // A shrunk copy has its resolution from whoever shrank it, and not from a scanner.
  if (kinship.second.zoom > 0 && kinship.second.zoom < 1) {
    std::erase(words, sig::kPrintSize);
  }
  return words;
}

Words surplus_of_file(const SurveyedFile& first, const SurveyedFile& other, bool have_equal_bytes) {
  const Sameness sameness =
      have_equal_bytes ? sameness_of(first.identity, other.identity) : Sameness::kDifferent;
  if (sameness == Sameness::kSame) {
    return {"links"};
  }
  if (!first.is_here || !other.is_here || !other.companions) {
    return {kUnchecked};
  }
  Words words;
  if (!other.stays.empty()) {
    words.emplace_back(other.stays);
  }
  if (akin::is_in_other_bin(first.path, other.path)) {
    words.emplace_back(akin::kSaferPlace);
  }
  if (sameness == Sameness::kUnsure) {
    words.emplace_back("maybe the same file");
  }
  // Deleting one name frees nothing, and may leave a link to nowhere.
  if (other.is_link || !other.other_names.empty()) {
    words.emplace_back("links");
  }
  for (const Companion& companion : *other.companions) {
    if (!first.companions || std::ranges::count(*first.companions, companion) == 0) {
      words.emplace_back(companion.kind);
    }
  }
  return words;
}

}  // namespace akind
