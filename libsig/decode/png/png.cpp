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
  RowShrinker shrinker(pass.count, reader.layout(), target);
  std::uint32_t row = 0;
  for (; row < pass.count.height; ++row) {
    const std::uint8_t* samples = reader.read_row();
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
StoredOrError read_last_whole_pass(Source& source, std::span<const Pass> whole, Size target,
                                   int white_bits) {
  PngReader reader(source, white_bits);
  return reader.read_header().and_then([&] {
    for (const Pass& pass : whole.first(whole.size() - 1)) {
      for (std::uint32_t row = 0; row < pass.count.height; ++row) {
        if (reader.read_row() == nullptr) {
          return StoredOrError(reader.failure());
        }
      }
    }
    return read_one_pass(reader, whole.back(), target);
  });
}

StoredOrError read_interlaced(Source& source, PngReader& reader, std::span<const Pass> passes,
                              Size target, int white_bits) {
  RowShrinker shrinker(reader.size(), reader.layout(), target, Shrinker::Order::kInterlaced);
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    for (std::uint32_t row = 0; row < pass.count.height; ++row) {
      const std::uint8_t* samples = reader.read_row();
      if (samples == nullptr) {
        return reader.is_cut_short() && index > 0
                   ? read_last_whole_pass(source, passes.first(index), target, white_bits)
                   : reader.failure();
      }
      shrinker.add_row(pass.first.height + row * pass.step.height, samples,
                       {pass.first.width, pass.step.width, pass.count.width});
    }
  }

  reader.read_trailer();
  return reader.with_metadata(std::move(shrinker).finish());
}

StoredOrError read_png(Source& source, std::uint32_t side, int white_bits) {
  PngReader reader(source, white_bits);
  return reader.read_header().and_then([&] {
    const Size target = shrunk_size(reader.size(), side);
    const std::vector<Pass> passes = passes_of(reader.size(), reader.is_interlaced());
    return reader.is_interlaced() ? read_interlaced(source, reader, passes, target, white_bits)
                                  : read_one_pass(reader, passes.front(), target);
  });
}

}  // namespace

StoredOrError decode_png(Source& source, std::uint32_t side) {
  return read_at_used_depth([&](int white_bits) { return read_png(source, side, white_bits); });
}

}  // namespace sig
