#pragma once

#include <array>
#include <vector>

#include "client/desktop/window/review/contrast_label.hpp"
#include "client/desktop/window/review/fact_rows.hpp"
#include "client/desktop/window/review/stage.hpp"

namespace akin::window {

/// What two files are, side by side, with the differences highlighted.
class FactsTable {
 public:
  FactsTable();

  GtkWidget* widget() const { return root_; }

  /// The facts of the `upcoming` pairs are fetched ahead.
  void show(const Pair& files, const std::vector<Pair>& upcoming);
  void forget() { facts_.clear(); }

 private:
  struct Cell {
    GtkWidget* root = nullptr;
    ContrastLabel value;
  };

  void fill();

  GtkWidget* root_;
  /// The folder's row, and then one for each of kFactNames.
  std::array<std::array<Cell, 2>, 1 + kFactNames.size()> rows_;
  Pair files_;
  Prefetcher<std::vector<Facts>> facts_;
};

}  // namespace akin::window
