#include "client/tidy/moves.hpp"

#include <chrono>

#include "client/tidy/destinations.hpp"
#include "client/tidy/file_move.hpp"
#include "client/tidy/step_check.hpp"
#include "client/tidy/take_back.hpp"
#include "client/tidy/trash.hpp"

namespace akin::tidy {
namespace {

using Clock = std::chrono::steady_clock;

/// Listing a large folder for each of its files would take longer than moving them. A sidecar that
/// is written within this time of its picture's move stays behind.
constexpr std::chrono::seconds kListingLife(1);

/// Makes the moves of a run that has been logged.
class Mover {
 public:
  Mover(UndoLog& log, const RunStart& run, Report& report)
      : log_(log), run_(run), report_(report) {}

  void make(const Step& step, std::span<const Move> moves) {
    std::size_t begun = 0;
    try {
      const StepCheck check(step, fresh_listings());
      for (const Item& item : step.items) {
        check.before_moving(item);
        put_away(moves[begun++]);
      }
      check.after_moving();
      confirm(moves);
    } catch (const std::runtime_error& error) {
      report_.problems.push_back({moves.front().from, error.what()});
      for (const Move& move : moves.first(begun)) {
        roll_back(move);
      }
    }
  }

  /// Whether a file is away that the log does not know of yet.
  bool is_in_doubt() const { return is_in_doubt_; }

 private:
  Listings& fresh_listings() {
    if (Clock::now() - listed_ > kListingLife) {
      listings_ = {};
      listed_ = Clock::now();
    }
    return listings_;
  }

  void put_away(const Move& move) const {
    if (!run_.folder) {
      write_note(move.to, note_text(move.from, move.to, run_.date));
    }
    move_file(move.from, move.to);
  }

  void confirm(std::span<const Move> moves) {
    std::vector<std::uint32_t> ids;
    ids.reserve(moves.size());
    for (const Move& move : moves) {
      ids.push_back(move.id);
    }
    log_.confirm(std::move(ids));
    report_.moved.insert(report_.moved.end(), moves.begin(), moves.end());
  }

  void roll_back(const Move& move) {
    try {
      take_back(move, run_);
    } catch (const Error& error) {
      is_in_doubt_ = true;
      report_.problems.insert(report_.problems.begin(),
                              {move.from, "it may be at " + move.to.native() +
                                              ", as it could not be put back: " + error.what() +
                                              "; 'akin undo' tries again"});
    }
  }

  UndoLog& log_;
  const RunStart& run_;
  Report& report_;
  Listings listings_;
  Clock::time_point listed_ = Clock::now();
  bool is_in_doubt_ = false;
};

}  // namespace

Amount Report::amount() const {
  Amount sum;
  for (const Move& move : moved) {
    sum.add(move.size, move.is_companion());
  }
  return sum;
}

Report carry_out(const Plan& plan, const std::optional<Path>& move_to, const Observer& observer) {
  const std::optional<RecoveredLock> held = lock_and_recover(observer);
  Report report{{}, {}, !held};
  if (!held || plan.steps.empty()) {
    return report;
  }

  Destinations destinations(move_to);
  std::vector<const Step*> steps;
  std::vector<Move> moves;
  for (const Step& step : plan.steps) {
    try {
      const std::uint32_t first = moves.size();
      for (Move& move : destinations.moves_for(step)) {
        move.id = moves.size();
        move.step = first;
        moves.push_back(std::move(move));
      }
      steps.push_back(&step);
    } catch (const Error& error) {
      report.problems.push_back({step.items.front().file.path, error.what()});
    }
  }

  const RunStart run{.date = deletion_date(std::time(nullptr)), .folder = destinations.folder()};
  UndoLog log(held->lock, run, moves);
  Mover mover(log, run, report);
  for (std::size_t done = 0; const Step* step : steps) {
    observer.on_progress({"moving", done, moves.size()});
    report.was_stopped = observer.should_stop();
    if (report.was_stopped) {
      break;
    }
    mover.make(*step, std::span(moves).subspan(done, step->items.size()));
    done += step->items.size();
  }

  if (run.folder) {
    remove_empty_folders(*run.folder, *run.folder);
  }
  // Otherwise the next run ends it, as it does one that was killed.
  if (!mover.is_in_doubt()) {
    log.end();
  }
  return report;
}

}  // namespace akin::tidy
