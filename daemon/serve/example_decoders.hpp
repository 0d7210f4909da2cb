#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "daemon/ingest/decoder.hpp"

namespace akind {

/// Decoders for the pictures that requests need, so that none waits behind indexing. They are
/// started on demand and end after a pause. Any thread may call it.
class ExampleDecoders {
 public:
  explicit ExampleDecoders(Decoder::Priority priority = Decoder::Priority::kNormal);
  ExampleDecoders(const ExampleDecoders&) = delete;
  ExampleDecoders& operator=(const ExampleDecoders&) = delete;
  ~ExampleDecoders();

  /// Blocks until the job is done. Throws if no decoder can be started.
  Reading run(const Job& job, const FileDescriptor& file);

 private:
  std::unique_ptr<Decoder> take();
  void give_back(std::unique_ptr<Decoder> decoder);
  void end_unused();

  Decoder::Priority priority_;
  std::mutex mutex_;
  std::condition_variable given_back_;
  std::condition_variable has_spares_;
  std::vector<std::unique_ptr<Decoder>> spares_;
  unsigned busy_ = 0;
  std::chrono::steady_clock::time_point last_used_;
  bool is_closing_ = false;
  std::thread closer_;
};

}  // namespace akind
