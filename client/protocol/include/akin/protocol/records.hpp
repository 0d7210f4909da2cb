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

/// Removes imported records: all that are named, or none. Its result counts them.
struct Forget {
  static constexpr const char* kOp = "forget";
  using Result = Count;

  /// Of records, or of folders that hold some.
  std::vector<Path> paths;
  AKIN_FIELDS(paths);
};

/// Why a file is in the index.
AKIN_ENUM(Origin, kWatched, kBorrowed, kImported);

/// What a database narrows a search by. Vectors and codes are the built-in model's, whatever this
/// index was trained on.
struct SearchKeys {
  /// A signed byte for each dimension.
  Bytes look;
  /// The same; empty while it is not known.
  Bytes meaning;
  /// Times this, `meaning` has the length that words are ranked by.
  double meaning_scale = 0;
  /// As in a Record.
  std::string hash;
  /// What a KeyProbe is tried on.
  std::vector<std::uint64_t> keypoints;
  /// Of the capture, or else of the file: seconds from 1970 by the wall clock.
  std::int64_t date = 0;
  std::string camera;
  AKIN_FIELDS(look, meaning, meaning_scale, hash, keypoints, date, camera);
};

/// Has a reader store `record` under `id`, in place of what it has there. Without a record, has it
/// drop `id`, which it may never have been given.
struct Change {
  /// Stands for one path and origin, from when that enters the feed until it leaves. Never reused,
  /// unless the reader is told to start over.
  std::uint64_t id = 0;
  Origin origin = Origin::kWatched;
  std::optional<Record> record = {};
  std::optional<SearchKeys> keys = {};
  AKIN_FIELDS(id, origin, record, keys);
};

struct ChangesSummary : Count {
  /// For the next request. Store it together with the changes that led to it.
  std::string cursor;
  /// Whether further changes are ready.
  bool more = false;
  /// The cursor was of no use, and no changes were sent: drop all ids, and go on from the new one.
  bool start_over = false;
  /// As in an Answer.
  std::uint64_t pending = 0;
  /// With `keys`: hexadecimal, and equal for two daemons only when their records and keys may be
  /// compared.
  std::string space = {};
  AKIN_FIELDS(count, cursor, more, start_over, pending, space);
};

/// One page of the feed: what has happened to the searchable files since `cursor`, oldest first.
struct Changes {
  static constexpr const char* kOp = "changes";
  using Item = Change;
  using Result = ChangesSummary;

  /// Empty for a reader that has nothing yet.
  std::string cursor = {};
  /// The most changes to send, up to kMaxCount.
  std::uint32_t count = 1000;
  /// How many seconds to wait for a change, if none is ready.
  double timeout = 0;
  /// Whether to send the files of borrowed folders too. A cursor serves only one choice.
  bool borrowed = false;
  /// Whether each record comes with its SearchKeys.
  bool keys = false;
  AKIN_FIELDS(cursor, count, timeout, borrowed, keys);
};

/// Of unit length, so that a dot product is a cosine. On the wire, `values` are 32-bit floats with
/// the low byte first, in base64.
struct Vector {
  /// Canonical; "-" for an example that was in memory, and for words.
  Path path;
  std::vector<float> values;
  AKIN_FIELDS(path, values);
};

struct VectorsSummary : Count {
  /// "look" or "meaning".
  std::string by;
  std::uint32_t dimensions = 0;
  /// Hexadecimal, and equal for two answers only when their vectors may be compared.
  std::string space;
  /// These as in an ExportSummary. They count the files of the folders that were left out.
  std::uint64_t pending = 0;
  std::uint64_t skipped = 0;
  std::uint64_t uncovered = 0;
  std::vector<Path> borrowed = {};
  std::vector<Path> offline = {};
  AKIN_FIELDS(count, by, dimensions, space, pending, skipped, uncovered, borrowed, offline);
};

/// Gives a vector for each example, then for each of `words`, and then for the files in `folders`,
/// by path. The folders are indexed first. With none of the three, all that is watched or imported.
struct Vectors {
  static constexpr const char* kOp = "vectors";
  using Item = Vector;
  using Result = VectorsSummary;

  std::vector<Example> examples = {};
  std::vector<std::string> words = {};
  std::vector<Path> folders = {};
  /// "look" or "meaning"; empty for meaning while that is on, and else look.
  std::string by = {};
  AKIN_FIELDS(examples, words, folders, by);
};

}  // namespace akin

#pragma GCC visibility pop
