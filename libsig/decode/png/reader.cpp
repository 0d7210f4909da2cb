#include "libsig/decode/png/reader.hpp"

#include <algorithm>

#include "libsig/decode/orientation.hpp"
#include "libsig/decode/png/filters.hpp"

namespace sig {
namespace {

/// At each call, ISA-L copies some 100 KB to keep its history. This much still fits the cache.
constexpr std::size_t kInflatedBytes = 256 << 10;

}  // namespace

PngReader::PngReader(Source& source, const PngHeader& header)
    : header_(header), stream_(source, header.pixels_offset), colors_(header) {}

void PngReader::start_pass(Size size) {
  width_ = size.width;
  rows_to_inflate_ = size.height;

  const std::size_t row_bytes = header_.row_bytes(width_);
  const std::size_t rows = std::min(1 + kInflatedBytes / (1 + row_bytes), rows_to_inflate_);
  inflated_.resize(rows * (1 + row_bytes) + kFilterSlack);
  row_.assign(row_bytes + kFilterSlack, 0);
  above_.resize(row_.size());
}

const std::uint8_t* PngReader::read_row() {
  const std::size_t row_bytes = header_.row_bytes(width_);
  const std::size_t filtered_bytes = 1 + row_bytes;
  if (unread_.empty()) {
    const std::size_t rows =
        std::min((inflated_.size() - kFilterSlack) / filtered_bytes, rows_to_inflate_);
    rows_to_inflate_ -= rows;
    unread_ = {inflated_.data(), stream_.read({inflated_.data(), rows * filtered_bytes})};
  }
  if (unread_.size() < filtered_bytes) {
    return nullptr;
  }

  std::swap(row_, above_);
  if (!unfilter(unread_.data(), above_.data(), row_bytes, header_.row_bytes(1), row_.data())) {
    has_unknown_filter_ = true;
    return nullptr;
  }
  unread_ = unread_.subspan(filtered_bytes);
  return colors_.convert(row_.data(), width_);
}

StoredOrError PngReader::finish(Raster raster) {
  const std::vector<std::uint8_t> late_exif = stream_.read_trailer();
  if (stream_.failure() == PixelStream::Failure::kWrongCrc) {
    return failure();
  }
  const int orientation = exif_orientation(header_.exif.empty() ? late_exif : header_.exif);
  std::vector<std::uint8_t> profile =
      header_.video_colors ? fit_to_profile(raster, *header_.video_colors) : header_.profile;
  return Stored{std::move(raster), header_.size, orientation, std::move(profile), kLosslessQuality};
}

bool PngReader::is_cut_short() const {
  return stream_.failure() == PixelStream::Failure::kCutShort && !has_unknown_filter_;
}

tl::unexpected<DecodeError> PngReader::failure() const {
  if (stream_.failure() == PixelStream::Failure::kWrongCrc) {
    return damaged("its pixels fail their checksum");
  }
  return damaged(is_cut_short() ? kEndsTooEarly : "its pixels do not decompress");
}

}  // namespace sig
