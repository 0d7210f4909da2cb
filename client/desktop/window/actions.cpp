#include "client/desktop/window/actions.hpp"

namespace akin::window {

Actions::Actions(GtkWidget* widget, std::string prefix, GtkShortcutScope scope)
    : prefix_(std::move(prefix)),
      group_(g_simple_action_group_new()),
      shortcuts_(gtk_shortcut_controller_new()) {
  lend_to(widget);
  gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(shortcuts_), scope);
  gtk_widget_add_controller(widget, shortcuts_);
}

void Actions::add(const std::string& name, const std::string& label, const std::string& keys,
                  std::function<void()> function) {
  GSimpleAction* action = g_simple_action_new(name.c_str(), nullptr);
  actions_[name] = {Owned<GSimpleAction>(action), label, keys.substr(0, keys.find('|'))};
  connect(action, "activate", std::move(function));
  g_action_map_add_action(G_ACTION_MAP(group_.get()), G_ACTION(action));

  if (!keys.empty()) {
    const auto activate = [](GtkWidget*, GVariant*, gpointer target) -> gboolean {
      g_action_activate(G_ACTION(target), nullptr);
      return TRUE;
    };
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(shortcuts_),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys.c_str()),
                         gtk_callback_action_new(activate, action, nullptr)));
  }
}

void Actions::lend_to(GtkWidget* widget) const {
  gtk_widget_insert_action_group(widget, prefix_.c_str(), G_ACTION_GROUP(group_.get()));
}

void Actions::enable(const std::string& name, bool is_enabled) {
  g_simple_action_set_enabled(actions_.at(name).action.get(), is_enabled);
}

GtkWidget* Actions::button(const std::string& name, const char* icon) const {
  const Action& action = actions_.at(name);
  GtkWidget* button = icon == nullptr ? gtk_button_new_with_label(action.label.c_str())
                                      : gtk_button_new_from_icon_name(icon);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), (prefix_ + "." + name).c_str());
  gtk_widget_set_focus_on_click(button, FALSE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 action.label.c_str(), -1);

  std::string tip = action.label;
  guint key = 0;
  GdkModifierType modifiers = {};
  if (gtk_accelerator_parse(action.key.c_str(), &key, &modifiers) != 0 && key != 0) {
    tip.append(" (").append(OwnedText(gtk_accelerator_get_label(key, modifiers)).get()).append(")");
  }
  gtk_widget_set_tooltip_text(button, tip.c_str());
  return button;
}

Owned<GMenuModel> Actions::menu(
    std::initializer_list<std::initializer_list<const char*>> sections) const {
  GMenu* menu = g_menu_new();
  for (const auto& names : sections) {
    const Owned<GMenu> section(g_menu_new());
    for (const char* name : names) {
      const Action& action = actions_.at(name);
      const Owned<GMenuItem> item(
          g_menu_item_new(action.label.c_str(), (prefix_ + "." + name).c_str()));
      if (!action.key.empty()) {
        g_menu_item_set_attribute(item.get(), "accel", "s", action.key.c_str());
      }
      g_menu_append_item(section.get(), item.get());
    }
    g_menu_append_section(menu, nullptr, G_MENU_MODEL(section.get()));
  }
  return Owned<GMenuModel>(G_MENU_MODEL(menu));
}

}  // namespace akin::window
