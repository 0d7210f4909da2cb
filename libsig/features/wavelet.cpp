#include "libsig/features/wavelet.hpp"

#include <algorithm>

namespace sig {
namespace {

// Sums are narrowed before they are shifted, so that the compiler keeps 16-bit lanes.

/// What the odd samples differ by from the mean of the even ones on both sides.
void predict(const std::int16_t* odd, const std::int16_t* before, const std::int16_t* after,
             int count, std::int16_t* __restrict detail) {
  for (int at = 0; at < count; ++at) {
    detail[at] = odd[at] - (static_cast<std::int16_t>(before[at] + after[at]) >> 1);
  }
}

/// The even samples, corrected by the details on both sides so that the mean is kept.
void update(const std::int16_t* even, const std::int16_t* before, const std::int16_t* after,
            int count, std::int16_t* __restrict smooth) {
  for (int at = 0; at < count; ++at) {
    smooth[at] = even[at] + (static_cast<std::int16_t>(before[at] + after[at] + 2) >> 2);
  }
}

/// Transforms single rows, reusing its buffers.
class RowLifter {
 public:
  explicit RowLifter(int half) : half_(half), even_(half + 1), odd_(half), detail_(half + 1) {}

  void lift(const std::int16_t* __restrict row, std::int16_t* smooth, std::int16_t* detail) {
    for (int at = 0; at < half_; ++at) {
      even_[at] = row[2 * at];
      odd_[at] = row[2 * at + 1];
    }
    even_[half_] = even_[half_ - 1];
    predict(odd_.data(), even_.data(), even_.data() + 1, half_, detail);

    detail_[0] = detail[0];
    std::copy_n(detail, half_, detail_.begin() + 1);
    update(even_.data(), detail_.data(), detail, half_, smooth);
  }

 private:
  int half_;
  std::vector<std::int16_t> even_;
  std::vector<std::int16_t> odd_;
  std::vector<std::int16_t> detail_;
};

Bands lift_once(const ShortPlane& plane) {
  const int side = plane.width();
  const int half = side / 2;
  Bands bands{ShortPlane(half, half), ShortPlane(half, half), ShortPlane(half, half),
              ShortPlane(half, half)};
  RowLifter rows(half);
  std::vector<std::int16_t> smooth(side);
  std::vector<std::int16_t> detail(side);
  std::vector<std::int16_t> previous(side);

  for (int y = 0; y < half; ++y) {
    predict(plane[2 * y + 1], plane[2 * y], plane[std::min(2 * y + 2, side - 2)], side,
            detail.data());
    update(plane[2 * y], y == 0 ? detail.data() : previous.data(), detail.data(), side,
           smooth.data());
    rows.lift(smooth.data(), bands.smooth[y], bands.vertical[y]);
    rows.lift(detail.data(), bands.horizontal[y], bands.diagonal[y]);
    detail.swap(previous);
  }
  return bands;
}

}  // namespace

Wavelet lifting_wavelet(const ShortPlane& plane) {
  Wavelet wavelet;
  for (int level = 0; level < kWaveletLevels; ++level) {
    wavelet[level] = lift_once(level == 0 ? plane : wavelet[level - 1].smooth);
  }
  return wavelet;
}

}  // namespace sig
