#pragma once

#include <string_view>

#include "libsig/decode/inspect/tags.hpp"
#include "libsig/decode/inspect/tiff_directory.hpp"

// The standards for tags. Each names what is routine, and gives whatever else it meets to `tags`.
// A block that does not parse counts as one tag of no known meaning.

namespace sig::inspection {

/// GPS tags have numbers of their own. Those of all other directories do not collide.
enum class TagSpace : std::uint8_t { kMain, kGps };

/// For XMP and PNG's texts, which repeat EXIF's tags by name.
Meaning exif_meaning(std::string_view name);

/// Reads `directory`, and the EXIF and GPS directories that it points to.
void read_exif_directory(const Tiff& tiff, const TiffDirectory& directory, Tags& tags,
                         TagSpace space = TagSpace::kMain);

/// `block` may have its "Exif" prefix or not.
void read_exif_block(std::string_view block, Tags& tags, TagSpace space = TagSpace::kMain);

/// As HEIF and JPEG XL wrap it: after a count of bytes to skip.
void read_exif_box(std::string_view content, Tags& tags);

/// `note` is its place in `outer`.
void read_maker_note(const Tiff& outer, Range note, Tags& tags);

void read_xmp(std::string_view packet, Tags& tags);

/// IPTC's records, bare or among Photoshop's resources.
void read_iptc(std::string_view block, Tags& tags);

}  // namespace sig::inspection
