#include "daemon/workers/perform.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "daemon/workers/network.hpp"
#include "libsig/decode/inspect/inspect.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/match/copies/derivation/files.hpp"

namespace akind {
namespace {

// Stays in the second-level cache between the read and the hash.
constexpr std::size_t kDigestChunk = 128 << 10;

Failure failure_of(const sig::DecodeError& error) {
  using Cause = sig::DecodeError::Cause;
  const Fault fault = error.cause == Cause::kNotAPicture   ? Fault::kNotAPicture
                      : error.cause == Cause::kUnsupported ? Fault::kUnsupported
                      : error.cause == Cause::kTooLarge    ? Fault::kTooLarge
                      : error.cause == Cause::kUnreadable  ? Fault::kUnreadable
                                                           : Fault::kDamaged;
  return {fault, error.reason};
}

Reply unreadable() {
  const std::string reason = fmt::format("cannot be read: {}", std::strerror(errno));
  return tl::unexpected(Failure{Fault::kUnreadable, reason});
}

tl::expected<sig::Decoded, Failure> decode_file(int file, std::uint32_t side) {
  return sig::decode(file, side).map_error(failure_of);
}

/// For a file that was read before, and found to be of `full_size`.
tl::expected<sig::Decoded, Failure> decode_again(int file, sig::Size full_size, sig::Size wanted) {
  auto decoded = decode_file(file, std::max(wanted.width, wanted.height));
  if (decoded && decoded->full_size != full_size) {
    return tl::unexpected(Failure{Fault::kUnreadable, "has changed"});
  }
  return decoded;
}

Reply run(const job::Digest& /*job*/, int file) {
  struct stat status {};
  if (fstat(file, &status) != 0) {
    return unreadable();
  }
  if (const sig::Verdict fits = sig::check_file_size(status.st_size); !fits) {
    return tl::unexpected(failure_of(fits.error()));
  }

  static std::array<char, kDigestChunk> chunk;
  static XXH3_state_t* const state = XXH3_createState();
  XXH3_128bits_reset(state);
  for (off_t offset = 0; offset < status.st_size;) {
    const ssize_t length = pread(file, chunk.data(), chunk.size(), offset);
    if (length < 0) {
      return unreadable();
    }
    XXH3_128bits_update(state, chunk.data(), length);
    offset = length == 0 ? status.st_size : offset + length;
  }

  const XXH128_hash_t hash = XXH3_128bits_digest(state);
  return std::string(bytes_of(Content{hash.high64, hash.low64}));
}

Reply run(const job::Read& job, JobFiles files, const Attributes& attributes) {
  const int file = files[0];
  MakerInput source{.file = file};
  std::string values;
  for (AttributeId id = 0; id < attributes.size(); ++id) {
    if (job.widths[id] == 0) {
      continue;
    }
    if (attributes[id].input == Input::kPixels && source.square.rgb.empty()) {
      auto [decoded, info] = sig::decode_and_inspect(file);
      if (!decoded) {
        return tl::unexpected(failure_of(decoded.error()));
      }
      source.info = info;
      source.decoded = std::move(*decoded);
      source.square = sig::resample(source.decoded.picture, {sig::kSide, sig::kSide});
    }
    if (attributes[id].input == Input::kNetwork) {
      const auto meaning = decode_file(file, sig::kMeaningSide).and_then([&](const auto& decoded) {
        return meaning_of(decoded.picture, files[1]);
      });
      if (!meaning) {
        return tl::unexpected(meaning.error());
      }
      source.meaning = *meaning;
    }
    values += attributes[id].read(source);
  }
  return values;
}

/// In its true shape, with `side` as the longer side unless that would enlarge it.
tl::expected<sig::Decoded, Failure> decode_for_showing(int file, std::uint32_t side) {
  return decode_file(file, side).map([&](sig::Decoded decoded) {
    const auto [width, height] = decoded.full_size;
    const std::uint64_t longer = std::max({width, height, side});
    const auto scaled = [&](std::uint64_t length) {
      return std::max<std::uint32_t>(1, (length * side + longer / 2) / longer);
    };
    if (const sig::Size size{scaled(width), scaled(height)}; size != decoded.picture.size) {
      decoded.picture = sig::resample(decoded.picture, size);
    }
    return decoded;
  });
}

Reply run(const job::Preview& job, int file) {
  return decode_for_showing(file, job.side).map([&](const sig::Decoded& decoded) {
    const auto jpeg = sig::encode_jpeg(decoded.picture);
    return std::string(bytes_of(decoded.full_size)).append(bytes_of_all(jpeg));
  });
}

Reply run(const job::Cutout& job, int file) {
  return decode_for_showing(file, job.side).map([&](const sig::Decoded& decoded) {
    const sig::Size scaled = decoded.picture.size;
    const std::uint32_t left = std::min(job.left, scaled.width);
    const std::uint32_t top = std::min(job.top, scaled.height);
    const sig::Size cut{std::min(job.size.width, scaled.width - left),
                        std::min(job.size.height, scaled.height - top)};

    std::string reply(bytes_of(job::Cutout::Sizes{decoded.full_size, scaled, cut}));
    const std::string_view rgb = bytes_of_all(decoded.picture.rgb);
    for (std::size_t row = top; row < top + cut.height; ++row) {
      reply += rgb.substr(3 * (row * scaled.width + left), std::size_t{3} * cut.width);
    }
    return reply;
  });
}

Reply run(const job::MakePyramid& job, int file) {
  return decode_again(file, job.full_size, job.size).map([&](const sig::Decoded& decoded) {
    return sig::Pyramid::pack(decoded, job.size);
  });
}

Reply run(const job::MeasureFrame& job, int file) {
  return decode_again(file, job.full_size, {job.side, job.side})
      .map([](const sig::Decoded& decoded) {
        return std::string(bytes_of(sig::series::measure_frame(decoded)));
      });
}

Reply run(const job::MeasureKinship& job, JobFiles files) {
  return sig::measure_kinship({files[0], job.full_sizes[0]}, {files[1], job.full_sizes[1]})
      .map([](const sig::Kinship& kinship) { return std::string(bytes_of(kinship)); })
      .map_error(failure_of);
}

Reply run(const job::ReadWords& /*job*/, JobFiles files) {
  std::array<char, job::ReadWords::kMostBytes> text{};
  const ssize_t length = pread(files[0], text.data(), text.size(), 0);
  if (length < 0) {
    return unreadable();
  }
  return meaning_of(std::string_view(text.data(), length), files[1])
      .map([](const sig::Meaning& meaning) { return std::string(bytes_of(meaning)); });
}

}  // namespace

Reply perform(const Job& job, JobFiles files, const Attributes& attributes) {
  const auto run_typed = [&]<typename Typed>(const Typed& typed) {
    if constexpr (std::is_same_v<Typed, job::Read>) {
      return run(typed, files, attributes);
    } else if constexpr (requires { run(typed, files); }) {
      return run(typed, files);
    } else {
      return run(typed, files[0]);
    }
  };
  try {
    return std::visit(run_typed, job);
  } catch (const std::bad_alloc&) {
    return tl::unexpected(Failure{Fault::kTooLarge, "needs more memory than a decoder may have"});
  }
}

}  // namespace akind
