#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/window/actions.hpp"

/// The two ways in which a view says something. Their text may be any bytes.
namespace akin::window {

struct Button {
  std::string label;
  std::function<void()> on_click;
};

/// Printable, and with a capital: the daemon's reasons start in lower case, to follow "akin: ".
std::string sentence(const std::string& text);

/// A strip above the results, hidden at first.
class Banner {
 public:
  /// With `actions`, which must have "dismiss" by the first show(), it has a button for that.
  explicit Banner(const Actions* actions);

  GtkWidget* widget() const { return root_; }
  void show(const std::string& text, bool is_problem, const std::optional<Button>& button);

 private:
  const Actions* actions_;
  GtkWidget* root_;
};

/// A page in place of the results.
class Message {
 public:
  Message();

  GtkWidget* widget() const { return root_; }
  /// Null if it has no button.
  GtkWidget* first_choice() const { return first_choice_; }

  void show(const char* icon, const std::string& heading, const std::string& text,
            const std::vector<Button>& buttons);

 private:
  GtkWidget* root_;
  GtkWidget* first_choice_ = nullptr;
};

}  // namespace akin::window
