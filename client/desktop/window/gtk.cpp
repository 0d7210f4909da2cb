#include "client/desktop/window/gtk.hpp"

namespace akin::window {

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

void remove_children(GtkWidget* box) {
  while (GtkWidget* child = gtk_widget_get_first_child(box)) {
    gtk_box_remove(GTK_BOX(box), child);
  }
}

GtkWindow* window_of(GtkWidget* widget) {
  return GTK_WINDOW(gtk_widget_get_root(widget));
}

}  // namespace akin::window
