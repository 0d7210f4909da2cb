// Signatures come from a mapped file and from imports, so any bytes must be safe to compare.

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "tests/unit/copies/scenery.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Random bytes would never get past the first stage, so the input is changes to a sound one.
  static const sig::CopySignature sound = sign_scene(1);
  auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof sound>>(sound);
  for (std::size_t at = 0; at + 3 <= size; at += 3) {
    bytes[(data[at] << 8 | data[at + 1]) % bytes.size()] = data[at + 2];
  }

  Collection collection;
  collection.add(sound);
  collection.add(std::bit_cast<sig::CopySignature>(bytes));
  const sig::CopyColumns columns = collection.columns();
  for (const sig::Row row : {0, 1}) {
    for (const sig::Copy& copy : sig::find_copies(columns, columns.at(row), 2, collection.all())) {
      if (!(copy.verdict.score >= 0 && copy.verdict.score <= 1)) {
        std::abort();
      }
    }
  }
  return 0;
}
