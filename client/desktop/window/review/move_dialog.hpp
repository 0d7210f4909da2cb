#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/desktop/window/gtk.hpp"
#include "client/tidy/plan.hpp"

/// The dialogs around a move.
namespace akin::window {

struct Proposal {
  tidy::Plan plan;
  /// A sentence for each file of the plan that is not redundant.
  std::vector<std::string> losses;
  /// Ticked files of the groups that the filters hide.
  std::uint64_t hidden = 0;
};

Proposal propose(const std::vector<tidy::Choice>& choices, std::uint64_t hidden);

/// Sums it up by folder, and asks. `on_accept` gets the folder to move to, or nothing for the
/// trash.
void ask_to_move(GtkWidget* parent, const Proposal& proposal,
                 std::function<void(std::optional<Path>)> on_accept);

void ask_to_put_back(GtkWidget* parent, const std::string& what, std::function<void()> on_accept);

void list_problems(GtkWidget* parent, const std::vector<tidy::Problem>& problems);

}  // namespace akin::window
