#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/descriptor.hpp"
#include "daemon/watch/exclusions.hpp"
#include "daemon/watch/stamp.hpp"

namespace akind {

struct ListedFile {
  std::string name;
  /// Empty when the file system failed to say: the file is then neither there nor gone.
  std::optional<Stamp> stamp;
};

/// The regular files and the subfolders of one folder, each sorted by name. Links, pipes, devices
/// and what is excluded are left out.
struct Listing {
  std::vector<ListedFile> files;
  std::vector<std::string> folders;
};

/// Empty if the folder cannot be read to its end.
std::optional<Listing> list(const Descriptor& folder, std::string_view path,
                            const Exclusions& exclusions);

}  // namespace akind
