#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Asking about pictures: `find`, `compare` and thumbnails.
namespace akin {

struct Answer {
  /// Canonical; "-" for an example sent as bytes.
  std::vector<Path> examples;
  /// Files that were not searchable yet, and folders that were yet to be listed.
  std::uint64_t pending = 0;
  std::vector<Match> matches;
  /// Folders of the request that are not watched, and so are kept for a day only.
  std::vector<Path> borrowed;
  /// Watched folders that would have been searched, but are unmounted, unreadable or gone.
  std::vector<Path> offline = {};
  /// Searched pictures whose meaning is not known yet, so that only their look could find them.
  /// Absent unless the query went by meaning.
  std::optional<std::uint64_t> uncovered = {};
  AKIN_FIELDS(examples, pending, matches, borrowed, offline, uncovered);
};

struct Find {
  static constexpr const char* kOp = "find";
  using Result = Answer;

  std::vector<Example> examples;
  std::vector<Example> unlike;
  std::vector<Path> in;
  std::uint32_t count = 20;
  /// "look", "meaning", or a ranking such as "color:200,shape"; empty for the best one.
  std::string by;
  /// Whether to wait until folders of `in` that were not indexed are.
  bool wait = true;
  /// What the pictures should show, in any language. Needs meaning to be on.
  std::string words = {};
  /// Whether `count` is of pictures, each with its identical files and copies stacked in one match.
  bool stack = false;
  AKIN_FIELDS(examples, unlike, in, count, by, wait, words, stack);
};

struct FamilyComparison {
  /// "color", "texture" or "shape".
  std::string family;
  /// In bits, of 32.
  std::uint32_t distance = 0;
  /// Properties that hold for one picture only.
  std::vector<std::string> only_a;
  std::vector<std::string> only_b;
  AKIN_FIELDS(family, distance, only_a, only_b);
};

struct Comparison {
  File a;
  File b;
  Relation relation = Relation::kSimilar;
  double score = 0;
  /// How b differs from a, if it is a copy.
  std::vector<std::string> differences;
  /// In bits, of 64.
  std::uint32_t hash_distance = 0;
  std::vector<FamilyComparison> families;
  /// With meaning on, the scores by look alone and by meaning alone, from 0 to 1.
  std::optional<double> look = {};
  std::optional<double> meaning = {};
  AKIN_FIELDS(a, b, relation, score, differences, hash_distance, families, look, meaning);
};

struct Compare {
  static constexpr const char* kOp = "compare";
  using Result = Comparison;

  Example a;
  Example b;
  AKIN_FIELDS(a, b);
};

struct Preview {
  Bytes jpeg;
  /// Of the file, not of the thumbnail.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  AKIN_FIELDS(jpeg, width, height);
};

struct Thumbnail {
  static constexpr const char* kOp = "thumbnail";
  using Result = Preview;

  Example example;
  /// The longer side, up to 2048. A smaller picture is not enlarged.
  std::uint32_t side = 256;
  AKIN_FIELDS(example, side);
};

}  // namespace akin

#pragma GCC visibility pop
