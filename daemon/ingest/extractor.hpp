#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "daemon/index/entry.hpp"

namespace akind {

/// Equal for two builds only when their signatures may be compared.
std::uint64_t extractor_version();

/// Raise this when decode() starts to give better pixels for files that it read before. Older rows
/// stay searchable, imported ones for good, and the others until their files have been read again.
inline constexpr std::uint8_t kDecodingVersion = 1;

/// Whether reading the same bytes again would give the same signature.
inline bool is_freshly_signed(const Facts& facts) {
  return facts.state == State::kSigned && facts.decoding == kDecodingVersion;
}

/// Differs between releases, one of which may read a file that the other could not.
std::uint64_t release_version();

enum class Task : std::uint32_t {
  /// Hash the bytes and decode nothing.
  kDigest,
  kSign,
  kDigestAndSign,
  kThumbnail,
  /// A packed sig::Pyramid.
  kCloseup,
  kSpectrum,
};

/// What a decoder process is asked, with the file's descriptor attached.
struct Job {
  Task task = Task::kDigest;
  /// The longer side of a thumbnail.
  std::uint32_t side = 0;
  /// Of a pyramid, or of the picture whose spectrum is taken.
  sig::Size size{};
};

/// What came of a job. Unless the state is kSigned, only the reason counts.
struct Reading {
  /// The part of fixed size, which a decoder sends first.
  struct Head {
    Content content{};
    sig::Size size;
    /// Of the body or the reason that follows.
    std::uint32_t length = 0;
    State state = State::kSigned;
    sig::Format format = sig::Format::kNone;
    std::uint8_t quality = 0;
    std::uint8_t is_picture = 1;
  };

  static Reading failure(State state, std::string reason);

  Head head;
  std::string body;

  bool failed() const { return head.state != State::kSigned; }

  /// Gives `entry` the signature of a signed reading, and the facts that decoding told.
  void fill(Entry& entry) const;
};

/// A signature with no padding, as decoders send it and exports hold it.
std::string pack(const Signature& signature);
inline constexpr std::size_t kPackedBytes = sizeof(sig::Appearance) + sizeof(sig::CopySignature);
/// `packed` must be kPackedBytes long.
Signature unpack(std::string_view packed);

}  // namespace akind
