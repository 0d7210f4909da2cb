#pragma once

#include <filesystem>

#pragma GCC visibility push(default)

namespace akin {

/// Where one instance of akin keeps its files.
struct Places {
  /// By the XDG variables, or all directly in $AKIN_HOME when that is set. Creates nothing.
  static Places from_environment();

  /// config.toml, which need not exist.
  std::filesystem::path config;
  /// The folder of the index, and of `lock`, which a running daemon holds with flock().
  std::filesystem::path data;
  /// Where a daemon started from this environment listens. One that listens anywhere but at
  /// `data`/socket makes that a symbolic link to its socket, so clients try that first.
  std::filesystem::path socket;

  /// The network that knows what pictures show. Meaning is on while this file exists.
  std::filesystem::path meaning_pack() const { return data / kMeaningPackName; }
  static constexpr const char* kMeaningPackName = "meaning.pack";
};

}  // namespace akin

#pragma GCC visibility pop
