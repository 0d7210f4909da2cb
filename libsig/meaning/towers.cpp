#include "libsig/meaning/towers.hpp"

#include <dlfcn.h>

#include "libsig/decode/module_folder.hpp"
#include "libsig/meaning/network/network.hpp"

namespace sig {

Towers::Towers(int pack, Merging merging) {
  const void* symbol = find_in_module("meaning", kNetworkSymbol);
  if (symbol == nullptr) {
    throw std::runtime_error(std::string("cannot load the network: ") + dlerror());
  }
  network_ = (*static_cast<const OpenNetwork*>(symbol))(pack, merging);
}

Towers::Towers(Towers&&) noexcept = default;
Towers& Towers::operator=(Towers&&) noexcept = default;
Towers::~Towers() = default;

Meaning Towers::embed(const Picture& picture) {
  return network_->embed(picture);
}

Meaning Towers::embed(std::string_view text) {
  return network_->embed(text);
}

}  // namespace sig
