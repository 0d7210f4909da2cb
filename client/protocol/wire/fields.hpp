#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <string>
#include <string_view>

#include "akin/protocol.hpp"

/// The JSON form of every type of the protocol: a struct is an object with the fields listed here,
/// and an enumerator such as kBadRequest is the string "bad-request".
namespace akin {

/// An Error as it travels. The code is text, since a newer daemon may have more of them.
struct Refusal {
  std::string code;
  std::string reason;
};

struct FailedAnswer {
  std::vector<Path> examples;
  std::uint64_t pending = 0;
  std::vector<Match> matches;
  std::vector<Path> borrowed;
  std::vector<Path> offline;
  Refusal error;
};

BOOST_DESCRIBE_ENUM(ErrorCode, kBadRequest, kUnknownRequest, kUnsupportedVersion, kTooLarge,
                    kNotFound, kDenied, kNotAPicture, kUnreadable, kBadRanking, kEmptyIndex,
                    kNotWatched, kTooFewLabels, kOtherModel, kDamagedIndex, kBusy, kStopping,
                    kFailed, kNoDaemon, kCancelled)
BOOST_DESCRIBE_ENUM(Relation, kIdentical, kCopy, kSimilar)
BOOST_DESCRIBE_ENUM(FolderState, kWatched, kPolled, kOffline)

BOOST_DESCRIBE_STRUCT(Refusal, (), (code, reason))
BOOST_DESCRIBE_STRUCT(FailedAnswer, (), (examples, pending, matches, borrowed, offline, error))
BOOST_DESCRIBE_STRUCT(Progress, (), (stage, done, total))
BOOST_DESCRIBE_STRUCT(Example, (), (path, bytes))
BOOST_DESCRIBE_STRUCT(File, (), (path, width, height, size, modified))
BOOST_DESCRIBE_STRUCT(Match, (File), (relation, score, differences))
BOOST_DESCRIBE_STRUCT(Done, (), ())
BOOST_DESCRIBE_STRUCT(Answer, (), (examples, pending, matches, borrowed, offline))
BOOST_DESCRIBE_STRUCT(Find, (), (examples, unlike, in, count, by, wait))
BOOST_DESCRIBE_STRUCT(Group, (), (files, reclaimable))
BOOST_DESCRIBE_STRUCT(DupesSummary, (), (groups, reclaimable, pending, borrowed, offline))
BOOST_DESCRIBE_STRUCT(Dupes, (), (folders, against, identical))
BOOST_DESCRIBE_STRUCT(FamilyComparison, (), (family, distance, only_a, only_b))
BOOST_DESCRIBE_STRUCT(Comparison, (), (a, b, relation, score, differences, hash_distance, families))
BOOST_DESCRIBE_STRUCT(Compare, (), (a, b))
BOOST_DESCRIBE_STRUCT(Watch, (), (folders))
BOOST_DESCRIBE_STRUCT(Unwatch, (), (folders))
BOOST_DESCRIBE_STRUCT(Wait, (), ())
BOOST_DESCRIBE_STRUCT(FolderStatus, (), (path, state, borrowed, indexed))
BOOST_DESCRIBE_STRUCT(SkippedFile, (), (path, cause, reason))
BOOST_DESCRIBE_STRUCT(CauseCount, (), (cause, count))
BOOST_DESCRIBE_STRUCT(DaemonStatus, (),
                      (pid, version, indexed, pending, skipped, decoded, index_bytes, model,
                       folders, skipped_causes, problems, skipped_files))
BOOST_DESCRIBE_STRUCT(Status, (), (skipped))
BOOST_DESCRIBE_STRUCT(CheckReport, (), (rows, damage))
BOOST_DESCRIBE_STRUCT(Check, (), ())
BOOST_DESCRIBE_STRUCT(Stop, (), ())
BOOST_DESCRIBE_STRUCT(LabelledFile, (), (path, labels, query))
BOOST_DESCRIBE_STRUCT(Training, (),
                      (method, labelled, unlabelled, held_out, k, before, after, hash_before,
                       hash_after, adopted, missing, borrowed))
BOOST_DESCRIBE_STRUCT(Train, (), (folder, labels, reset, method))
BOOST_DESCRIBE_STRUCT(PrecisionAt, (), (k, precision))
BOOST_DESCRIBE_STRUCT(CurvePoint, (), (recall, precision))
BOOST_DESCRIBE_STRUCT(RankingQuality, (), (by, precision, map, curve))
BOOST_DESCRIBE_STRUCT(Evaluation, (), (queries, pictures, rankings, missing, borrowed))
BOOST_DESCRIBE_STRUCT(Eval, (), (folder, labels, by))
BOOST_DESCRIBE_STRUCT(Record, (File),
                      (content, extractor, model, color, texture, shape, hash, wide, properties,
                       data))
BOOST_DESCRIBE_STRUCT(Signature, (), (example))
BOOST_DESCRIBE_STRUCT(Count, (), (count))
BOOST_DESCRIBE_STRUCT(ExportSummary, (Count), (pending, skipped, borrowed, offline, omitted))
BOOST_DESCRIBE_STRUCT(Export, (), (folders))
BOOST_DESCRIBE_STRUCT(Import, (), (records))
BOOST_DESCRIBE_STRUCT(Preview, (), (jpeg, width, height))
BOOST_DESCRIBE_STRUCT(Thumbnail, (), (example, side))

namespace wire {

/// A field of paths that are not all UTF-8 has a twin, named with this suffix, that holds them
/// exactly.
inline constexpr std::string_view kExactSuffix = "_base64";

template <typename T>
using Fields = boost::describe::describe_members<T, boost::describe::mod_public |
                                                        boost::describe::mod_inherited>;

template <typename T>
inline constexpr bool kHoldsPaths =
    std::is_same_v<T, Path> || std::is_same_v<T, std::optional<Path>> ||
    std::is_same_v<T, std::vector<Path>>;

/// "bad-request" for "kBadRequest".
inline std::string spelling(std::string_view enumerator) {
  std::string word;
  for (const char letter : enumerator.substr(1)) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital && !word.empty()) {
      word += '-';
    }
    word += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return word;
}

/// The words for an enumeration whose values count from 0.
template <typename Enum>
const std::vector<std::string>& spellings() {
  static const auto words = []<template <typename...> class List, typename... Each>(List<Each...>) {
    std::vector<std::string> result(sizeof...(Each));
    ((result.at(static_cast<std::size_t>(Each::value)) = spelling(Each::name)), ...);
    return result;
  }(boost::describe::describe_enumerators<Enum>());
  return words;
}

}  // namespace wire
}  // namespace akin
