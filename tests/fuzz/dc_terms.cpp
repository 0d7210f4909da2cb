// Whatever the bytes, akin's DC reader declines them or agrees with libjpeg. Start it on a folder
// of small JPEG files: it will not find a valid header by chance.

#include <cstdlib>

#include "tests/unit/decode/dc_oracle.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (oracle::compare_dc_terms({data, size}) == oracle::Outcome::kDifferent) {
    std::abort();
  }
  return 0;
}
