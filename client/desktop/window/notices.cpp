#include "client/desktop/window/notices.hpp"

#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kMessageIconSide = 96;
constexpr int kMessageColumns = 56;

GtkWidget* paragraph(const std::string& text) {
  GtkWidget* label = gtk_label_new(sentence(text).c_str());
  gtk_label_set_wrap(GTK_LABEL(label), TRUE);
  gtk_label_set_wrap_mode(GTK_LABEL(label), PANGO_WRAP_WORD_CHAR);
  return label;
}

GtkWidget* make_button(const Button& button) {
  GtkWidget* widget = gtk_button_new_with_label(printable(button.label).c_str());
  gtk_widget_set_valign(widget, GTK_ALIGN_CENTER);
  // Later, since most buttons remove themselves.
  connect(widget, "clicked", [on_click = button.on_click] { on_main_thread(on_click); });
  return widget;
}

}  // namespace

std::string sentence(const std::string& text) {
  std::string shown = printable(text);
  if (!shown.empty() && shown.substr(0, shown.find(' ')).find_first_of("./") == std::string::npos) {
    shown[0] = g_ascii_toupper(shown[0]);
  }
  return shown;
}

Banner::Banner(const Actions* actions)
    : actions_(actions), root_(styled(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8), {"banner"})) {
  gtk_widget_hide(root_);
}

void Banner::show(const std::string& text, bool is_problem, const std::optional<Button>& button) {
  GtkWidget* label = paragraph(text);
  gtk_label_set_xalign(GTK_LABEL(label), 0);
  gtk_widget_set_hexpand(label, TRUE);

  // In a box of their own: beside a label that wraps, GTK 4.8 gives these two heights at once.
  GtkWidget* buttons = box(GTK_ORIENTATION_HORIZONTAL, 8, {});
  gtk_widget_set_valign(buttons, GTK_ALIGN_CENTER);
  if (button) {
    gtk_box_append(GTK_BOX(buttons), make_button(*button));
  }
  if (actions_ != nullptr) {
    gtk_box_append(GTK_BOX(buttons),
                   styled(actions_->button("dismiss", "window-close-symbolic"), {"flat"}));
  }

  remove_children(root_);
  gtk_box_append(GTK_BOX(root_), label);
  gtk_box_append(GTK_BOX(root_), buttons);

  set_class(root_, "problem", is_problem);
  gtk_widget_show(root_);
}

Message::Message() : root_(styled(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12), {"message"})) {
  gtk_widget_set_halign(root_, GTK_ALIGN_CENTER);
  gtk_widget_set_valign(root_, GTK_ALIGN_CENTER);
}

void Message::show(const char* icon, const std::string& heading, const std::string& text,
                   const std::vector<Button>& buttons) {
  GtkWidget* image = styled(gtk_image_new_from_icon_name(icon), {"dim-label"});
  gtk_image_set_pixel_size(GTK_IMAGE(image), kMessageIconSide);
  GtkWidget* explanation = paragraph(text);
  gtk_label_set_max_width_chars(GTK_LABEL(explanation), kMessageColumns);
  gtk_label_set_justify(GTK_LABEL(explanation), GTK_JUSTIFY_CENTER);

  GtkWidget* choices = styled(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8), {"choices"});
  gtk_widget_set_halign(choices, GTK_ALIGN_CENTER);
  for (const Button& button : buttons) {
    gtk_box_append(GTK_BOX(choices), make_button(button));
  }
  first_choice_ = gtk_widget_get_first_child(choices);
  if (first_choice_ != nullptr) {
    gtk_widget_add_css_class(first_choice_, "suggested-action");
  }

  remove_children(root_);
  for (GtkWidget* part :
       {image, styled(gtk_label_new(heading.c_str()), {"title-1"}), explanation, choices}) {
    gtk_box_append(GTK_BOX(root_), part);
  }
}

}  // namespace akin::window
