#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "libsig/match/meaning/likeness.hpp"
#include "libsig/match/meaning/words.hpp"
#include "libsig/match/similar/look_alikes.hpp"

namespace sig {

/// The vectors of meaning and their codes, and the codes of look, for every row of a collection.
struct MeaningColumns {
  MeaningAndLook operator[](Row row) const {
    return {vectors[row], labels[row], look.embeddings[row]};
  }

  std::array<std::span<const std::uint64_t>, MeaningCodes::kCoarseWords> coarse;
  std::span<const MeaningCodes::Fine> fine;
  std::span<const LabelCoordinates> labels;
  std::span<const MeaningVector> vectors;
  CodeColumns look;
};

struct MeaningExample {
  MeaningVector vector;
  Codes look;
};

/// It needs words, or a picture to be like.
struct MeaningQuery {
  std::span<const MeaningExample> like{};
  std::span<const MeaningExample> unlike{};
  const Words* words = nullptr;
  Blend blend = Blend::kMeaningAlone;
};

/// Enough for each stage to hand on that few of the best `count` of `rows` are lost.
Shortlists meaning_shortlists(std::size_t count, std::size_t rows);

/// The `count` rows of `among` that best answer the query, best first. A score is the words' own
/// where there is no picture to be like.
std::vector<LookAlike> search_meaning(const Model& model, const MeaningColumns& columns,
                                      const MeaningQuery& query, std::size_t count,
                                      const RowSet& among, Shortlists shortlists);

inline std::vector<LookAlike> search_meaning(const Model& model, const MeaningColumns& columns,
                                             const MeaningQuery& query, std::size_t count,
                                             const RowSet& among) {
  return search_meaning(model, columns, query, count, among,
                        meaning_shortlists(count, among.rows()));
}

/// The score of two pictures, on the scale of search_meaning().
float likeness(const Model& model, const MeaningExample& a, const MeaningExample& b, Blend blend);

}  // namespace sig
