#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <limits>

#include "libsig/codes/model.hpp"
#include "tools/model/picture_set.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {
namespace {

/// So many even out the differences between pictures, and the rounds those of a busy machine.
constexpr std::size_t kTimedPictures = 200;
constexpr int kTimingRounds = 5;

/// Microseconds of processor time for each picture, in the best of a few rounds.
double time_each(std::size_t pictures, const std::function<void(std::size_t)>& work) {
  std::clock_t best = std::numeric_limits<std::clock_t>::max();
  for (int round = 0; round < kTimingRounds; ++round) {
    const std::clock_t start = std::clock();
    for (std::size_t at = 0; at < pictures; ++at) {
      work(at);
    }
    best = std::min(best, std::clock() - start);
  }
  return 1e6 * best / CLOCKS_PER_SEC / pictures;
}

}  // namespace

void study_costs(const std::filesystem::path& folder) {
  const PictureSet set = PictureSet::of_classes(folder);
  std::vector<Square> squares;
  std::vector<sig::Lab> labs;
  std::vector<sig::Lab> halves;
  std::vector<sig::Lab> quarters;
  for (std::size_t at = 0; at < kTimedPictures; ++at) {
    squares.push_back(read_square(set.files[at * set.files.size() / kTimedPictures]));
    labs.push_back(sig::to_lab(squares.back().picture));
    halves.push_back(halved(labs.back()));
    quarters.push_back(halved(halves.back()));
  }
  const sig::Extractor& extractor = sig::Extractor::built_in();
  const auto model = sig::Model::built_in();
  const sig::Features features = features_of(squares[0], extractor.basis);

  const auto report = [](const char* step, const std::function<void(std::size_t)>& work) {
    fmt::print("{:32}{:5.0f} us\n", step, time_each(kTimedPictures, work));
  };
  report("Lab", [&](std::size_t at) { halved(sig::to_lab(squares[at].picture)); });
  report("palette", [&](std::size_t at) { measure_palette(halved(quarters[at])); });
  report("colour histogram", [&](std::size_t at) { color_histogram(quarters[at]); });
  report("wavelet energies", [&](std::size_t at) {
    for (const sig::ShortPlane* plane : {&labs[at].lightness, &halves[at].a, &halves[at].b}) {
      wavelet_energy(lifting_wavelet(*plane));
    }
  });
  report("contours and shape", [&](std::size_t at) {
    measure_shape(find_contours(halves[at].lightness), squares[at].full_size);
  });
  report("Haar magnitude", [&](std::size_t at) { haar_magnitude(labs[at].lightness); });
  report("GLCM", [&](std::size_t at) { cooccurrences(halves[at].lightness); });
  report("edge histogram", [&](std::size_t at) { edge_histogram(labs[at].lightness); });
  report("region covariance", [&](std::size_t at) {
    region_covariance(cell_features(measure_cells(labs[at].lightness, halves[at])),
                      extractor.basis);
  });
  report("descriptor and codes",
         [&](std::size_t) { model->encode(extractor.reduce(sig::feature_vector(features))); });
  report("all, from pixels to codes", [&](std::size_t at) {
    model->encode(sig::describe(squares[at].picture, squares[at].full_size).descriptor);
  });
}

}  // namespace model_tool
