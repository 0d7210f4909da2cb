// How a DuplicatesView moves the marked files to the trash, and back.

#include <algorithm>
#include <set>

#include "client/desktop/window/duplicates_view.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// More would make a dialog too tall to be read.
constexpr std::size_t kMostLossesShown = 5;

std::string confirmation_remark(const std::vector<tidy::Choice>& plans) {
  std::uint64_t losses = 0;
  std::string list;
  for (const tidy::Choice& plan : plans) {
    for (const Match& file : plan.unwanted) {
      const std::optional<std::string> loss = tidy::loss_of(file, plan);
      if (loss && ++losses <= kMostLossesShown) {
        list += "\n• " + printable(*loss);
      }
    }
  }

  std::string remark =
      losses == 0 ? "The files that stay hold all that these do."
                  : "Something may be lost with " + count_phrase(losses, "file") + ":" + list;
  if (losses > kMostLossesShown) {
    remark += "\n• and " + number_phrase(losses - kMostLossesShown) + " more";
  }
  return remark + "\n\nAt least one file of each group stays, and you can undo this.";
}

}  // namespace

void DuplicatesView::warn_of_losses(const std::set<std::size_t>& chosen) {
  const std::vector<Card>& cards = view_.gallery().cards();
  const std::vector<tidy::Choice> choices = plans();
  std::vector<std::string> losses;
  for (const std::size_t card : chosen) {
    const std::size_t group = group_of(card);
    const std::size_t first = first_cards_[group];
    const auto loss = tidy::loss_of(groups_[group].files[card - first], choices[group]);
    if (loss && cards[card].is_checked == true) {
      losses.push_back(*loss);
    }
  }

  if (losses.size() == 1) {
    warn("Something may be lost: " + losses[0]);
  } else if (!losses.empty()) {
    warn("Something may be lost with " + count_phrase(losses.size(), "file") + ". For one, " +
         losses[0]);
  }
}

std::vector<tidy::Choice> DuplicatesView::plans() {
  std::vector<tidy::Choice> chosen;
  auto card = view_.gallery().cards().begin();
  for (const Group& group : groups_) {
    tidy::Choice plan;
    for (const Match& file : group.files) {
      if (!card->is_gone) {
        (card->is_checked == true ? plan.unwanted : plan.kept).push_back(file);
      }
      ++card;
    }
    chosen.push_back(std::move(plan));
  }
  return chosen;
}

void DuplicatesView::confirm_trash() {
  const std::vector<tidy::Choice> chosen = plans();
  std::uint64_t files = 0;
  for (const tidy::Choice& plan : chosen) {
    files += plan.unwanted.size();
  }

  const std::string question = "Move " + count_phrase(files, "marked file") + " to the trash?";
  GtkWidget* dialog =
      gtk_message_dialog_new(window_of(view_.widget()), GTK_DIALOG_MODAL, GTK_MESSAGE_QUESTION,
                             GTK_BUTTONS_CANCEL, "%s", question.c_str());
  const std::string remark = confirmation_remark(chosen);
  gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", remark.c_str());
  styled(gtk_dialog_add_button(GTK_DIALOG(dialog), "_Move to Trash", GTK_RESPONSE_ACCEPT),
         {"destructive-action"});
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_CANCEL);

  connect(dialog, "response", [this, dialog, chosen](int response) {
    if (response == GTK_RESPONSE_ACCEPT) {
      const auto move = [chosen](const OnProgress& on_progress) {
        const tidy::Plan plan = tidy::make_plan(chosen);
        tidy::Report report = tidy::carry_out(plan, {}, {on_progress});
        report.problems.insert(report.problems.end(), plan.left.begin(), plan.left.end());
        return report;
      };
      move_files(move, /*is_to_trash=*/true);
    }
    gtk_window_destroy(GTK_WINDOW(dialog));
  });
  gtk_window_present(GTK_WINDOW(dialog));
}

void DuplicatesView::undo() {
  if (!undoable_.empty() && !is_moving_) {
    undoable_.pop_back();
    const auto move = [](const OnProgress& on_progress) {
      return tidy::undo({on_progress}).value_or(tidy::Report());
    };
    move_files(move, /*is_to_trash=*/false);
  }
}

void DuplicatesView::move_files(std::function<tidy::Report(const OnProgress&)> move,
                                bool is_to_trash) {
  is_moving_ = true;
  is_warning_ = false;
  view_.show_banner(is_to_trash ? "Checking the files and moving them…" : "Restoring…", false);
  update();
  mover_.run(
      [this, move = std::move(move), is_to_trash](Worker& worker) {
        const tidy::Report report = move([&](const Progress& progress) {
          worker.post([this, progress] { view_.show_progress(progress); });
        });
        worker.post([this, report, is_to_trash] { show_moved(report, is_to_trash); });
      },
      [this, is_to_trash](const std::string& reason) {
        show_moved({.moved = {}, .problems = {{{}, reason}}}, is_to_trash);
      });
}

void DuplicatesView::show_moved(const tidy::Report& report, bool is_to_trash) {
  std::set<Path> moved;
  for (const tidy::Move& file : report.moved) {
    moved.insert(file.from);
  }
  for (Card& card : view_.gallery().cards()) {
    if (moved.contains(card.file.path)) {
      card.is_gone = is_to_trash;
      card.is_checked = is_to_trash ? std::nullopt : std::optional(false);
    }
  }

  std::optional<Button> undo_button;
  if (is_to_trash && !moved.empty()) {
    undoable_.push_back(report.moved);
    undo_button = Button{"Undo", [this] { undo(); }};
  }
  is_moving_ = false;
  view_.hide_progress();
  update();

  const std::string done =
      count_phrase(moved.size(), "file") + (is_to_trash ? " moved to the trash" : " restored");
  std::string text = done + ".";
  if (!report.problems.empty()) {
    const auto& [path, reason] = report.problems.front();
    text += " " + (path.empty() ? reason : path.filename().native() + ": " + reason + ".");
  }
  if (report.problems.size() > 1) {
    text.append(" (").append(count_phrase(report.problems.size(), "such problem")).append(")");
  }
  view_.show_banner(text, !report.problems.empty(), undo_button);
  view_.set_title(done);
}

}  // namespace akin::window
