#include "libsig/decode/module_folder.hpp"

#include <dlfcn.h>

namespace sig {

const std::filesystem::path& module_folder() {
  // Not the loader's $ORIGIN: under a sanitizer, that is the folder of the sanitizer's library.
  static const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/akin";
  return folder;
}

const void* find_in_module(const char* name, const char* symbol) {
  // Never closed: the libraries keep threads and caches.
  void* module = dlopen((module_folder() / name).concat(".so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  return module == nullptr ? nullptr : dlsym(module, symbol);
}

std::uint64_t modules_version() {
  std::error_code absent;
  return std::filesystem::last_write_time(module_folder(), absent).time_since_epoch().count();
}

}  // namespace sig
