#include "libsig/decode/jpeg/dc_terms.hpp"

#include <algorithm>
#include <array>

#include "libsig/decode/jpeg/block_finder.hpp"
#include "libsig/decode/jpeg/scan_data.hpp"

// Restart markers divide a scan into intervals that can be walked side by side. A long interval
// is divided by guessing: a walk from any bit soon falls into step with the true one, so it gives
// a likely start for a stretch. A guess counts only if the stretch before it ends exactly there;
// otherwise its stretch is walked again. The result is therefore always that of one plain walk.

namespace sig {
namespace {

/// On camera files, fewer than one guess in fifty is still out of step after this far.
constexpr std::uint32_t kGuessBits = 12'000;

/// A shorter interval does not repay the guessing.
constexpr std::uint32_t kLeastDividedBits = 2 * kLanes * kGuessBits;

std::uint32_t divide_rounding_up(std::uint32_t count, std::uint32_t by) {
  return (count + by - 1) / by;
}

/// Turns block positions into DC terms, and hands them on row by row.
class TermCollector {
 public:
  TermCollector(const ScanLayout& layout, const StepTables& tables, const DcRowSink& sink)
      : sink_(sink), row_(layout.mcus.width * layout.blocks.size()) {
    for (std::size_t block = 0; block < layout.blocks.size(); ++block) {
      mcu_.push_back({tables.dc_codes()[block % tables.period()], layout.blocks[block]});
    }
  }

  void restart() { predictions_ = {}; }

  void add(const std::uint8_t* data, std::span<const std::uint32_t> positions) {
    while (!positions.empty()) {
      const std::size_t count = std::min(positions.size(), row_.size() - filled_);
      add_within_row(data, positions.first(count));
      positions = positions.subspan(count);
      filled_ += count;
      if (filled_ == row_.size()) {
        sink_(row_);
        filled_ = 0;
      }
    }
  }

 private:
  struct Block {
    const HuffmanCode* code;
    int component;
  };

  void add_within_row(const std::uint8_t* data, std::span<const std::uint32_t> positions) {
    const std::span<const Block> mcu = mcu_;
    auto block = mcu.begin() + filled_ % mcu.size();
    std::int16_t* output = &row_[filled_];
    for (const std::uint32_t position : positions) {
      const std::uint64_t bits = bits_at(data, position);
      const auto [length, size] = block->code->symbol(bits);
      std::uint32_t& prediction = predictions_[block->component];
      prediction += term_in(bits << length, size);
      *output++ = static_cast<std::int16_t>(prediction);

      if (++block == mcu.end()) {
        block = mcu.begin();
      }
    }
  }

  const DcRowSink& sink_;
  std::vector<Block> mcu_;
  std::vector<std::int16_t> row_;
  std::size_t filled_ = 0;
  std::array<std::uint32_t, MAX_COMPS_IN_SCAN> predictions_{};
};

/// Walks a scan, one window at a time.
class ScanWalk {
 public:
  ScanWalk(const StepTables& tables, TermCollector& terms, std::uint32_t blocks,
           std::uint32_t interval_blocks)
      : tables_(tables),
        terms_(terms),
        interval_blocks_(interval_blocks == 0 ? blocks : std::min(interval_blocks, blocks)),
        left_in_interval_(interval_blocks_),
        left_in_scan_(blocks) {}

  bool run(ScanData& scan) {
    while (left_in_scan_ > 0) {
      if (!scan.advance(position_ / 8)) {
        return false;
      }
      position_ %= 8;
      data_ = scan.bytes().data();

      plan(scan);
      walk(stretches_);
      if (!collect()) {
        return false;
      }
    }
    return true;
  }

 private:
  void plan(const ScanData& scan) {
    stretches_.clear();
    restarts_after_.clear();
    std::uint32_t start = position_;
    for (const std::uint32_t restart : scan.restarts()) {
      plan_interval(start, 8 * restart);
      restarts_after_.back() = true;
      start = 8 * restart;
    }
    plan_interval(start, 8 * scan.bytes().size());
  }

  void plan_interval(std::uint32_t start, std::uint32_t end) {
    if (const std::uint32_t length = end - start; length >= kLeastDividedBits) {
      std::array<Stretch, kLanes - 1> guesses;
      for (std::uint32_t index = 0; index < guesses.size(); ++index) {
        guesses[index].end = start + length / kLanes * (index + 1);
        guesses[index].start = guesses[index].end - kGuessBits;
      }
      walk(guesses);
      for (const Stretch& guess : guesses) {
        stretches_.push_back({start, guess.reached()});
        start = guess.reached();
      }
    }
    stretches_.push_back({start, end});
    restarts_after_.resize(stretches_.size());
  }

