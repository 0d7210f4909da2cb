#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

/// Gives a struct its wire form, an object with these fields. It must name them all, in order and
/// with the inherited ones first, or akin does not compile.
#define AKIN_FIELDS(...)          \
  auto tie_fields() {             \
    return std::tie(__VA_ARGS__); \
  }                               \
  auto tie_fields() const {       \
    return std::tie(__VA_ARGS__); \
  }                               \
  static constexpr const char* kFieldList = #__VA_ARGS__

/// Defines an enum class. On the wire, an enumerator such as kBadRequest is "bad-request".
#define AKIN_ENUM(Name, ...)                    \
  enum class Name;                              \
  constexpr const char* enumerator_list(Name) { \
    return #__VA_ARGS__;                        \
  }                                             \
  enum class Name { __VA_ARGS__ }

#pragma GCC visibility push(default)

/// The types that several requests share.
namespace akin {

inline constexpr int kProtocolVersion = 1;

/// The longest request line, which leaves room for a 190 MB picture sent as bytes.
inline constexpr std::size_t kMaxRequestBytes = std::size_t{256} << 20;

/// The most matches that one query may ask for.
inline constexpr std::uint32_t kMaxCount = 100'000;

using Path = std::filesystem::path;
using Bytes = std::vector<std::byte>;

/// The client library makes kNoDaemon, where there is none to be had or it went away, and
/// kCancelled. A daemon that is being replaced says kStopping, and one that ends for good kStopped.
AKIN_ENUM(ErrorCode, kBadRequest, kUnknownRequest, kUnsupportedVersion, kTooLarge, kNotFound,
          kDenied, kNotAPicture, kUnreadable, kBadRanking, kEmptyIndex, kNotWatched, kTooFewLabels,
          kOtherModel, kDamagedIndex, kBusy, kStopping, kFailed, kNoDaemon, kCancelled, kStopped,
          kMeaningOff);

/// A request that was refused or failed. what() is a sentence for the user.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// An Error as a value, for one part of a request whose other parts went well.
struct Failure {
  ErrorCode code = ErrorCode::kFailed;
  std::string reason;
  AKIN_FIELDS(code, reason);
};

/// Sent while a slow request runs.
struct Progress {
  /// "indexing", "meaning", "comparing", "grouping", "training", "evaluating", "checking",
  /// "searching", "waiting".
  std::string stage;
  std::uint64_t done = 0;
  /// May grow while folders are still being listed.
  std::uint64_t total = 0;
  AKIN_FIELDS(stage, done, total);
};

/// A picture in memory: upright, in sRGB, row after row from the top, with no padding.
struct Raster {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Of one pixel: 1 for grey, 2 for grey and alpha, 3 for RGB, 4 for RGB and alpha.
  std::uint32_t channels = 3;
  /// Of one sample: 8, or 16 with the low byte first.
  std::uint32_t bits = 8;
  Bytes samples;
  AKIN_FIELDS(width, height, channels, bits, samples);
};

/// A picture to search with: the file at `path`, a file's `bytes`, or `pixels`. Set just one.
struct Example {
  Path path;
  std::optional<Bytes> bytes;
  std::optional<Raster> pixels = {};
  AKIN_FIELDS(path, bytes, pixels);

  bool is_in_memory() const { return bytes || pixels; }
};

/// An indexed file, as it was when it was read.
struct File {
  Path path;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint64_t size = 0;
  /// Nanoseconds since 1970.
  std::int64_t modified = 0;
  AKIN_FIELDS(path, width, height, size, modified);
};

AKIN_ENUM(Relation, kIdentical, kCopy, kSimilar);

struct Match : File {
  Relation relation = Relation::kSimilar;
  /// From 0 to 1.
  double score = 0;
  /// How a copy differs from the example: "smaller", "mirrored", "turned", "cropped".
  std::vector<std::string> differences;
  /// Completes "is ...", such as "cut short". Empty when the file is whole.
  std::string damage = {};
  /// The file's other names: hard or symbolic links, bind mounts, FUSE views.
  std::vector<Path> names = {};
  /// Only in a Group, and there on every file after the first: whether it is proved that the first,
  /// or else `instead`, holds all that this one does.
  std::optional<bool> redundant = {};
  /// Only in a Group: what it holds that the first lacks, such as "crop", "caption", "sidecar".
  std::vector<std::string> has = {};
  /// As in a Record. In a Group, so that a client can tell whether the file has changed; for a file
  /// that is offline or imported, so that it can ask for the stored Thumbnail.
  std::string content = {};
  /// Only if the query asked to `stack`: the further matches that are this picture too.
  std::vector<File> copies = {};
  /// Only in a Group: the files beside it that belong to it, such as sidecars.
  std::vector<Path> companions = {};
  /// Only on a redundant file: the one of its Group that stays in its place, unless that is the
  /// first.
  std::optional<Path> instead = {};
  /// Only in a Group: why tidying leaves the file, whatever it holds. One of the kStays words.
  std::string stays = {};
  /// Only for a file that is offline: the label of its drive, or else the folder that is away.
  std::string drive = {};
  /// Only from a catalogue: the machine that has the file.
  std::string host = {};
  AKIN_FIELDS(path, width, height, size, modified, relation, score, differences, damage, names,
              redundant, has, content, copies, companions, instead, stays, drive, host);
  static constexpr std::array<std::string_view, 9> kAbsentIfEmpty = {
      "damage", "names", "has", "content", "copies", "companions", "stays", "drive", "host"};
};

struct Count {
  std::uint64_t count = 0;
  AKIN_FIELDS(count);
};

struct Done {};

}  // namespace akin

#pragma GCC visibility pop
