#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "daemon/index/feed_history.hpp"
#include "daemon/index/view.hpp"

namespace akind {

struct FeedPage {
  /// What the rows of the changes refer to.
  std::shared_ptr<const View> view;
  std::vector<FeedEntry> changes{};
  std::string cursor{};
  bool has_more = false;
  bool starts_over = false;
};

/// What has happened to the searchable files, for readers that mirror them.
///
/// The writer tells it nothing. When it is read, it compares the present view with the hashes that
/// it kept of the last one. So it misses no way in which a file can change, come or go, and costs
/// nothing, not even a file, until it has a reader. Any thread may call it.
class Feed {
 public:
  using ViewSource = std::function<std::shared_ptr<const View>()>;

  /// 4 MB of them.
  static constexpr std::size_t kSpareTombstones = 100'000;

  Feed(Disk& disk, const std::filesystem::path& path, ViewSource view,
       std::size_t spare_tombstones = kSpareTombstones);

  /// Up to `count` changes after `cursor`, which is empty or from an earlier page; any other is
  /// refused. They are on disk by then.
  FeedPage read(const std::string& cursor, std::size_t count, bool takes_borrowed);

  /// Leaves no hash in the file of what is no longer searchable. If that cannot be done, as on a
  /// full disk, it leaves no file, and readers start over.
  void erase_traces();

 private:
  std::shared_ptr<const View> catch_up();

  Log log_;
  std::filesystem::path draft_;
  ViewSource view_;
  std::size_t spare_tombstones_;

  /// Guards the file, and the three below.
  std::mutex mutex_;
  std::optional<FeedHistory> history_;
  /// The view that the rows of the history refer to, and the generation of its snapshot.
  std::weak_ptr<const View> seen_;
  std::uint64_t generation_ = 0;
};

}  // namespace akind
