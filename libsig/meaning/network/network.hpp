#pragma once

#include <memory>
#include <string_view>

#include "libsig/meaning/towers.hpp"

// All of this folder is in a module, which Towers loads: a daemon with meaning off pays nothing.

namespace sig {

/// What is behind Towers.
class Network {
 public:
  virtual ~Network() = default;

  virtual Meaning embed(const Picture& picture) = 0;
  virtual Meaning embed(std::string_view text) = 0;
};

using OpenNetwork = std::unique_ptr<Network> (*)(int pack, Merging merging);

/// The one symbol that the module defines. Renumber it when a type above changes: a daemon can
/// outlive an upgrade, and then meets a newer module.
extern "C" [[gnu::visibility("default")]] const OpenNetwork akin_network_1;
inline constexpr const char* kNetworkSymbol = "akin_network_1";

}  // namespace sig
