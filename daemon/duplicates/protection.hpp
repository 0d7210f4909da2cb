#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/ingest/indexer.hpp"

namespace akind {

/// What the user has said is to stay: the folders to keep, and the files of `akin keep`. It is for
/// one request, and any thread may read it.
class Protection {
 public:
  /// Of nothing.
  Protection() = default;
  /// `chosen` are the request's folders to keep, and `searched` those that it asks about, all
  /// canonical. The folders to keep of the settings are added.
  Protection(const Snapshot& snapshot, const Indexer& indexer,
             std::span<const std::string> chosen = {}, std::span<const std::string> searched = {});

  const std::vector<std::string>& folders() const { return folders_; }

  /// kStaysProtected, kStaysKept, or empty. A folder to keep protects all that is seen in it, also
  /// through links. So does a program's bundle.
  std::string_view why_stays(const std::string& path, std::span<const std::string> other_names = {},
                             std::span<const std::string> companions = {}) const;

  /// A setting holds for years, and must not empty a backup drive that is plugged in one day. So
  /// only the request's own folders say which side stays.
  bool is_on_chosen_side(std::string_view path) const;

  /// The same, if that folder is a whole side: a drive, or no mere part of a searched folder.
  bool is_on_whole_side(std::string_view path) const;

  /// Whether every file of the group has been decided on, so that it is not to be shown again.
  bool is_settled(const akin::Group& group) const;

 private:
  bool is_protected(std::string_view path) const;

  /// The chosen ones come first.
  std::vector<std::string> folders_;
  std::size_t chosen_ = 0;
  std::vector<std::string> sides_;
  /// What the links in `folders_` lead to.
  std::set<std::string, std::less<>> linked_;
  std::set<std::string> kept_;
};

}  // namespace akind
