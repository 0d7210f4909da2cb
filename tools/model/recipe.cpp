#include "tools/model/recipe.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "libsig/codes/train/fitting.hpp"
#include "libsig/codes/train/hashers.hpp"
#include "libsig/codes/train/metric.hpp"
#include "tools/model/nuisance.hpp"

namespace model_tool {
namespace {

using sig::Matrix;

/// Each picture has 256 cells, so a part of the pictures settles the cell basis.
constexpr std::size_t kBasisStride = 8;

/// Halfway to white: whitening the features fully would make noise as loud as colour.
constexpr float kFeatureWhitening = -0.25F;

/// The standard deviation that each of sig::kFeatureBlocks is given, as a whole.
constexpr std::array<float, sig::kFeatureBlocks.size()> kBlockWeights{0.3F, 0.25F, 0.1F,
                                                                      0.1F, 0.25F, 1};

/// How much a change of mirroring, exposure and frame counts, beside the variation within a class.
constexpr float kNuisanceWeight = 2;

/// Added to that variation in each direction, as a share of its total.
constexpr float kWithinRidge = 0.001F;

/// The descriptor keeps the directions that vary most, with differences between classes counted
/// this many times over, and weights each by its variance to this power.
constexpr float kBetweenWeight = 3;
constexpr float kVarianceExponent = 0.12F;

/// The default model hardly leans on the classes: they are not the user's.
constexpr float kDefaultStrength = 0.05F;

template <std::size_t kSize>
void append_cells(const std::array<sig::CellMap, kSize>& features, std::size_t picture,
                  Matrix& cells) {
  for (int cell = 0; cell < sig::kCells; ++cell) {
    for (Eigen::Index feature = 0; feature < cells.cols(); ++feature) {
      cells(picture * sig::kCells + cell, feature) = features[feature][cell];
    }
  }
}

sig::CellBasis fit_cell_basis(const PictureSet& set) {
  // The last even feature is the constant, whose row of the basis subtracts the mean.
  constexpr std::size_t kVarying = sig::kEvenFeatures - 1;
  const std::size_t pictures = (set.files.size() + kBasisStride - 1) / kBasisStride;
  Matrix even(pictures * sig::kCells, kVarying);
  Matrix odd(pictures * sig::kCells, sig::kOddFeatures);
  for (std::size_t picture = 0; picture < pictures; ++picture) {
    const sig::Lab lab = sig::to_lab(read_square(set.files[picture * kBasisStride]).picture);
    const sig::CellFeatures features =
        sig::cell_features(sig::measure_cells(lab.lightness, halved(lab)));
    append_cells(features.even, picture, even);
    append_cells(features.odd, picture, odd);
  }

  const Matrix even_moments = sig::covariance_of(even);
  const Matrix odd_moments = sig::second_moments(odd, Eigen::RowVectorXf::Zero(odd.cols()));
  const Matrix even_axes = sig::EigenDecomposition(even_moments).axes(kVarying, kFeatureWhitening);
  const Matrix odd_axes = sig::EigenDecomposition(odd_moments).axes(odd.cols(), kFeatureWhitening);
  const float gain = 1 / std::sqrt(even_axes.cwiseProduct(even_moments * even_axes).sum() +
                                   odd_axes.cwiseProduct(odd_moments * odd_axes).sum());

  sig::CellBasis basis{};
  Eigen::Map<Matrix> even_basis(basis.even.data(), sig::kEvenFeatures, sig::kEvenFeatures);
  even_basis.topLeftCorner(kVarying, kVarying) = gain * even_axes;
  even_basis.row(kVarying).head(kVarying) = -gain * even.colwise().mean() * even_axes;
  Eigen::Map<Matrix>(basis.odd.data(), odd.cols(), odd.cols()) = gain * odd_axes;
  return basis;
}

sig::PropertyValues calibrate_thresholds(std::span<const sig::PropertyValues> pictures) {
  sig::PropertyValues thresholds{};
  std::vector<float> values(pictures.size());
  for (std::size_t family = 0; family < sig::kFamilies.size(); ++family) {
    for (int bit = 0; bit < sig::kPropertyBits; ++bit) {
      std::ranges::transform(pictures, values.begin(),
                             [&](const sig::PropertyValues& own) { return own[family][bit]; });
      std::ranges::sort(values);
      const float share = sig::property_share(sig::kFamilies[family], bit);
      thresholds[family][bit] = values[(1 - share) * values.size()];
    }
  }
  return thresholds;
}

/// The features in use, and what each is multiplied by.
struct Selection {
  std::vector<std::size_t> features;
  std::vector<float> weights;

