#include "libsig/decode/modules.hpp"

#include <dlfcn.h>

#include <string>

#include "libsig/decode/module_folder.hpp"

namespace sig {

const void* find_in_module(const char* name, const char* symbol) {
  // Never closed: the libraries keep threads and caches.
  void* module = dlopen((module_folder() / name).concat(".so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  return module == nullptr ? nullptr : dlsym(module, symbol);
}

StoredOrError decode_in_module(const char* name, Format format, Source& source,
                               std::uint32_t side) {
  const void* symbol = find_in_module(name, kCodecSymbol);
  if (symbol == nullptr) {
    return refusal(DecodeError::Cause::kUnsupported,
                   std::string("needs a codec that does not load: ") + dlerror());
  }
  return (*static_cast<const Codec*>(symbol))(format, source, side);
}

}  // namespace sig
