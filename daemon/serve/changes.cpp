#include "daemon/serve/changes.hpp"

#include "daemon/index/feed.hpp"
#include "daemon/mirror/search_keys.hpp"
#include "daemon/refusal.hpp"
#include "daemon/serve/records.hpp"

namespace akind {
namespace {

using Seconds = std::chrono::duration<double>;

// How often a waiting request looks whether its client has left or the daemon is stopping.
constexpr Seconds kHeartbeat{0.5};

akin::Origin origin_of(Scope scope) {
  return scope == Scope::kImported   ? akin::Origin::kImported
         : scope == Scope::kBorrowed ? akin::Origin::kBorrowed
                                     : akin::Origin::kWatched;
}

akin::Change change_of(const FeedEntry& entry, const Snapshot& snapshot, bool with_keys) {
  akin::Change change{entry.id, origin_of(entry.scope)};
  if (entry.is_tombstone == 0) {
    const NamedFile file = NamedFile::at(snapshot, entry.row);
    const Signature signature(snapshot, snapshot.file(entry.row).picture);
    change.record = record_of(file, signature, snapshot.model());
    change.keys = with_keys ? std::optional(search_keys_of(file, signature)) : std::nullopt;
  }
  return change;
}

}  // namespace

akin::ChangesSummary send_changes(const akin::Changes& request, const Context& context,
                                  Caller& caller) {
  if (request.count == 0 || request.count > akin::kMaxCount || request.timeout < 0) {
    refuse(akin::ErrorCode::kBadRequest, "count must be from 1 to {}, and timeout at least 0",
           akin::kMaxCount);
  }
  const auto start = Clock::now();
  for (std::string cursor = request.cursor;;) {
    const std::uint64_t pending = context.indexer.pending();
    const FeedPage page = context.indexer.feed().read(cursor, request.count, request.borrowed);
    const Seconds left = Seconds(request.timeout) - (Clock::now() - start);
    if (!page.changes.empty() || page.starts_over || left <= Seconds::zero()) {
      for (const FeedEntry& entry : page.changes) {
        caller.item(change_of(entry, page.view->snapshot(), request.keys));
      }
      return {{page.changes.size()}, page.cursor, page.has_more,
              page.starts_over,      pending,     request.keys ? search_space() : ""};
    }

    cursor = page.cursor;
    context.indexer.await_other_view(*page.view, std::min(left, kHeartbeat));
    context.progress("waiting", 0, 0);
  }
}

}  // namespace akind
