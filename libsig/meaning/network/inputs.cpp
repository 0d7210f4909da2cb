#include "libsig/meaning/network/inputs.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "libsig/image/resize.hpp"

namespace sig {
namespace {

// No piece of the vocabulary has more than 16 characters.
constexpr std::size_t kMaxCharacters = 16 * kTextPlaces;

FloatPlane squeezed_channel(const Picture& picture, std::size_t channel) {
  const int width = static_cast<int>(picture.size.width);
  const int height = static_cast<int>(picture.size.height);

  FloatPlane plane(width, height);
  const std::uint8_t* pixel = picture.rgb.data();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, pixel += 3) {
      plane[y][x] = static_cast<float>(pixel[channel]) * (2.0F / kWhite) - 1;
    }
    std::fill(plane[y] + width, plane[y] + plane.stride(), 0);
  }
  return filter(plane, triangle_filter(0, width, kMeaningSide),
                triangle_filter(0, height, kMeaningSide));
}

bool separates_words(utf8proc_int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZS ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/// With single spaces, and none at either end.
std::vector<utf8proc_int32_t> characters_of(std::string_view text) {
  std::vector<utf8proc_int32_t> characters;
  bool is_after_gap = false;
  while (!text.empty() && characters.size() < kMaxCharacters) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));

    if (length < 0 || separates_words(character)) {
      is_after_gap = !characters.empty();
      continue;
    }
    if (std::exchange(is_after_gap, false)) {
      characters.push_back(' ');
    }
    characters.push_back(character);
  }
  return characters;
}

/// Greek's sigma is the one letter whose lower case depends on its place in the word.
utf8proc_int32_t lower_case_at(std::span<const utf8proc_int32_t> text, std::size_t at) {
  const auto has_case = [&](std::size_t place) {
    return place < text.size() && utf8proc_tolower(text[place]) != utf8proc_toupper(text[place]);
  };
  const bool is_final_sigma = text[at] == U'Σ' && at > 0 && has_case(at - 1) && !has_case(at + 1);
  return is_final_sigma ? utf8proc_int32_t{U'ς'} : utf8proc_tolower(text[at]);
}

}  // namespace

void cut_into_patches(const Picture& picture, Tokens& patches) {
  patches.clear(kPatches, kPatchValues);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const FloatPlane plane = squeezed_channel(picture, channel);
    for (std::size_t y = 0; y < kMeaningSide; ++y) {
      const float* row = plane[static_cast<int>(y)];
      const std::size_t first_patch = y / kPatchSide * kPatchesAcross;
      const std::size_t first_value = (channel * kPatchSide + y % kPatchSide) * kPatchSide;
      for (std::size_t x = 0; x < kMeaningSide; ++x) {
        patches.at(first_patch + x / kPatchSide, first_value + x % kPatchSide) = row[x];
      }
    }
  }
}

std::string canonical_text(std::string_view text) {
  std::vector<utf8proc_int32_t> characters = characters_of(text);
  constexpr auto kComposed = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
  characters.resize(utf8proc_normalize_utf32(characters.data(), std::ssize(characters), kComposed));

  std::string canonical;
  for (std::size_t at = 0; at < characters.size(); ++at) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length =
        utf8proc_encode_char(lower_case_at(characters, at), bytes.data());
    canonical.append(bytes.begin(), bytes.begin() + length);
  }
  return canonical;
}

}  // namespace sig
