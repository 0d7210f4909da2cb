#pragma once

#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// The canonical path of a folder that can be listed. Refuses, saying that it cannot `action` it.
std::string readable_folder(const akin::Path& folder, std::string_view action);

/// The folders of a request, ready to pass to View::select().
struct NamedFolders {
  /// Canonical, in the request's order.
  std::vector<std::string> paths;
  /// Those that are not watched.
  std::vector<akin::Path> borrowed;
};

enum class Await : std::uint8_t { kNothing, kBorrowed, kAll };

/// Has those of `folders` indexed that are not, and returns once the ones that `await` says are
/// current, with progress meanwhile. Take the view afterwards. A folder that is away is refused,
/// unless the request `takes_offline` files.
NamedFolders name_folders(std::span<const akin::Path> folders, Await await, const Context& context,
                          bool takes_offline = false);

/// The offline folders that a search of `folders`, or of everything if there are none, passes over.
std::vector<akin::Path> offline_within(std::span<const std::string> folders, const View& view);

/// Refuses a search of the whole index when there is nothing to search and never will be.
void require_pictures(const View& view, std::uint64_t pending);

}  // namespace akind
