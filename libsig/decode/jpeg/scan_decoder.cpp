#include "libsig/decode/jpeg/scan_decoder.hpp"

#if __has_include(<jpegint.h>)

#include <jpegint.h>

#include <deque>
#include <map>

#include "libsig/decode/jpeg/dc_terms.hpp"
#include "libsig/decode/jpeg/scan_data.hpp"
#include "libsig/decode/jpeg/standard_steps.hpp"
#include "libsig/decode/jpeg/term_table.hpp"

namespace sig {
namespace {

// A term takes 31 bits at most.
constexpr std::size_t kMostMcuBytes = std::size_t{4} * DCTSIZE2 * D_MAX_BLOCKS_IN_MCU;

/// The next bits of a scan, in a register.
class BitBuffer {
 public:
  BitBuffer(const std::uint8_t* data, std::uint32_t position)
      : data_(data), next_(data + position / 8) {
    refilled();
    skip(position % 8);
  }

  std::uint64_t position() const { return 8 * (next_ - data_) - count_; }

  /// At least 56 bits, in the top of the result. It takes no branch.
  std::uint64_t refilled() {
    bits_ |= bits_at(next_, 0) >> count_;
    next_ += (63 - count_) / 8;
    count_ |= 56;
    return bits_;
  }
  /// Those that are left of them, which is enough for a look-up that need not wait for a refill.
  std::uint64_t left() const { return bits_; }

  void skip(unsigned count) {
    bits_ <<= count;
    count_ -= count;
  }

 private:
  const std::uint8_t* data_;
  const std::uint8_t* next_;
  std::uint64_t bits_ = 0;
  unsigned count_ = 0;
};

class HuffmanScanDecoder final : public ScanDecoder, public jpeg_entropy_decoder {
 public:
  HuffmanScanDecoder(Source& source, const JpegReader& reader)
      : jpeg_entropy_decoder(*reader.info().entropy),
        scan_(source, reader.position()),
        interval_(reader.info().restart_interval),
        left_in_interval_(interval_) {
    decode_mcu = [](j_decompress_ptr info, JBLOCKROW* blocks) -> boolean {
      return static_cast<HuffmanScanDecoder*>(info->entropy)->read_mcu(blocks) ? TRUE : FALSE;
    };
  }

  /// Adds a block to the MCU. False if one of its tables is missing or wrong.
  bool add_block(const jpeg_decompress_struct& info, int component) {
    const jpeg_component_info& tables = *info.cur_comp_info[component];
    Tables& known = tables_[{tables.dc_tbl_no, tables.ac_tbl_no}];
    if (!known.dc) {
      known.dc = HuffmanCode::in(info.dc_huff_tbl_ptrs, tables.dc_tbl_no, HuffmanCode::Kind::kDc);
      known.ac = TermTable::in(info.ac_huff_tbl_ptrs, tables.ac_tbl_no);
      if (!known.dc || !known.ac) {
        return false;
      }
    }
    mcu_.push_back({&known, component});
    return true;
  }

 private:
  struct Tables {
    std::unique_ptr<HuffmanCode> dc;
    std::shared_ptr<const TermTable> ac;
  };
  struct Block {
    const Tables* tables;
    int component;
  };

  bool read_mcu(JBLOCKROW* blocks) {
    fill_window();
    if (interval_ != 0 && left_in_interval_-- == 0 && !restart()) {
      return false;
    }
    const std::uint64_t end = restarts_.empty() ? scan_.bytes().size() : restarts_[0] - dropped_;
    BitBuffer buffer(scan_.bytes().data(), position_);
    for (const Block& block : mcu_) {
      if (!read_block(block, buffer, **blocks++) || buffer.position() > 8 * end) {
        return false;
      }
    }
    position_ = buffer.position();
    return true;
  }

  void fill_window() {
    while (has_more_ && position_ / 8 + kMostMcuBytes > scan_.bytes().size()) {
      has_more_ = scan_.advance(position_ / 8);
      dropped_ += position_ / 8;
      position_ %= 8;
      for (const std::uint32_t restart : scan_.restarts()) {
        restarts_.push_back(dropped_ + restart);
      }
      // Markers with nothing between them would otherwise all be listed.
      has_more_ &= restarts_.size() <= ScanData::kWindowBytes;
    }
  }

  bool restart() {
    if (restarts_.empty()) {
      return false;
    }
    position_ = 8 * (restarts_.front() - dropped_);
    restarts_.pop_front();
    left_in_interval_ = interval_ - 1;
    predictions_ = {};
    fill_window();
    return true;
  }

  /// `terms` are all zero.
  bool read_block(Block block, BitBuffer& buffer, JCOEF* terms) {
    const auto [dc_length, dc_size] = block.tables->dc->symbol(buffer.left());
    if (dc_length == 0) {
      return false;
    }
    predictions_[block.component] += term_in(buffer.refilled() << dc_length, dc_size);
    terms[0] = static_cast<JCOEF>(predictions_[block.component]);
    buffer.skip(dc_length + dc_size);

    const TermTable& ac = *block.tables->ac;
    for (std::size_t last = 0; last < DCTSIZE2 - 1;) {
      const TermPair& pair = ac.pairs[buffer.left() >> (64 - kLookupBits)];
      const std::uint64_t bits = buffer.refilled();
      if (last + pair.second < DCTSIZE2) [[likely]] {
        const std::int16_t second = pair.second_value(bits);
        buffer.skip(pair.bits);
        terms[kZigzag[last + pair.first]] = pair.first_value;
        terms[kZigzag[last + pair.second]] = second;
        last += pair.terms;
        continue;
      }

      const HuffmanCode::Symbol symbol = ac.code->symbol(bits);
      const Step step = ac.code->step_over(symbol);
      const unsigned size = symbol.value % 16;
      buffer.skip(step.bits);
      last += step.terms;
      if (step.bits == 0 || (last >= DCTSIZE2 && size != 0)) {
        return false;
      }
      if (last < DCTSIZE2) {
        terms[kZigzag[last]] = static_cast<JCOEF>(term_in(bits << symbol.length, size));
      }
    }
    return true;
  }

  ScanData scan_;
  std::map<std::pair<int, int>, Tables> tables_;
  std::vector<Block> mcu_;
  bool has_more_ = true;
  /// In bits, within the window, before which so many bytes have been dropped.
  std::uint32_t position_ = 0;
  std::uint64_t dropped_ = 0;
  /// The markers ahead, in bytes from the start of the scan.
  std::deque<std::uint64_t> restarts_;
  /// In MCUs.
  std::uint32_t interval_;
  std::uint32_t left_in_interval_;
  std::array<std::uint32_t, MAX_COMPS_IN_SCAN> predictions_{};
};

}  // namespace

std::unique_ptr<ScanDecoder> ScanDecoder::install(Source& source, JpegReader& reader) {
  jpeg_decompress_struct& info = reader.info();
  const std::optional<ScanLayout> layout = dc_scan_layout(reader);
  if (!layout || info.progressive_mode != 0 || std::ssize(layout->blocks) != info.blocks_in_MCU) {
    return nullptr;
  }
  auto decoder = std::make_unique<HuffmanScanDecoder>(source, reader);
  for (const int component : layout->blocks) {
    if (!decoder->add_block(info, component)) {
      return nullptr;
    }
  }
  info.entropy = decoder.get();
  return decoder;
}

}  // namespace sig

#else

std::unique_ptr<sig::ScanDecoder> sig::ScanDecoder::install(Source& /*source*/,
                                                            JpegReader& /*reader*/) {
  return nullptr;
}

#endif
