#include "client/desktop/window/gtk.hpp"

#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// Under this name a check box holds something while the program, and not the user, changes it.
constexpr const char* kIsBeingSet = "akin-is-being-set";

}  // namespace

void on_main_thread(std::function<void()> function) {
  using Function = decltype(function);
  g_idle_add_full(
      G_PRIORITY_HIGH_IDLE,
      [](gpointer held) {
        (*static_cast<Function*>(held))();
        return G_SOURCE_REMOVE;
      },
      new Function(std::move(function)),
      [](gpointer held) { delete static_cast<Function*>(held); });
}

void Timer::start(std::chrono::milliseconds delay, std::function<void()> function) {
  stop();
  function_ = std::move(function);
  const auto ring = [](gpointer held) {
    auto& timer = *static_cast<Timer*>(held);
    timer.source_ = 0;
    std::exchange(timer.function_, {})();
  };
  source_ = g_timeout_add_once(static_cast<guint>(delay.count()), ring, this);
}

gpointer completion(std::function<void(GAsyncResult*)> function) {
  return new std::function(std::move(function));
}

void call_completion(GObject* /*source*/, GAsyncResult* result, gpointer function) {
  using Function = std::function<void(GAsyncResult*)>;
  const std::unique_ptr<Function> held(static_cast<Function*>(function));
  (*held)(result);
}

GtkWidget* styled(GtkWidget* widget, std::initializer_list<const char*> classes) {
  for (const char* name : classes) {
    gtk_widget_add_css_class(widget, name);
  }
  return widget;
}

void set_class(GtkWidget* widget, const char* name, bool is_set) {
  is_set ? gtk_widget_add_css_class(widget, name) : gtk_widget_remove_css_class(widget, name);
}

GtkWidget* box(GtkOrientation orientation, int spacing,
               std::initializer_list<GtkWidget*> children) {
  GtkWidget* widget = gtk_box_new(orientation, spacing);
  for (GtkWidget* child : children) {
    gtk_box_append(GTK_BOX(widget), child);
  }
  return widget;
}

GtkWidget* line_label(const std::string& text, PangoEllipsizeMode shortening,
                      std::initializer_list<const char*> classes) {
  GtkWidget* label = gtk_label_new(text.c_str());
  gtk_label_set_ellipsize(GTK_LABEL(label), shortening);
  gtk_label_set_xalign(GTK_LABEL(label), 0);
  return styled(label, classes);
}

void set_text(GtkWidget* label, const std::string& text) {
  // Even the same text would have the window laid out again.
  if (const std::string shown = printable(text); shown != gtk_label_get_text(GTK_LABEL(label))) {
    gtk_label_set_text(GTK_LABEL(label), shown.c_str());
  }
}

void set_pressed(GtkWidget* button, bool is_pressed) {
  is_pressed ? gtk_widget_set_state_flags(button, GTK_STATE_FLAG_CHECKED, FALSE)
             : gtk_widget_unset_state_flags(button, GTK_STATE_FLAG_CHECKED);
  gtk_accessible_update_state(
      GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_STATE_PRESSED,
      is_pressed ? GTK_ACCESSIBLE_TRISTATE_TRUE : GTK_ACCESSIBLE_TRISTATE_FALSE, -1);
}

GtkWidget* tick_box(std::function<void()> on_toggle) {
  GtkWidget* box = gtk_check_button_new();
  gtk_widget_set_focusable(box, FALSE);
  connect(box, "toggled", [box, on_toggle = std::move(on_toggle)] {
    if (g_object_get_data(G_OBJECT(box), kIsBeingSet) == nullptr) {
      on_toggle();
    }
  });
  return box;
}

void set_tick(GtkWidget* box, std::optional<bool> is_ticked) {
  g_object_set_data(G_OBJECT(box), kIsBeingSet, box);
  gtk_check_button_set_inconsistent(GTK_CHECK_BUTTON(box), !is_ticked.has_value());
  gtk_check_button_set_active(GTK_CHECK_BUTTON(box), is_ticked.value_or(false));
  g_object_set_data(G_OBJECT(box), kIsBeingSet, nullptr);
}

void remove_children(GtkWidget* box) {
  while (GtkWidget* child = gtk_widget_get_first_child(box)) {
    gtk_box_remove(GTK_BOX(box), child);
  }
}

GtkWindow* window_of(GtkWidget* widget) {
  return GTK_WINDOW(gtk_widget_get_root(widget));
}

}  // namespace akin::window
