#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "daemon/watch/stamp.hpp"

namespace akind {

/// What tells whether two names with equal bytes behind them lead to one file.
struct FileIdentity {
  /// As the file is now, through any links. Nothing unless it is a regular file.
  static std::optional<FileIdentity> at(const std::string& path);
  /// As far as a stored stamp tells, which asks no disk.
  static FileIdentity of(const Stamp& stamp);

  Stamp stamp;
  std::uint64_t device = 0;
  /// Whether its file system may only be showing the files of another, as FUSE and shares do.
  bool is_view = false;
  bool has_stable_inode = true;
  std::uint32_t links = 1;
};

enum class Sameness : std::uint8_t { kDifferent, kSame, kUnsure };

Sameness sameness_of(const FileIdentity& a, const FileIdentity& b);

/// `path`, which must be canonical, in the letter case in which a case-blind drive lists it.
std::string as_listed(const std::string& path);

}  // namespace akind
