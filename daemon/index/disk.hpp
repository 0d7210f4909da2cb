#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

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
  virtual std::size_t write(int file, std::span<const std::byte> bytes, std::uint64_t offset);
  virtual void sync(int file);
  virtual void rename(const std::filesystem::path& from, const std::filesystem::path& to);
  virtual void sync_folder(const std::filesystem::path& folder);

  void write_all(int file, std::span<const std::byte> bytes, std::uint64_t offset);

  /// After a crash at any point, `path` holds either its old bytes or these.
  void replace(const std::filesystem::path& path, std::span<const std::byte> bytes);
};

/// Where the next version of `path` is written before it takes its place.
std::filesystem::path draft_of(std::filesystem::path path);

}  // namespace akind
