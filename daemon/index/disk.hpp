#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// Every call that changes what the daemon stores. Tests override them to lose power and to fail.
/// Each throws std::system_error.
class Disk {
 public:
  static Disk& real();

  virtual ~Disk() = default;

  /// A new, empty file for this user alone, in place of any other at `path`.
  virtual FileDescriptor create(const std::filesystem::path& path);
  virtual void allocate(int file, std::uint64_t offset, std::uint64_t length);
  /// May write only the first of the bytes; says how many.
  virtual std::size_t write(int file, std::string_view bytes, std::uint64_t offset);
  virtual void truncate(int file, std::uint64_t length);
  virtual void sync(int file);
  virtual void rename(const std::filesystem::path& from, const std::filesystem::path& to);
  virtual void sync_folder(const std::filesystem::path& folder);

  void write_all(int file, std::string_view bytes, std::uint64_t offset);

  /// After a crash at any point, `path` holds either its old bytes or these.
  void replace(const std::filesystem::path& path, std::string_view bytes);
  /// The same, for bytes that `fill` writes to the open file that it is given.
  void replace(const std::filesystem::path& path, const std::function<void(int)>& fill);
};

/// Nothing if there is no such file. Throws if there is one that cannot be read.
std::optional<std::string> read_if_present(const std::filesystem::path& path);

/// Where the next version of `path` is written before it takes its place.
std::filesystem::path draft_of(std::filesystem::path path);

}  // namespace akind
