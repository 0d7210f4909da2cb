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
#include <variant>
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

/// What clients and the daemon say to each other. Each request names its `kOp`, its `Result` and,
/// where a list of any length comes first, its `Item`. Paths in requests are absolute.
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
          kOtherModel, kDamagedIndex, kBusy, kStopping, kFailed, kNoDaemon, kCancelled, kStopped);

/// A request that was refused or failed. what() is a sentence for the user.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// Sent while a slow request runs.
struct Progress {
  /// "indexing", "comparing", "grouping", "training", "evaluating", "checking".
  std::string stage;
  std::uint64_t done = 0;
  /// May grow while folders are still being listed.
  std::uint64_t total = 0;
  AKIN_FIELDS(stage, done, total);
};

/// A picture to search with: the file at `path`, or else `bytes`.
struct Example {
  Path path;
  std::optional<Bytes> bytes;
  AKIN_FIELDS(path, bytes);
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
  /// Only in a Group, and there on every file after the first: whether it is proved that the first
  /// holds all that this one does.
  std::optional<bool> redundant = {};
  /// Only in a Group: what it holds that the first lacks, such as "crop", "caption", "sidecar".
  std::vector<std::string> has = {};
  /// Only in a Group: as in a Record, so that a client can tell whether the file has changed.
  std::string content = {};
  AKIN_FIELDS(path, width, height, size, modified, relation, score, differences, damage, names,
              redundant, has, content);
  static constexpr std::array<std::string_view, 4> kAbsentIfEmpty = {"damage", "names", "has",
                                                                     "content"};
};

struct Done {};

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
  AKIN_FIELDS(examples, pending, matches, borrowed, offline);
};

struct Find {
  static constexpr const char* kOp = "find";
  using Result = Answer;

  std::vector<Example> examples;
  std::vector<Example> unlike;
  std::vector<Path> in;
  std::uint32_t count = 20;
  /// A ranking such as "color:200,shape"; empty for the best one.
  std::string by;
  /// Whether to wait until folders of `in` that were not indexed are.
  bool wait = true;
  AKIN_FIELDS(examples, unlike, in, count, by, wait);
};

struct Group {
  /// The file best kept comes first; the others' relations and differences are to it.
  std::vector<Match> files;
  /// The bytes that deleting the redundant files would free.
  std::uint64_t reclaimable = 0;
  /// Why the first file is first, in plain words.
  std::string why = {};
  AKIN_FIELDS(files, reclaimable, why);
};

struct DupesSummary {
  std::uint64_t groups = 0;
  std::uint64_t reclaimable = 0;
  /// These three as in an Answer.
  std::uint64_t pending = 0;
  std::vector<Path> borrowed;
  std::vector<Path> offline = {};
  AKIN_FIELDS(groups, reclaimable, pending, borrowed, offline);
};

struct Dupes {
  static constexpr const char* kOp = "dupes";
  using Item = Group;
  using Result = DupesSummary;

  /// Empty for every watched folder.
  std::vector<Path> folders;
  /// Only files that a file in this folder makes redundant; each group starts with the one there.
  std::optional<Path> against;
  bool identical = false;
  /// Only with `against`: every file that has a copy or a link there, redundant or not.
  bool any = false;
  AKIN_FIELDS(folders, against, identical, any);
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
  AKIN_FIELDS(a, b, relation, score, differences, hash_distance, families);
};

struct Compare {
  static constexpr const char* kOp = "compare";
  using Result = Comparison;

  Example a;
  Example b;
  AKIN_FIELDS(a, b);
};

/// Returns once the folders are recorded, before they are indexed.
struct Watch {
  static constexpr const char* kOp = "watch";
  using Result = Done;

  std::vector<Path> folders;
  AKIN_FIELDS(folders);
};

/// Returns once what the folders held is erased from the index.
struct Unwatch {
  static constexpr const char* kOp = "unwatch";
  using Result = Done;

  std::vector<Path> folders;
  AKIN_FIELDS(folders);
};

/// Returns once every change made before the request is searchable.
struct Wait {
  static constexpr const char* kOp = "wait";
  using Result = Done;
};

AKIN_ENUM(FolderState, kWatched, kPolled, kOffline);

struct FolderStatus {
  Path path;
  FolderState state = FolderState::kWatched;
  /// Indexed for a command that named it, not watched.
  bool borrowed = false;
  std::uint64_t indexed = 0;
  AKIN_FIELDS(path, state, borrowed, indexed);
};

struct SkippedFile {
  Path path;
  /// One word: "unsupported", "damaged", "too-large", "unreadable", "crashed", "too-slow".
  std::string cause;
  /// Completes a sentence that starts with the file's name.
  std::string reason;
  /// True for a damaged file of which enough could be read to index it.
  bool searchable = false;
  AKIN_FIELDS(path, cause, reason, searchable);
};

struct CauseCount {
  std::string cause;
  std::uint64_t count = 0;
  AKIN_FIELDS(cause, count);
};

struct DaemonStatus {
  std::int64_t pid = 0;
  std::string version;
  std::uint64_t indexed = 0;
  std::uint64_t pending = 0;
  std::uint64_t skipped = 0;
  /// Files decoded for the index since the daemon started.
  std::uint64_t decoded = 0;
  std::uint64_t index_bytes = 0;
  /// "default" or "trained".
  std::string model;
  std::vector<FolderStatus> folders;
  std::vector<CauseCount> skipped_causes;
  /// What is wrong, each with its cure: a full disk, the watch limit, a rebuilt index.
  std::vector<std::string> problems;
  /// Filled on request.
  std::vector<SkippedFile> skipped_files;
  /// Indexed files that are damaged. `skipped_files` lists them too, as searchable.
  std::uint64_t damaged = 0;
  /// Symbolic links that were passed over: to folders, to nothing, or into what is excluded.
  std::uint64_t links = 0;
  AKIN_FIELDS(pid, version, indexed, pending, skipped, decoded, index_bytes, model, folders,
              skipped_causes, problems, skipped_files, damaged, links);
};

struct Status {
  static constexpr const char* kOp = "status";
  using Result = DaemonStatus;

  bool skipped = false;
  AKIN_FIELDS(skipped);
};

struct CheckReport {
  std::uint64_t rows = 0;
  /// Empty when the index is sound. Otherwise it has been set aside and is being rebuilt.
  std::string damage;
  AKIN_FIELDS(rows, damage);
};

struct Check {
  static constexpr const char* kOp = "check";
  using Result = CheckReport;
};

/// The daemon answers, and keeps the connection open until it exits.
struct Stop {
  static constexpr const char* kOp = "stop";
  using Result = Done;

  /// Another daemon is to follow, so requests under way are told kStopping, and not kStopped.
  bool replace = false;
  AKIN_FIELDS(replace);
};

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
  AKIN_FIELDS(path, width, height, size, modified, content, extractor, model, color, texture, shape,
              hash, wide, properties, data);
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
  AKIN_FIELDS(count, pending, skipped, borrowed, offline, omitted);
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

using Request = std::variant<Find, Dupes, Compare, Watch, Unwatch, Wait, Status, Check, Stop, Train,
                             Eval, Signature, Export, Import, Thumbnail>;

template <typename R>
struct ItemType {
  using Type = Done;
};

template <typename R>
requires requires {
  typename R::Item;
}
struct ItemType<R> {
  using Type = typename R::Item;
};

/// A request's Item, or Done where it has none.
template <typename R>
using ItemOf = typename ItemType<R>::Type;

}  // namespace akin

#pragma GCC visibility pop
