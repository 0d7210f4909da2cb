#include "tools/model/meaning.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <numeric>

#include "client/protocol/file_descriptor.hpp"
#include "libsig/codes/train/affine_map.hpp"
#include "libsig/match/meaning/table.hpp"
#include "libsig/meaning/towers.hpp"
#include "tools/model/picture_set.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {
namespace {

namespace fs = std::filesystem;

/// The coarse code spends its bits on this many principal components.
constexpr Eigen::Index kCoarseComponents = 256;

/// Enough to measure a share to about 0.002.
constexpr std::size_t kExampleQueries = 500;

std::vector<sig::Meaning> read_vectors(const fs::path& path) {
  std::vector<sig::Meaning> vectors(fs::file_size(path) / sizeof(sig::Meaning));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(vectors.data()), vectors.size() * sizeof(sig::Meaning));
  if (vectors.empty()) {
    throw std::runtime_error(fmt::format("{} holds no vectors", path.string()));
  }
  return vectors;
}

sig::Matrix read_points(const fs::path& path) {
  const std::vector<sig::Meaning> vectors = read_vectors(path);
  return Eigen::Map<const sig::Matrix>(vectors.front().data(), vectors.size(),
                                       sig::kMeaningDimensions);
}

std::uint32_t checksum(const auto& value, std::uint32_t seed) {
  return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

}  // namespace

std::vector<sig::Meaning> embed_all(const fs::path& pack, const fs::path& input) {
  sig::Towers towers(akin::FileDescriptor(open(pack.c_str(), O_RDONLY | O_CLOEXEC)).get());
  std::vector<sig::Meaning> vectors;
  if (fs::is_directory(input)) {
    for (const fs::path& file : PictureSet::of_classes(input).files) {
      vectors.push_back(towers.embed(read_picture(file, sig::kMeaningSide).picture));
    }
    return vectors;
  }
  std::ifstream lines(input);
  for (std::string line; std::getline(lines, line);) {
    vectors.push_back(towers.embed(line));
  }
  return vectors;
}

std::unique_ptr<sig::MeaningSpace> fit_meaning_space(const fs::path& pictures,
                                                     const fs::path& texts) {
  sig::Matrix points = read_points(pictures);
  const Eigen::RowVectorXf mean = points.colwise().mean();
  points.rowwise() -= mean;
  const Eigen::RowVectorXf deviation =
      (points.array().square().colwise().mean() * sig::kMeaningDimensions).sqrt();
  points.array().rowwise() /= deviation.array();
  points.rowwise().normalize();

  auto space = std::make_unique<sig::MeaningSpace>();
  std::ranges::copy(mean, space->mean.begin());
  std::ranges::copy(deviation, space->deviation.begin());
  std::ranges::copy(Eigen::RowVectorXf(read_points(texts).colwise().mean()),
                    space->text_mean.begin());

  // Turned at random, so that every bit stands for an equal share of the variance.
  const sig::Matrix turn = sig::orthonormalized(
      sig::random_matrix(kCoarseComponents, 64 * sig::MeaningCodes::kCoarseWords, 1));
  const sig::Matrix axes =
      sig::EigenDecomposition(sig::covariance_of(points)).axes(kCoarseComponents, 0);
  sig::AffineMap{Eigen::RowVectorXf::Zero(mean.size()), axes * turn}.store(space->coarse);

  space->vector_version = checksum(space->mean, checksum(space->deviation, 0));
  space->codes_version = checksum(space->coarse, space->vector_version);
  return space;
}

void study_meaning_stages(const fs::path& pictures, const fs::path& texts) {
  std::vector<sig::MeaningVector> vectors;
  std::ranges::transform(read_vectors(pictures), std::back_inserter(vectors),
                         sig::MeaningVector::of);
  const std::size_t rows = vectors.size();
  const auto model = sig::Model::built_in();
  const sig::CodeTable looks(*model, std::vector<sig::Descriptor>(rows));
  const sig::MeaningTable table(*model, vectors, looks);

  const auto share_kept = [&](const sig::MeaningQuery& query, const sig::RowSet& among,
                              sig::Shortlists shortlists) {
    const auto best = [&](sig::Shortlists lengths) {
      return rows_of(search_meaning(*model, table.columns(), query, kScreenful, among, lengths));
    };
    const std::vector<sig::Row> exact = best({rows, rows});
    const auto is_exact = [&](sig::Row row) { return std::ranges::count(exact, row) > 0; };
    return static_cast<double>(std::ranges::count_if(best(shortlists), is_exact)) / exact.size();
  };

  // What a million rows get is less, as a share, than any real set at hand is given.
  const sig::Shortlists usual = sig::meaning_shortlists(kScreenful, rows);
  const std::size_t million = 1'000'000;
  const sig::Shortlists as_for_a_million{
      sig::meaning_shortlists(kScreenful, million).first * rows / million, usual.second};
  fmt::print("Share of the exact best {} of {} pictures that the codes keep\n", kScreenful, rows);
  for (const sig::Shortlists shortlists : {usual, as_for_a_million}) {
    double by_example = 0;
    for (std::size_t at = 0; at < kExampleQueries; ++at) {
      const sig::Row row = at * rows / kExampleQueries;
      sig::RowSet among(rows, true);
      among.erase(row);
      by_example += share_kept({.like = std::array{table[row]}}, among, shortlists);
    }
    double by_words = 0;
    const std::vector<sig::Meaning> all_words = read_vectors(texts);
    for (const sig::Meaning& text : all_words) {
      const sig::Words words(text);
      by_words += share_kept({.words = &words}, sig::RowSet(rows, true), shortlists);
    }
    fmt::print("{:6} then {:5} rows: examples {:.3f}, words {:.3f}\n", shortlists.first,
               shortlists.second, by_example / kExampleQueries, by_words / all_words.size());
  }
}

}  // namespace model_tool
