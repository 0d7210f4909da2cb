// How a Stage answers the pointer and the fingers.

#include "client/desktop/window/review/stage.hpp"

namespace akin::window {
namespace {

/// For one notch of a wheel. A touchpad counts pixels, and about this many make a notch.
constexpr double kWheelZoom = 1.25;
constexpr double kPixelsANotch = 30;

}  // namespace

void Stage::listen(GtkWidget* area, std::size_t pane) {
  GtkGesture* clicks = gtk_gesture_click_new();
  connect(clicks, "pressed", [this, pane](int presses, double x, double y) {
    gtk_widget_grab_focus(root_);
    if (presses == 2 && mode_ != Mode::kFlick) {
      viewport_.is_fitted() ? magnify(1, Point{x, y}) : fit();
    } else if (mode_ == Mode::kSideBySide) {
      listeners_.on_click(pane);
    }
  });

  GtkGesture* drags = gtk_gesture_drag_new();
  connect(drags, "drag-begin", [this] { dragged_ = {}; });
  connect(drags, "drag-update", [this, area](double x, double y) {
    const Point before = std::exchange(dragged_, {x, y});
    pan({(before.x - x) / gtk_widget_get_width(area),
         (before.y - y) / gtk_widget_get_height(area)});
  });
  connect(drags, "drag-end", [this](double x, double y) {
    if (mode_ == Mode::kFlick && std::hypot(x, y) < 2) {
      listeners_.on_click(1 - front_);
    }
  });

  GtkEventController* motion = gtk_event_controller_motion_new();
  connect(motion, "motion", [this](double x, double y) { pointer_ = {x, y}; });

  GtkEventController* wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  connect(wheel, "scroll", [this, wheel](double /*across*/, double down) {
    const bool counts_notches = gtk_event_controller_scroll_get_unit(
                                    GTK_EVENT_CONTROLLER_SCROLL(wheel)) == GDK_SCROLL_UNIT_WHEEL;
    const double notches = counts_notches ? down : down / kPixelsANotch;
    magnify(viewport_.magnification() * std::pow(kWheelZoom, -notches), pointer_);
    return gboolean{TRUE};
  });

  GtkGesture* pinch = gtk_gesture_zoom_new();
  connect(pinch, "begin", [this] { pinch_start_ = viewport_.magnification(); });
  connect(pinch, "scale-changed", [this, pinch](double scale) {
    Point middle;
    gtk_gesture_get_bounding_box_center(pinch, &middle.x, &middle.y);
    magnify(pinch_start_ * scale, middle);
  });

  for (GtkEventController* controller : {GTK_EVENT_CONTROLLER(clicks), GTK_EVENT_CONTROLLER(drags),
                                         motion, wheel, GTK_EVENT_CONTROLLER(pinch)}) {
    gtk_widget_add_controller(area, controller);
  }
}

}  // namespace akin::window
