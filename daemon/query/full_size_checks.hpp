#pragma once

#include <array>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <semaphore>
#include <string>

#include "daemon/index/snapshot.hpp"
#include "daemon/workers/pool.hpp"

namespace akind {

/// A picture whose file may have to be read again.
struct Original {
  Content content{};
  sig::Size size;
  /// Gives no descriptor if the file is gone, or no longer the one that was signed.
  std::function<FileDescriptor()> open;
};

/// Any file with the picture's bytes will do. It refers to `snapshot`.
Original original_of(const Snapshot& snapshot, PictureRow picture);

/// Has files decoded again for one request, to settle what their thumbnails cannot. It holds the
/// last few pyramids, since one example is compared with many. Any thread may call it, and each
/// method gives nothing if a file cannot be read.
class FullSizeChecks {
 public:
  FullSizeChecks(Pool& pool, Priority priority);

  std::optional<sig::Findings> check(const Original& example, const Original& other,
                                     const sig::Doubt& doubt);
  std::optional<sig::Kinship> kinship(const Original& first, const Original& second);
  /// As sig::locate_exactly().
  std::optional<sig::Affine> locate(const Original& first, const Original& second,
                                    const sig::Affine& rough);

 private:
  using Shared = std::shared_ptr<const sig::Pyramid>;
  /// The first thread that waits for it decodes it.
  using Promised = std::shared_future<Shared>;

  struct Held {
    Content content{};
    sig::Size size;
    Promised pyramid;
  };

  template <typename Typed, typename... Originals>
  std::optional<typename Typed::Result> run(const Typed& job, const Originals&... originals);
  Promised pyramid_of(const Original& original, bool plain);
  std::optional<std::array<Shared, 2>> pyramids_of(const Original& first, const Original& second,
                                                   bool plain);
  std::optional<sig::Findings> compare_pyramids(const Original& example, const Original& other,
                                                const sig::Doubt& doubt);
  bool is_derived(const Original& source, const Original& copy);

  Pool& pool_;
  Priority priority_;
  /// Bounds the memory, however many threads call.
  std::counting_semaphore<> turns_;
  std::mutex mutex_;
  /// The last used first.
  std::list<Held> held_;
};

}  // namespace akind
