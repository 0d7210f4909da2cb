#include "libsig/codes/built_in.hpp"

// The assembler reads a megabyte at once, where the compiler would take seconds over an array.
asm(R"(
  .macro akin_embed name, file
  .pushsection .rodata.\name, "a"
  .balign 64
\name:
  .incbin "\file"
\name\()_end:
  .popsection
  .endm
)"
    "/* " AKIN_FITTED_DIGEST
    " */\n"
    "akin_embed akin_extractor, \"" AKIN_FITTED
    "/extractor.bin\"\n"
    "akin_embed akin_model, \"" AKIN_FITTED
    "/model.bin\"\n"
    "akin_embed akin_meaning, \"" AKIN_FITTED "/meaning.bin\"\n");

#pragma GCC visibility push(hidden)
extern "C" const std::byte akin_extractor[];
extern "C" const std::byte akin_extractor_end[];
extern "C" const std::byte akin_model[];
extern "C" const std::byte akin_model_end[];
extern "C" const std::byte akin_meaning[];
extern "C" const std::byte akin_meaning_end[];
#pragma GCC visibility pop

namespace sig {

std::span<const std::byte> built_in_extractor_bytes() {
  return {akin_extractor, akin_extractor_end};
}

std::span<const std::byte> built_in_model_bytes() {
  return {akin_model, akin_model_end};
}

std::span<const std::byte> built_in_meaning_bytes() {
  return {akin_meaning, akin_meaning_end};
}

}  // namespace sig
