#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "libsig/decode/inspect/file_info.hpp"
#include "libsig/image/picture.hpp"

namespace sig::inspection {

/// Tags of which FileInfo keeps the value, and not just a hash.
enum class Fact : std::uint8_t {
  /// The dates, from the most trusted.
  kTaken,
  kCreated,
  kIptcCreated,
  kDigitized,
  kIptcDigitized,
  kModified,
  kSubseconds,
  kUtcOffset,
  /// The offsets of two other dates, which may be the same moment.
  kDigitizedOffset,
  kModifiedOffset,
  kMake,
  kModel,
  kSoftware,
  kExposureTime,
  kFNumber,
  /// Those two again, in APEX's steps.
  kShutterValue,
  kApertureValue,
  kIso,
  kBias,
  kFocalLength,
  kFullFrameFocalLength,
  kExposureMode,
  kLatitude,
  kNorthOrSouth,
  kLongitude,
  kEastOrWest,
  kAltitude,
  kBelowSea,
  kDirection,
  kRating,
  kWidth,
  kHeight,
  kResolutionAcross,
  kResolutionDown,
  kResolutionUnit,
};

/// A tag that programs add by themselves, or that says nothing that others do not.
struct Routine {};

/// A lesser setting, by its bit in FileInfo::settings. Programs that write these anew round them
/// and spell them in many ways, so only that they are there counts.
struct Setting {
  std::uint8_t bit = 0;
  /// Otherwise zero stands for "unknown" or "normal", which programs fill in by themselves.
  bool counts_zero = false;
};

/// A tag without which viewers do not find a payload. It counts while the file has one of `kind`,
/// or with no `kind`, any.
struct Locator {
  std::optional<Payload> kind{};
};

/// What a tag means, in whichever standard. One that means a Flag sets it by being there.
using Meaning = std::variant<Routine, Text, Fact, Payload, Flag, Setting, Locator>;

/// UTF-8 with single spaces between its words. Bytes that are not UTF-8 are taken as Latin-1.
std::string normalized(std::string_view text);

inline constexpr double kCentimetresAnInch = 2.54;
inline constexpr double kMetresAnInch = kCentimetresAnInch / 100;

/// Gathers a file's tags and payloads, in any order and from any standard.
class Tags {
 public:
  /// `name` is a hash of the tag's name. It counts only where the meaning does not say it all.
  void add(Meaning meaning, std::string_view value, std::uint64_t name = 0);
  void add_payload(Payload kind, std::uint64_t digest) { add_hash(set_of(kind), digest); }
  /// Pixels a unit, of which an inch has `units_an_inch`. With 0 they give only a pixel's shape.
  void add_resolution(double across, double down, double units_an_inch);

  bool has(Text kind) const { return !hashes_[set_of(kind)].empty(); }

  /// `size` is the picture's real one, or empty.
  void describe(FileInfo& info, Size size) &&;

 private:
  bool has_room();
  void add_hash(std::size_t set, std::uint64_t hash);
  void add_text(Text kind, std::string_view text, std::uint64_t name);
  std::span<const std::string> values(Fact fact) const;
  std::string_view first(Fact fact) const;
  std::vector<double> numbers(Fact fact) const;
  double settle(Fact fact, std::span<const double> candidates, double tolerance);
  double coordinate(Fact fact, Fact hemisphere);

  void describe_date(FileInfo& info);
  void describe_camera(FileInfo& info);
  void describe_software(FileInfo& info) const;
  void describe_resolution(FileInfo& info);
  void count_locators();

  std::array<std::set<std::uint64_t>, Fingerprints::kSets> hashes_;
  std::map<Fact, std::vector<std::string>> facts_;
  std::set<Flag> flags_;
  std::map<std::optional<Payload>, std::uint64_t> locators_;
  std::uint32_t settings_ = 0;
  double resolution_ = 0;
  std::size_t count_ = 0;
};

}  // namespace sig::inspection
