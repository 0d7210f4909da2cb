#include "client/tidy/undo_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "akin/places.hpp"
#include "client/lib/line_reader.hpp"
#include "client/lib/staged_file.hpp"
#include "client/lib/system_failure.hpp"
#include "client/lib/write_all.hpp"
#include "client/protocol/wire.hpp"
#include "client/protocol/wire/reader.hpp"

namespace akin::tidy {
namespace {

/// So many that names sort as their numbers do.
constexpr std::size_t kDigits = 8;
constexpr std::string_view kLogSuffix = ".jsonl";

constexpr std::chrono::milliseconds kLockPause(100);

/// A line has one of these.
struct Line {
  std::optional<RunStart> run = {};
  std::optional<Move> move = {};
  std::optional<std::vector<std::uint32_t>> confirmed = {};
  std::optional<std::vector<std::uint32_t>> settled = {};
  std::optional<bool> ended = {};
  AKIN_FIELDS(run, move, confirmed, settled, ended);
};

Path log_folder() {
  return Places::from_environment().data / "undo";
}

Line parse_line(std::string_view text) {
  try {
    wire::Reader reader(text, wire::Reader::Source::kReply);
    Line line;
    reader.get_fields(reader.top(), line);
    return line;
  } catch (const Error&) {
    return {};
  }
}

bool is_sound(const Move& move) {
  return std::ranges::all_of(std::array{&move.from, &move.to, &move.from_drive, &move.to_drive},
                             &Path::is_absolute);
}

Path next_log() {
  const std::vector<Path> logs = undo_logs();
  const std::uint64_t last = logs.empty() ? 0 : std::stoull(logs.back().stem());
  return log_folder() / fmt::format("{:0{}}{}", last + 1, kDigits, kLogSuffix);
}

Path write_new_log(const RunStart& start, std::span<const Move> moves) {
  std::string text = wire::json_line(Line{.run = start});
  for (const Move& move : moves) {
    text += wire::json_line(Line{.move = move});
  }

  const std::string name = "the undo log in " + log_folder().native();
  StagedFile log(log_folder() / "draft", S_IRUSR | S_IWUSR);
  write_all(log.file(), text, name);
  if (fsync(log.file().get()) != 0) {
    throw system_failure("write " + name);
  }
  Path path = next_log();
  log.replace(path);
  sync_folder(log_folder());
  return path;
}

}  // namespace

std::vector<Move> Run::away() const {
  std::vector<Move> found;
  for (const auto& [id, move] : moves) {
    if (confirmed.contains(id)) {
      found.push_back(move);
    }
  }
  return found;
}

Run parse_run(std::string_view text) {
  Run run;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    Line line = parse_line(piece);

    if (line.run && line.run->version > RunStart::kVersion) {
      throw Error(ErrorCode::kUnsupportedVersion,
                  "the last run was made by a later release of akin, which alone can undo it");
    }
    if (line.run) {
      run.start = std::move(*line.run);
    }
    if (line.move && is_sound(*line.move)) {
      run.moves.try_emplace(line.move->id, std::move(*line.move));
    }
    if (line.confirmed) {
      run.confirmed.insert(line.confirmed->begin(), line.confirmed->end());
    }
    for (const std::uint32_t id : line.settled.value_or(std::vector<std::uint32_t>())) {
      run.moves.erase(id);
    }
    run.has_ended |= line.ended.value_or(false);
  }
  return run;
}

std::vector<Path> undo_logs() {
  std::vector<Path> logs;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(log_folder(), missing)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") == kDigits && name.substr(kDigits) == kLogSuffix) {
      logs.push_back(entry.path());
    }
  }
  std::ranges::sort(logs);
  return logs;
}

Run read_run(const Path& log) {
  const FileDescriptor file(open(log.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) {
    throw system_failure("read " + log.native());
  }
  return parse_run(LineReader(file.get(), log, SIZE_MAX / 2).rest());
}

std::optional<UndoLock> UndoLock::take(const std::function<bool()>& keeps_waiting) {
  UndoLock lock;
  const Path folder = log_folder();
  std::error_code failure;
  create_directories(folder.parent_path(), failure);
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) {
    // NFS locks only what is open for writing.
    lock.file_ = FileDescriptor(
        open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  }
  if (!lock.file_) {
    throw system_failure("write the undo log in " + folder.native());
  }

  while (flock(lock.file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw system_failure("lock " + folder.native());
    }
    if (!keeps_waiting()) {
      return std::nullopt;
    }
    std::this_thread::sleep_for(kLockPause);
  }
  return lock;
}

UndoLog::UndoLog(const UndoLock& lock, const RunStart& start, std::span<const Move> moves)
    : UndoLog(lock, write_new_log(start, moves)) {
  is_torn_ = false;
}

UndoLog::UndoLog(const UndoLock& /*lock*/, Path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)) {
  if (!file_) {
    throw system_failure("write " + path_.native());
  }
}

void UndoLog::confirm(std::vector<std::uint32_t> moves) {
  if (!append(wire::json_line(Line{.confirmed = std::move(moves)}))) {
    throw system_failure("write " + path_.native());
  }
}

void UndoLog::settle(std::vector<std::uint32_t> moves) {
  append(wire::json_line(Line{.settled = std::move(moves)}));
}

void UndoLog::end() {
  // After a power cut, the log must not have its end without all that came before.
  if (fsync(file_.get()) == 0 && append(wire::json_line(Line{.ended = true}))) {
    fsync(file_.get());
  }
}

void UndoLog::remove() {
  if (unlink(path_.c_str()) != 0) {
    throw system_failure("remove " + path_.native());
  }
}

bool UndoLog::append(const std::string& line) {
  const std::string text = is_torn_ ? "\n" + line : line;
  // What a short write means. Any other failure sets its own cause.
  errno = ENOSPC;
  is_torn_ = TEMP_FAILURE_RETRY(write(file_.get(), text.data(), text.size())) != std::ssize(text);
  return !is_torn_;
}

}  // namespace akin::tidy
