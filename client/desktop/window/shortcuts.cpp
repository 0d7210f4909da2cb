#include "client/desktop/window/shortcuts.hpp"

#include <fmt/format.h>

#include <array>
#include <span>
#include <vector>

namespace akin::window {
namespace {

/// The window that lists the keys, for GtkBuilder: GTK 4.8 has no other way to fill one.
std::string shortcuts_markup() {
  using Shortcuts = std::vector<std::pair<const char*, const char*>>;
  const std::vector<std::pair<const char*, Shortcuts>> groups = {
      {"Searching",
       {{"Search by words", "<Control>f"},
        {"Search with a picture", "<Control>o"},
        {"Paste a picture", "<Control>v"},
        {"More like this", "<Control>m"},
        {"Less like this", "<Control>l"},
        {"Search with this alone", "<Control>s"},
        {"Back", "<Alt>Left"},
        {"Alike in every way, colour, texture…", "<Control>1...6"},
        {"Only, then colour, texture, shape", "<Alt>1...4"},
        {"Search everywhere", "<Control>e"},
        {"Search unplugged drives too", "<Control>u"}}},
      {"Matches",
       {{"Open", "Return"},
        {"Show in folder", "<Control>Return"},
        {"Copy path", "<Control>c"},
        {"Select all", "<Control>a"},
        {"Spread or stack its copies", "space"},
        {"Show more", "<Control>plus"}}},
      {"Reviewing",
       {{"Previous or next group", "Up Down"},
        {"Previous or next file", "Left Right"},
        {"Tick or untick the file", "space"},
        {"Keep only this file", "b"},
        {"Keep all, and never ask again", "k"},
        {"Tick only what can go", "<Control>i"},
        {"Tick nothing", "<Control><Shift>a"},
        {"Next order", "r"},
        {"Next kind of group", "t"},
        {"Move the ticked files away", "Delete"},
        {"Undo", "<Control>z"}}},
      {"Comparing",
       {{"Side by side", "s"},
        {"Flick between the two", "f"},
        {"Show where they differ", "d"},
        {"Zoom to 100%, or fit", "z"},
        {"Zoom in or out", "plus minus"},
        {"Pan, with any arrow", "<Shift>Right"},
        {"Pin the file on the left", "p"},
        {"Show or hide the facts", "i"}}},
      {"Folders",
       {{"List the folders, or the groups", "o g"},
        {"Fold or unfold it", "Left Right"},
        {"Tick what can go there, or untick", "space"},
        {"Tick every copy there", "<Shift>space"},
        {"Protect it", "l"},
        {"Show only its groups", "Return"},
        {"Show all folders’ groups", "BackSpace"}}},
      {"Window",
       {{"Duplicates", "<Control>d"},
        {"Series", "<Control>b"},
        {"Check a card", "<Control>k"},
        {"Look in a folder", "<Control><Shift>f"},
        {"Watch a folder", "<Control><Shift>o"},
        {"Refresh", "F5"},
        {"Close", "<Control>w"}}}};

  // Two groups side by side fill a small screen.
  constexpr std::array kSections = {"Searching", "Reviewing", "Folders and Window"};
  constexpr const char* kChild =
      R"(<child><object class="{}"><property name="title">{}</property>)";
  std::string markup = R"(<interface><object class="GtkShortcutsWindow" id="shortcuts">
    <property name="modal">1</property>)";
  for (std::size_t section = 0; section < kSections.size(); ++section) {
    markup += fmt::format(kChild, "GtkShortcutsSection", kSections[section]);
    markup += fmt::format(R"(<property name="section-name">{}</property>
      <property name="max-height">12</property>)",
                          kSections[section]);
    for (const auto& [heading, shortcuts] : std::span(groups).subspan(2 * section, 2)) {
      markup += fmt::format(kChild, "GtkShortcutsGroup", heading);
      for (const auto& [title, keys] : shortcuts) {
        markup += fmt::format(kChild, "GtkShortcutsShortcut", title);
        markup += fmt::format(R"(<property name="accelerator">{}</property></object></child>)",
                              OwnedText(g_markup_escape_text(keys, -1)).get());
      }
      markup += "</object></child>";
    }
    markup += "</object></child>";
  }
  return markup + "</object></interface>";
}

}  // namespace

void show_shortcuts(GtkWindow* parent, bool is_reviewing) {
  const Owned<GtkBuilder> builder(gtk_builder_new_from_string(shortcuts_markup().c_str(), -1));
  auto* shortcuts = GTK_WINDOW(gtk_builder_get_object(builder.get(), "shortcuts"));
  gtk_window_set_transient_for(shortcuts, parent);
  g_object_set(shortcuts, "section-name", is_reviewing ? "Reviewing" : "Searching", nullptr);
  gtk_window_present(shortcuts);
}

}  // namespace akin::window
