// BMP, which has no tags.

#include <cstdlib>

#include "libsig/decode/inspect/inspection.hpp"

namespace sig::inspection {

void inspect_bmp(Inspection& file) {
  constexpr std::uint64_t kFileHeaderBytes = 14;
  constexpr std::uint64_t kOldestHeaderBytes = 12;
  constexpr std::uint64_t kHeaderWithProfileBytes = 124;
  const auto number = [&](std::uint64_t offset, std::size_t length) {
    return file.reader.number(offset, length, std::endian::little);
  };

  const std::uint64_t pixels = number(10, 4);
  const std::uint64_t header_bytes = number(kFileHeaderBytes, 4);
  const bool is_old = header_bytes == kOldestHeaderBytes;
  const std::uint64_t width = number(18, is_old ? 2 : 4);
  const std::uint64_t height =
      is_old ? number(20, 2) : std::abs(std::int64_t{static_cast<std::int32_t>(number(22, 4))});
  const std::uint64_t pixel_bits = number(is_old ? 24 : 28, 2);
  const std::uint64_t compression = header_bytes < 40 ? 0 : number(30, 4);

  // 1 and 2 are run lengths, 4 is JPEG and 5 is PNG. The others are plain rows.
  const bool has_runs = compression == 1 || compression == 2;
  const bool has_rows = !has_runs && compression != 4 && compression != 5;
  const std::uint64_t row_bytes = (width * pixel_bits + 31) / 32 * 4;
  const std::uint64_t stated_bytes = number(34, 4);
  Range data = range_at(
      pixels, has_rows ? std::min<std::uint64_t>(row_bytes, UINT32_MAX) * height : stated_bytes);
  if (!has_rows && stated_bytes == 0) {
    data.end = file.reader.size();
  }

  // Some programs leave out the last row's padding.
  const std::uint64_t padding = has_rows ? row_bytes - (width * pixel_bits + 7) / 8 : 0;
  data.end -= std::min(padding, data.size());
  file.add_picture_data({kFileHeaderBytes, pixels});
  const ZeroRuns zeros = file.add_picture_data(data);
  file.note_zeros(zeros);

  // Run lengths end with a 1.
  if (has_runs && zeros.trailing >= kLeastZeroedTail &&
      file.reader.number(data.end - zeros.trailing - 2, 2) != 1) {
    file.report(Damage::kZeroed);
  }

  const Range profile = header_bytes < kHeaderWithProfileBytes
                            ? Range{}
                            : range_at(kFileHeaderBytes + number(126, 4), number(130, 4));
  file.add_unclaimed({data.end + padding, file.reader.size()}, {profile});

  if (header_bytes >= 40) {
    file.tags.add_resolution(number(38, 4), number(42, 4), kMetresAnInch);
  }
  if (pixel_bits <= 8) {
    const std::string table = file.reader.bytes({kFileHeaderBytes + header_bytes, pixels});
    file.palette = colors_in(table, is_old ? 3 : 4, std::endian::little);
  }

  file.info.bits = pixel_bits == 16 ? 5 : 8;
  file.info.color_model = pixel_bits <= 8 ? ColorModel::kPalette : ColorModel::kColor;
  file.info.set(Flag::kAlpha, pixel_bits == 32);
  file.info.set(Flag::kLossless, compression != 4);
}

}  // namespace sig::inspection
