#pragma once

#include <cstdint>

#include "libsig/decode/module_folder.hpp"
#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

// libheif, libavcodec, libwebp, LibRaw and libvips bring dozens of shared libraries with them. Each
// is wrapped in a module that is loaded when a file first needs it, so that the daemon, which is
// also its own decoder, starts fast, and a folder of JPEG and PNG files never pays for them.

namespace sig {

/// Has the module called `name` decode `source`.
StoredOrError decode_in_module(const char* name, Format format, Source& source, std::uint32_t side);

using Codec = StoredOrError (*)(Format format, Source& source, std::uint32_t side);

/// The symbol that every module defines. Renumber it when a type in Codec changes: a daemon can
/// outlive an upgrade, and then meets newer modules.
extern "C" [[gnu::visibility("default")]] const Codec akin_codec_2;
inline constexpr const char* kCodecSymbol = "akin_codec_2";

}  // namespace sig
