#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "daemon/file_descriptor.hpp"

// A share is a mount whose files come from a server or a FUSE program, so any call on it may hang
// for ever. Calls are therefore made by threads that can be left behind. While one of those hangs,
// its share is *silent*, and is not called again. Paths here lead through no symbolic link, and any
// thread may call these functions.

namespace akind {

/// Time for a server's sleeping disk to spin up.
inline constexpr std::chrono::seconds kSharePatience{20};

/// A kind of file system whose files can change without this kernel's knowing.
struct ShareKind {
  /// As the table of mounts has it, and as statfs() does.
  std::string_view name;
  std::uint32_t magic = 0;
  bool has_stable_inodes = true;
};

/// Null for any other kind.
const ShareKind* share_kind(std::uint64_t magic);

/// These three go by the table of mounts, and never touch `path`.
bool is_on_share(std::string_view path);
bool is_silent(std::string_view path);
/// Whether a look at `path` would make an automounter mount something.
bool is_on_idle_automount(std::string_view path);

/// Has a thread run `call`, and says whether that ended in time. Passes on its errno and exception.
bool run_on_share(std::string_view path, std::function<void()> call, std::chrono::seconds patience);

/// What `call` returns, or an empty value and ETIMEDOUT if `path` is on a share that does not
/// answer. `call` must own all that it uses.
template <typename Call, typename Result = std::invoke_result_t<Call>>
Result ask_about(std::string_view path, Call call, std::chrono::seconds patience = kSharePatience) {
  if (!is_on_share(path)) {
    return call();
  }
  const auto result = std::make_shared<Result>();
  return run_on_share(
             path, [call, result] { *result = call(); }, patience)
             ? std::move(*result)
             : Result{};
}

/// Asks nothing of the file's own file system.
std::string path_of_open(int descriptor);

/// Whether an open file is on a silent share.
bool is_silent(int descriptor);

/// For a file whose reader stands still. If it is on a share, says so, and makes that silent until
/// the file can be read to its end.
bool blame_share(int descriptor);

/// Closes `file`, for which a silent share would make the caller wait.
void close_without_waiting(FileDescriptor file);

}  // namespace akind
