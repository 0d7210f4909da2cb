#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "libsig/meaning/pack_format.hpp"

namespace sig {

/// SentencePiece's byte-pair encoding, over a sorted table that is used where it is mapped.
/// SentencePiece itself takes longer to load this vocabulary than the text tower takes to run.
class Vocabulary {
 public:
  /// The table for the contents of a tokenizer.model, which must have `tokens` pieces.
  /// Throws BadModelFile.
  static std::vector<std::byte> table_from(std::string_view model, std::uint32_t tokens);

  /// `table` must outlive this, and be aligned for integers. Throws BadPack.
  explicit Vocabulary(Bytes table);

  /// The tokens of `text`, which is valid UTF-8. Markup such as "<eos>" is text like any other.
  /// The time grows with the square of the length.
  std::vector<std::uint32_t> encode(std::string_view text) const;

 private:
  struct Head {
    std::uint32_t pieces = 0;
    /// For the bytes of a character that has no piece.
    std::array<std::uint32_t, 256> byte_tokens{};
  };

  struct Piece {
    std::uint32_t text_start;
    std::uint32_t text_length;
    std::uint32_t token;
    /// Pieces with higher scores are formed first.
    float score;
  };

  const Piece* find(std::string_view text) const;

  const Head* head_;
  /// In the order of their texts.
  std::span<const Piece> pieces_;
  std::string_view texts_;
};

}  // namespace sig
