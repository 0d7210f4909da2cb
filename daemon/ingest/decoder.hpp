#pragma once

#include <sys/types.h>

#include <chrono>
#include <deque>
#include <optional>
#include <string>

#include "daemon/file_descriptor.hpp"
#include "daemon/ingest/extractor.hpp"

namespace akind {

/// The processor time that one file may take: several times what 500 megapixels need.
inline constexpr std::chrono::seconds kMaxDecodeTime{60};

/// A decoder that has work and uses no processor time for this long is taken to hang.
inline constexpr std::chrono::seconds kMaxStandstill{20};

/// How often a file is tried before it is blamed for the ends of its decoders. They may have been
/// killed by someone else, or for want of memory.
inline constexpr int kMaxAttempts = 8;

inline constexpr std::size_t kMaxReasonBytes = 400;
inline constexpr const char* kDecoderArgument = "--decoder";
inline constexpr const char* kIdleArgument = "idle";

/// How a decoder process came to end.
struct Ending {
  /// What to say of the file that it was reading, should that be to blame.
  Reading verdict;
  /// How many of kMaxAttempts that file has used up by this; 0 if the process could not start.
  int attempts = 0;
};

/// The daemon's handle on one sandboxed process, which does its jobs in order. Nothing that the
/// process sends is trusted.
class Decoder {
 public:
  enum class Priority : std::uint8_t { kNormal, kIdle };

  /// Runs this very program again, so that an upgrade cannot mix two extractors.
  explicit Decoder(Priority priority);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// Readable when receive() has news.
  int descriptor() const { return socket_.get(); }

  void send(const Job& job, const FileDescriptor& file);

  /// The oldest job's reading, if it is there. Never blocks. Call it now and then while there are
  /// jobs, so that a standstill is noticed.
  std::optional<Reading> receive();

  /// Set once receive() has found that no more readings will come.
  const std::optional<Ending>& ending() const { return ending_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Reading> take_reading();
  bool stands_still();
  int reap();
  void end_by_itself();
  void end(Reading verdict, int attempts);

  pid_t pid_ = 0;
  FileDescriptor socket_;
  std::string inbox_;
  std::deque<Job> jobs_;
  bool is_ready_ = false;
  std::optional<Ending> ending_;
  Clock::time_point last_sign_of_life_;
  Clock::time_point last_probed_;
  std::int64_t processor_time_ = 0;
};

}  // namespace akind
