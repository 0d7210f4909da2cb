#include "libsig/codes/train/validation.hpp"

#include <numeric>

#include "libsig/match/hamming/nearest.hpp"
#include "libsig/match/meaning/table.hpp"

namespace sig {

HeldOutPrecision Validation::operator()(const Model& model, bool with_meaning) const {
  const CodeTable table(model, std::span(split.descriptors).first(end));
  const bool by_meaning = with_meaning && !split.meanings.empty();
  const MeaningTable meanings(model, std::span(split.meanings).first(by_meaning ? end : 0), table);

  std::vector<Row> queries(end - first_query);
  std::iota(queries.begin(), queries.end(), first_query);
  const auto precision = [&](const Ranker& ranker) {
    return evaluate(ranker, std::span(split.labels).first(end), queries, RowSet(end, true))
        .precision_at(cut_off);
  };

  const auto by_default = [&](Row query, const RowSet& among) {
    if (!by_meaning) {
      return rows_of(
          look_alikes(model, table.columns(), std::array{table[query]}, {}, cut_off, among));
    }
    const std::array like{meanings[query]};
    return rows_of(search_meaning(model, meanings.columns(),
                                  {.like = like, .blend = Blend::kWithLook}, cut_off, among));
  };
  const auto by_hash = [&](Row query, const RowSet& among) {
    return rows_of(nearest(table.columns().hashes, table[query].hash, cut_off, among));
  };
  return {precision(by_default), precision(by_hash)};
}

}  // namespace sig
