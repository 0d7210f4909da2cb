// How a ReviewView moves the ticked files away, and back.

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "client/desktop/window/review/move_dialog.hpp"
#include "client/desktop/window/review/review_view.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

std::string problems_remark(const tidy::Report& report) {
  std::string remark = report.was_stopped ? " It was stopped early." : "";
  if (!report.problems.empty()) {
    const tidy::Problem& first = report.problems.front();
    const std::size_t more = report.problems.size() - 1;
    remark +=
        " " + first.path.filename().native() + " was not: " + first.reason + "." +
        (more == 0 ? ""
                   : (more == 1 ? " Nor was " : " Nor were ") + number_phrase(more) + " more.");
  }
  return remark;
}

std::string run_phrase(const tidy::Run& run) {
  tidy::Amount amount;
  for (const tidy::Move& move : run.away()) {
    amount.add(move.size, move.is_companion());
  }
  const std::string& date = run.start.date;
  return "On " + date.substr(0, date.find('T')) + " at " + date.substr(date.find('T') + 1, 5) +
         ", " + amount.phrase() + " went to " +
         (run.start.folder ? folder_phrase(*run.start.folder) : "the trash") +
         ". Putting them back overwrites nothing.";
}

}  // namespace

void ReviewView::confirm_move() {
  // Until the dialog is there, the ticks must stay as they are.
  mover_ = std::make_unique<Worker>();
  update();
  const auto end = [this] {
    mover_.reset();
    update();
  };
  mover_->run(
      [this, end, choices = review_.choices(),
       hidden = review_.ticked_anywhere().files - review_.ticked().files](Worker& worker) {
        const auto proposal = std::make_shared<const Proposal>(propose(choices, hidden));
        worker.post([this, end, proposal] {
          end();
          ask_to_move(view_.widget(), *proposal,
                      [this, proposal](const std::optional<Path>& folder) {
                        move({proposal, &proposal->plan}, folder);
                      });
        });
      },
      [this, end](const std::string& reason) {
        end();
        view_.show_banner(reason, /*is_problem=*/true);
      });
}

void ReviewView::move(const std::shared_ptr<const tidy::Plan>& plan,
                      const std::optional<Path>& folder) {
  const auto run = std::make_shared<std::optional<tidy::Run>>();
  const auto job = [plan, folder, run](const tidy::Observer& observer) {
    tidy::Report report = tidy::carry_out(*plan, folder, observer);
    *run = report.moved.empty() ? std::nullopt : tidy::last_run();
    return report;
  };

  start_moving("Checking the files and moving them…", job, [=, this](const tidy::Report& report) {
    std::unordered_set<std::string> gone;
    for (const tidy::Move& moved : report.moved) {
      gone.insert(moved.from);
    }
    if (*run) {
      has_run_to_undo_ = true;
      own_run_ = (*run)->start.date;
    }

    history_.clear();
    date_fetcher_.reset();
    review_.remove([&](const Match& file) { return gone.contains(file.path); });
    comparison_.forget();
    review_.groups().empty() ? show_no_groups() : arrange();

    const std::string place = " moved to " + (folder ? folder_phrase(*folder) : "the trash");
    Outcome outcome = outcome_of(report, place);
    // With nothing moved, it would undo an earlier run.
    if (!outcome.button && !report.moved.empty()) {
      outcome.button = {"Undo", [this] { undo_last_run(); }};
    }
    announce(outcome);
  });
}

void ReviewView::undo() {
  if (!history_.empty()) {
    history_.back()();
    history_.pop_back();
    withdraw_warning();
    save();
    update();
  } else {
    undo_last_run();
  }
}

void ReviewView::undo_last_run() {
  background_.run(
      [this](Worker& worker) {
        worker.post([this, run = tidy::last_run()] {
          has_run_to_undo_ = run.has_value();
          if (!run) {
            update();
            view_.show_banner("There is nothing to undo.", /*is_problem=*/false);
          } else if (run->start.date == own_run_) {
            put_back();
          } else {
            ask_to_put_back(view_.widget(), run_phrase(*run), [this] { put_back(); });
          }
        });
      },
      [this](const std::string& reason) { view_.show_banner(reason, /*is_problem=*/true); });
}

void ReviewView::put_back() {
  const auto job = [](const tidy::Observer& observer) {
    return tidy::undo(observer).value_or(tidy::Report());
  };
  start_moving("Putting the files back…", job, [this](const tidy::Report& report) {
    own_run_.clear();
    outcome_ = outcome_of(report, " restored");
    run();
  });
}

void ReviewView::start_moving(const std::string& text,
                              std::function<tidy::Report(const tidy::Observer&)> job,
                              std::function<void(const tidy::Report&)> then) {
  if (mover_) {
    return;
  }
  mover_ = std::make_unique<Worker>();
  withdraw_warning();
  const auto stop = std::make_shared<std::atomic<bool>>(false);
  view_.show_activity(text, [stop] { *stop = true; });
  update();

  const auto end = [this] {
    mover_.reset();
    view_.hide_progress();
    update();
  };
  mover_->run(
      [this, job = std::move(job), then = std::move(then), stop, end](Worker& worker) {
        const auto should_stop = [&] { return *stop || worker.stop_token().stop_requested(); };
        worker.post([then, end, report = job({view_.progress_shown_by(worker), should_stop})] {
          end();
          then(report);
        });
      },
      [this, end](const std::string& reason) {
        end();
        announce({"Moving Failed", reason, /*is_problem=*/true});
      });
}

ReviewView::Outcome ReviewView::outcome_of(const tidy::Report& report, const std::string& fate) {
  Outcome outcome{count_phrase(report.moved.size(), "file") + fate,
                  (report.moved.empty() ? "Nothing was" : report.amount().phrase()) + fate + "." +
                      problems_remark(report),
                  !report.problems.empty()};
  if (outcome.is_problem) {
    outcome.button = {"Details…", [this, problems = report.problems] {
                        list_problems(view_.widget(), problems);
                      }};
  }
  return outcome;
}

void ReviewView::announce(const Outcome& outcome) {
  view_.show_banner(outcome.text, outcome.is_problem, outcome.button);
  view_.set_title(outcome.title);
}

}  // namespace akin::window
