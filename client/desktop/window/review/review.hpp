#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "client/desktop/window/review/ticks.hpp"

namespace akin::window {

struct TickCount {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  /// Those that are not proved redundant to a file that stays.
  std::uint64_t unproved = 0;
};

/// A group under review.
struct ReviewedGroup {
  Group group;
  Ticks ticks;
  TickCount ticked;
  /// Whether the user has said that it is not to be offered again.
  bool is_kept = false;
  /// When its first file was taken or else changed, as "2019-05-27T14:30:02". Empty until it is
  /// known.
  std::string date = {};
};

enum class Order : std::uint8_t { kSpace, kNewest, kOldest, kPath };

/// Which groups are shown, and in what order.
struct Arrangement {
  Order order = Order::kSpace;
  std::function<bool(const ReviewedGroup&)> is_of_kind = [](const ReviewedGroup& /*any*/) {
    return true;
  };
  /// A group is shown if it has a file there.
  Below below;
};

/// The groups with their ticks, and the user's place among them. It knows no widget.
class Review {
 public:
  Review() = default;
  /// Each group has two files or more.
  Review(std::vector<Group> groups, StateLog state);

  std::span<const ReviewedGroup> groups() const { return groups_; }
  StateLog& state() { return state_; }

  /// The cursor stays on its group if that is still shown, and else goes to the top.
  void arrange(Arrangement arrangement);
  /// Both give indexes into groups(), in order: of those of the kind asked for, and of those among
  /// them that are in the folder too.
  std::span<const std::size_t> of_kind() const { return of_kind_; }
  std::span<const std::size_t> shown() const { return shown_; }

  /// Among those shown.
  std::size_t position() const { return position_; }
  void go_to(std::size_t position);
  /// Null if none is shown.
  const ReviewedGroup* current() const {
    return shown_.empty() ? nullptr : &groups_[shown_[position_]];
  }
  /// Names the current group, and finds it again in another review.
  std::string bookmark() const;
  void go_to_bookmark(std::string_view bookmark);

  /// False, with nothing changed, unless the ticks are_allowed().
  bool set_ticks(std::size_t index, Ticks ticks);
  /// A group that is kept has no ticks.
  void set_kept(std::size_t index, bool is_kept);
  /// One for each of groups().
  void set_dates(std::vector<std::string> dates);

  /// Of the groups that are shown, or of all.
  TickCount ticked() const;
  TickCount ticked_anywhere() const;
  /// One for each of groups(). Nothing is unwanted in a group that is not shown.
  std::vector<tidy::Choice> choices() const;

  /// Takes out files that have been moved, and the groups that have only one left.
  void remove(const std::function<bool(const Match&)>& is_gone);

 private:
  StateLog state_;
  std::vector<ReviewedGroup> groups_;
  Arrangement arrangement_;
  std::vector<std::size_t> of_kind_;
  std::vector<std::size_t> shown_;
  std::size_t position_ = 0;
};

}  // namespace akin::window
