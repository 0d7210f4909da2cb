#include "client/tidy/trash.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <climits>
#include <ctime>

#include "client/lib/system_failure.hpp"
#include "client/lib/write_all.hpp"
#include "client/protocol/xdg.hpp"
#include "client/text/file_uri.hpp"
#include "client/tidy/digest.hpp"
#include "client/tidy/file_move.hpp"

namespace akin::tidy {
namespace {

/// A link, or a folder that someone else has prepared, could give the files away.
bool make_own_folder(const Path& folder) {
  struct stat status {};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
      lstat(folder.c_str(), &status) != 0) {
    return false;
  }
  errno = EPERM;
  return S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

bool make_trash(const Path& trash) {
  return make_own_folder(trash) && make_own_folder(trash / "info") &&
         make_own_folder(trash / "files");
}

/// Whether an administrator has made a folder for every user's trash.
bool is_shared_trash(const Path& folder) {
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         (status.st_mode & S_ISVTX) != 0;
}

}  // namespace

Path open_trash(const Path& drive) {
  const std::string user = std::to_string(geteuid());
  std::error_code failure;
  Path trash = weakly_canonical(xdg::data_home() / "Trash", failure);
  if (!failure && drive_of(trash) == drive) {
    create_directories(trash.parent_path(), failure);
  } else if (is_shared_trash(drive / ".Trash") && make_trash(drive / ".Trash" / user)) {
    trash = drive / ".Trash" / user;
  } else {
    trash = drive / (".Trash-" + user);
  }

  if (!make_trash(trash)) {
    const Error error = system_failure("use " + trash.native() + " as a trash");
    throw Error(error.code(), error.what() + std::string("; 'akin tidy --move-to DIR' needs none"));
  }
  return trash / "files";
}

Path note_path(const Path& trashed) {
  return (trashed.parent_path().parent_path() / "info" / trashed.filename()).concat(kNoteSuffix);
}

std::string deletion_date(std::int64_t seconds) {
  const std::time_t time = seconds;
  std::tm local{};
  localtime_r(&time, &local);
  std::string text(sizeof "-2147483648-12-31T23:59:59", '\0');
  text.resize(std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", &local));
  return text;
}

std::string note_text(const Path& original, const Path& trashed, const std::string& date) {
  // On a drive of its own the path is relative, and so holds wherever that is mounted next.
  Path trash = trashed.parent_path().parent_path();
  if (trash.parent_path().filename() == ".Trash") {
    trash = trash.parent_path();
  }
  const Path relative = original.lexically_relative(trash.parent_path());
  const bool is_relative = trash.filename().native().starts_with(".Trash") && !relative.empty() &&
                           *relative.begin() != "..";

  const std::string uri = file_uri(is_relative ? relative : original);
  return "[Trash Info]\nPath=" + uri.substr(file_uri("").size()) + "\nDeletionDate=" + date + "\n";
}

void write_note(const Path& trashed, const std::string& text) {
  const Path path = note_path(trashed);
  const std::string folder = "to " + path.parent_path().native();
  const FileDescriptor note(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!note) {
    throw system_failure("write " + folder);
  }
  try {
    write_all(note, text, folder);
  } catch (const Error&) {
    unlink(path.c_str());
    throw;
  }
}

std::string read_note(const Path& trashed) {
  // Each byte of a path may take three.
  std::string text(std::size_t{4} * PATH_MAX, '\0');
  const FileDescriptor note = open_to_read(note_path(trashed));
  text.resize(std::max<ssize_t>(read(note.get(), text.data(), text.size()), 0));
  return text;
}

}  // namespace akin::tidy
