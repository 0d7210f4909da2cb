#pragma once

#include <functional>
#include <map>
#include <string>

#include "client/desktop/window/gtk.hpp"

namespace akin::window {

/// What a user can do while one widget is shown. Each action has one label and one key, which its
/// buttons and menu items share.
class Actions {
 public:
  /// With a local `scope`, the keys work only while the focus is in the widget, and come before the
  /// window's own use of them.
  Actions(GtkWidget* widget, std::string prefix,
          GtkShortcutScope scope = GTK_SHORTCUT_SCOPE_GLOBAL);

  /// `keys` is as gtk_shortcut_trigger_parse_string() takes it: "<Control>o|F3", or empty.
  void add(const std::string& name, const std::string& label, const std::string& keys,
           std::function<void()> function);
  /// Lets buttons and menus outside the widget, but within this one, use the actions too.
  void lend_to(GtkWidget* widget) const;
  void enable(const std::string& name, bool is_enabled);

  /// With the label, or else with the icon.
  GtkWidget* button(const std::string& name, const char* icon = nullptr) const;
  Owned<GMenuModel> menu(std::initializer_list<std::initializer_list<const char*>> sections) const;

 private:
  struct Action {
    Owned<GSimpleAction> action;
    std::string label;
    /// The first of its keys.
    std::string key;
  };

  std::string prefix_;
  Owned<GSimpleActionGroup> group_;
  GtkEventController* shortcuts_;
  std::map<std::string, Action> actions_;
};

}  // namespace akin::window
