#pragma once

#include <array>
#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <variant>

#include "daemon/index/attributes.hpp"
#include "daemon/index/entry.hpp"
#include "libsig/match/copies/derivation/derivation.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"
#include "libsig/match/series/frame_quality.hpp"

/// What a worker can be asked about a file. Each job is a plain value that names its `Result`, and
/// reads that from the bytes of a reply with `parse`, which trusts nothing.
namespace akind {

/// Why a job has no result.
struct Failure {
  Fault fault = Fault::kDamaged;
  /// Completes a sentence that starts with the file's name.
  std::string reason;
};

template <typename Job>
using Outcome = tl::expected<typename Job::Result, Failure>;

namespace job {

/// For a job whose result is sent as it is.
template <Plain Value>
struct Yielding {
  using Result = Value;

  static std::optional<Value> parse(std::string_view reply) {
    return reply.size() == sizeof(Value) ? std::optional(ByteReader(reply).take<Value>())
                                         : std::nullopt;
  }
};

/// Hashes the bytes, and decodes nothing.
struct Digest : Yielding<Content> {};

/// Runs the makers of some attributes. If any needs the network, the second file is its pack.
struct Read {
  using Result = Values;

  /// Leaves out those that are derived.
  Read(const Attributes& attributes, AttributeSet wanted) {
    for (AttributeId id = 0; id < attributes.size(); ++id) {
      widths[id] = wanted[id] && attributes[id].read != nullptr ? attributes[id].width() : 0;
    }
  }

  std::optional<Values> parse(std::string_view reply) const {
    ByteReader rest(reply);
    Values values;
    for (AttributeId id = 0; id < widths.size(); ++id) {
      values.all[id].bytes = rest.take(widths[id]);
    }
    return rest.has_failed() || !rest.rest().empty() ? std::nullopt
                                                     : std::optional(std::move(values));
  }

  /// Zero for an attribute that is not wanted.
  std::array<std::uint32_t, kMostAttributes> widths{};
};

/// Makes a JPEG file for showing.
struct Preview {
  struct Result {
    sig::Size full_size;
    std::string jpeg;
  };

  static std::optional<Result> parse(std::string_view reply) {
    ByteReader rest(reply);
    return Result{rest.take<sig::Size>(), std::string(rest.rest())};
  }

  /// The longer one.
  std::uint32_t side = 0;
};

/// Gives the pixels of a part of a picture, for showing them as they are.
struct Cutout {
  struct Sizes {
    sig::Size full;
    sig::Size scaled;
    sig::Size cut;
  };

  struct Result {
    Sizes sizes;
    std::string rgb;
  };

  std::optional<Result> parse(std::string_view reply) const {
    ByteReader rest(reply);
    const auto sizes = rest.take<Sizes>();
    const bool fits = !rest.has_failed() && sizes.cut.width <= size.width &&
                      sizes.cut.height <= size.height &&
                      rest.rest().size() == std::size_t{3} * sizes.cut.width * sizes.cut.height;
    return fits ? std::optional(Result{sizes, std::string(rest.rest())}) : std::nullopt;
  }

  /// The longer side of the whole picture. The rest counts its pixels at that size.
  std::uint32_t side = 0;
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  sig::Size size;
};

/// Decodes a picture for a full-size check. Fails unless it is of `full_size`.
struct MakePyramid {
  using Result = sig::Pyramid;

  std::optional<Result> parse(std::string_view reply) const {
    const bool fits = reply.size() == sig::Pyramid::packed_bytes(size) ||
                      reply.size() == sig::Pyramid::packed_bytes(size, true);
    return fits ? std::optional(sig::Pyramid(size, reply)) : std::nullopt;
  }

  sig::Size full_size;
  sig::Size size;
};

/// Measures two files as copies of each other. Fails unless they are of `full_sizes`.
struct MeasureKinship : Yielding<sig::Kinship> {
  std::array<sig::Size, 2> full_sizes;
};

/// Runs the network, whose pack is the second file, on the text in the first.
struct ReadWords : Yielding<sig::Meaning> {
  static constexpr std::size_t kMostBytes = 2000;
};

/// Measures the sharpness and exposure of a frame. Fails unless it is of `full_size`.
struct MeasureFrame : Yielding<sig::series::FrameQuality> {
  sig::Size full_size;
  /// The most that either side may have.
  std::uint32_t side = 0;
};

}  // namespace job

/// Sent as it is, with its files' descriptors attached.
using Job = std::variant<job::Digest, job::Read, job::Preview, job::Cutout, job::MakePyramid,
                         job::MeasureKinship, job::ReadWords, job::MeasureFrame>;
static_assert(Plain<Job>);

/// The descriptors of a job's files. The second is -1 for a job that has only one.
using JobFiles = std::array<int, 2>;

/// The bytes of a result.
using Reply = tl::expected<std::string, Failure>;

/// A worker sends this, and then the result or the reason. Its first reply says that it is ready.
struct ReplyStart {
  std::uint32_t length = 0;
  Fault fault = Fault::kNone;
  std::array<std::uint8_t, 3> spare{};
};

inline constexpr std::size_t kMaxReasonBytes = 400;

}  // namespace akind
