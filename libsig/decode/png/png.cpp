#include "libsig/decode/png/png.hpp"

#include <png.h>

#include <span>
#include <vector>

#include "libsig/decode/png/reader.hpp"

namespace sig {
namespace {

/// The pixels that one pass of a file brings: every `step`th from `first` on.
struct Pass {
  Size first{0, 0};
  Size step{1, 1};
  Size count;
};

std::vector<Pass> passes_of(Size size, bool is_interlaced) {
  if (!is_interlaced) {
    return {Pass{.count = size}};
  }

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
StoredOrError read_one_pass(PngReader& reader, const Pass& pass, Size target) {
  Shrinker shrinker(extent_of(pass.count), reader.channels(), target);
  std::uint32_t row = 0;
  for (; row < pass.count.height; ++row) {
    const std::uint8_t* samples = reader.read_row(pass.count.width);
    if (samples == nullptr) {
      break;
    }
    shrinker.add_row(row, samples);
  }

  if (row < pass.count.height &&
      !(reader.is_cut_short() && check_rows_present(row, pass.count.height))) {
    return reader.failure();
  }
  if (row == reader.size().height && !reader.is_interlaced()) {
    reader.read_trailer();
  }
  return reader.with_metadata(std::move(shrinker).finish());
}

/// An interlaced file that is cut short still holds the whole picture, more coarsely.
StoredOrError read_last_whole_pass(Source& source, std::span<const Pass> whole, Size target) {
  PngReader reader(source);
  return reader.read_header().and_then([&] {
    for (const Pass& pass : whole.first(whole.size() - 1)) {
      for (std::uint32_t row = 0; row < pass.count.height; ++row) {
        if (reader.read_row(0) == nullptr) {
          return StoredOrError(reader.failure());
        }
      }
    }
    return read_one_pass(reader, whole.back(), target);
  });
}

StoredOrError read_interlaced(Source& source, PngReader& reader, std::span<const Pass> passes,
                              Size target) {
  const std::size_t channels = reader.channels();
  Shrinker shrinker(extent_of(reader.size()), channels, target, Shrinker::Order::kInterlaced);
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    std::vector<std::uint8_t> spread(reader.size().width * channels);
    for (std::uint32_t row = 0; row < pass.count.height; ++row) {
      const std::uint8_t* samples = reader.read_row(pass.count.width);
      if (samples == nullptr) {
        return reader.is_cut_short() && index > 0
                   ? read_last_whole_pass(source, passes.first(index), target)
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

  reader.read_trailer();
  return reader.with_metadata(std::move(shrinker).finish());
}

}  // namespace

StoredOrError decode_png(Source& source, std::uint32_t side) {
  PngReader reader(source);
  return reader.read_header().and_then([&] {
    const Size target = shrunk_size(reader.size(), side);
    const std::vector<Pass> passes = passes_of(reader.size(), reader.is_interlaced());
    return reader.is_interlaced() ? read_interlaced(source, reader, passes, target)
                                  : read_one_pass(reader, passes.front(), target);
  });
}

}  // namespace sig
