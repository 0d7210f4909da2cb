#include "libsig/decode/modules.hpp"

#include <dlfcn.h>

#include <string>

namespace sig {

const std::filesystem::path& module_folder() {
  // Not the loader's $ORIGIN: under a sanitizer, that is the folder of the sanitizer's library.
  static const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/akin";
  return folder;
}

std::uint64_t modules_version() {
  std::error_code absent;
  return std::filesystem::last_write_time(module_folder(), absent).time_since_epoch().count();
}

StoredOrError decode_in_module(const char* name, Format format, Source& source,
                               std::uint32_t side) {
  // Never closed: the libraries keep threads and caches.
  void* module = dlopen((module_folder() / name).concat(".so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* symbol = module == nullptr ? nullptr : dlsym(module, kCodecSymbol);
  if (symbol == nullptr) {
    return refusal(DecodeError::Cause::kUnsupported,
                   std::string("needs a codec that does not load: ") + dlerror());
  }
  return (*static_cast<const Codec*>(symbol))(format, source, side);
}

}  // namespace sig
