#include "client/lib/programs.hpp"

#include <dlfcn.h>

namespace akin {

// Not beside the executable: that is someone else's, and may lie in a folder such as /tmp.
std::filesystem::path program_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&program_folder), &library);
  return std::filesystem::weakly_canonical(library.dli_fname).parent_path() / AKIN_BIN_FROM_LIB;
}

}  // namespace akin
