#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace sig {

/// A position in the columns of a collection.
using Row = std::uint32_t;

/// Some of the rows of a collection, a bit each.
class RowSet {
 public:
  static constexpr std::size_t kWordBits = 64;

  RowSet() = default;
  RowSet(std::size_t rows, bool full) { grow(rows, full); }

  /// How many rows the collection has, in the set or not.
  std::size_t rows() const { return rows_; }

  bool contains(Row row) const { return (words_[row / kWordBits] & bit(row)) != 0; }
  void insert(Row row) { words_[row / kWordBits] |= bit(row); }
  void erase(Row row) { words_[row / kWordBits] &= ~bit(row); }

  /// Inserts or erases `count` rows from `first` on.
  void assign(Row first, std::size_t count, bool is_member) {
    for (std::size_t at = first, end = first + count; at < end;) {
      const std::size_t here = std::min(end - at, kWordBits - at % kWordBits);
      const std::uint64_t mask = ~std::uint64_t{0} >> (kWordBits - here) << (at % kWordBits);
      std::uint64_t& word = words_[at / kWordBits];
      word = is_member ? word | mask : word & ~mask;
      at += here;
    }
  }

  /// Inserts row `first + i` for each bit i that is set. All 64 rows must exist.
  void insert_bits(Row first, std::uint64_t bits) {
    const std::size_t shift = first % kWordBits;
    words_[first / kWordBits] |= bits << shift;
    if (shift != 0) {
      words_[first / kWordBits + 1] |= bits >> (kWordBits - shift);
    }
  }

  /// Union, intersection and difference, of two sets over one collection.
  friend RowSet operator|(RowSet a, const RowSet& b) {
    std::ranges::transform(a.words_, b.words_, a.words_.begin(), std::bit_or());
    return a;
  }
  friend RowSet operator&(RowSet a, const RowSet& b) {
    std::ranges::transform(a.words_, b.words_, a.words_.begin(), std::bit_and());
    return a;
  }
  friend RowSet operator-(RowSet a, const RowSet& b) {
    std::ranges::transform(a.words_, b.words_, a.words_.begin(),
                           [](std::uint64_t mine, std::uint64_t its) { return mine & ~its; });
    return a;
  }

  /// Asks about each member, in rising order.
  template <typename Predicate>
  void erase_if(Predicate goes) {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      std::uint64_t going = 0;
      for (std::uint64_t word = words_[at]; word != 0; word &= word - 1) {
        const int place = std::countr_zero(word);
        going |= std::uint64_t{goes(static_cast<Row>(at * kWordBits + place))} << place;
      }
      words_[at] &= ~going;
    }
  }

  /// Erases the rows of one word of words() whose bits in `mask` are clear.
  void mask_word(std::size_t word, std::uint64_t mask) { words_[word] &= mask; }

  /// Extends the collection to `rows`, with the new rows in the set if `full`.
  void grow(std::size_t rows, bool full) {
    if (full && rows_ % kWordBits != 0) {
      words_.back() |= ~(bit(rows_) - 1);
    }
    words_.resize((rows + kWordBits - 1) / kWordBits, full ? ~std::uint64_t{0} : 0);
    if (rows % kWordBits != 0) {
      words_.back() &= bit(rows) - 1;
    }
    rows_ = rows;
  }

  bool empty() const { return next_word(0) == words_.size(); }

  std::size_t count() const {
    std::size_t total = 0;
    for (std::size_t at = next_word(0); at < words_.size();) {
      // Most words are full or empty, and not every build has an instruction for the rest.
      if (is_run_of(~std::uint64_t{0}, at)) {
        total += kRun * kWordBits;
        at = next_word(at + kRun);
      } else {
        total += std::popcount(words_[at]);
        at = next_word(at + 1);
      }
    }
    return total;
  }

  /// The members, in rising order.
  std::vector<Row> members() const {
    std::vector<Row> found;
    for (std::size_t at = next_word(0); at < words_.size(); at = next_word(at + 1)) {
      for (std::uint64_t word = words_[at]; word != 0; word &= word - 1) {
        found.push_back(at * kWordBits + std::countr_zero(word));
      }
    }
    return found;
  }

  /// The first word of words() from `at` up to `end` that has a member; else `end`, or their count
  /// if that is less.
  std::size_t next_word(std::size_t at, std::size_t end = SIZE_MAX) const {
    end = std::min(end, words_.size());
    if (at < end && words_[at] == 0) {
      while (at < end && is_run_of(0, at)) {
        at += kRun;
      }
      while (at < end && words_[at] == 0) {
        ++at;
      }
    }
    return std::min(at, end);
  }

  /// Bit `r % 64` of word `r / 64` stands for row r. Bits past rows() are clear.
  std::span<const std::uint64_t> words() const { return words_; }

 private:
  /// So many words are tested at once, in vector registers.
  static constexpr std::size_t kRun = 16;

  bool is_run_of(std::uint64_t word, std::size_t at) const {
    if (at + kRun > words_.size()) {
      return false;
    }
    std::uint64_t different = 0;
    for (const std::uint64_t other : std::span(words_).subspan(at).first<kRun>()) {
      different |= other ^ word;
    }
    return different == 0;
  }

  static std::uint64_t bit(std::size_t row) { return std::uint64_t{1} << (row % kWordBits); }

  std::vector<std::uint64_t> words_;
  std::size_t rows_ = 0;
};

}  // namespace sig