  /// Overwrites the positions that the last call found.
  void walk(std::span<Stretch> stretches) {
    std::size_t room = 0;
    for (Stretch& stretch : stretches) {
      stretch.most_blocks = std::min(stretch.end - stretch.start, interval_blocks_);
      room += stretch.most_blocks + Stretch::kSpareRoom;
    }
    if (room > room_) {
      positions_ = std::make_unique_for_overwrite<std::uint32_t[]>(room);
      room_ = room;
    }

    std::uint32_t* free = positions_.get();
    for (Stretch& stretch : stretches) {
      stretch.positions = free;
      free += stretch.most_blocks + Stretch::kSpareRoom;
    }
    find_blocks(data_, tables_, stretches);
  }

  bool collect() {
    for (std::size_t index = 0; index < stretches_.size() && left_in_scan_ > 0; ++index) {
      Stretch& stretch = stretches_[index];
      if (stretch.start != position_) {
        stretch.start = position_;
        find_blocks(data_, tables_, {&stretch, 1});
      }

      // Like libjpeg, pass over whatever follows the last block of an interval.
      stretch.blocks = std::min(stretch.blocks, left_in_interval_);
      position_ = stretch.reached();
      if (stretch.first_fault < position_) {
        return false;
      }
      terms_.add(data_, {stretch.positions, stretch.blocks});
      left_in_interval_ -= stretch.blocks;
      left_in_scan_ -= stretch.blocks;

      if (restarts_after_[index]) {
        if (left_in_interval_ > 0) {
          return false;
        }
        left_in_interval_ = std::min(interval_blocks_, left_in_scan_);
        position_ = stretch.end;
        terms_.restart();
      }
    }
    return true;
  }

  const StepTables& tables_;
  TermCollector& terms_;
  std::uint32_t interval_blocks_;
  std::uint32_t left_in_interval_;
  std::uint32_t left_in_scan_;

  const std::uint8_t* data_ = nullptr;
  /// Of the first block that is not collected yet.
  std::uint32_t position_ = 0;
  std::vector<Stretch> stretches_;
  std::vector<bool> restarts_after_;
  std::unique_ptr<std::uint32_t[]> positions_;
  std::size_t room_ = 0;
};

bool is_first_dc_scan(const jpeg_decompress_struct& info) {
  // libjpeg accepts no larger shift.
  constexpr int kMostMissingBits = 13;
  const bool has_right_terms = info.progressive_mode != 0
                                   ? info.Se == 0 && info.Al <= kMostMissingBits
                                   : info.Se == DCTSIZE2 - 1 && info.Al == 0;
  return has_right_terms && info.Ss == 0 && info.Ah == 0 && info.arith_code == 0;
}

}  // namespace

std::optional<ScanLayout> dc_scan_layout(const JpegReader& reader) {
  const jpeg_decompress_struct& info = reader.info();
  if (!is_first_dc_scan(info) || info.comps_in_scan != info.num_components) {
    return std::nullopt;
  }

  // A lone component has one block an MCU, whatever its sampling factors say.
  const bool is_alone = info.num_components == 1;
  ScanLayout layout;
  layout.missing_bits = info.Al;
  layout.mcus = {
      divide_rounding_up(info.image_width, DCTSIZE * (is_alone ? 1 : info.max_h_samp_factor)),
      divide_rounding_up(info.image_height, DCTSIZE * (is_alone ? 1 : info.max_v_samp_factor))};
  for (int index = 0; index < info.num_components; ++index) {
    const jpeg_component_info& component = info.comp_info[index];
    if (info.cur_comp_info[index] != &component || reader.quantisation(index) == nullptr) {
      return std::nullopt;
    }
    const Size blocks =
        is_alone ? Size{1, 1} : size_from(component.h_samp_factor, component.v_samp_factor);
    layout.components.push_back(blocks);
    layout.blocks.insert(layout.blocks.end(), blocks.width * blocks.height, index);
  }
  return layout.blocks.size() <= D_MAX_BLOCKS_IN_MCU ? std::optional(layout) : std::nullopt;
}

bool read_dc_terms(Source& source, const JpegReader& reader, const ScanLayout& layout,
                   const DcRowSink& sink) {
  const std::unique_ptr<StepTables> tables = StepTables::make(reader.info(), layout.blocks);
  if (!tables) {
    return false;
  }

  const std::uint32_t mcu_blocks = layout.blocks.size();
  TermCollector terms(layout, *tables, sink);
  ScanData scan(source, reader.position());
  return ScanWalk(*tables, terms, layout.mcus.width * layout.mcus.height * mcu_blocks,
                  reader.info().restart_interval * mcu_blocks)
      .run(scan);
}

}  // namespace sig
