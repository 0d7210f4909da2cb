#include "client/desktop/window/trash.hpp"

#include <fcntl.h>

#include "client/desktop/window/gtk.hpp"
#include "client/lib/system_failure.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin::window {
namespace {

Owned<GFile> gio_file(const Path& path) {
  return Owned<GFile>(g_file_new_for_path(path.c_str()));
}

Path put_in_trash(const Path& path) {
  // GIO does not say where in which trash it puts a file, but a descriptor follows it there.
  const FileDescriptor handle(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  std::error_code problem;
  if (!handle || read_symlink(Path(handle.link()), problem).empty()) {
    throw system_failure("make sure of a way back from the trash for " + path.native());
  }

  Failure failure;
  if (g_file_trash(gio_file(path).get(), nullptr, failure.out()) == 0) {
    throw Error(ErrorCode::kFailed, failure.message());
  }
  return read_symlink(Path(handle.link()), problem);
}

void take_from_trash(const tidy::Move& move) {
  Failure failure;
  if (g_file_move(gio_file(move.destination).get(), gio_file(move.original).get(),
                  G_FILE_COPY_NOFOLLOW_SYMLINKS, nullptr, nullptr, nullptr, failure.out()) == 0) {
    throw Error(ErrorCode::kFailed, failure.message());
  }

  const Path trash = move.destination.parent_path().parent_path();
  std::error_code ignored;
  remove(trash / "info" / (move.destination.filename().native() + ".trashinfo"), ignored);
}

}  // namespace

tidy::Destination desktop_trash() {
  return {.put = put_in_trash, .take_back = take_from_trash};
}

}  // namespace akin::window
