#include "libsig/decode/modules.hpp"

#include <dlfcn.h>

#include <string>

#include "libsig/decode/module_folder.hpp"

namespace sig {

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
