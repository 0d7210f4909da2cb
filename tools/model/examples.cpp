#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "libsig/match/similar/code_table.hpp"
#include "tools/model/picture_set.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {

void study_examples(Folders folders) {
  const auto model = sig::Model::built_in();
  fmt::print("{:12}{:>8}{:>8}\n", "P@20", "one", "three");
  for (const std::filesystem::path& folder : folders) {
    const PictureSet set = PictureSet::of_classes(folder);
    const sig::CodeTable table(*model, set.descriptors());
    const std::vector<std::vector<sig::Row>> classes = sig::rows_by_label(set.labels);

    fmt::print("{:12}", folder.filename().string());
    for (const std::size_t count : {1, 3}) {
      const auto ranker = [&](sig::Row query, sig::RowSet among) {
        // Both runs draw the same two companions, and neither may find them.
        std::mt19937 random(query);
        std::vector<sig::Row> others = classes[set.labels[query][0]];
        std::erase(others, query);
        std::ranges::shuffle(others, random);
        std::vector like{table[query]};
        for (const sig::Row other :
             std::span(others).first(std::min<std::size_t>(2, others.size()))) {
          like.push_back(table[other]);
          among.erase(other);
        }
        like.resize(std::min(count, like.size()));
        return rows_of(look_alikes(*model, table.columns(), like, {}, kScreenful, among));
      };
      const sig::RowSet all(set.files.size(), true);
      fmt::print("{:8.3f}",
                 sig::evaluate(ranker, set.labels, set.rows(), all).precision_at(kScreenful));
    }
    fmt::print("\n");
  }
}

}  // namespace model_tool
