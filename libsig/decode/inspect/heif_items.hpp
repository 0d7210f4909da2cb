#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "libsig/decode/inspect/inspection.hpp"

// The items of a HEIC or AVIF file. Debian 12's libheif tells neither where an item's bytes are,
// nor of items that it does not know, and it is slow to load.

namespace sig::inspection {

struct HeifItem {
  std::string type;
  /// The media type of a "mime" item.
  std::string content_type;
  bool is_hidden = false;
  std::vector<Range> extents;
  std::vector<Box> properties;
  /// The items that it refers to, by the kind of reference.
  std::map<std::string, std::vector<std::uint32_t>, std::less<>> references;
};

struct HeifItems {
  std::uint32_t primary = 0;
  std::map<std::uint32_t, HeifItem> items;
};

/// Sets kPartlyUnread if there are more of anything than it keeps.
HeifItems read_heif_items(Inspection& file, const Box& meta);

}  // namespace sig::inspection
