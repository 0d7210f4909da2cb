#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "daemon/index/checksum.hpp"
#include "daemon/watch/stamp.hpp"
#include "libsig/codes/appearance.hpp"
#include "libsig/codes/model.hpp"
#include "libsig/decode/format.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace akind {

using sig::Row;
using FolderId = std::uint32_t;

/// The 128-bit hash of a file's bytes. It names a picture whatever its row, path or index.
using Content = std::array<std::uint64_t, 2>;

/// Whether a row has a signature, and if not, why. Stored: add new ones at the end.
enum class State : std::uint8_t {
  kSigned,
  /// Its signature came from another extractor and was dropped; the file will be read again.
  kStale,
  kUnsupported,
  kDamaged,
  kTooLarge,
  kUnreadable,
  kCrashed,
  kTooSlow,
};

/// What is known of a file apart from its pixels.
struct Facts {
  Stamp stamp;
  Content content{};
  /// Where the name, followed by the reason, starts in the text column.
  std::uint64_t text_offset = 0;
  sig::Size size;
  std::uint16_t name_length = 0;
  std::uint16_t reason_length = 0;
  State state = State::kSigned;
  sig::Format format = sig::Format::kNone;
  std::uint8_t quality = 0;
  /// The kDecodingVersion by which it was signed.
  std::uint8_t decoding = 0;
  /// The release that failed to read it, so that another one tries again.
  std::uint64_t tried_by = 0;
};
static_assert(std::has_unique_object_representations_v<Facts>);

/// All that is computed from the pixels, and that training never changes.
struct Signature {
  sig::Appearance appearance;
  sig::CopySignature copy;
};

/// One row of the index, as a value.
struct Entry {
  FolderId folder = 0;
  std::string name;
  /// Why a file without a signature could not be read.
  std::string reason;
  Facts facts;
  Signature signature;
  sig::Codes codes;
};

/// Whether two rows are one file under two names: hard links, or a bind mount.
inline bool is_same_file(const Facts& a, const Facts& b) {
  return a.stamp.inode != 0 && a.stamp.inode == b.stamp.inode && a.stamp.born == b.stamp.born &&
         a.stamp.modified == b.stamp.modified && a.content == b.content;
}

/// Short forms of a file's identity and content, in columns of their own that are quick to scan.
inline std::uint32_t inode_key(const Stamp& stamp) {
  return checksum(bytes_of(stamp.inode), stamp.born);
}

inline std::uint32_t content_key(const Content& content) {
  return content[0];
}

}  // namespace akind