  Matrix of(const Matrix& covariance) const {
    const auto scaling = Eigen::VectorXf::Map(weights.data(), weights.size()).asDiagonal();
    return scaling * covariance(features, features) * scaling;
  }
};

Selection select_blocks(Blocks blocks, const Matrix& covariance) {
  Selection selection;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (!blocks[block]) {
      continue;
    }
    float variance = 0;
    for (std::size_t at = 0; at < sig::kFeatureBlocks[block].size; ++at) {
      const std::size_t feature = sig::feature_block_start(block) + at;
      selection.features.push_back(feature);
      variance += covariance(feature, feature);
    }
    selection.weights.resize(selection.features.size(), kBlockWeights[block] / std::sqrt(variance));
  }
  return selection;
}

}  // namespace

std::vector<sig::Descriptor> Fitted::reduce(const Matrix& vectors) const {
  std::vector<sig::Descriptor> descriptors;
  sig::FeatureVector vector;
  for (Eigen::Index row = 0; row < vectors.rows(); ++row) {
    std::copy_n(&vectors(row, 0), vector.size(), vector.begin());
    descriptors.push_back(extractor->reduce(vector));
  }
  return descriptors;
}

Recipe::Recipe(const std::filesystem::path& folder)
    : set_(PictureSet::of_classes(folder)),
      basis_(fit_cell_basis(set_)),
      vectors_(set_.files.size(), sig::kFeatureCount) {
  std::mt19937 random(1);
  Matrix twins(vectors_.rows(), vectors_.cols());
  std::vector<sig::PropertyValues> properties;
  for (std::size_t row = 0; row < set_.files.size(); ++row) {
    const Square square = read_square(set_.files[row]);
    const sig::Features features = features_of(square, basis_);
    properties.push_back(sig::property_values(features));
    std::ranges::copy(sig::feature_vector(features), &vectors_(row, 0));
    const Square twin = with_nuisances(square, random);
    std::ranges::copy(sig::feature_vector(features_of(twin, basis_)), &twins(row, 0));
  }

  thresholds_ = calibrate_thresholds(properties);
  covariance_ = sig::covariance_of(vectors_);
  between_classes_ = sig::scatter_between_labels(vectors_, set_.labels);
  nuisance_ = 0.5F * sig::second_moments(twins - vectors_, Eigen::RowVectorXf::Zero(twins.cols()));
}

void Recipe::fit_reduction(Blocks blocks, sig::Extractor& extractor) const {
  const Selection selection = select_blocks(blocks, covariance_);
  const std::size_t size = selection.features.size();
  const Matrix within = selection.of(covariance_ - between_classes_ + kNuisanceWeight * nuisance_);
  const Matrix whiten =
      sig::EigenDecomposition(within + kWithinRidge * within.trace() * Matrix::Identity(size, size))
          .axes(size, -0.5F);
  const Matrix wanted = selection.of(covariance_ + kBetweenWeight * between_classes_);
  const std::size_t kept = std::min(size, sig::kDimensions);
  const Matrix strongest =
      sig::EigenDecomposition(whiten.transpose() * wanted * whiten).axes(kept, kVarianceExponent);

  // A random turn changes no distance, and evens out the dimensions so that each fits a byte.
  const Matrix turn =
      sig::orthonormalized(sig::orthonormalized(sig::random_matrix(kept, sig::kDimensions, 1)));
  const Matrix axes = whiten * (strongest * turn);

  Eigen::RowVectorXf::Map(extractor.means.data(), sig::kFeatureCount) = vectors_.colwise().mean();
  sig::AffineMap reduction{Eigen::RowVectorXf::Zero(sig::kFeatureCount),
                           Matrix::Zero(sig::kFeatureCount, sig::kDimensions)};
  for (std::size_t at = 0; at < size; ++at) {
    // A feature that hardly varies in these pictures is given a range all the same.
    constexpr float kLeastDeviation = 0.003F;
    const std::size_t feature = selection.features[at];
    const float deviation =
        std::sqrt(covariance_(feature, feature)) + kLeastDeviation / selection.weights[at];
    extractor.gains[feature] = sig::kFeatureUnit / deviation;
    reduction.axes.row(feature) = selection.weights[at] / extractor.gains[feature] * axes.row(at);
  }
  reduction.store(extractor.reduction);
}

Fitted Recipe::fit(Blocks blocks) const {
  Fitted fitted{std::make_unique<sig::Extractor>(), nullptr};
  sig::Extractor& extractor = *fitted.extractor;
  extractor.thresholds = thresholds_;
  extractor.basis = basis_;
  fit_reduction(blocks, extractor);
  extractor.version = XXH3_64bits(&extractor, sizeof(extractor));

  const std::vector<sig::Descriptor> descriptors = fitted.reduce(vectors_);
  const sig::LabelMetric metric(sig::as_points(descriptors), set_.labels);
  fitted.model = std::make_unique<sig::Model>(
      sig::fit_model(descriptors, metric.map(kDefaultStrength), sig::fit_itq, extractor.version));
  return fitted;
}

}  // namespace model_tool
