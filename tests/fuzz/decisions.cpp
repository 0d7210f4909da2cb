// Any entry is refused, or holds decisions that are stored again as the same bytes.

#include <cstdint>
#include <cstdlib>

#include "daemon/duplicates/decision_log.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view entry(reinterpret_cast<const char*>(data), size);
  const auto decisions = akind::decode_decisions(entry);
  if (decisions && akind::encode_decisions(*decisions) != entry) {
    std::abort();
  }
  return 0;
}
