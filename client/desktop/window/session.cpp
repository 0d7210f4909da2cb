#include "client/desktop/window/session.hpp"

#include <array>

#include "client/text/file_uri.hpp"

namespace akin::window {
namespace {

using OwnedVariant = std::unique_ptr<GVariant, Release<g_variant_unref>>;

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kAppearance = "org.freedesktop.appearance";
constexpr guint32 kPrefersDark = 1;

/// Null where there is none. Held for the life of the process, as its subscriptions are.
GDBusConnection* session_bus() {
  static GDBusConnection* const bus = g_bus_get_sync(G_BUS_TYPE_SESSION, nullptr, nullptr);
  return bus;
}

void apply_colour_scheme(GAsyncResult* result) {
  OwnedVariant value(g_dbus_connection_call_finish(session_bus(), result, nullptr));
  if (!value) {
    return;
  }
  // The number comes inside a tuple and one or two variants, depending on the portal.
  while (g_variant_is_container(value.get()) != 0 && g_variant_n_children(value.get()) > 0) {
    value.reset(g_variant_get_child_value(value.get(), 0));
  }
  if (g_variant_is_of_type(value.get(), G_VARIANT_TYPE_UINT32) == 0) {
    return;
  }

  // With no preference, 0, the user's GTK settings stand.
  const guint32 scheme = g_variant_get_uint32(value.get());
  constexpr const char* kSetting = "gtk-application-prefer-dark-theme";
  scheme == 0 ? gtk_settings_reset_property(gtk_settings_get_default(), kSetting)
              : g_object_set(gtk_settings_get_default(), kSetting,
                             static_cast<gboolean>(scheme == kPrefersDark), nullptr);
}

void read_colour_scheme() {
  g_dbus_connection_call(session_bus(), kPortal, kPortalPath, kPortalSettings, "Read",
                         g_variant_new("(ss)", kAppearance, "color-scheme"), nullptr,
                         G_DBUS_CALL_FLAGS_NONE, -1, nullptr, call_completion,
                         completion(apply_colour_scheme));
}

}  // namespace

void open_file(GtkWidget* widget, const Path& path, OnProblem on_problem) {
  const Owned<GdkAppLaunchContext> context(
      gdk_display_get_app_launch_context(gtk_widget_get_display(widget)));
  g_app_info_launch_default_for_uri_async(
      file_uri(path).c_str(), G_APP_LAUNCH_CONTEXT(context.get()), nullptr, call_completion,
      completion([path, on_problem = std::move(on_problem)](GAsyncResult* result) {
        Failure failure;
        if (g_app_info_launch_default_for_uri_finish(result, failure.out()) == 0) {
          on_problem("Cannot open " + path.filename().native() + ": " + failure.message());
        }
      }));
}

void show_in_folder(GtkWidget* widget, const Path& path, OnProblem on_problem) {
  if (session_bus() == nullptr) {
    open_file(widget, path.parent_path(), std::move(on_problem));
    return;
  }

  const std::string uri = file_uri(path);
  const std::array<const char*, 2> uris = {uri.c_str(), nullptr};
  g_dbus_connection_call(
      session_bus(), "org.freedesktop.FileManager1", "/org/freedesktop/FileManager1",
      "org.freedesktop.FileManager1", "ShowItems", g_variant_new("(^ass)", uris.data(), ""),
      nullptr, G_DBUS_CALL_FLAGS_NONE, -1, nullptr, call_completion,
      completion([widget, path, on_problem = std::move(on_problem)](GAsyncResult* result) {
        if (!OwnedVariant(g_dbus_connection_call_finish(session_bus(), result, nullptr))) {
          open_file(widget, path.parent_path(), on_problem);
        }
      }));
}

void follow_colour_scheme() {
  if (session_bus() == nullptr) {
    return;
  }
  g_dbus_connection_signal_subscribe(
      session_bus(), kPortal, kPortalSettings, "SettingChanged", kPortalPath, kAppearance,
      G_DBUS_SIGNAL_FLAGS_NONE,
      [](GDBusConnection*, const char*, const char*, const char*, const char*, GVariant*,
         gpointer) { read_colour_scheme(); },
      nullptr, nullptr);
  read_colour_scheme();
}

}  // namespace akin::window
