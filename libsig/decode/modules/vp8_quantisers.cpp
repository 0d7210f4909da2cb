#include "libsig/decode/modules/vp8_quantisers.hpp"

#include <algorithm>
#include <array>

#include "libsig/decode/coded_webp.hpp"
#include "libsig/decode/modules/vp8_tables.hpp"

namespace sig::vp8 {
namespace {

/// The frame's tag, start code and size come before anything that is arithmetically coded.
constexpr std::size_t kPlainBytes = 10;
constexpr int kSegments = 4;
constexpr std::uint8_t kEven = 128;
constexpr std::uint8_t kAllButSure = 255;

/// A node of a code's tree leads, for a zero and for a one, to a later node or to leaf(value).
using Node = std::array<int, 2>;
constexpr int leaf(int value) {
  return -value;
}

/// What a macroblock has in place of one mode if each 4 × 4 pixels have their own.
constexpr int kSplit = kModes;

constexpr auto kFourWayTree = std::to_array<Node>({{1, 2}, {leaf(0), leaf(1)}, {leaf(2), leaf(3)}});
constexpr auto kLumaTree = std::to_array<Node>(
    {{leaf(kSplit), 1}, {2, 3}, {leaf(kDc), leaf(kVe)}, {leaf(kHe), leaf(kTm)}});
constexpr auto kLumaProbabilities = std::to_array<std::uint8_t>({145, 156, 163, 128});
constexpr auto kChromaTree =
    std::to_array<Node>({{leaf(kDc), 1}, {leaf(kVe), 2}, {leaf(kHe), leaf(kTm)}});
constexpr auto kChromaProbabilities = std::to_array<std::uint8_t>({142, 114, 183});
constexpr auto kModeTree = std::to_array<Node>({{leaf(kDc), 1},
                                                {leaf(kTm), 2},
                                                {leaf(kVe), 3},
                                                {4, 6},
                                                {leaf(kHe), 5},
                                                {leaf(kRd), leaf(kVr)},
                                                {leaf(kLd), 7},
                                                {leaf(kVl), 8},
                                                {leaf(kHd), leaf(kHu)}});

/// VP8's binary arithmetic decoder. Zeros follow the end of its bytes.
class BoolDecoder {
 public:
  explicit BoolDecoder(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
    for (int bit = 0; bit < 8; ++bit) {
      shift_in();
    }
  }

  bool flag(std::uint8_t probability = kEven) {
    const std::uint32_t split = 1 + (range_ - 1) * probability / 256;
    const bool is_set = value_ >= split;
    value_ -= is_set ? split : 0;
    for (range_ = is_set ? range_ - split : split; range_ < 128; range_ *= 2) {
      shift_in();
    }
    return is_set;
  }

  std::uint8_t number(int bits) {
    int result = 0;
    while (bits-- > 0) {
      result = 2 * result + static_cast<int>(flag());
    }
    return static_cast<std::uint8_t>(result);
  }

  /// A flag, and if it is set a magnitude and a sign.
  int optional_signed(int bits) {
    if (!flag()) {
      return 0;
    }
    const int magnitude = number(bits);
    return flag() ? -magnitude : magnitude;
  }

  void skip_optional(int count, int bits) {
    while (count-- > 0) {
      optional_signed(bits);
    }
  }

  int symbol(std::span<const Node> tree, std::span<const std::uint8_t> probabilities) {
    int node = 0;
    do {
      node = tree[node][flag(probabilities[node]) ? 1 : 0];
    } while (node > 0);
    return -node;
  }

 private:
  void shift_in() {
    const std::size_t byte = next_ / 8;
    value_ = 2 * value_ + (byte < bytes_.size() ? bytes_[byte] >> (7 - next_ % 8) & 1 : 0);
    ++next_;
  }

