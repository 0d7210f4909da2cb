#pragma once

#include <deque>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "daemon/ingest/decoder.hpp"
#include "daemon/watch/backlog.hpp"

namespace akind {

/// A file on its way through the decoders.
struct OpenFile {
  std::string path;
  FileLook look;
  FileDescriptor descriptor;
  FileStatus status;
  /// Known once it has been digested.
  std::optional<Content> content;
};

/// The decoders that index: started as work comes, each kept a few files ahead, and ended when it
/// stops coming. Never blocks.
class DecoderPool {
 public:
  struct Outcome {
    OpenFile file;
    /// Empty when its decoder ended first and the file should be tried again.
    std::optional<Reading> reading;
  };

  explicit DecoderPool(unsigned size) : size_(size) {}

  /// Whether a decoder would soon run dry. submit() works regardless.
  bool wants_more() const;

  /// Has the file digested or, if it has been, signed.
  void submit(OpenFile file);

  /// Throws if a decoder cannot start.
  std::vector<Outcome> collect();

  /// Ends the decoders, and drops their files.
  void clear() { workers_.clear(); }

  /// What to wait on before collect(), and until when at most.
  std::vector<int> descriptors() const;
  std::optional<Clock::time_point> next_due() const;

 private:
  struct Worker {
    bool is_well_stocked() const;

    Decoder decoder{Decoder::Priority::kIdle};
    std::deque<OpenFile> files;
    std::uint64_t load = 0;
    Clock::time_point last_busy;
  };

  static void bury(Worker& worker, std::vector<Outcome>& outcomes);

  unsigned size_;
  std::list<Worker> workers_;
};

}  // namespace akind
