#include <fmt/format.h>

#include "client/cli/command.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/plan.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/signals.hpp"
#include "client/lib/is_within.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"
#include "client/tidy/state_log.hpp"

namespace akin::cli {
namespace {

constexpr const char* kTidyDescription =
    R"(Prints a plan: by folder, which redundant files would go, what stays in their
place, and the space gained. Only --yes acts. It moves the files to the trash,
or below --move-to, and 'akin undo' puts them back. Nothing is ever deleted.

A file goes only if another is proved to hold all that it does, and both are
read again just before. Its sidecars and other companions go with it. Between
equal files the folder decides, so that one tree empties and the other stays
whole. A copy on another drive is a backup. It goes only if --keep names the
whole of the other side, and not just a part of what is tidied.)";

constexpr const char* kUndoDescription =
    R"(Puts back the files that the last 'akin tidy --yes', or the window, has moved,
also if that run was cut short. Each further undo takes the run before.

It overwrites nothing. A file whose name has been taken, or whose drive is
unplugged, waits for the next undo.)";

void show_moving(const Progress& progress) {
  static bool has_told = false;
  if (progress.stage != "waiting") {
    show_progress(progress);
  } else if (!std::exchange(has_told, true)) {
    notify_failure("waiting for another akin that is moving files");
  }
}

/// The first Ctrl-C ends a run between two steps, and the second at once.
tidy::Observer terminal_observer() {
  catch_interruptions();
  return {show_moving, is_interrupted};
}

Exit conclude(const tidy::Report& report, std::string_view outcome) {
  notify_problems(report.problems, outcome);
  if (report.was_stopped) {
    notify("stopped before the end; the same command goes on from here");
  }
  return report.problems.empty() && !report.was_stopped ? Exit::kDone : Exit::kError;
}

/// "2027-01-02 18:30".
std::string date_of(const tidy::Run& run) {
  std::string date = run.start.date.substr(0, run.start.date.rfind(':'));
  std::ranges::replace(date, 'T', ' ');
  return printable(date);
}

/// A value of Match::stays that the daemon does not know.
constexpr std::string_view kStaysByWindow = "window";

/// The files of the groups that tidying does not take, though they come after the first.
class Leftovers {
 public:
  void add(const Match& file) {
    if (!is_first(file)) {
      by_reason_[file.stays].add(file.size, /*is_companion=*/false);
    }
  }

  void print_all() const {
    constexpr auto kPhrases = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"", "not proved redundant, such as edits; 'akin dupes' shows them"},
        {kStaysBackup,
         "on another drive, as a backup; 'akin tidy THIS --keep THAT' empties one side"},
        {kStaysWhole, "whose twins have more sidecars, so that their own folders stay whole"},
        {kStaysLinked, "with hard links elsewhere, so that no space would be gained"},
        {kStaysProtected, "in folders to keep, or in a program's own library"},
        {kStaysByWindow, "in folders that you protected in the window"},
        {kStaysKept, "that you chose to keep"},
    });
    for (const auto& [reason, phrase] : kPhrases) {
      if (const auto found = by_reason_.find(reason); found != by_reason_.end()) {
        print(fmt::format("Staying: {} {}.\n", found->second.phrase(), phrase));
      }
    }
  }

 private:
  std::map<std::string, tidy::Amount, std::less<>> by_reason_;
};

class TidyCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[DIR]... [OPTION]...",
        .description = kTidyDescription,
        .parameters = {{"", &folders_, "DIR",
                        "A folder to tidy; without one, all that are watched"},
                       {"--keep", &keep_, "DIR", "Protect the files below DIR, and prefer them"},
                       {"--move-to", &move_to_, "DIR",
                        "Move files below DIR, and not to the trash"},
                       {"--yes", &yes_, "", "Carry the plan out"},
                       {"--identical", &identical_, "", "Take only files with equal bytes"},
                       {"-v,--verbose", &verbose_, "", "Name every file, however long the plan"},
                       {"--json", &json_, "", "Print one JSON object for each file"}},
        .exclusive = {{"--verbose", "--json"}},
        .examples = {"akin tidy ~/Pictures", "akin tidy /media/card --keep ~/Pictures",
                     "akin tidy ~/Pictures --move-to ~/aside --yes"},
    };
  }

  Exit run() override {
    const std::optional<Path> move_to =
        move_to_ ? std::optional(path_from(*move_to_)) : std::nullopt;
    if (yes_) {
      tidy::end_killed_run({show_moving});
    }
    const tidy::Plan plan = tidy::make_plan(choose_files());
    if (json_) {
      print_json(plan.left);
    } else {
      if (!plan.steps.empty()) {
        print_plan(plan, verbose_);
      }
      leftovers_.print_all();
    }
    notify_problems(plan.left, "leaving");

    const bool has_failed = yes_ && std::ranges::any_of(plan.left, &tidy::Problem::is_failure);
    if (plan.steps.empty()) {
      const bool is_narrow = !folders_.empty() && keep_.empty();
      notify(!plan.left.empty() ? "nothing can be moved"
             : is_narrow ? "nothing to tidy there; --keep DIR also takes what another folder has"
                         : "nothing to tidy");
      return has_failed ? Exit::kError : Exit::kNothingFound;
    }
    const Exit status = yes_ ? carry_out(plan, move_to) : propose(plan, move_to);
    return has_failed ? Exit::kError : status;
  }

 private:
  std::vector<tidy::Choice> choose_files() {
    const Dupes request{.folders = paths_from(folders_),
                        .against = {},
                        .identical = identical_,
                        .keep = paths_from(keep_)};
    std::vector<tidy::Choice> choices;
    // As folders to keep they would be searched, and could make more go.
    const std::vector<Path> spared = tidy::StateLog::of_user().all_protected_folders();
    const DupesSummary summary = call(request, [&](Group group) {
      for (Match& file : group.files) {
        const auto holds_it = [&](const Path& folder) { return is_within(file.path, folder); };
        if (tidy::is_offered(file) && std::ranges::any_of(spared, holds_it)) {
          file.stays = kStaysByWindow;
        }
      }
      for (const Match& file : choices.emplace_back(tidy::choose(group)).kept) {
        leftovers_.add(file);
      }
    });

    Omissions{summary.pending, summary.offline}.notify();
    for (const Path& folder : summary.keep) {
      if (std::error_code missing; !is_directory(folder, missing)) {
        notify("the setting keep names " + folder.native() + ", which is not there");
      }
    }
    return choices;
  }

  static std::string place_phrase(const std::optional<Path>& move_to) {
    return move_to ? printable((*move_to / kTidiedFolder).lexically_normal().native())
                   : "the trash";
  }

  Exit propose(const tidy::Plan& plan, const std::optional<Path>& move_to) const {
    if (json_) {
      print_json(plan);
    } else {
      print(
          fmt::format("Would move {} to {}.\nNothing has been moved. Add --yes to go ahead, or "
                      "--keep DIR to spare a folder.\n",
                      tidy::total_of(plan).phrase(), place_phrase(move_to)));
    }
    return Exit::kDone;
  }

  Exit carry_out(const tidy::Plan& plan, const std::optional<Path>& move_to) const {
    flush_output();
    const tidy::Report report = tidy::carry_out(plan, move_to, terminal_observer());
    if (json_) {
      print_json(report.moved, /*are_back=*/false);
      print_json(report.problems);
    } else if (report.moved.empty()) {
      print("Nothing was moved.\n");
    } else {
      print(fmt::format("Moved {} to {}.\n'akin undo' puts them back, until you empty {}.\n",
                        report.amount().phrase(), place_phrase(move_to),
                        move_to ? "that folder" : "the trash to gain the space"));
    }
    return conclude(report, "left");
  }

  std::vector<std::string> folders_;
  std::vector<std::string> keep_;
  std::optional<std::string> move_to_;
  bool yes_ = false;
  bool identical_ = false;
  bool verbose_ = false;
  bool json_ = false;

  Leftovers leftovers_;
};

class UndoCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[OPTION]...",
        .description = kUndoDescription,
        .parameters = {{"--forget", &forget_, "", "Give the last run up, and leave its files"},
                       {"--json", &json_, "", "Print one JSON object for each file"}},
        .exclusive = {{"--forget", "--json"}},
        .examples = {"akin undo"},
    };
  }

  Exit run() override {
    if (const std::optional<Exit> status = forget_ ? forget() : undo()) {
      return *status;
    }
    notify("nothing to undo");
    return Exit::kNothingFound;
  }

 private:
  static std::optional<Exit> forget() {
    const std::optional<tidy::Run> run = tidy::forget_last_run(terminal_observer());
    if (!run) {
      return std::nullopt;
    }
    print(fmt::format("Gave up the run of {}, with {}.\n", date_of(*run),
                      count_phrase(run->away().size(), "file")));
    return Exit::kDone;
  }

  std::optional<Exit> undo() const {
    const std::optional<tidy::Report> report = tidy::undo(terminal_observer());
    if (!report) {
      return std::nullopt;
    }
    if (json_) {
      print_json(report->moved, /*are_back=*/true);
      print_json(report->problems);
    } else {
      print(report->moved.empty() ? "Nothing was put back.\n"
                                  : "Put back " + report->amount().phrase() + ".\n");
    }

    const Exit status = conclude(*report, "cannot put back");
    if (report->has_files_waiting) {
      notify("'akin undo' tries again, and 'akin undo --forget' gives this run up");
    } else if (const auto earlier = tidy::last_run(); earlier && !json_ && !report->was_stopped) {
      print("Another 'akin undo' would put back the run of " + date_of(*earlier) + ".\n");
    }
    return status;
  }

  bool forget_ = false;
  bool json_ = false;
};

const Registration<TidyCommand> kTidyCommand(23, "tidy", "Move redundant files to the trash");
const Registration<UndoCommand> kUndoCommand(24, "undo", "Put back what the last tidy moved");

}  // namespace
}  // namespace akin::cli
