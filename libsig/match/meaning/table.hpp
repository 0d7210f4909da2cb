#pragma once

#include <span>
#include <vector>

#include "libsig/match/meaning/search.hpp"
#include "libsig/match/similar/code_table.hpp"

namespace sig {

/// Columns of meaning held in memory, for trying a model out before any index uses it.
class MeaningTable {
 public:
  /// `looks` must be of `model`. It and `vectors` must outlive this.
  MeaningTable(const Model& model, std::span<const MeaningVector> vectors, const CodeTable& looks)
      : vectors_(vectors), looks_(looks) {
    for (const MeaningVector& vector : vectors) {
      const MeaningCodes codes = MeaningCodes::of(vector, model.meaning_metric());
      for (std::size_t word = 0; word < coarse_.size(); ++word) {
        coarse_[word].push_back(codes.coarse[word]);
      }
      fine_.push_back(codes.fine);
      labels_.push_back(codes.labels);
    }
  }

  MeaningColumns columns() const {
    MeaningColumns all{{}, fine_, labels_, vectors_, looks_.columns()};
    std::ranges::copy(coarse_, all.coarse.begin());
    return all;
  }
  MeaningExample operator[](Row row) const { return {vectors_[row], looks_[row]}; }

 private:
  std::span<const MeaningVector> vectors_;
  const CodeTable& looks_;
  std::array<std::vector<std::uint64_t>, MeaningCodes::kCoarseWords> coarse_;
  std::vector<MeaningCodes::Fine> fine_;
  std::vector<LabelCoordinates> labels_;
};

}  // namespace sig
