// The keys and the buttons of a ComparisonPanel.

#include <fmt/format.h>

#include "client/desktop/window/review/comparison.hpp"

namespace akin::window {
namespace {

using Mode = Stage::Mode;

constexpr std::array<const char*, 3> kModeActions = {"beside", "flick", "difference"};
constexpr double kKeyZoom = 1.41421356237;
/// Of a pane.
constexpr double kKeyPan = 0.25;

}  // namespace

void ComparisonPanel::add_keys(Actions& keys) {
  keys.add("pin", "Pin on the Left", "p", [this] {
    if (cursor_ != shown_[0]) {
      shown_ = {cursor_, shown_[0]};
      show();
    }
  });
  keys.add("facts", "Show or Hide the Facts", "i", [this] {
    gtk_widget_set_visible(facts_.widget(), gtk_widget_get_visible(facts_.widget()) == 0);
  });

  keys.add("beside", "Side by Side", "s", [this] { stage_.set_mode(Mode::kSideBySide); });
  keys.add("flick", "Flick", "f", [this] {
    stage_.mode() == Mode::kFlick ? move_cursor(shown_[cursor_ == shown_[0] ? 1 : 0])
                                  : stage_.set_mode(Mode::kFlick);
    show_tools();
  });
  keys.add("difference", "Difference", "d", [this] { stage_.set_mode(Mode::kDifference); });

  keys.add("actual", "Zoom to 100%, or Fit", "z",
           [this] { stage_.viewport().is_fitted() ? stage_.magnify(1) : stage_.fit(); });
  keys.add("zoom-in", "Zoom In", "plus|equal|KP_Add",
           [this] { stage_.magnify(stage_.viewport().magnification() * kKeyZoom); });
  keys.add("zoom-out", "Zoom Out", "minus|KP_Subtract",
           [this] { stage_.magnify(stage_.viewport().magnification() / kKeyZoom); });
  for (const auto& [key, by] : {std::pair<std::string, Point>("Left", {-kKeyPan, 0}),
                                {"Right", {kKeyPan, 0}},
                                {"Up", {0, -kKeyPan}},
                                {"Down", {0, kKeyPan}}}) {
    keys.add("pan-" + key, "", "<Shift>" + key, [this, by = by] { stage_.pan(by); });
  }
}

GtkWidget* ComparisonPanel::make_tools(const Actions& keys) {
  GtkWidget* modes = styled(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0), {"linked"});
  for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
    modes_[mode] = keys.button(kModeActions[mode]);
    gtk_box_append(GTK_BOX(modes), modes_[mode]);
  }
  zoom_ = styled(keys.button("actual"), {"zoom"});
  place_ = line_label("", PANGO_ELLIPSIZE_NONE, {"name", "place"});
  gtk_widget_set_hexpand(place_, TRUE);

  GtkWidget* tools = box(GTK_ORIENTATION_HORIZONTAL, 8, {place_, modes, zoom_});
  show_tools();
  return styled(tools, {"tools"});
}

void ComparisonPanel::show_tools() {
  for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
    set_pressed(modes_[mode], static_cast<Mode>(mode) == stage_.mode());
  }
  const Viewport& viewport = stage_.viewport();
  set_text(gtk_button_get_child(GTK_BUTTON(zoom_)),
           viewport.is_fitted() ? "1:1" : fmt::format("{:.0f}%", 100 * viewport.magnification()));
  set_pressed(zoom_, !viewport.is_fitted());
}

}  // namespace akin::window
