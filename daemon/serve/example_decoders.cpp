#include "daemon/serve/example_decoders.hpp"

#include <poll.h>

#include "libsig/match/thread_pool.hpp"

namespace akind {
namespace {

// Long enough for a script or a window that sends one picture after another.
constexpr std::chrono::seconds kExampleLinger{2};

// More than the cores, so that a few slow files leave room for the quick ones.
const unsigned kMostBusy = 4 + sig::usable_cores();

constexpr int kProbeMilliseconds = 1000;

std::optional<Reading> await(Decoder& decoder) {
  pollfd ready{decoder.descriptor(), POLLIN, 0};
  std::optional<Reading> reading;
  while (!reading && !decoder.ending()) {
    poll(&ready, 1, kProbeMilliseconds);
    reading = decoder.receive();
  }
  return reading;
}

}  // namespace

ExampleDecoders::ExampleDecoders(Decoder::Priority priority)
    : priority_(priority), closer_([this] { end_unused(); }) {}

ExampleDecoders::~ExampleDecoders() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  has_spares_.notify_one();
  closer_.join();
}

Reading ExampleDecoders::run(const Job& job, const FileDescriptor& file) {
  for (int attempts = 0;;) {
    std::unique_ptr<Decoder> decoder = take();
    decoder->send(job, file);
    std::optional<Reading> reading = await(*decoder);
    const std::optional<Ending> ending = decoder->ending();
    give_back(ending ? nullptr : std::move(decoder));
    if (reading) {
      return std::move(*reading);
    }

    if (ending->attempts == 0) {
      throw std::runtime_error("cannot start a decoder: " + ending->verdict.body);
    }
    attempts += ending->attempts;
    if (attempts >= kMaxAttempts) {
      return ending->verdict;
    }
  }
}

std::unique_ptr<Decoder> ExampleDecoders::take() {
  std::unique_lock lock(mutex_);
  given_back_.wait(lock, [&] { return busy_ < kMostBusy; });
  std::unique_ptr<Decoder> decoder;
  if (spares_.empty()) {
    decoder = std::make_unique<Decoder>(priority_);
  } else {
    decoder = std::move(spares_.back());
    spares_.pop_back();
  }
  ++busy_;
  return decoder;
}

void ExampleDecoders::give_back(std::unique_ptr<Decoder> decoder) {
  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  --busy_;
  if (decoder) {
    spares_.push_back(std::move(decoder));
    has_spares_.notify_one();
  }
  last_used_ = now;
  given_back_.notify_one();
}

void ExampleDecoders::end_unused() {
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    if (spares_.empty()) {
      has_spares_.wait(lock);
    } else if (std::chrono::steady_clock::now() < last_used_ + kExampleLinger) {
      has_spares_.wait_until(lock, last_used_ + kExampleLinger);
    } else {
      spares_.clear();
    }
  }
}

}  // namespace akind
