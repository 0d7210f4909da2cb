#include "libsig/match/copies/derivation/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "libsig/decode/coded_webp.hpp"
#include "libsig/decode/color_profile.hpp"
#include "libsig/decode/exif.hpp"
#include "libsig/decode/inspect/inspect.hpp"
#include "libsig/decode/jpeg/reader.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/orientation.hpp"
#include "libsig/decode/unconverted.hpp"
#include "libsig/image/ground.hpp"

namespace sig {
namespace {

// A source that is decoded at less than its size keeps this many pixels for each of the copy's, and
// more than the thumbnails that HEIC files carry, which would stand in for the picture.
constexpr std::uint32_t kOversampling = 2;
constexpr std::uint32_t kLeastReducedSide = 500;

Pixel grid_origin(Orientation start, Size upright) {
  const auto origin = [&](Orientation flip, std::uint32_t length) {
    return (start & flip) != 0 ? -static_cast<int>(-length % (2 * DCTSIZE)) : 0;
  };
  return {origin(kFlipX, upright.width), origin(kFlipY, upright.height)};
}

Quantisation jpeg_quantisation(Source& source, Size upright) {
  JpegReader reader(source);
  if (!reader.read_header()) {
    return {};
  }

  const Orientation start = start_of(read_exif(reader.exif()).orientation);
  Quantisation result{.origin = grid_origin(start, upright)};
  const std::span components(reader.info().comp_info, reader.info().num_components);
  const auto is_halved = [&](const jpeg_component_info& chroma) {
    return 2 * chroma.h_samp_factor == components[0].h_samp_factor &&
           2 * chroma.v_samp_factor == components[0].v_samp_factor;
  };
  result.halves_chroma =
      components.size() == 3 && std::ranges::all_of(components.subspan(1), is_halved);

  for (int component = 0; component < std::min(reader.info().num_components, 3); ++component) {
    const JQUANT_TBL* table = reader.quantisation(component);
    for (int at = 0; table != nullptr && at < DCTSIZE2; ++at) {
      const int stored = (start & kTranspose) != 0 ? at % DCTSIZE * DCTSIZE + at / DCTSIZE : at;
      // Where Cb and Cr have a table each, both are held to the finer.
      std::uint16_t& step = result.steps[std::min(component, 1)][at];
      step = step == 0 ? table->quantval[stored] : std::min(step, table->quantval[stored]);
    }
  }
  return result;
}

Quantisation webp_quantisation(Source& source, Size size) {
  std::optional<CodedWebp> coded = decode_coded_webp(source);
  if (!coded || upright(coded->planes.size, coded->orientation) != size) {
    return {};
  }
  return {.origin = grid_origin(start_of(coded->orientation), size),
          .vp8_planes = upright(std::move(coded->planes), coded->orientation),
          .vp8_chroma_offset = coded->chroma_offset};
}

bool is_lossless(Source& source, const Decoded& decoded) {
  if (decoded.format == Format::kJpeg || decoded.quality != 0) {
    return decoded.format != Format::kJpeg && decoded.quality == kLosslessQuality;
  }
  // The codec does not say. The file's structure may, and for that no pixels are needed.
  const auto without_pixels = [&](Source&) {
    return Decoded{{}, decoded.full_size, decoded.format};
  };
  return decode_and_inspect(source, without_pixels).info.has(Flag::kLossless);
}

Quantisation quantisation_of(Source& source, const Decoded& decoded) {
  if (decoded.format == Format::kJpeg) {
    return jpeg_quantisation(source, decoded.full_size);
  }
  // A picture that was decoded at less than its size serves only as a source.
  const bool is_whole_webp =
      decoded.format == Format::kWebp && decoded.picture.size == decoded.full_size;
  return is_whole_webp ? webp_quantisation(source, decoded.full_size) : Quantisation{};
}

tl::expected<Rendition, DecodeError> read(const PictureFile& file,
                                          std::uint32_t side = kMaxSidePixels) {
  auto decoded = decode_unconverted(file.descriptor, side);
  if (!decoded) {
    return tl::unexpected(decoded.error());
  }
  if (decoded->full_size != file.full_size) {
    return refusal(DecodeError::Cause::kUnreadable, "has changed");
  }

  struct stat status {};
  Source source(file.descriptor, fstat(file.descriptor, &status) == 0 ? status.st_size : 0);
  Quantisation quantisation = quantisation_of(source, *decoded);
  const bool lossless = is_lossless(source, *decoded);
  return Rendition{std::move(decoded->picture),
                   file.full_size,
                   decoded->format,
                   lossless,
                   std::move(quantisation),
                   std::move(decoded->profile),
                   decoded->hides_detail};
}

/// `file` as an opaque picture on a grey `level`.
Rendition laid_on(Rendition file, std::uint8_t level) {
  file.picture = flattened(std::move(file.picture), {level, level, level});
  return file;
}

Derivation measure(const Rendition& source, const Rendition& copy, Coverage coverage) {
  // A RAW file may show only a preview.
  if (copy.picture.size != copy.full_size) {
    return {};
  }
  const bool is_opaque = copy.picture.alpha.empty();
  if (is_opaque && source.picture.alpha.empty()) {
    return measure_derivation(source, copy, coverage);
  }

  const auto measure_on = [&](std::uint8_t level) {
    Rendition flat = laid_on(source, level);
    // Programs round in different ways when they flatten.
    flat.is_lossless = flat.is_lossless && !is_opaque;
    return measure_derivation(flat, laid_on(copy, level), coverage);
  };
  // A flattened copy may be on either ground. A transparent one must be explained on both.
  const Derivation on_white = measure_on(kWhite);
  if ((surplus_of(on_white) == Surplus::kNone) == is_opaque) {
    return on_white;
  }
  Derivation on_black = measure_on(kBlack);
  // What a lossy WebP has there is its encoder's doing. The others keep what they are given.
  if (copy.hides_detail && (copy.is_lossless || copy.format != Format::kWebp)) {
    on_black.invention = INFINITY;
  }
  return is_opaque && surplus_of(on_black) != Surplus::kNone ? on_white : on_black;
}

/// The least side to which a JPEG decoder shrinks `large` for nothing, and that leaves enough for
/// any smoothing resampler to make `small`. Zero if there is none.
std::uint32_t reduced_side(Size large, Size small) {
  const std::uint32_t least =
      std::max(kOversampling * std::max(small.width, small.height), kLeastReducedSide);
  for (std::uint32_t reduction = DCTSIZE; reduction > 1; reduction /= 2) {
    if (const std::uint32_t side = std::min(large.width, large.height) / reduction; side >= least) {
      return side;
    }
  }
  return 0;
}

Rendition in_srgb(Rendition file) {
  file.picture.rgb = to_srgb({file.picture.size, 3, std::move(file.picture.rgb)}, file.profile).rgb;
  return file;
}

/// Compares the values in the files if it can: only those obey a JPEG's rounding, and have the
/// colours that lie outside sRGB. A program may have dropped the profile, or converted by it.
Derivation measure_in_one_space(const Rendition& source, const Rendition& copy, Coverage coverage) {
  Derivation result = measure(source, copy, coverage);
  if (source.profile == copy.profile) {
    return result;
  }
  if (!copy.profile.empty()) {
    result.color = INFINITY;
  } else if (surplus_of(result) != Surplus::kNone) {
    result = measure(in_srgb(source), copy, coverage);
  }
  return result;
}

}  // namespace

tl::expected<Kinship, DecodeError> measure_kinship(const PictureFile& first,
                                                   const PictureFile& second) {
  if (const float stretch = stretch_between(first.full_size, second.full_size); stretch > 1) {
    return Kinship{{.zoom = 1, .stretch = stretch}, {.zoom = 1, .stretch = stretch}};
  }

  return read(second).and_then([&](const Rendition& copy) -> tl::expected<Kinship, DecodeError> {
    Derivation forward;
    if (const std::uint32_t side = reduced_side(first.full_size, second.full_size); side > 0) {
      const auto reduced = read(first, side);
      forward = reduced ? measure_in_one_space(*reduced, copy, Coverage::kWhole) : Derivation{};
      // Had the large file been made from a small JPEG, it would show the rounding of that.
      if (copy.quantisation.is_jpeg() && surplus_of(forward) == Surplus::kNone) {
        return Kinship{{}, forward};
      }
    }

    const bool may_be_proof = second.full_size.width <= first.full_size.width;
    return read(first).map([&](const Rendition& source) {
      // The resampler may have aliased, which only every pixel can show.
      if (surplus_of(forward) != Surplus::kNone) {
        forward =
            measure_in_one_space(source, copy, may_be_proof ? Coverage::kWhole : Coverage::kSample);
      }
      // A smaller JPEG that is explained exactly has left no doubt which came first.
      if (copy.quantisation.is_jpeg() && is_shrunk_directly(forward)) {
        return Kinship{{}, forward};
      }
      return Kinship{measure_in_one_space(copy, source, Coverage::kSample), forward};
    });
  });
}

}  // namespace sig
