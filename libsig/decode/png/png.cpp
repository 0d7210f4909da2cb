#include "libsig/decode/png/png.hpp"

#include <png.h>

#include <span>
#include <vector>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/png/reader.hpp"

namespace sig {
namespace {

/// The pixels that one pass of an interlaced file brings: every `step`th from `first` on.
struct Pass {
  Size first;
  Size step;
  Size count;
};

std::vector<Pass> passes_of(Size size) {
  std::vector<Pass> passes;
  for (std::uint32_t index = 0; index < PNG_INTERLACE_ADAM7_PASSES; ++index) {
    const Pass pass{{PNG_PASS_START_COL(index), PNG_PASS_START_ROW(index)},
                    {1U << PNG_PASS_COL_SHIFT(index), 1U << PNG_PASS_ROW_SHIFT(index)},
                    {PNG_PASS_COLS(size.width, index), PNG_PASS_ROWS(size.height, index)}};
    if (pass.count.width != 0 && pass.count.height != 0) {
      passes.push_back(pass);
    }
  }
  return passes;
}

/// Shrinks the next pass as a picture of its own, which it is unless the file is interlaced.
StoredOrError read_one_pass(PngReader& reader, Size size, Size target) {
  Shrinker shrinker(extent_of(size), reader.channels(), target);
  reader.start_pass(size);
  for (std::uint32_t row = 0; row < size.height; ++row) {
    const std::uint8_t* samples = reader.read_row();
    if (samples == nullptr) {
      if (reader.is_cut_short() && check_rows_present(row, size.height)) {
        break;
      }
      return reader.failure();
    }
    shrinker.add_row(row, samples);
  }
  return reader.finish(std::move(shrinker).finish());
}

/// An interlaced file that is cut short still holds the whole picture, more coarsely.
StoredOrError read_last_whole_pass(Source& source, const PngHeader& header,
                                   std::span<const Pass> whole, Size target) {
  PngReader reader(source, header);
  for (const Pass& pass : whole.first(whole.size() - 1)) {
    reader.start_pass(pass.count);
    for (std::uint32_t row = 0; row < pass.count.height; ++row) {
      if (reader.read_row() == nullptr) {
        return reader.failure();
      }
    }
  }
  return read_one_pass(reader, whole.back().count, target);
}

StoredOrError read_interlaced(Source& source, const PngHeader& header, Size target) {
  const std::vector<Pass> passes = passes_of(header.size);
  PngReader reader(source, header);
  const std::size_t channels = reader.channels();
  Shrinker shrinker(extent_of(header.size), channels, target, Shrinker::Order::kInterlaced);
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    std::vector<std::uint8_t> spread(header.size.width * channels);
    reader.start_pass(pass.count);
    for (std::uint32_t row = 0; row < pass.count.height; ++row) {
      const std::uint8_t* samples = reader.read_row();
      if (samples == nullptr) {
        return reader.is_cut_short() && index > 0
                   ? read_last_whole_pass(source, header, std::span(passes).first(index), target)
                   : reader.failure();
      }

      for (std::size_t pixel = 0; pixel < pass.count.width; ++pixel) {
        const std::size_t column = pass.first.width + pixel * pass.step.width;
        for (std::size_t channel = 0; channel < channels; ++channel) {
          spread[column * channels + channel] = samples[pixel * channels + channel];
        }
      }
      shrinker.add_row(pass.first.height + row * pass.step.height, spread.data());
    }
  }
  return reader.finish(std::move(shrinker).finish());
}

}  // namespace

StoredOrError decode_png(Source& source, std::uint32_t side) {
  return read_png_header(source).and_then([&](const PngHeader& header) {
    return check_size(header.size).and_then([&] {
      const Size target = shrunk_size(header.size, side);
      if (header.is_interlaced) {
        return read_interlaced(source, header, target);
      }
      PngReader reader(source, header);
      return read_one_pass(reader, header.size, target);
    });
  });
}

}  // namespace sig
