// How a DuplicatesView moves the marked files to the trash, and back.

#include <algorithm>
#include <set>

#include "client/desktop/window/duplicates_view.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {

std::vector<TrashPlan> DuplicatesView::trash_plans() {
  std::vector<TrashPlan> plans;
  auto card = view_.gallery().cards().begin();
  for (const Group& group : groups_) {
    TrashPlan plan;
    for (const Match& file : group.files) {
      if (!card->is_gone) {
        (card->is_checked == true ? plan.unwanted : plan.kept).push_back(file);
      }
      ++card;
    }
    if (!plan.unwanted.empty()) {
      plans.push_back(std::move(plan));
    }
  }
  return plans;
}

void DuplicatesView::confirm_trash() {
  const std::vector<TrashPlan> chosen = trash_plans();
  std::uint64_t files = 0;
  std::uint64_t differing = 0;
  for (const TrashPlan& plan : chosen) {
    files += plan.unwanted.size();
    const auto is_identical = [&](const Match& file) {
      return identical_kept_file(file, plan) != nullptr;
    };
    differing += std::ranges::count_if(plan.unwanted, std::not_fn(is_identical));
  }

  const std::string question = "Move " + count_phrase(files, "marked file") + " to the trash?";
  GtkWidget* dialog =
      gtk_message_dialog_new(window_of(view_.widget()), GTK_DIALOG_MODAL, GTK_MESSAGE_QUESTION,
                             GTK_BUTTONS_CANCEL, "%s", question.c_str());
  std::string remark = "At least one file of each group stays, and you can undo this.";
  if (differing > 0) {
    remark += "\n" + count_phrase(differing, "marked file") + (differing == 1 ? " is" : " are") +
              " not identical to the best file that stays.";
  }
  gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", remark.c_str());
  styled(gtk_dialog_add_button(GTK_DIALOG(dialog), "_Move to Trash", GTK_RESPONSE_ACCEPT),
         {"destructive-action"});
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_CANCEL);

  connect(dialog, "response", [this, dialog, chosen](int response) {
    if (response == GTK_RESPONSE_ACCEPT) {
      move_files(std::bind_front(move_to_trash, chosen), /*is_to_trash=*/true);
    }
    gtk_window_destroy(GTK_WINDOW(dialog));
  });
  gtk_window_present(GTK_WINDOW(dialog));
}

void DuplicatesView::undo() {
  if (!undoable_.empty() && !is_moving_) {
    const std::vector<TrashedFile> files = std::move(undoable_.back());
    undoable_.pop_back();
    move_files(std::bind_front(restore, files), /*is_to_trash=*/false);
  }
}

void DuplicatesView::move_files(std::function<TrashReport(const OnProgress&)> move,
                                bool is_to_trash) {
  is_moving_ = true;
  view_.show_banner(is_to_trash ? "Checking the files and moving them…" : "Restoring…", false);
  update();
  mover_.run(
      [this, move = std::move(move), is_to_trash](Worker& worker) {
        const TrashReport report = move([&](const Progress& progress) {
          worker.post([this, progress] { view_.show_progress(progress); });
        });
        worker.post([this, report, is_to_trash] { show_moved(report, is_to_trash); });
      },
      [this, is_to_trash](const std::string& reason) {
        show_moved({{}, {reason}}, is_to_trash);
      });
}

void DuplicatesView::show_moved(const TrashReport& report, bool is_to_trash) {
  std::set<Path> moved;
  for (const TrashedFile& file : report.moved) {
    moved.insert(file.original);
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
    text.append(" ").append(report.problems.front());
  }
  if (report.problems.size() > 1) {
    text.append(" (").append(count_phrase(report.problems.size(), "such problem")).append(")");
  }
  view_.show_banner(text, !report.problems.empty(), undo_button);
  view_.set_title(done);
}

}  // namespace akin::window
