#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libsig/decode/inspect/reader.hpp"

// TIFF's directories, of which EXIF, MPF and most RAW formats are made too. libexif reads only the
// first 64 KB of them, and neither it nor libtiff tells of a field that it passes over.

namespace sig::inspection {

struct TiffField {
  std::uint16_t tag = 0;
  std::uint16_t type = 0;
  /// Where its values are, which may be past the end of the file.
  Range values;
};

struct TiffDirectory {
  std::vector<TiffField> fields;
  Range range;
  /// The offset of the following directory, or 0.
  std::uint64_t next = 0;

  /// One without values if there is none.
  TiffField field(std::uint16_t tag) const;
};

struct Tiff {
  Reader& reader;
  std::endian order = std::endian::big;
  /// The bytes of an offset: 8 in BigTIFF.
  std::size_t word = 4;
  std::uint64_t first_directory = 0;

  /// Nothing unless the bytes start with a byte order.
  static std::optional<Tiff> open(Reader& reader);

  /// With as many fields as are there.
  TiffDirectory directory(std::uint64_t offset) const;

  std::vector<std::uint64_t> integers(const TiffField& field) const;
  std::uint64_t integer(const TiffField& field, std::uint64_t otherwise = 0) const;

  /// Numbers as "3 1/40 0.5", and bytes as they are.
  std::string text(const TiffField& field) const;
};

}  // namespace sig::inspection
