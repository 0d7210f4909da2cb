#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libsig/codes/appearance.hpp"

namespace akind {

/// Adds the names of the properties whose bits are set in `bits`.
inline void name_properties(sig::Family family, std::uint32_t bits,
                            std::vector<std::string>& names) {
  for (int bit = 0; bit < 32; ++bit) {
    if ((bits >> bit & 1) != 0) {
      names.emplace_back(sig::property_name(family, bit));
    }
  }
}

}  // namespace akind
