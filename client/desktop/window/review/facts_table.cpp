#include "client/desktop/window/review/facts_table.hpp"

namespace akin::window {
namespace {

constexpr int kFactNameColumns = 8;
/// Three rows.
constexpr int kLeastTableHeight = 60;
constexpr std::size_t kHeldFacts = 64;

std::string facts_key(const Pair& files) {
  return files[0].path.native() + '\0' + files[1].path.native();
}

}  // namespace

FactsTable::FactsTable()
    : root_(gtk_scrolled_window_new()), facts_(1, kHeldFacts, [this] { fill(); }) {
  GtkWidget* grid = styled(gtk_grid_new(), {"facts"});
  gtk_grid_set_column_homogeneous(GTK_GRID(grid), TRUE);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (const int side : {0, 1}) {
      GtkWidget* name = line_label(row == 0 ? "Folder" : kFactNames[row - 1], PANGO_ELLIPSIZE_NONE,
                                   {"dim-label"});
      gtk_label_set_width_chars(GTK_LABEL(name), kFactNameColumns);
      Cell& cell = rows_[row][side];
      cell.root = styled(box(GTK_ORIENTATION_HORIZONTAL, 4, {name, cell.value.widget()}), {"fact"});
      gtk_grid_attach(GTK_GRID(grid), cell.root, side, static_cast<int>(row), 1, 1);
    }
  }

  auto* scroller = GTK_SCROLLED_WINDOW(root_);
  gtk_scrolled_window_set_child(scroller, grid);
  gtk_scrolled_window_set_policy(scroller, GTK_POLICY_NEVER, GTK_POLICY_AUTOMATIC);
  gtk_scrolled_window_set_min_content_height(scroller, kLeastTableHeight);
  gtk_widget_set_can_focus(root_, FALSE);
}

void FactsTable::show(const Pair& files, const std::vector<Pair>& upcoming) {
  files_ = files;
  std::vector<Prefetcher<std::vector<Facts>>::Fetch> fetches;
  const auto fetch_for = [&](const Pair& pair) {
    const Describe request{{pair[0].path, pair[1].path}};
    fetches.push_back(
        {facts_key(pair), [request](Client& client) { return client.call(request).files; }});
  };
  fetch_for(files);
  std::ranges::for_each(upcoming, fetch_for);
  facts_.request(std::move(fetches));
  fill();
}

void FactsTable::fill() {
  const auto* entry = facts_.find(facts_key(files_));
  std::array<FactRows, 2> texts;
  for (const std::size_t side : {0, 1}) {
    const bool is_known = entry != nullptr && entry->value && entry->value->size() == 2 &&
                          (*entry->value)[side].problem.empty();
    texts[side] =
        rows_of(is_known ? (*entry->value)[side] : Facts{files_[side]}, files_[side].companions);
  }

  for (const std::size_t side : {0, 1}) {
    rows_[0][side].value.show(folder_contrast(files_[side].path, files_[1 - side].path));
    for (std::size_t fact = 0; fact < kFactNames.size(); ++fact) {
      const std::string& own = texts[side][fact];
      const std::string& other = texts[1 - side][fact];
      Cell& cell = rows_[1 + fact][side];
      gtk_widget_set_visible(cell.root, !own.empty() || !other.empty());
      cell.value.show(own == other  ? Contrast{"", "", own}
                      : own.empty() ? Contrast{"", "none", ""}
                                    : contrast(own, other, ","));
    }
  }
}

}  // namespace akin::window
