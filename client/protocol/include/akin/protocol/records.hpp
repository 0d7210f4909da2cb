#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Signatures, and their way from one index to another.
namespace akin {

/// All that akin knows of one file, in a form that another index can load.
struct Record : File {
  /// The rest of the strings are hexadecimal. This one is the XXH3-128 hash of the file's bytes.
  std::string content;
  /// What made `data`, and what made `hash` and `wide` from it.
  std::string extractor;
  std::string model;
  std::string color;
  std::string texture;
  std::string shape;
  std::string hash;
  std::string wide;
  /// The named properties that hold. Left empty by an export.
  std::vector<std::string> properties;
  /// The feature vector and the copy signature, which holds a small thumbnail.
  Bytes data;
  /// What the file says of itself, such as its capture time and camera, if that is known.
  Bytes info = {};
  /// The vector of what the picture shows, if that is known.
  Bytes meaning = {};
  AKIN_FIELDS(path, width, height, size, modified, content, extractor, model, color, texture, shape,
              hash, wide, properties, data, info, meaning);
  static constexpr std::array<std::string_view, 2> kAbsentIfEmpty = {"info", "meaning"};
};

struct Signature {
  static constexpr const char* kOp = "signature";
  using Result = Record;

  Example example;
  AKIN_FIELDS(example);
};

struct Count {
  std::uint64_t count = 0;
  AKIN_FIELDS(count);
};

struct ExportSummary : Count {
  /// Files that were still not indexed, and so are left out.
  std::uint64_t pending = 0;
  /// Files within the export's folders that could not be read.
  std::uint64_t skipped = 0;
  /// These two as in an Answer.
  std::vector<Path> borrowed = {};
  std::vector<Path> offline = {};
  /// Borrowed folders that were left out, because they were not named.
  std::vector<Path> omitted = {};
  /// With meaning on, the records that have no vector yet.
  std::uint64_t uncovered = 0;
  AKIN_FIELDS(count, pending, skipped, borrowed, offline, omitted, uncovered);
};

/// Indexes the folders first, and waits for that.
struct Export {
  static constexpr const char* kOp = "export";
  using Item = Record;
  using Result = ExportSummary;

  /// Empty for everything that is watched or imported.
  std::vector<Path> folders = {};
  AKIN_FIELDS(folders);
};

/// Loads all of the records or none. Send a long file as several requests.
struct Import {
  static constexpr const char* kOp = "import";
  using Result = Count;

  std::vector<Record> records;
  AKIN_FIELDS(records);
};

}  // namespace akin

#pragma GCC visibility pop
