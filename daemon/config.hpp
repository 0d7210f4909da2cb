#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace akind {

/// What the user may set in config.toml.
struct Config {
  /// The defaults, if there is no such file. Throws on a mistake, naming its line.
  static Config read(const std::filesystem::path& path);

  /// These settings, with each whole path also excluded where its links lead, since the index knows
  /// only real paths. It looks at the disks, which read() does not.
  Config with_links_followed() const;

  bool operator==(const Config&) const = default;

  /// Patterns, as Exclusions takes them.
  std::vector<std::string> exclude;
  /// Absolute paths of folders whose files are never redundant.
  std::vector<std::string> keep;
  /// Decoder processes for indexing; 0 for one a core.
  unsigned workers = 0;
  /// How often to list the folders that inotify cannot cover.
  std::chrono::milliseconds poll_interval = std::chrono::minutes(5);
};

}  // namespace akind
