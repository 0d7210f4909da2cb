#include "libsig/meaning/vocabulary.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <protozero/pbf_reader.hpp>
#include <string>

#include "libsig/meaning/safetensors.hpp"

namespace sig {
namespace {

/// A ModelProto.SentencePiece of sentencepiece_model.proto.
struct ListedPiece {
  enum Type : std::uint8_t { kNormal = 1, kByte = 6 };

  std::string_view text;
  float score = 0;
  std::int32_t type = kNormal;
  std::uint32_t token = 0;
};

ListedPiece read_piece(protozero::pbf_reader message) {
  using protozero::pbf_wire_type;
  using protozero::tag_and_type;

  ListedPiece piece;
  while (message.next()) {
    if (message.tag_and_type() == tag_and_type(1, pbf_wire_type::length_delimited)) {
      const protozero::data_view text = message.get_view();
      piece.text = {text.data(), text.size()};
    } else if (message.tag_and_type() == tag_and_type(2, pbf_wire_type::fixed32)) {
      piece.score = message.get_float();
    } else if (message.tag_and_type() == tag_and_type(3, pbf_wire_type::varint)) {
      piece.type = message.get_enum();
    } else {
      message.skip();
    }
  }
  return piece;
}

std::vector<ListedPiece> read_pieces(std::string_view model) try {
  std::vector<ListedPiece> pieces;
  protozero::pbf_reader message(model.data(), model.size());
  while (message.next(1, protozero::pbf_wire_type::length_delimited)) {
    pieces.push_back(read_piece(message.get_message()));
    pieces.back().token = pieces.size() - 1;
  }
  return pieces;
} catch (const protozero::exception&) {
  throw BadModelFile("tokenizer.model is cut short or damaged");
}

/// From the text of a piece for one byte, such as "<0x7F>".
std::uint8_t byte_named(std::string_view text) {
  const std::string_view digits = text.substr(std::min(text.size(), std::size("<0x") - 1));
  std::uint8_t byte = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
  return byte;
}

std::string with_visible_spaces(std::string_view text) {
  std::string visible;
  for (const char& byte : text) {
    visible += byte == ' ' ? std::string_view("\u2581") : std::string_view(&byte, 1);
  }
  return visible;
}

}  // namespace

std::vector<std::byte> Vocabulary::table_from(std::string_view model, std::uint32_t tokens) {
  std::vector<ListedPiece> listed = read_pieces(model);
  if (listed.size() != tokens) {
    throw BadModelFile("tokenizer.model is not this model's");
  }
  std::ranges::stable_sort(listed, {}, &ListedPiece::text);

  Head head;
  std::vector<Piece> pieces;
  std::string texts;
  for (const ListedPiece& piece : listed) {
    if (piece.type == ListedPiece::kByte) {
      head.byte_tokens[byte_named(piece.text)] = piece.token;
    } else if (piece.type == ListedPiece::kNormal) {
      pieces.push_back({static_cast<std::uint32_t>(texts.size()),
                        static_cast<std::uint32_t>(piece.text.size()), piece.token, piece.score});
      texts += piece.text;
    }
  }
  head.pieces = pieces.size();

  std::vector<std::byte> table;
  for (const Bytes part : {std::as_bytes(std::span<const Head>(&head, 1)),
                           std::as_bytes(std::span(pieces)), std::as_bytes(std::span(texts))}) {
    table.insert(table.end(), part.begin(), part.end());
  }
  return table;
}

Vocabulary::Vocabulary(Bytes table) : head_(reinterpret_cast<const Head*>(table.data())) {
  require_sound(table.size() >= sizeof(Head));
  table = table.subspan(sizeof(Head));
  require_sound(table.size() / sizeof(Piece) >= head_->pieces);
  pieces_ = {reinterpret_cast<const Piece*>(table.data()), head_->pieces};
  table = table.subspan(pieces_.size_bytes());
  texts_ = {reinterpret_cast<const char*>(table.data()), table.size()};
}

const Vocabulary::Piece* Vocabulary::find(std::string_view text) const {
  const auto text_of = [&](const Piece& piece) {
    require_sound(piece.text_start <= texts_.size());
    return texts_.substr(piece.text_start, piece.text_length);
  };
  const auto piece = std::ranges::lower_bound(pieces_, text, {}, text_of);
  return piece != pieces_.end() && text_of(*piece) == text ? &*piece : nullptr;
}

std::vector<std::uint32_t> Vocabulary::encode(std::string_view text) const {
  constexpr float kNoPiece = -std::numeric_limits<float>::infinity();
  struct Symbol {
    std::string_view text;
    /// Of the piece that it would form with the next symbol.
    float score = kNoPiece;
  };

  const std::string visible = with_visible_spaces(text);
  std::vector<Symbol> symbols;
  for (const char& byte : visible) {
    const bool continues_character = (byte & 0xC0) == 0x80 && !symbols.empty();
    if (continues_character) {
      symbols.back().text = {symbols.back().text.data(), &byte + 1};
    } else {
      symbols.push_back({{&byte, 1}});
    }
  }

  const auto joined = [&](std::size_t at) {
    return std::string_view(symbols[at].text.begin(), symbols[at + 1].text.end());
  };
  const auto set_score = [&](std::size_t at) {
    const Piece* piece = at + 1 < symbols.size() ? find(joined(at)) : nullptr;
    symbols[at].score = piece == nullptr ? kNoPiece : piece->score;
  };
  for (std::size_t at = 0; at < symbols.size(); ++at) {
    set_score(at);
  }

  while (!symbols.empty()) {
    const auto best = std::ranges::max_element(symbols, {}, &Symbol::score);
    if (best->score == kNoPiece) {
      break;
    }
    const std::size_t at = best - symbols.begin();
    best->text = joined(at);
    symbols.erase(best + 1);
    set_score(at);
    set_score(at == 0 ? 0 : at - 1);
  }

  std::vector<std::uint32_t> tokens;
  for (const Symbol& symbol : symbols) {
    if (const Piece* piece = find(symbol.text)) {
      tokens.push_back(piece->token);
      continue;
    }
    for (const unsigned char byte : symbol.text) {
      tokens.push_back(head_->byte_tokens[byte]);
    }
  }
  return tokens;
}

}  // namespace sig
