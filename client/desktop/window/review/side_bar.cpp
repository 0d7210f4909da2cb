#include "client/desktop/window/review/side_bar.hpp"

#include <algorithm>

#include "client/desktop/window/tile.hpp"

namespace akin::window {
namespace {

/// In the order of Order.
constexpr std::array<const char*, 5> kOrderLabels = {"Most Space", "Newest", "Oldest", "By Path",
                                                     nullptr};

GtkDropDown* list_of(std::span<const Kind> kinds) {
  std::vector<const char*> labels(kinds.size() + 1);
  std::ranges::transform(kinds, labels.begin(), &Kind::label);
  return GTK_DROP_DOWN(gtk_drop_down_new_from_strings(labels.data()));
}

void select_next(GtkDropDown* list) {
  const guint count = g_list_model_get_n_items(gtk_drop_down_get_model(list));
  gtk_drop_down_set_selected(list, (gtk_drop_down_get_selected(list) + 1) % count);
}

GtkWidget* even_row(int spacing, std::initializer_list<GtkWidget*> children) {
  GtkWidget* row = box(GTK_ORIENTATION_HORIZONTAL, spacing, children);
  gtk_box_set_homogeneous(GTK_BOX(row), TRUE);
  return styled(row, {"tools"});
}

}  // namespace

SideBar::SideBar(const Review& review, std::span<const Kind> kinds, Thumbnails& thumbnails,
                 Actions& keys, Listeners listeners)
    : review_(review),
      kinds_(kinds),
      thumbnails_(thumbnails),
      listeners_(std::move(listeners)),
      order_(GTK_DROP_DOWN(gtk_drop_down_new_from_strings(kOrderLabels.data()))),
      kind_(list_of(kinds)),
      groups_(
          GTK_ORIENTATION_VERTICAL, [this] { return make_group_row(); }, listeners_.on_position),
      folders_(
          GTK_ORIENTATION_VERTICAL, [this] { return make_folder_row(); },
          [this](std::size_t row) { point_at_folder(row); }) {
  add_keys(keys);
  tabs_ = {keys.button("groups"), keys.button("folders")};
  for (const auto& [list, tip] : {std::pair(order_, "Order (R)"), {kind_, "Kind of group (T)"}}) {
    gtk_widget_set_tooltip_text(GTK_WIDGET(list), tip);
    connect(list, "notify::selected", listeners_.on_arrangement);
  }

  filter_label_ = line_label("", PANGO_ELLIPSIZE_START);
  gtk_widget_set_hexpand(filter_label_, TRUE);
  filter_ = box(GTK_ORIENTATION_HORIZONTAL, 6,
                {gtk_image_new_from_icon_name("folder-symbolic"), filter_label_,
                 styled(keys.button("all-folders", "window-close-symbolic"), {"flat"})});

  folder_page_ = box(GTK_ORIENTATION_VERTICAL, 0, {styled(folders_.widget(), {"view"})});
  root_ = box(GTK_ORIENTATION_VERTICAL, 0,
              {styled(even_row(0, {tabs_[0], tabs_[1]}), {"linked"}),
               styled(even_row(6, {GTK_WIDGET(order_), GTK_WIDGET(kind_)}), {"filters"}),
               styled(filter_, {"filter"}), styled(groups_.widget(), {"view"}), folder_page_});
  gtk_widget_set_hexpand(root_, FALSE);
  show_folders(false);
}

void SideBar::set_folder_tools(GtkWidget* tools) {
  gtk_box_append(GTK_BOX(folder_page_), styled(tools, {"tools"}));
}

void SideBar::add_keys(Actions& keys) {
  constexpr std::ptrdiff_t kFar = INT32_MAX;
  const auto page = [this] {
    return static_cast<std::ptrdiff_t>((counts_.empty() ? groups_ : folders_).page());
  };
  keys.add("up", "", "Up", [this] { step(-1); });
  keys.add("down", "", "Down", [this] { step(1); });
  keys.add("page-up", "", "Page_Up", [this, page] { step(-page()); });
  keys.add("page-down", "", "Page_Down", [this, page] { step(page()); });
  keys.add("top", "", "Home", [this] { step(-kFar); });
  keys.add("bottom", "", "End", [this] { step(kFar); });

  keys.add("order", "", "r", [this] { select_next(order_); });
  keys.add("kind", "", "t", [this] { select_next(kind_); });
  keys.add("groups", "Groups", "g", [this] { show_folders(false); });
  keys.add("folders", "Folders", "o", [this] { show_folders(true); });
  keys.add("only-folder", "Show Only Its Groups", "", [this] { filter_by(folder_cursor_); });
  keys.add("all-folders", "Show All Folders", "BackSpace", [this] { filter_by({}); });
}

void SideBar::step(std::ptrdiff_t rows) {
  const auto stepped = [rows](std::size_t from) {
    return static_cast<std::size_t>(std::max(static_cast<std::ptrdiff_t>(from) + rows, {}));
  };
  if (counts_.empty()) {
    listeners_.on_position(stepped(review_.position()));
  } else {
    point_at_folder(stepped(folder_row_));
  }
}

void SideBar::point_at_folder(std::size_t row) {
  folder_row_ = std::min(row, counts_.size() - 1);
  folder_cursor_ = counts_.at(folder_row_).folder;
  folders_.show(counts_.size(), folder_row_);
}

void SideBar::show_folders(bool shows_folders) {
  counts_.resize(shows_folders ? 1 : 0);
  set_pressed(tabs_[0], !shows_folders);
  set_pressed(tabs_[1], shows_folders);
  gtk_widget_set_visible(groups_.widget(), !shows_folders);
  gtk_widget_set_visible(folder_page_, shows_folders);
  if (gtk_widget_get_root(root_) != nullptr) {
    show();
  }
}

void SideBar::filter_by(const Path& folder) {
  folder_cursor_ = filter_folder_ = Path(folder);
  show_folders(false);
  listeners_.on_arrangement();
}

void SideBar::clear_filters() {
  gtk_drop_down_set_selected(kind_, 0);
  filter_by({});
}

Arrangement SideBar::arrangement() const {
  return {static_cast<Order>(gtk_drop_down_get_selected(order_)),
          kinds_[gtk_drop_down_get_selected(kind_)].includes,
          {filter_folder_}};
}

const FolderCount* SideBar::folder() const {
  return counts_.empty() ? nullptr : &counts_[folder_row_];
}

void SideBar::show() {
  gtk_widget_set_visible(filter_, !filter_folder_.empty());
  set_text(filter_label_, folder_phrase(filter_folder_));
  if (counts_.empty()) {
    groups_.show(review_.shown().size(), review_.position());
  } else {
    list_folders();
  }
}

void SideBar::unfold(bool is_unfolded) {
  unfolded_[folder_cursor_] = is_unfolded;
  show();
}

void SideBar::list_folders() {
  const std::vector<FolderCount> all = count_by_folder(review_);
  counts_.assign(1, all.front());
  std::size_t deepest = 0;
  for (const FolderCount& count : std::span(all).subspan(1)) {
    if (count.depth <= deepest) {
      // A folder that holds everything says nothing until it is unfolded.
      const bool holds_all = count.files == all.front().files;
      deepest =
          count.depth + (unfolded_.try_emplace(count.folder, holds_all).first->second ? 1 : 0);
      counts_.push_back(count);
    }
  }

  const auto found = std::ranges::find(counts_, folder_cursor_, &FolderCount::folder);
  point_at_folder(found == counts_.end() ? 0 : found - counts_.begin());
}

}  // namespace akin::window
