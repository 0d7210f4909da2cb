#include "client/tidy/state_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <vector>

#include "akin/places.hpp"
#include "client/lib/system_failure.hpp"
#include "client/lib/write_all.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/pieces.hpp"

namespace akin::tidy {
namespace {

/// A line is a key in hexadecimal, a space, the value and a full stop, which shows that it is
/// whole.
constexpr std::size_t kKeyDigits = 16;

/// A file with more lines is cut down to the newest that count, at most half as many. That is
/// enough for a review of 100,000 files, and is read in a tenth of a second.
constexpr std::size_t kMostLines = 400'000;

constexpr std::string_view kFolderStart = "file:///";

/// Locked until it is closed.
FileDescriptor open_for_adding(const Path& path) {
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  if (!file || TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX)) != 0) {
    throw system_failure("write " + path.native());
  }
  return file;
}

std::string line_for(StateLog::Key key, std::string_view value) {
  return fmt::format("{:016x} {}.\n", key, value);
}

using Lines = std::vector<std::pair<StateLog::Key, std::string>>;

Lines read_lines(const Path& path) {
  Lines lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    StateLog::Key key = 0;
    if (line.size() >= kKeyDigits + 2 && line.back() == '.' && line[kKeyDigits] == ' ' &&
        std::from_chars(line.data(), &line[kKeyDigits], key, 16).ptr == &line[kKeyDigits]) {
      lines.emplace_back(key, line.substr(kKeyDigits + 1, line.size() - kKeyDigits - 2));
    }
  }
  return lines;
}

/// In place, since other windows lock this very file. A crash now loses only ticks.
void compact(const Path& path) {
  const FileDescriptor file = open_for_adding(path);
  const Lines lines = read_lines(path);
  std::unordered_map<StateLog::Key, std::size_t> newest;
  for (std::size_t at = lines.size(); at-- > 0 && newest.size() < kMostLines / 2;) {
    newest.try_emplace(lines[at].first, at);
  }

  std::string kept;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const auto& [key, value] = lines[at];
    if (const auto found = newest.find(key); found != newest.end() && found->second == at) {
      kept += value.empty() ? "" : line_for(key, value);
    }
  }
  if (ftruncate(file.get(), 0) == 0) {
    write_all(file, kept, path);
  }
}

}  // namespace

StateLog::Key StateLog::key_of(std::string_view text, Key seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

StateLog StateLog::of_user() {
  return StateLog(Places::from_environment().data / "reviews");
}

StateLog::StateLog(Path file) : file_(std::move(file)) {
  Lines lines = read_lines(file_);
  for (auto& [key, value] : lines) {
    values_[key] = std::move(value);
  }
  if (lines.size() > kMostLines) {
    try {
      compact(file_);
    } catch (const Error&) {
      // save() reports what is wrong with the file.
    }
  }
}

std::string_view StateLog::get(Key key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::string_view() : found->second;
}

void StateLog::set(Key key, std::string_view value) {
  if (get(key) != value) {
    values_[key] = value;
    unsaved_ += line_for(key, value);
  }
}

std::vector<Path> StateLog::protected_folders(Key key) const {
  std::vector<Path> folders;
  for (const std::string& uri : pieces_of(get(key), " ")) {
    if (const auto folder = uri.starts_with(kFolderStart) ? path_in_uri(uri) : std::nullopt) {
      folders.push_back(*folder);
    }
  }
  return folders;
}

void StateLog::set_protected_folders(Key key, const std::vector<Path>& folders) {
  std::string uris;
  for (const Path& folder : folders) {
    uris += file_uri(folder) + " ";
  }
  set(key, uris);
}

std::vector<Path> StateLog::all_protected_folders() const {
  std::vector<Path> folders;
  for (const auto& [key, value] : values_) {
    if (value.starts_with(kFolderStart)) {
      std::ranges::move(protected_folders(key), std::back_inserter(folders));
    }
  }
  return folders;
}

void StateLog::save() {
  if (!unsaved_.empty() && !file_.empty()) {
    // The first newline ends a line that a full disk has cut short.
    write_all(open_for_adding(file_), "\n" + unsaved_, file_);
    unsaved_.clear();
  }
}

}  // namespace akin::tidy
