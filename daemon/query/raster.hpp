#pragma once

#include <string>

#include "akin/protocol.hpp"

namespace akind {

/// The pixels as an uncompressed PNG file, so that they take the way of any other example.
/// Refuses a raster whose fields do not agree.
std::string as_png(const akin::Raster& raster);

}  // namespace akind
