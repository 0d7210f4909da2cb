#include "daemon/ingest/decoder_main.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "daemon/ingest/decoder.hpp"
#include "daemon/ingest/sandbox.hpp"
#include "daemon/priority.hpp"
#include "libsig/decode/decode.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"
#include "libsig/match/copies/full_size/spectrum.hpp"

namespace akind {
namespace {

// Stays in the second-level cache between the read and the hash.
constexpr std::size_t kDigestChunk = 128 << 10;

// Enough for a phone's photo in a format that is decoded whole, in the largest blocks that glibc
// will keep.
constexpr int kKeptHeapBytes = 128 << 20;
constexpr int kKeptBlockBytes = 32 << 20;

Reading failure_of(const sig::DecodeError& error) {
  using Cause = sig::DecodeError::Cause;
  const State state = error.cause == Cause::kUnsupported  ? State::kUnsupported
                      : error.cause == Cause::kTooLarge   ? State::kTooLarge
                      : error.cause == Cause::kUnreadable ? State::kUnreadable
                                                          : State::kDamaged;
  Reading reading = Reading::failure(state, error.reason.substr(0, kMaxReasonBytes));
  reading.head.is_picture = error.cause == Cause::kNotAPicture ? 0 : 1;
  return reading;
}

Reading unreadable() {
  return Reading::failure(State::kUnreadable,
                          fmt::format("cannot be read: {}", std::strerror(errno)));
}

Reading digest(int file) {
  struct stat status {};
  if (fstat(file, &status) != 0) {
    return unreadable();
  }
  if (const sig::Verdict fits = sig::check_file_size(status.st_size); !fits) {
    return failure_of(fits.error());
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
  Reading reading;
  reading.head.content = {hash.high64, hash.low64};
  return reading;
}

std::string signature_of(const sig::Decoded& decoded) {
  const sig::Picture square = sig::resample(decoded.picture, {sig::kSide, sig::kSide});
  return pack({sig::describe(square, decoded.full_size), sig::copy_signature(decoded, square)});
}

std::string thumbnail_of(const sig::Decoded& decoded, std::uint32_t side) {
  const auto [width, height] = decoded.full_size;
  const std::uint64_t longer = std::max({width, height, side});
  const auto scaled = [&](std::uint64_t length) {
    return std::max<std::uint32_t>(1, (length * side + longer / 2) / longer);
  };
  const auto jpeg =
      sig::encode_jpeg(sig::resample(decoded.picture, {scaled(width), scaled(height)}));
  return {reinterpret_cast<const char*>(jpeg.data()), jpeg.size()};
}

std::uint32_t side_for(const Job& job) {
  const bool signs = job.task == Task::kSign || job.task == Task::kDigestAndSign;
  return signs ? sig::kSide : std::max({job.side, job.size.width, job.size.height});
}

std::string body_for(const Job& job, const sig::Decoded& decoded) {
  if (job.task == Task::kThumbnail) {
    return thumbnail_of(decoded, job.side);
  }
  if (job.task == Task::kCloseup) {
    return decoded.picture.size == job.size
               ? sig::Pyramid::pack(decoded.picture)
               : sig::Pyramid::pack(sig::resample(decoded.picture, job.size));
  }
  if (job.task == Task::kSpectrum) {
    // A preview that stands in for the picture says nothing of its finest detail.
    const sig::Spectrum spectrum =
        decoded.picture.size == job.size ? sig::spectrum_of(decoded.picture) : sig::Spectrum{};
    return {spectrum.begin(), spectrum.end()};
  }
  return signature_of(decoded);
}

Reading perform(const Job& job, int file) {
  Reading reading;
  if (job.task != Task::kDigest) {
    const auto decoded = sig::decode(file, side_for(job));
    if (!decoded) {
      return failure_of(decoded.error());
    }
    reading.head.size = decoded->full_size;
    reading.head.format = decoded->format;
    reading.head.quality = decoded->quality;
    reading.body = body_for(job, *decoded);
  }
  if (job.task == Task::kDigest || job.task == Task::kDigestAndSign) {
    Reading digested = digest(file);
    if (digested.failed()) {
      return digested;
    }
    reading.head.content = digested.head.content;
  }
  return reading;
}

/// Gives no descriptor once the daemon has closed its end.
FileDescriptor receive_job(Job& job) {
  iovec data{&job, sizeof job};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{nullptr, 0, &data, 1, control.data(), control.size(), 0};
  int file = -1;
  if (recvmsg(STDIN_FILENO, &message, MSG_WAITALL) == sizeof job && message.msg_controllen > 0) {
    std::memcpy(&file, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof file);
  }
  return FileDescriptor(file);
}

bool send_reading(Reading reading) {
  reading.head.length = reading.body.size();
  reading.body.insert(0, reinterpret_cast<const char*>(&reading.head), sizeof reading.head);
  for (std::size_t sent = 0; sent < reading.body.size();) {
    iovec rest{reading.body.data() + sent, reading.body.size() - sent};
    const msghdr message{nullptr, 0, &rest, 1, nullptr, 0, 0};
    const ssize_t length = sendmsg(STDIN_FILENO, &message, MSG_NOSIGNAL);
    if (length < 0) {
      return false;
    }
    sent += length;
  }
  return true;
}

}  // namespace

int run_decoder(std::string_view priority) {
  prctl(PR_SET_NAME, "akin-decoder");

  // By default, each picture's buffers would go back to the kernel and be faulted in again.
  mallopt(M_MMAP_THRESHOLD, kKeptBlockBytes);
  mallopt(M_TRIM_THRESHOLD, kKeptHeapBytes);
  if (priority == kIdleArgument) {
    run_when_idle();
  }
  try {
    enter_sandbox();
  } catch (const std::exception& error) {
    send_reading(Reading::failure(State::kCrashed, error.what()));
    return 1;
  }

  // An empty reading says that the process is ready.
  for (Reading reading; send_reading(std::move(reading));) {
    Job job;
    const FileDescriptor file = receive_job(job);
    if (!file) {
      break;
    }

    // Processor time, since at idle priority an honest job may take any time by the clock.
    const itimerval limit{{}, {kMaxDecodeTime.count(), 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    try {
      reading = perform(job, file.get());
    } catch (const std::bad_alloc&) {
      reading = Reading::failure(State::kTooLarge, "needs more memory than a decoder may have");
    }
  }
  return 0;
}

}  // namespace akind
