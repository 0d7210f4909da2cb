#pragma once

#include <string>
#include <string_view>

#include "libsig/image/picture.hpp"
#include "libsig/meaning/network/tokens.hpp"

// Pictures and texts in the form that the network was trained on.

namespace sig {

/// Squeezes `picture` to kMeaningSide as Pillow's bilinear filter does, and makes a token of each
/// patch: its red, green and blue values in turn, between -1 and 1.
void cut_into_patches(const Picture& picture, Tokens& patches);

/// `text` in lower case and composed (NFC), with one space between words. Control characters and
/// bytes that are not UTF-8 count as spaces. What lies far beyond the network's reach is cut off.
std::string canonical_text(std::string_view text);

}  // namespace sig