  std::span<const std::uint8_t> bytes_;
  std::size_t next_ = 0;
  std::uint32_t range_ = 255;
  std::uint32_t value_ = 0;
};

struct Header {
  bool has_segment_map = false;
  std::array<std::uint8_t, kSegments - 1> segment_probabilities{};
  /// Each segment's index, or else what it adds to `base_index`.
  std::array<int, kSegments> indices{};
  bool are_absolute = false;
  int base_index = 0;
  int chroma_offset = 0;
  /// Of the flag that a macroblock has no coefficients, if there is one.
  std::optional<std::uint8_t> skip_probability;
};

void read_segments(BoolDecoder& bits, Header& header) {
  header.has_segment_map = bits.flag();
  if (bits.flag()) {
    header.are_absolute = bits.flag();
    std::ranges::generate(header.indices, [&] { return bits.optional_signed(7); });
    bits.skip_optional(kSegments, 6);  // levels of the loop filter
  }
  if (header.has_segment_map) {
    std::ranges::generate(header.segment_probabilities,
                          [&] { return bits.flag() ? bits.number(8) : kAllButSure; });
  }
}

void skip_token_probabilities(BoolDecoder& bits) {
  const auto* likely = kLikelyUpdates.begin();
  for (int place = 0; place < kTokenProbabilities; ++place) {
    const bool is_likely = likely != kLikelyUpdates.end() && likely->place == place;
    if (bits.flag(is_likely ? likely++->probability : kAllButSure)) {
      bits.number(8);
    }
  }
}

Header read_header(BoolDecoder& bits) {
  Header header;
  bits.number(2);  // colour space and clamping
  if (bits.flag()) {
    read_segments(bits, header);
  }

  bits.number(7);  // the loop filter's type and level
  bits.number(3);  // its sharpness
  const bool adjusts_filter = bits.flag();
  bits.skip_optional(adjusts_filter && bits.flag() ? 8 : 0, 6);
  bits.number(2);  // partitions

  header.base_index = bits.number(7);
  bits.skip_optional(3, 4);  // offsets for the means of luma
  const int chroma_mean_offset = bits.optional_signed(4);
  header.chroma_offset = std::max(chroma_mean_offset, bits.optional_signed(4));

  bits.flag();  // whether probabilities last
  skip_token_probabilities(bits);
  if (bits.flag()) {
    header.skip_probability = bits.number(8);
  }
  return header;
}

/// The modes along one side of a macroblock, on which its neighbour's code depends.
using Side = std::array<int, 4>;

void skip_modes(BoolDecoder& bits, Side& above, Side& left) {
  if (const int mode = bits.symbol(kLumaTree, kLumaProbabilities); mode != kSplit) {
    above.fill(mode);
    left.fill(mode);
  } else {
    for (int& beside : left) {
      for (int& over : above) {
        const std::size_t context = (over * std::size_t{kModes} + beside) * kModeTree.size();
        over = beside = bits.symbol(kModeTree, std::span(kModeProbabilities).subspan(context));
      }
    }
  }
  bits.symbol(kChromaTree, kChromaProbabilities);
}

}  // namespace

Quantisers quantisers_of(std::span<const std::uint8_t> frame, Size size) {
  BoolDecoder bits(frame.subspan(std::min(kPlainBytes, frame.size())));
  const Header header = read_header(bits);

  Quantisers quantisers{{}, header.chroma_offset};
  std::vector<Side> above((size.width + kMacroblock - 1) / kMacroblock);
  for (std::uint32_t top = 0; top < size.height; top += kMacroblock) {
    Side left{};
    for (Side& over : above) {
      const int segment =
          header.has_segment_map ? bits.symbol(kFourWayTree, header.segment_probabilities) : 0;
      const int index = header.indices[segment] + (header.are_absolute ? 0 : header.base_index);
      quantisers.indices.push_back(static_cast<std::uint8_t>(std::clamp(index, 0, kMostVp8Index)));
      if (header.skip_probability) {
        bits.flag(*header.skip_probability);
      }
      skip_modes(bits, over, left);
    }
  }
  return quantisers;
}

}  // namespace sig::vp8
