#include <fmt/format.h>

#include <algorithm>

#include "libsig/match/similar/code_table.hpp"
#include "tools/model/picture_set.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {
namespace {

/// Enough to measure a share to about 0.002.
constexpr std::size_t kStageQueries = 1000;

}  // namespace

void study_stages(Folders folders) {
  std::vector<sig::Descriptor> descriptors;
  for (const std::filesystem::path& folder : folders) {
    std::ranges::copy(PictureSet::of_classes(folder).descriptors(),
                      std::back_inserter(descriptors));
  }
  const auto model = sig::Model::built_in();
  const sig::CodeTable table(*model, descriptors);
  const std::size_t rows = descriptors.size();
  const sig::Shortlists usual = sig::Shortlists::for_count(kScreenful, rows);

  const std::array<std::pair<const char*, sig::Shortlists>, 3> stages{{
      {"hash", {usual.first, rows}},
      {"wide code", {rows, usual.second}},
      {"both", usual},
  }};
  std::array<double, stages.size()> kept{};
  double wanted = 0;
  for (std::size_t at = 0; at < kStageQueries; ++at) {
    const sig::Row query = at * rows / kStageQueries;
    sig::RowSet among(rows, true);
    among.erase(query);
    const auto best = [&](sig::Shortlists shortlists) {
      return rows_of(look_alikes(*model, table.columns(), std::array{table[query]}, {}, kScreenful,
                                 among, shortlists));
    };
    const std::vector<sig::Row> exact = best({rows, rows});
    wanted += exact.size();
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      for (const sig::Row row : best(stages[stage].second)) {
        kept[stage] += std::ranges::count(exact, row);
      }
    }
  }

  fmt::print("Share of the best {} of {} pictures that a stage keeps\n", kScreenful, rows);
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    fmt::print("{:12}{:.3f}\n", stages[stage].first, kept[stage] / wanted);
  }
}

}  // namespace model_tool
