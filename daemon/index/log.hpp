#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "daemon/index/disk.hpp"

namespace akind {

/// A file for what no crawl could bring back, and that must therefore outlive the index. It is a
/// list of entries that only grows, until it is replaced whole. Each entry counts whole or not at
/// all, and damage to one costs no other. There is no file while there is no entry.
class Log {
 public:
  Log(Disk& disk, std::filesystem::path path) : disk_(disk), path_(std::move(path)) {}

  /// The length of the file.
  std::uint64_t bytes() const;

  /// Gives each sound entry in order, and says whether there was nothing else.
  bool read(const std::function<void(std::string_view)>& visit) const;

  /// Adds an entry durably, then calls `confirm`. If either throws, the entry is taken back.
  void append(std::string_view entry, const std::function<void()>& confirm);

  /// Replaces all entries with those that `next` gives, up to an empty one.
  void replace(const std::function<std::string()>& next);

 private:
  Disk& disk_;
  std::filesystem::path path_;
};

}  // namespace akind
