#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Learning from labels, and measuring rankings by them.
namespace akin {

struct LabelledFile {
  Path path;
  std::vector<std::string> labels;
  /// Never learned from; in an evaluation, a query against the other files.
  bool query = false;
  AKIN_FIELDS(path, labels, query);
};

struct Training {
  /// "s3plh", "itq", "lsh", or "default" after a reset.
  std::string method;
  std::uint64_t labelled = 0;
  std::uint64_t unlabelled = 0;
  /// Labelled pictures that were not learned from, and measure the precision below.
  std::uint64_t held_out = 0;
  /// Precision is over this many first matches.
  std::uint32_t k = 0;
  double before = 0;
  double after = 0;
  double hash_before = 0;
  double hash_after = 0;
  /// False when the old model was better, and was kept.
  bool adopted = false;
  /// Labelled files that are missing, or are no pictures.
  std::vector<Path> missing;
  std::vector<Path> borrowed;
  AKIN_FIELDS(method, labelled, unlabelled, held_out, k, before, after, hash_before, hash_after,
              adopted, missing, borrowed);
};

/// Takes one of `folder` (a folder of classes), `labels` and `reset`.
struct Train {
  static constexpr const char* kOp = "train";
  using Result = Training;

  std::optional<Path> folder;
  std::vector<LabelledFile> labels;
  bool reset = false;
  /// Empty for the build's default. Naming one adopts the new model even when it is worse.
  std::string method;
  AKIN_FIELDS(folder, labels, reset, method);
};

struct PrecisionAt {
  std::uint32_t k = 0;
  double precision = 0;
  AKIN_FIELDS(k, precision);
};

struct CurvePoint {
  double recall = 0;
  double precision = 0;
  AKIN_FIELDS(recall, precision);
};

struct RankingQuality {
  /// As requested; "default" for the best ranking.
  std::string by;
  std::vector<PrecisionAt> precision;
  double map = 0;
  std::vector<CurvePoint> curve;
  AKIN_FIELDS(by, precision, map, curve);
};

struct Evaluation {
  std::uint64_t queries = 0;
  std::uint64_t pictures = 0;
  std::vector<RankingQuality> rankings;
  std::vector<Path> missing;
  std::vector<Path> borrowed;
  AKIN_FIELDS(queries, pictures, rankings, missing, borrowed);
};

/// Takes one of `folder` and `labels`.
struct Eval {
  static constexpr const char* kOp = "eval";
  using Result = Evaluation;

  std::optional<Path> folder;
  std::vector<LabelledFile> labels;
  /// Empty for the best ranking alone.
  std::vector<std::string> by;
  AKIN_FIELDS(folder, labels, by);
};

}  // namespace akin

#pragma GCC visibility pop
