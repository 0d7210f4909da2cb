#include "libsig/decode/jpeg/dc_picture.hpp"

#include <algorithm>

#include "libsig/decode/jpeg/dc_terms.hpp"
#include "libsig/decode/ycbcr.hpp"

namespace sig {
namespace {

/// A DC term, times its quantiser, is eight times the block's mean less 128.
constexpr int kTermsALevel = 8;

/// One component on its way from rows of MCUs to the target size.
class Component {
 public:
  /// `first_block` is the component's first within an MCU.
  Component(const ScanLayout& layout, Size blocks, std::size_t first_block, Extent extent,
            Size target)
      : shrinker_(extent, 1, target),
        blocks_(blocks),
        first_block_(first_block),
        mcu_blocks_(layout.blocks.size()),
        height_(extent.height),
        row_(layout.mcus.width * blocks.width) {}

  /// Sets what each term stands for. Where low bits are missing, the middle of what they may be
  /// is the best guess; but a colour difference that may be zero is, so that grey stays grey.
  void set_scale(int quantiser, int missing_bits, bool is_color) {
    const int step = quantiser << missing_bits;
    for (int term = -kMostTerm; term <= kMostTerm; ++term) {
      const int guess = term * step + (is_color && term == 0 ? 0 : (step - quantiser) / 2);
      levels_[term + kMostTerm] =
          std::clamp((guess + 128 * kTermsALevel + kTermsALevel / 2) / kTermsALevel, 0, 255);
    }
  }

  void add(std::span<const std::int16_t> terms) {
    for (std::size_t down = 0; down < blocks_.height && next_row_ < height_; ++down) {
      for (std::size_t across = 0; across < blocks_.width; ++across) {
        pick(terms.subspan(first_block_ + down * blocks_.width + across), &row_[across]);
      }
      shrinker_.add_row(next_row_++, row_.data());
    }
  }

  Shrinker finish() { return std::move(shrinker_); }

 private:
  /// Even with the finest quantiser, larger terms are past black or white.
  static constexpr int kMostTerm = 128 * kTermsALevel;

  /// Takes one block from each MCU.
  void pick(std::span<const std::int16_t> terms, std::uint8_t* output) const {
    const std::size_t input_step = mcu_blocks_;
    const std::size_t output_step = blocks_.width;
    for (std::size_t from = 0, to = 0; from < terms.size(); from += input_step, to += output_step) {
      output[to] = levels_[std::clamp<int>(terms[from], -kMostTerm, kMostTerm) + kMostTerm];
    }
  }

  Shrinker shrinker_;
  Size blocks_;
  std::size_t first_block_;
  std::size_t mcu_blocks_;
  double height_;
  std::uint32_t next_row_ = 0;
  std::vector<std::uint8_t> row_;
  std::array<std::uint8_t, 2 * kMostTerm + 1> levels_{};
};

}  // namespace

bool is_dc_precise(const JQUANT_TBL& quantisation, int missing_bits) {
  constexpr int kMostError = 2 * kTermsALevel;
  return quantisation.quantval[0] * ((1 << missing_bits) - 1) <= kMostError;
}

std::optional<Raster> read_dc_picture(Source& source, const JpegReader& reader, Size target) {
  const jpeg_decompress_struct& info = reader.info();
  const std::optional<ScanLayout> layout = dc_scan_layout(reader);
  if (!layout || (info.jpeg_color_space != JCS_YCbCr && info.jpeg_color_space != JCS_GRAYSCALE)) {
    return std::nullopt;
  }

  std::vector<Component> planes;
  planes.reserve(info.num_components);
  for (int index = 0; index < info.num_components; ++index) {
    const jpeg_component_info& component = info.comp_info[index];
    const JQUANT_TBL& quantisation = *reader.quantisation(index);
    if (!is_dc_precise(quantisation, layout->missing_bits)) {
      return std::nullopt;
    }

    const Extent extent{
        1.0 * info.image_width * component.h_samp_factor / (info.max_h_samp_factor * DCTSIZE),
        1.0 * info.image_height * component.v_samp_factor / (info.max_v_samp_factor * DCTSIZE)};
    const std::size_t first_block =
        std::ranges::find(layout->blocks, index) - layout->blocks.begin();
    planes.emplace_back(*layout, layout->components[index], first_block, extent, target)
        .set_scale(quantisation.quantval[0], layout->missing_bits, index > 0);
  }

  const bool is_read = read_dc_terms(source, reader, *layout, [&](auto terms) {
    for (Component& plane : planes) {
      plane.add(terms);
    }
  });
  if (!is_read) {
    return std::nullopt;
  }

  std::vector<Shrinker> shrinkers;
  std::ranges::transform(planes, std::back_inserter(shrinkers), &Component::finish);
  return join_planes(std::move(shrinkers), coding_of(VideoColors{}));
}

}  // namespace sig
