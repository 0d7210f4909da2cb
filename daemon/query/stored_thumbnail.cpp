#include "daemon/query/stored_thumbnail.hpp"

#include <unistd.h>

#include "daemon/paths.hpp"
#include "daemon/query/files.hpp"
#include "daemon/refusal.hpp"
#include "libsig/image/color.hpp"
#include "libsig/image/warp.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"

namespace akind {
namespace {

// Twice the side that is stored, so that a JPEG's blocks add nothing to its blur.
constexpr std::uint32_t kLongestSide = 2 * sig::CopyThumbnail::kSide;

std::optional<PictureRow> picture_named(const akin::Thumbnail& request, const View& view) {
  const Snapshot& snapshot = view.snapshot();
  if (!request.content.empty()) {
    const std::optional<Content> content = content_from(request.content);
    const auto picture = content ? snapshot.find_picture(*content) : std::nullopt;
    // A picture outlasts its files, until the next rewrite.
    if (!picture ||
        FilesByPicture(snapshot, snapshot.searchable(), std::span(&*picture, 1))[*picture]
            .empty()) {
      refuse(akin::ErrorCode::kNotFound, "the index has no picture with that content");
    }
    return picture;
  }
  if (request.example.is_in_memory() || access(request.example.path.c_str(), F_OK) == 0) {
    return std::nullopt;
  }
  const std::string path = without_dots(request.example.path);
  const std::optional<FileRow> offline = view.find_offline(path);
  const std::optional<FileRow> row = offline ? offline : view.find_imported(path);
  return row ? std::optional(snapshot.file(*row).picture) : std::nullopt;
}

sig::FloatPlane stretched(const sig::FloatPlane& plane, int width, int height) {
  const sig::Affine to_source =
      sig::to_pixels(plane.width(), plane.height()) * sig::to_pixels(width, height).inverse();
  return sig::warp(plane, to_source, width, height, {1, 1});
}

/// Cb or Cr, as its distance from grey.
sig::FloatPlane chroma_of(const sig::CopyThumbnail& thumbnail, std::size_t channel) {
  constexpr int kCells = sig::CopyThumbnail::kColorsASide;
  sig::ShortPlane cells(kCells, kCells);
  std::ranges::transform(thumbnail.colors, cells[0], [&](const auto& color) {
    return static_cast<std::int16_t>(color[channel] - sig::kNeutral);
  });
  return cells.to_floats();
}

/// The content, without any plain border, in its true shape.
sig::Picture picture_of(const sig::CopySignature& signature, std::uint32_t side) {
  const sig::Point pixels = sig::copies::Frame(signature.sketch).pixels;
  const float scale = std::min(1.0F, static_cast<float>(side) / std::max(pixels.x, pixels.y));
  const int width = std::max(1, static_cast<int>(std::lround(pixels.x * scale)));
  const int height = std::max(1, static_cast<int>(std::lround(pixels.y * scale)));

  const sig::CopyThumbnail& thumbnail = signature.thumbnail;
  const sig::FloatPlane luma = stretched(sig::copies::decode_thumbnail(thumbnail), width, height);
  const sig::FloatPlane cb = stretched(chroma_of(thumbnail, 0), width, height);
  const sig::FloatPlane cr = stretched(chroma_of(thumbnail, 1), width, height);

  sig::Picture picture{{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float red = luma[y][x] + 2 * (1 - sig::kRedLuma) * cr[y][x];
      const float blue = luma[y][x] + 2 * (1 - sig::kBlueLuma) * cb[y][x];
      const float green =
          (luma[y][x] - sig::kRedLuma * red - sig::kBlueLuma * blue) / sig::kGreenLuma;
      for (const float level : {red, green, blue}) {
        picture.rgb.push_back(std::clamp<std::int64_t>(std::lround(level), 0, sig::kWhite));
      }
    }
  }
  return picture;
}

}  // namespace

std::optional<akin::Preview> stored_thumbnail(const akin::Thumbnail& request, const View& view) {
  const std::optional<PictureRow> row = picture_named(request, view);
  return row ? std::optional(stored_preview(view.snapshot(), *row, request.side)) : std::nullopt;
}

akin::Preview stored_preview(const Snapshot& snapshot, PictureRow picture, std::uint32_t side) {
  const sig::Size size = snapshot.get(picture, attribute::kEncoding).size;
  const sig::Picture pixels =
      picture_of(snapshot.get(picture, attribute::kCopySignature), std::min(side, kLongestSide));
  return {sig::encode_jpeg(pixels), size.width, size.height, {}, true};
}

}  // namespace akind
