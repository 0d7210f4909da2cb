#include "client/desktop/window/query_bar.hpp"

#include <array>

#include "client/desktop/window/transfer.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kExampleWidth = 104;
constexpr int kExampleHeight = 72;
constexpr std::uint32_t kExampleThumbnailSide = 256;
constexpr int kWordsColumns = 30;

/// By position in both lists. The first list gains a further entry for any other ranking.
constexpr std::array<const char*, 6> kRankings = {"",      "color", "texture",
                                                  "shape", "look",  "meaning"};
constexpr std::array<const char*, 7> kFirstLabels = {"Every Way", "Colour",  "Texture", "Shape",
                                                     "Look",      "Meaning", nullptr};
constexpr std::array<const char*, 5> kSecondLabels = {"Only", "Then Colour", "Then Texture",
                                                      "Then Shape", nullptr};
constexpr guint kSecondChoices = kSecondLabels.size() - 1;

/// Whether its ties can be broken by another.
bool is_family(guint position) {
  return position > 0 && position < kSecondChoices;
}

std::string ranking_of(guint first, guint second) {
  const bool is_hierarchy = is_family(first) && is_family(second) && first != second;
  return std::string(kRankings.at(first))
      .append(is_hierarchy ? "," : "")
      .append(is_hierarchy ? kRankings.at(second) : "");
}

}  // namespace

std::string example_name(const Example& example) {
  return example.bytes ? "Pasted picture" : printable(example.path.filename().native());
}

QueryBar::QueryBar(Thumbnails& thumbnails, Actions& actions, std::function<void(Find)> on_change)
    : thumbnails_(thumbnails),
      on_change_(std::move(on_change)),
      words_(gtk_search_entry_new()),
      examples_(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10)),
      first_(GTK_DROP_DOWN(gtk_drop_down_new_from_strings(kFirstLabels.data()))),
      second_(GTK_DROP_DOWN(gtk_drop_down_new_from_strings(kSecondLabels.data()))) {
  GtkWidget* strip = gtk_scrolled_window_new();
  gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(strip), GTK_POLICY_AUTOMATIC,
                                 GTK_POLICY_NEVER);
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(strip), examples_);
  gtk_widget_set_hexpand(strip, TRUE);

  GtkWidget* label = gtk_label_new_with_mnemonic("_Alike in");
  gtk_label_set_mnemonic_widget(GTK_LABEL(label), GTK_WIDGET(first_));
  ranking_ = box(GTK_ORIENTATION_HORIZONTAL, 8, {label, GTK_WIDGET(first_), GTK_WIDGET(second_)});
  gtk_widget_set_halign(ranking_, GTK_ALIGN_END);
  GtkWidget* controls = box(GTK_ORIENTATION_VERTICAL, 8, {words_, ranking_});
  gtk_widget_set_valign(controls, GTK_ALIGN_CENTER);
  root_ = styled(box(GTK_ORIENTATION_HORIZONTAL, 12, {strip, controls}), {"query"});
  listen_to_words();

  for (const auto& [list, modifier] : {std::pair(first_, "<Control>"), {second_, "<Alt>"}}) {
    connect(list, "notify::selected", [this] { change_ranking(); });
    const guint choices = g_list_model_get_n_items(gtk_drop_down_get_model(list));
    for (guint position = 0; position < choices; ++position) {
      const std::string keys = modifier + std::to_string(position + 1);
      const std::string name = (list == first_ ? "first-" : "second-") + std::to_string(position);
      actions.add(name, "", keys,
                  [list = list, position] { gtk_drop_down_set_selected(list, position); });
    }
  }
}

void QueryBar::listen_to_words() {
  gtk_editable_set_max_width_chars(GTK_EDITABLE(words_), kWordsColumns);
  gtk_accessible_update_property(GTK_ACCESSIBLE(words_), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 "Search by words", -1);
  const auto typed = [this] {
    const OwnedText text(g_strdup(gtk_editable_get_text(GTK_EDITABLE(words_))));
    return std::string(g_strstrip(text.get()));
  };
  connect(words_, "activate", [this, typed] {
    Find query = query_;
    query.words = typed();
    // Words have only a meaning to be ranked by.
    query.by = query.words.empty() || query.by == "meaning" ? query.by : "";
    on_change_(std::move(query));
  });
  connect(words_, "stop-search", [this] {
    gtk_editable_set_text(GTK_EDITABLE(words_), query_.words.c_str());
    gtk_widget_activate_action(root_, "view.results", nullptr);
  });

  // The box often has the focus, and must not swallow a picture that is pasted.
  GtkEventController* keys = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  connect(keys, "key-pressed", [this](guint key, guint /*code*/, GdkModifierType modifiers) {
    const bool pastes = (modifiers & GDK_CONTROL_MASK) != 0 && key == GDK_KEY_v;
    const char* action = pastes && offers_pictures(root_) ? "window.paste"
                         : key == GDK_KEY_Down            ? "view.results"
                                                          : nullptr;
    return action == nullptr ? gboolean{FALSE} : gtk_widget_activate_action(root_, action, nullptr);
  });
  gtk_widget_add_controller(words_, keys);
}

void QueryBar::show(const Find& query) {
  query_ = query;
  const bool has_examples = !query.examples.empty() || !query.unlike.empty();
  gtk_widget_set_visible(gtk_widget_get_ancestor(examples_, GTK_TYPE_SCROLLED_WINDOW),
                         has_examples);
  gtk_widget_set_visible(ranking_, !query.examples.empty() && query.words.empty());
  gtk_widget_set_hexpand(words_, !has_examples);
  g_object_set(words_, "placeholder-text",
               query.examples.empty() ? "Describe a picture, such as “a dog on a beach”"
                                      : "Add words, such as “at night”",
               nullptr);
  gtk_editable_set_text(GTK_EDITABLE(words_), printable(query.words).c_str());
  gtk_editable_set_position(GTK_EDITABLE(words_), -1);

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

  GtkWidget* picture = Thumbnails::make_picture(-1, -1);
  GtkWidget* well = Thumbnails::framed(picture, kExampleWidth, kExampleHeight);

  if (is_unlike || query_.examples.size() > 1 || !query_.words.empty()) {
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
  thumbnails_.show(picture, {example, kExampleThumbnailSide}, modified);
}

void QueryBar::show_ranking() {
  guint first = kRankings.size();
  guint second = 0;
  for (guint pair = kRankings.size() * kSecondChoices; pair-- > 0;) {
    if (ranking_of(pair / kSecondChoices, pair % kSecondChoices) == query_.by) {
      first = pair / kSecondChoices;
      second = pair % kSecondChoices;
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
  gtk_widget_set_visible(GTK_WIDGET(second_), is_family(first));
  is_showing_ = false;
}

void QueryBar::change_ranking() {
  if (is_showing_) {
    return;
  }
  const guint first = gtk_drop_down_get_selected(first_);
  Find query = query_;
  query.by =
      first < kRankings.size()
          ? ranking_of(first, gtk_drop_down_get_selected(second_))
          : gtk_string_list_get_string(GTK_STRING_LIST(gtk_drop_down_get_model(first_)), first);
  query.by == query_.by ? show_ranking() : on_change_(std::move(query));
}

}  // namespace akin::window
