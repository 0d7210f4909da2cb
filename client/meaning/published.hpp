#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace akin::setup {

struct PublishedFile {
  std::string name;
  std::uint64_t size = 0;
  /// In lower-case hexadecimal.
  std::string sha256;
};

/// A model as its publisher has it on a Hugging Face hub.
struct PublishedModel {
  /// "OWNER/NAME".
  std::string repository;
  std::string revision;
  std::string licence;
  /// The tokenizer, then the weights: a hub that has something else fails on the small one.
  std::array<PublishedFile, 2> files;
  /// No less than the size of the pack that is made from them.
  std::uint64_t pack_size = 0;
};

}  // namespace akin::setup
