#include <fmt/format.h>

#include <algorithm>

#include "libsig/match/similar/code_table.hpp"
#include "tools/model/recipe.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {
namespace {

/// Enough to measure a precision to about 0.01, and to hold nearly every right match.
constexpr std::size_t kMostQueries = 1000;
constexpr std::size_t kMostMatches = 1000;

}  // namespace

void study_blocks(const std::filesystem::path& training, Folders tests) {
  const Recipe recipe(training);
  std::vector<std::pair<PictureSet, sig::Matrix>> sets;
  fmt::print("{:26}", "P@20 and mAP");
  for (const std::filesystem::path& folder : tests) {
    const PictureSet set = PictureSet::of_classes(folder);
    sets.emplace_back(set, set.feature_vectors(recipe.basis()));
    fmt::print("{:>14}", folder.filename().string());
  }

  const auto report = [&](const std::string& name, Blocks blocks) {
    const Fitted fitted = recipe.fit(blocks);
    fmt::print("\n{:26}", name);
    for (const auto& [set, vectors] : sets) {
      const sig::CodeTable table(*fitted.model, fitted.reduce(vectors));
      std::vector<sig::Row> queries = set.rows();
      const std::size_t stride = (queries.size() + kMostQueries - 1) / kMostQueries;
      std::erase_if(queries, [&](sig::Row row) { return row % stride != 0; });
      const sig::Quality quality = sig::evaluate(
          [&](sig::Row query, const sig::RowSet& among) {
            return rows_of(look_alikes(*fitted.model, table.columns(), std::array{table[query]}, {},
                                       kMostMatches, among));
          },
          set.labels, queries, sig::RowSet(set.files.size(), true));
      fmt::print("   {:.3f} {:.3f}", quality.precision_at(kScreenful),
                 quality.mean_average_precision);
    }
  };
  report("all", Blocks().set());
  for (std::size_t block = 0; block < sig::kFeatureBlocks.size(); ++block) {
    report(fmt::format("only {}", sig::kFeatureBlocks[block].name), Blocks().set(block));
    report(fmt::format("without {}", sig::kFeatureBlocks[block].name), ~Blocks().set(block));
  }
  fmt::print("\n");
}

}  // namespace model_tool
