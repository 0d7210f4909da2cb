#pragma once

#include <gtk/gtk.h>

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>

/// The little that GTK's C interface needs to be safe and short in C++.
namespace akin::window {

template <auto kRelease>
struct Release {
  template <typename T>
  void operator()(T* pointer) const {
    kRelease(pointer);
  }
};

/// One reference to a GObject.
template <typename T>
using Owned = std::unique_ptr<T, Release<g_object_unref>>;

using OwnedText = std::unique_ptr<char, Release<g_free>>;
using OwnedBytes = std::unique_ptr<GBytes, Release<g_bytes_unref>>;

template <typename T>
Owned<T> share(T* object) {
  return Owned<T>(static_cast<T*>(g_object_ref(object)));
}

/// Receives a GError.
class Failure {
 public:
  Failure() = default;
  Failure(const Failure&) = delete;
  Failure& operator=(const Failure&) = delete;
  ~Failure() { g_clear_error(&error_); }

  GError** out() { return &error_; }
  explicit operator bool() const { return error_ != nullptr; }
  std::string message() const { return error_->message; }

 private:
  GError* error_ = nullptr;
};

template <typename Result, typename... Arguments>
void connect_function(gpointer object, const char* signal,
                      std::function<Result(Arguments...)> handler) {
  using Handler = decltype(handler);
  const auto call = +[](Handler* held, Arguments... arguments) { return (*held)(arguments...); };
  const auto release = +[](gpointer held, GClosure*) { delete static_cast<Handler*>(held); };
  g_signal_connect_data(object, signal, G_CALLBACK(call), new Handler(std::move(handler)), release,
                        G_CONNECT_SWAPPED);
}

/// The handler takes the signal's arguments, or the first few, without the object that sends it.
template <typename Handler>
void connect(gpointer object, const char* signal, Handler handler) {
  connect_function(object, signal, std::function(std::move(handler)));
}

/// Runs a function on the main thread, before the next frame is drawn. Any thread may call this.
void on_main_thread(std::function<void()> function);

/// Runs a function once, later, on the main thread. Starting it again or destroying it calls that
/// off.
class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { stop(); }

  void start(std::chrono::milliseconds delay, std::function<void()> function);
  void stop() { g_clear_handle_id(&source_, g_source_remove); }

 private:
  guint source_ = 0;
  std::function<void()> function_;
};

/// For GIO's asynchronous calls: pass `call_completion` and `completion(...)` as their last two.
gpointer completion(std::function<void(GAsyncResult*)> function);
void call_completion(GObject* source, GAsyncResult* result, gpointer function);

/// Gives a widget the classes that style.css knows it by, and returns it.
GtkWidget* styled(GtkWidget* widget, std::initializer_list<const char*> classes);
void set_class(GtkWidget* widget, const char* name, bool is_set);

GtkWidget* box(GtkOrientation orientation, int spacing, std::initializer_list<GtkWidget*> children);

/// One line of plain text, which is shortened to fit whatever room it gets.
GtkWidget* line_label(const std::string& text, PangoEllipsizeMode shortening,
                      std::initializer_list<const char*> classes = {});

/// Any bytes.
void set_text(GtkWidget* label, const std::string& text);

/// Shows a button as the one that is chosen, or not.
void set_pressed(GtkWidget* button, bool is_pressed);

/// A check box that only asks for a change, which set_tick() then makes.
GtkWidget* tick_box(std::function<void()> on_toggle);
/// Nothing for partly ticked.
void set_tick(GtkWidget* box, std::optional<bool> is_ticked);

void remove_children(GtkWidget* box);

GtkWindow* window_of(GtkWidget* widget);

}  // namespace akin::window
