#include "libsig/features/features.hpp"

#include "libsig/image/wide_clones.hpp"

namespace sig {

SIG_WIDE_CLONES Features measure_features(const Lab& lab, Size full_size, const CellBasis& basis) {
  // Most files hold colour at half the resolution, so its finest level would measure the codec.
  const Lab half = halved(lab);
  const Wavelet lightness = lifting_wavelet(lab.lightness);
  const Wavelet a = lifting_wavelet(half.a);
  const Wavelet b = lifting_wavelet(half.b);

  return {
      .palette = measure_palette({lightness[2].smooth, a[1].smooth, b[1].smooth}),
      .colors = color_histogram({lightness[1].smooth, a[0].smooth, b[0].smooth}),
      .lightness_energy = wavelet_energy(lightness),
      .a_energy = wavelet_energy(a),
      .b_energy = wavelet_energy(b),
      .lightness_with_a = detail_correlation(lightness[1], a[0]),
      .a_with_b = detail_correlation(a[0], b[0]),
      .lightness_skewness = sample_skewness(half.lightness),
      .haar = haar_magnitude(lab.lightness),
      .cooccurrence = cooccurrences(half.lightness),
      .edges = edge_histogram(lab.lightness),
      .shape = measure_shape(find_contours(half.lightness), full_size),
      .covariance = region_covariance(cell_features(measure_cells(lab.lightness, half)), basis)};
}

}  // namespace sig
