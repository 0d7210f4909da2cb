#pragma once

#include <cstddef>
#include <string>

namespace bench {

/// Writes a collection that is random in every column as the index of $AKIN_HOME. With `like`, a
/// file of records, its rows are blended from those instead.
void fill(std::size_t rows, bool with_meaning, const std::string& like);

struct ScanOptions {
  std::string by = "color,texture,shape";
  /// Rows of three 32-bit codes and a 64-bit one, little-endian. If empty, `rows` random ones.
  std::string codes;
  std::size_t rows = 1'000'000;
  std::size_t queries = 200;
  bool without_avx512 = false;
};

/// Times the exact top 20 of one query at a time, and prints one line of JSON.
void scan(const ScanOptions& options);

}  // namespace bench
