#pragma once

#include <cstdint>
#include <string>

/// Compares files that are not indexed. One that cannot be read is equal only to itself. Any thread
/// may call these.
namespace akind {

struct Sample {
  std::uint64_t digest = 0;
  /// Whether it covers all of the file.
  bool is_whole = true;
};

/// Of a file's size and of a megabyte of it, evenly spread.
Sample sample_of(const std::string& path);

/// Of all of a file. It is remembered for as long as the file is unchanged.
std::uint64_t whole_digest_of(const std::string& path);

}  // namespace akind
