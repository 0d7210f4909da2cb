#include "client/tidy/moves.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/tidy/disk_checks.hpp"

namespace akin::tidy {
namespace {

struct KeptFile {
  const Match* file;
  /// From before any of its group was moved.
  Stamp stamp;
};

[[noreturn]] void leave_group(const File& file, std::string_view problem) {
  throw Error(ErrorCode::kFailed, fmt::format("{} {}, so its group was left alone.",
                                              file.path.filename().native(), problem));
}

Stamp require_unchanged(const Match& file) {
  const std::optional<Stamp> stamp = read_if_unchanged(file);
  if (!stamp) {
    leave_group(file, "has changed or gone");
  }
  return *stamp;
}

/// Throws Error if the group must be left alone.
std::vector<KeptFile> check_plan(const Plan& plan) {
  if (plan.kept.empty()) {
    leave_group(plan.unwanted.at(0), "would leave no file behind");
  }
  std::vector<KeptFile> kept;
  kept.reserve(plan.kept.size());
  for (const Match& file : plan.kept) {
    kept.push_back({&file, require_unchanged(file)});
  }

  for (const Match& file : plan.unwanted) {
    const auto identity = require_unchanged(file).identity;
    if (std::ranges::any_of(kept,
                            [&](const KeptFile& k) { return k.stamp.identity == identity; })) {
      leave_group(file, "is the very file that is kept");
    }
    const auto twin = std::ranges::find(plan.kept, file.content, &Match::content);
    if (twin != plan.kept.end() && !have_equal_bytes(file.path, twin->path)) {
      leave_group(file, "is not identical after all");
    }
  }
  return kept;
}

/// A kept file that has not outlived the move, or null. The first is the one that the advice rests
/// on; of the others, only one with the same content can be another name of the moved file.
const Match* casualty_of(const Match& moved, const std::vector<KeptFile>& kept) {
  const auto casualty = std::ranges::find_if(kept, [&](const KeptFile& one) {
    if (&one != &kept.front() && one.file->content != moved.content) {
      return false;
    }
    // NFS and some FUSE servers still open a file by the name that it has lost, but show the new
    // change time.
    const std::optional<Stamp> now = read_if_unchanged(*one.file);
    return !now || now->changed != one.stamp.changed;
  });
  return casualty == kept.end() ? nullptr : casualty->file;
}

bool take_back(const Move& move, const Destination& destination, Report& report) {
  try {
    destination.take_back(move);
    return true;
  } catch (const Error& error) {
    report.problems.insert(report.problems.begin(),
                           fmt::format("Cannot restore {} from {}: {}", move.original.native(),
                                       move.destination.native(), error.what()));
    return false;
  }
}

void move_group(const Plan& plan, const Destination& destination, Report& report) {
  const std::vector<KeptFile> kept = check_plan(plan);
  std::vector<Move> moves;
  for (const Match& file : plan.unwanted) {
    try {
      moves.push_back({file.path, destination.put(file.path)});
    } catch (const Error& error) {
      report.problems.emplace_back(error.what());
      continue;
    }

    if (const Match* casualty = casualty_of(file, kept)) {
      report.problems.push_back(
          fmt::format("Moving {} removed or changed {}, so its group was put back. They may be one "
                      "file under two names.",
                      file.path.native(), casualty->path.native()));
      // What cannot be brought back stays on record, for undo() to try again.
      report.put_back += std::erase_if(
          moves, [&](const Move& move) { return take_back(move, destination, report); });
      break;
    }
  }
  report.moved.insert(report.moved.end(), moves.begin(), moves.end());
}

}  // namespace

Report carry_out(const std::vector<Plan>& plans, const Destination& destination,
                 const OnProgress& on_progress) {
  Report report;
  for (std::uint64_t done = 0; const Plan& plan : plans) {
    on_progress({"groups checked", done++, plans.size()});
    try {
      move_group(plan, destination, report);
    } catch (const Error& error) {
      report.problems.emplace_back(error.what());
    }
  }
  return report;
}

Report undo(const std::vector<Move>& moves, const Destination& destination,
            const OnProgress& on_progress) {
  Report report;
  for (std::uint64_t done = 0; const Move& move : moves) {
    on_progress({"files restored", done++, moves.size()});
    if (take_back(move, destination, report)) {
      report.moved.push_back(move);
    }
  }
  return report;
}

}  // namespace akin::tidy
