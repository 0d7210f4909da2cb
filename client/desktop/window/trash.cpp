#include "client/desktop/window/trash.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <set>

#include "client/desktop/window/gtk.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin::window {
namespace {

/// Few reads, and blocks that stay in the cache.
constexpr std::streamsize kComparedAtOnce = 64 << 10;

using Inode = std::pair<dev_t, ino_t>;

/// Nothing unless it is still the regular file that was indexed.
std::optional<Inode> inode_if_unchanged(const File& file) {
  constexpr std::int64_t kNanoseconds = 1'000'000'000;
  struct stat facts {};
  if (lstat(file.path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) ||
      static_cast<std::uint64_t>(facts.st_size) != file.size ||
      facts.st_mtim.tv_sec * kNanoseconds + facts.st_mtim.tv_nsec != file.modified) {
    return std::nullopt;
  }
  return Inode(facts.st_dev, facts.st_ino);
}

bool have_equal_bytes(const Path& first, const Path& second) {
  std::ifstream one(first, std::ios::binary);
  std::ifstream other(second, std::ios::binary);
  const auto next_block = [](std::ifstream& file) {
    std::string block(kComparedAtOnce, '\0');
    block.resize(file.read(block.data(), kComparedAtOnce).gcount());
    return block;
  };

  while (one && other) {
    if (next_block(one) != next_block(other)) {
      return false;
    }
  }
  return one.eof() && other.eof();
}

/// Why the group must be left alone, if it must.
std::optional<std::string> objection_to(const TrashPlan& plan) {
  const auto about = [](const File& file, const char* problem) {
    return file.path.filename().native() + problem;
  };
  if (plan.kept.empty()) {
    return about(plan.unwanted.at(0), " is of a group that would have no file left.");
  }

  std::set<Inode> kept_inodes;
  for (const auto* files : {&plan.kept, &plan.unwanted}) {
    for (const Match& file : *files) {
      const auto inode = inode_if_unchanged(file);
      if (!inode) {
        return about(file, " has changed or gone, so its group was left alone.");
      }
      if (files == &plan.kept) {
        kept_inodes.insert(*inode);
      } else if (kept_inodes.contains(*inode)) {
        return about(file, " is the very file that is kept, so its group was left alone.");
      }
    }
  }

  // Size and date can be kept through an edit, and identical files are marked without a look.
  for (const Match& file : plan.unwanted) {
    if (const Match* twin = identical_kept_file(file, plan);
        twin && !have_equal_bytes(file.path, twin->path)) {
      return about(file, " is no longer identical, so its group was left alone.");
    }
  }
  return std::nullopt;
}

Owned<GFile> gio_file(const Path& path) {
  return Owned<GFile>(g_file_new_for_path(path.c_str()));
}

void trash_one(const Path& path, TrashReport& report) {
  // GIO does not say where in which trash it puts a file, but a descriptor follows it there.
  const FileDescriptor handle(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  Failure failure;
  if (g_file_trash(gio_file(path).get(), nullptr, failure.out()) == 0) {
    report.problems.push_back(failure.message());
    return;
  }
  std::error_code ignored;
  report.moved.push_back({path, read_symlink(Path(handle.link()), ignored)});
}

}  // namespace

const Match* identical_kept_file(const Match& file, const TrashPlan& plan) {
  if (file.relation != Relation::kIdentical) {
    return nullptr;
  }
  const auto twin = std::ranges::find(plan.kept, Relation::kIdentical, &Match::relation);
  return twin == plan.kept.end() ? nullptr : &*twin;
}

TrashReport move_to_trash(const std::vector<TrashPlan>& plans, const OnProgress& on_progress) {
  TrashReport report;
  for (std::uint64_t done = 0; const TrashPlan& plan : plans) {
    on_progress({"groups checked", done++, plans.size()});
    if (auto objection = objection_to(plan)) {
      report.problems.push_back(std::move(*objection));
      continue;
    }
    for (const Match& file : plan.unwanted) {
      trash_one(file.path, report);
    }
  }
  return report;
}

TrashReport restore(const std::vector<TrashedFile>& files, const OnProgress& on_progress) {
  TrashReport report;
  for (std::uint64_t done = 0; const TrashedFile& file : files) {
    on_progress({"files restored", done++, files.size()});
    Failure failure;
    if (g_file_move(gio_file(file.in_trash).get(), gio_file(file.original).get(),
                    G_FILE_COPY_NOFOLLOW_SYMLINKS, nullptr, nullptr, nullptr, failure.out()) == 0) {
      report.problems.push_back("Cannot restore " + file.original.filename().native() + ": " +
                                failure.message());
      continue;
    }

    const Path trash = file.in_trash.parent_path().parent_path();
    std::error_code ignored;
    remove(trash / "info" / (file.in_trash.filename().native() + ".trashinfo"), ignored);
    report.moved.push_back(file);
  }
  return report;
}

}  // namespace akin::window
