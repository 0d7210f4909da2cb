#include "client/desktop/window/query_bar.hpp"

#include <array>

#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kExampleWidth = 104;
constexpr int kExampleHeight = 72;
constexpr int kExampleThumbnailSide = 256;

/// By position in both lists. The first list gains a further entry for any other ranking.
constexpr std::array<const char*, 4> kFamilies = {"", "color", "texture", "shape"};
constexpr std::array<const char*, 5> kFirstLabels = {"Best", "Colour", "Texture", "Shape", nullptr};
constexpr std::array<const char*, 5> kSecondLabels = {"Nothing", "Colour", "Texture", "Shape",
                                                      nullptr};

std::string ranking_of(std::size_t first, std::size_t second) {
  const bool is_hierarchy = first != 0 && second != 0 && first != second;
  return std::string(kFamilies.at(first))
      .append(is_hierarchy ? "," : "")
      .append(is_hierarchy ? kFamilies.at(second) : "");
}

GtkWidget* labelled(const char* text, GtkDropDown* list) {
  GtkWidget* label = gtk_label_new_with_mnemonic(text);
  gtk_label_set_mnemonic_widget(GTK_LABEL(label), GTK_WIDGET(list));
  GtkWidget* pair = box(GTK_ORIENTATION_HORIZONTAL, 8, {label, GTK_WIDGET(list)});
  gtk_widget_set_valign(pair, GTK_ALIGN_CENTER);
  return pair;
}

}  // namespace

std::string example_name(const Example& example) {
  return example.bytes ? "Pasted picture" : printable(example.path.filename().native());
}

QueryBar::QueryBar(Thumbnails& thumbnails, Actions& actions, std::function<void(Find)> on_change)
    : thumbnails_(thumbnails),
      on_change_(std::move(on_change)),
      examples_(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10)),
      first_(GTK_DROP_DOWN(gtk_drop_down_new_from_strings(kFirstLabels.data()))),
      second_(GTK_DROP_DOWN(gtk_drop_down_new_from_strings(kSecondLabels.data()))) {
  GtkWidget* strip = gtk_scrolled_window_new();
  gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(strip), GTK_POLICY_AUTOMATIC,
                                 GTK_POLICY_NEVER);
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(strip), examples_);
  gtk_widget_set_hexpand(strip, TRUE);
  root_ = styled(box(GTK_ORIENTATION_HORIZONTAL, 12,
                     {strip, labelled("_Rank by", first_), labelled("_then", second_)}),
                 {"query"});

  for (const auto& [list, modifier] : {std::pair(first_, "<Control>"), {second_, "<Alt>"}}) {
    connect(list, "notify::selected", [this] { change_ranking(); });
    for (guint position = 0; position < kFamilies.size(); ++position) {
      const std::string keys = modifier + std::to_string(position + 1);
      const std::string name = (list == first_ ? "first-" : "second-") + std::to_string(position);
      actions.add(name, "", keys,
                  [list = list, position] { gtk_drop_down_set_selected(list, position); });
    }
  }
}

void QueryBar::show(const Find& query) {
  query_ = query;
  gtk_widget_set_visible(root_, !query.examples.empty());

  remove_children(examples_);
  for (const auto list : {&Find::examples, &Find::unlike}) {
    for (std::size_t index = 0; index < (query.*list).size(); ++index) {
      add_example(list, index);
    }
  }
  show_ranking();
}

void QueryBar::add_example(std::vector<Example> Find::*list, std::size_t index) {
  const Example& example = (query_.*list)[index];
  const bool is_unlike = list == &Find::unlike;

  // As an overlay, the picture cannot make its frame grow.
  GtkWidget* picture = Thumbnails::make_picture(-1, -1);
  GtkWidget* well = styled(gtk_overlay_new(), {"well"});
  gtk_widget_set_size_request(well, kExampleWidth, kExampleHeight);
  gtk_widget_set_overflow(well, GTK_OVERFLOW_HIDDEN);
  gtk_overlay_add_overlay(GTK_OVERLAY(well), picture);

  if (is_unlike || query_.examples.size() > 1) {
    GtkWidget* remove =
        styled(gtk_button_new_from_icon_name("window-close-symbolic"), {"osd", "circular"});
    gtk_widget_set_halign(remove, GTK_ALIGN_END);
    gtk_widget_set_valign(remove, GTK_ALIGN_START);
    gtk_widget_set_tooltip_text(remove, "Remove from the Search");
    connect(remove, "clicked", [this, list, index] {
      Find query = query_;
      (query.*list).erase((query.*list).begin() + static_cast<std::ptrdiff_t>(index));
      on_main_thread([this, query] { on_change_(query); });
    });
    gtk_overlay_add_overlay(GTK_OVERLAY(well), remove);
  }

  const std::string caption = (is_unlike ? "Unlike " : "") + example_name(example);
  GtkWidget* label = line_label(caption, PANGO_ELLIPSIZE_END, {"detail"});
  gtk_label_set_max_width_chars(GTK_LABEL(label), 1);
  GtkWidget* chip =
      styled(box(GTK_ORIENTATION_VERTICAL, 2, {well, label}), {is_unlike ? "unlike" : "like"});
  gtk_widget_set_tooltip_text(chip, caption.c_str());
  gtk_box_append(GTK_BOX(examples_), chip);

  std::error_code ignored;
  const auto modified = last_write_time(example.path, ignored).time_since_epoch().count();
  thumbnails_.show(picture, example, modified, kExampleThumbnailSide);
}

void QueryBar::show_ranking() {
  guint first = kFamilies.size();
  guint second = 0;
  for (guint pair = kFamilies.size() * kFamilies.size(); pair-- > 0;) {
    if (ranking_of(pair / kFamilies.size(), pair % kFamilies.size()) == query_.by) {
      first = pair / kFamilies.size();
      second = pair % kFamilies.size();
    }
  }

  is_showing_ = true;
  GListModel* entries = gtk_drop_down_get_model(first_);
  // There is one such ranking at most: the one on the command line.
  if (first == g_list_model_get_n_items(entries)) {
    gtk_string_list_append(GTK_STRING_LIST(entries), printable(query_.by).c_str());
  }
  gtk_drop_down_set_selected(first_, first);
  gtk_drop_down_set_selected(second_, second);
  gtk_widget_set_sensitive(gtk_widget_get_parent(GTK_WIDGET(second_)),
                           first != 0 && first < kFamilies.size());
  is_showing_ = false;
}

void QueryBar::change_ranking() {
  if (is_showing_) {
    return;
  }
  const guint first = gtk_drop_down_get_selected(first_);
  Find query = query_;
  query.by =
      first < kFamilies.size()
          ? ranking_of(first, gtk_drop_down_get_selected(second_))
          : gtk_string_list_get_string(GTK_STRING_LIST(gtk_drop_down_get_model(first_)), first);
  query.by == query_.by ? show_ranking() : on_change_(std::move(query));
}

}  // namespace akin::window
