#include "daemon/serve/closer_looks.hpp"

#include <fcntl.h>

#include <algorithm>

#include "libsig/match/copies/full_size/full_size_check.hpp"

namespace akind {
namespace {

// A look takes up to 50 MB, so no more run at once on any machine.
constexpr std::ptrdiff_t kMostLooks = 8;
// A pyramid takes up to 12 MB.
constexpr std::size_t kHeldCloseups = 8;
// A spectrum needs every pixel at once.
constexpr std::uint64_t kMostSpectrumPixels = 110'000'000;

using Turn = std::unique_ptr<std::counting_semaphore<>, void (*)(std::counting_semaphore<>*)>;

Turn await_turn(std::counting_semaphore<>& turns) {
  turns.acquire();
  return {&turns, [](std::counting_semaphore<>* taken) { taken->release(); }};
}

}  // namespace

FileDescriptor open_unchanged(const std::string& path, const Stamp& stamp) {
  // Opening a device may do something, so the kind of file is checked first.
  const FileDescriptor handle(open(path.c_str(), O_PATH | O_CLOEXEC));
  const auto status = handle ? status_of(handle.get()) : std::nullopt;
  const bool is_same = status && status->kind == Kind::kFile && status->stamp.size == stamp.size &&
                       status->stamp.modified == stamp.modified;
  return is_same ? FileDescriptor(open(handle.link().c_str(), O_RDONLY | O_CLOEXEC))
                 : FileDescriptor();
}

Original original_of(const Snapshot& snapshot, Row row) {
  const Facts& facts = snapshot.facts(row);
  const auto open_any = [&snapshot, &facts, row] {
    if (FileDescriptor file = open_unchanged(snapshot.path(row), facts.stamp)) {
      return file;
    }
    for (const Row twin : snapshot.rows_with(column::kContentKey, content_key(facts.content))) {
      const Facts& its = snapshot.facts(twin);
      if (twin != row && snapshot.searchable().contains(twin) && its.content == facts.content) {
        if (FileDescriptor file = open_unchanged(snapshot.path(twin), its.stamp)) {
          return file;
        }
      }
    }
    return FileDescriptor();
  };
  return {facts.content, facts.size, open_any};
}

CloserLooks::CloserLooks(ExampleDecoders& decoders) : decoders_(decoders), turns_(kMostLooks) {}

std::optional<std::string> CloserLooks::run(const Job& job, const Original& original) {
  const FileDescriptor file = original.open();
  if (!file) {
    return std::nullopt;
  }
  Reading reading = decoders_.run(job, file);
  if (reading.failed() || reading.head.size != original.size) {
    return std::nullopt;
  }
  return std::move(reading.body);
}

CloserLooks::Shared CloserLooks::closeup_of(const Original& original, bool plain) {
  const sig::Size size = sig::Pyramid::size_for(original.size, plain);
  const auto decode = [this, original, size]() -> Shared {
    const std::optional<std::string> packed = run({.task = Task::kCloseup, .size = size}, original);
    return packed ? std::make_shared<sig::Pyramid>(size, *packed) : nullptr;
  };

  std::unique_lock lock(mutex_);
  const auto held = std::ranges::find_if(
      held_, [&](const Held& one) { return one.content == original.content && one.size == size; });
  if (held != held_.end()) {
    held_.splice(held_.begin(), held_, held);
  } else {
    // The first thread to ask for it decodes, and the others wait.
    held_.push_front({original.content, size, std::async(std::launch::deferred, decode)});
    held_.resize(std::min(held_.size(), kHeldCloseups));
  }
  const std::shared_future<Shared> pyramid = held_.front().pyramid;
  lock.unlock();
  return pyramid.get();
}

std::optional<sig::Findings> CloserLooks::look(const Original& example, const Original& other,
                                               const sig::Doubt& doubt) {
  const Turn turn = await_turn(turns_);
  const Shared first = closeup_of(example, doubt.is_plain);
  const Shared second = first ? closeup_of(other, doubt.is_plain) : nullptr;
  if (!second) {
    return std::nullopt;
  }
  return first->has_pixels_of(*second) ? sig::Findings{.is_same = true}
                                       : sig::check_full_size(*first, *second, doubt);
}

std::optional<sig::Spectrum> CloserLooks::spectrum(const Original& original) {
  if (std::uint64_t{original.size.width} * original.size.height > kMostSpectrumPixels) {
    return std::nullopt;
  }
  const Turn turn = await_turn(turns_);
  const auto body = run({.task = Task::kSpectrum, .size = original.size}, original);
  if (!body) {
    return std::nullopt;
  }
  sig::Spectrum spectrum{};
  std::ranges::copy(*body, spectrum.begin());
  return spectrum;
}

}  // namespace akind
