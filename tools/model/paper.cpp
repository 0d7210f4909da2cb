#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "client/cli/labels.hpp"
#include "libsig/codes/model.hpp"
#include "libsig/codes/train/hashers.hpp"
#include "libsig/match/hamming/nearest.hpp"
#include "tools/model/picture_set.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {
namespace {

constexpr std::size_t kPaperCutOff = 50;

/// The database first, then the queries.
struct Keyworded {
  PictureSet set;
  std::size_t database = 0;
};

Keyworded read_keyworded(const std::filesystem::path& csv) {
  const std::vector<akin::LabelledFile> files = akin::cli::read_labels(csv);
  Keyworded keyworded;
  std::map<std::string, std::uint32_t> numbers;
  for (const bool queries : {false, true}) {
    keyworded.database = keyworded.set.files.size();
    for (const akin::LabelledFile& file : files) {
      if (file.query != queries) {
        continue;
      }
      keyworded.set.files.push_back(file.path);
      sig::LabelSet& labels = keyworded.set.labels.emplace_back();
      for (const std::string& word : file.labels) {
        labels.push_back(numbers.try_emplace(word, numbers.size()).first->second);
      }
      std::ranges::sort(labels);
    }
  }
  if (keyworded.database == 0 || keyworded.database == files.size()) {
    throw std::runtime_error(csv.string() + " needs rows whose split is \"query\", and others");
  }
  return keyworded;
}

double hash_precision(const sig::Matrix& projected, const Keyworded& keyworded) {
  std::vector<std::uint64_t> hashes(projected.rows());
  sig::RowSet database(hashes.size(), false);
  std::vector<sig::Row> queries;
  for (sig::Row row = 0; row < hashes.size(); ++row) {
    hashes[row] =
        sig::sign_bits(std::span<const float, sig::kHashBits>(&projected(row, 0), sig::kHashBits));
    row < keyworded.database ? database.insert(row) : queries.push_back(row);
  }
  const auto ranker = [&](sig::Row query, const sig::RowSet& among) {
    return rows_of(sig::nearest(hashes, hashes[query], kPaperCutOff, among));
  };
  return sig::evaluate(ranker, keyworded.set.labels, queries, database).precision_at(kPaperCutOff);
}

void report_hashes(std::string_view name, const sig::Matrix& points, const Keyworded& keyworded) {
  const sig::Matrix known = points.topRows(keyworded.database);
  fmt::print("{:20}{:8.3f}{:8.3f}", name, hash_precision(sig::fit_lsh(known)(points), keyworded),
             hash_precision(sig::fit_itq(known)(points), keyworded));
#ifdef AKIN_S3PLH
  const auto labels = std::span(keyworded.set.labels).first(keyworded.database);
  const sig::AffineMap map = sig::fit_s3plh(known, labels, [](std::size_t, std::size_t) {});
  fmt::print("{:8.3f}", hash_precision(map(points), keyworded));
#endif
  fmt::print("\n");
}

}  // namespace

void study_paper(const std::filesystem::path& csv) {
  const Keyworded keyworded = read_keyworded(csv);
  const sig::Matrix vectors = keyworded.set.feature_vectors(sig::Extractor::built_in().basis);
  fmt::print("{:20}{:>8}{:>8}{:>8}\n", "P@50", "LSH", "ITQ", "S3PLH");
  for (std::size_t block = 0; block < sig::kFeatureBlocks.size(); ++block) {
    const auto [name, size] = sig::kFeatureBlocks[block];
    report_hashes(name, vectors.middleCols(sig::feature_block_start(block), size), keyworded);
  }
  report_hashes("descriptor", sig::as_points(keyworded.set.descriptors()), keyworded);
}

}  // namespace model_tool
