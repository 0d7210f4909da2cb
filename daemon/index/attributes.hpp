#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "daemon/bytes.hpp"
#include "libsig/codes/meaning.hpp"
#include "libsig/codes/model.hpp"
#include "libsig/decode/decode.hpp"
#include "libsig/decode/inspect/file_info.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

/// What the index knows of a picture. Each attribute is declared once, in attributes.cpp.
namespace akind {

/// A place in the table of attributes.
using AttributeId = std::size_t;
inline constexpr std::size_t kMostAttributes = 12;
using AttributeSet = std::bitset<kMostAttributes>;

/// Names an attribute whose values are of a type in which any bit pattern is safe to use.
template <Plain Value>
struct Attribute {
  AttributeId id;
};

/// How a file holds its picture.
struct Encoding {
  sig::Size size;
  sig::Format format = sig::Format::kNone;
  /// As sig::Decoded has it.
  std::uint8_t quality = 0;
  std::uint16_t spare = 0;
};

namespace attribute {

inline constexpr Attribute<Encoding> kEncoding{0};
inline constexpr Attribute<sig::Appearance> kAppearance{1};
inline constexpr Attribute<sig::CopySignature> kCopySignature{2};
inline constexpr Attribute<sig::Codes> kCodes{3};
inline constexpr Attribute<sig::FileInfo> kInfo{4};
inline constexpr Attribute<sig::MeaningVector> kMeaning{5};
inline constexpr Attribute<sig::MeaningCodes> kMeaningCodes{6};

/// A picture is searchable once it has this many first attributes, which are its signature.
inline constexpr AttributeId kInSignature = 4;

}  // namespace attribute

/// Some attributes of one picture, by AttributeId.
struct Values {
  struct Value {
    /// Empty if absent.
    std::string bytes;
    /// Made by an earlier revision of its maker.
    bool is_outdated = false;
  };

  template <typename Type>
  Type get(Attribute<Type> attribute) const {
    return ByteReader(all[attribute.id].bytes).take<Type>();
  }

  template <typename Type>
  void set(Attribute<Type> attribute, const Type& value, bool is_outdated = false) {
    all[attribute.id] = {std::string(bytes_of(value)), is_outdated};
  }

  bool has(AttributeId id) const { return !all[id].bytes.empty(); }

  std::array<Value, kMostAttributes> all;
};

/// What a maker in a worker process has to go by.
struct MakerInput {
  int file = -1;
  /// These are empty unless an attribute of the job needs pixels.
  sig::Decoded decoded{};
  sig::FileInfo info{};
  /// The picture at sig::kSide by sig::kSide.
  sig::Picture square{};
  /// Zero unless an attribute of the job needs the network.
  sig::Meaning meaning{};
};

/// What a maker needs of its MakerInput.
enum class Input : std::uint8_t { kFile, kPixels, kNetwork };

struct ColumnSpec {
  /// At most 16 letters.
  std::string name;
  std::uint32_t width = 0;
};

struct AttributeSpec {
  /// At most 12 letters.
  std::string name;
  /// Consecutive parts of the value. One that is scanned gets a column of its own.
  std::vector<ColumnSpec> columns;
  /// Values of another version mean nothing, and count as absent.
  std::uint64_t version = 1;
  /// Values of another revision are used until they have been made again. Never zero.
  std::uint32_t revision = 1;
  /// Whether it is made only in the background, with nobody waiting for it. The others are made as
  /// a file is first read, and count as pending wherever they are missing.
  bool is_deferred = false;
  Input input = Input::kPixels;

  /// The maker is one of these two. This one runs in the sandbox.
  std::string (*read)(const MakerInput&) = nullptr;
  /// This one runs in the daemon, again for each new model, for pictures that have `derived_from`.
  std::string (*derive)(const Values&, const sig::Model&) = nullptr;
  AttributeId derived_from = 0;

  std::uint32_t width() const;
};

using Attributes = std::vector<AttributeSpec>;

/// The table of this release.
const Attributes& standard_attributes();

/// Raise this when decode() starts to give better pixels for files that it read before.
inline constexpr std::uint8_t kDecodingRevision = 2;

/// The revision that last changed the pixels of one format, which is what a record of another index
/// is held to. The second kept alpha and scaled dark 16-bit files.
constexpr std::uint8_t decoding_revision(sig::Format format) {
  return format == sig::Format::kJpeg || format == sig::Format::kRaw ? 1 : kDecodingRevision;
}

/// Equal for two builds only when their signatures may be compared.
std::uint64_t extractor_version();

/// Differs between releases, one of which may read a file that the other could not.
std::uint64_t release_version();

}  // namespace akind
