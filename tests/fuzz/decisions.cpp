// Any entry is refused, or holds decisions that are stored again as the same bytes. The input is
// taken as one entry, and as a whole log.

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

#include "daemon/duplicates/decision_log.hpp"

namespace {

void check_entry(std::string_view entry) {
  const auto decisions = akind::decode_decisions(entry);
  if (decisions && akind::encode_decisions(*decisions) != entry) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  check_entry(input);

  const akind::FileDescriptor file(memfd_create("decisions", 0));
  akind::Disk::real().write_all(file.get(), input, 0);
  akind::Log(akind::Disk::real(), file.link()).read(check_entry);
  return 0;
}
