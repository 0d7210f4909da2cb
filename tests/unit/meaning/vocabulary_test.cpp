#include "libsig/meaning/vocabulary.hpp"

#include <sentencepiece_processor.h>

#include <cstdlib>
#include <random>

#include "tests/unit/catch.hpp"

TEST_CASE("The publisher's vocabulary splits any text as SentencePiece does") {
  const char* folder = std::getenv("AKIN_MODEL");
  if (folder == nullptr) {
    WARN("skipped: AKIN_MODEL does not name the folder of the publisher's files");
    return;
  }
  sentencepiece::SentencePieceProcessor reference;
  REQUIRE(reference.Load(std::string(folder) + "/tokenizer.model").ok());
  const int size = reference.GetPieceSize();
  const auto table = sig::Vocabulary::table_from(reference.serialized_model_proto(), size);
  const sig::Vocabulary vocabulary(table);

  // Pieces run together, so that they split in other ways. The first and last of the list are
  // markup and runs of white space, which canonical text does not have.
  std::mt19937 random(1);
  std::uniform_int_distribution<int> any_piece(500, size - 100);
  for (int round = 0; round < 2000; ++round) {
    std::string text = round % 10 == 0 ? "\U00013000" : "";
    for (int count = round % 12; count > 0; --count) {
      text += reference.DecodeIds(std::vector{any_piece(random)});
      text += random() % 3 == 0 && !text.ends_with(' ') ? " x" : "";
    }

    const std::vector<std::uint32_t> tokens = vocabulary.encode(text);
    CAPTURE(text);
    REQUIRE(std::vector<int>(tokens.begin(), tokens.end()) == reference.EncodeAsIds(text));
  }
}
