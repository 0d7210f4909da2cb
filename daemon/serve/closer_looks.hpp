#pragma once

#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <semaphore>
#include <string>

#include "daemon/index/snapshot.hpp"
#include "daemon/serve/example_decoders.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"
#include "libsig/match/copies/full_size/spectrum.hpp"

namespace akind {

/// A picture whose file may have to be read again.
struct Original {
  Content content{};
  sig::Size size;
  /// Gives no descriptor if the file is gone, or no longer the one that was signed.
  std::function<FileDescriptor()> open;
};

/// No descriptor unless `path` is a regular file of the size and age in `stamp`.
FileDescriptor open_unchanged(const std::string& path, const Stamp& stamp);

/// Any file with the row's bytes will do. It refers to `snapshot`.
Original original_of(const Snapshot& snapshot, Row row);

/// Has files decoded again for one request, to settle what their prints cannot. It holds the last
/// few pyramids, since one example is compared with many. Any thread may call it, and each method
/// gives nothing if a file cannot be read.
class CloserLooks {
 public:
  explicit CloserLooks(ExampleDecoders& decoders);

  std::optional<sig::Findings> look(const Original& example, const Original& other,
                                    const sig::Doubt& doubt);
  std::optional<sig::Spectrum> spectrum(const Original& original);

 private:
  using Shared = std::shared_ptr<const sig::Pyramid>;

  struct Held {
    Content content{};
    sig::Size size;
    std::shared_future<Shared> pyramid;
  };

  std::optional<std::string> run(const Job& job, const Original& original);
  Shared closeup_of(const Original& original, bool plain);

  ExampleDecoders& decoders_;
  /// Bounds the memory, however many threads call.
  std::counting_semaphore<> turns_;
  std::mutex mutex_;
  /// The last used first.
  std::list<Held> held_;
};

}  // namespace akind
