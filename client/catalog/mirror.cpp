#include "client/catalog/mirror.hpp"

#include <fmt/format.h>

#include <future>

namespace akin::catalog {
namespace {

// About 6 MB. The commit of a page this long is a small part of its time.
constexpr std::uint32_t kChangesAPage = 1000;

}  // namespace

Mirror::Mirror(const std::string& address, std::string host,
               std::function<void(Database&)> on_first_use)
    : database_(address), host_(std::move(host)), on_first_use_(std::move(on_first_use)) {}

void Mirror::catch_up(double seconds, const std::function<void(const RowCounts&)>& on_page) {
  Page page = fetch(own_host().cursor, seconds);
  for (;;) {
    // The daemon reads the next page while the server writes this one.
    const bool has_next = page.summary.more || page.summary.start_over;
    std::future<Page> next;
    if (has_next) {
      next = std::async(std::launch::async, &Mirror::fetch, this, page.summary.cursor, 0);
    }

    const std::optional<RowCounts> counts = store(page);
    if (!counts) {
      next = {};
      page = fetch(own_host().cursor, 0);
      continue;
    }
    on_page(*counts);
    if (!has_next) {
      return;
    }
    page = next.get();
  }
}

Host Mirror::own_host() {
  for (;;) {
    const Partitions checked(database_);
    if (add_host(database_, host_)) {
      on_first_use_(database_);
    }
    const std::optional<Host> host = lock_host(database_, host_);
    if (host && host->owner != this_index()) {
      throw Error(ErrorCode::kDenied,
                  fmt::format("the catalogue has another index under the name {0}; give this one "
                              "its own with --host NAME, or drop the other with "
                              "'akin-catalog forget {0}'",
                              host_));
    }
    if (host) {
      return *host;
    }
  }
}

Mirror::Page Mirror::fetch(const std::string& cursor, double seconds) {
  Changes request;
  request.cursor = cursor;
  request.count = kChangesAPage;
  request.timeout = seconds;
  request.keys = true;

  Page page{.after = cursor, .changes = {}, .summary = {}};
  page.summary =
      daemon_.call(request, {}, [&](Change change) { page.changes.push_back(std::move(change)); });
  return page;
}

std::optional<RowCounts> Mirror::store(const Page& page) {
  Transaction transaction(database_, Transaction::Kind::kWriting);
  const std::optional<Host> host = lock_host(database_, host_);
  if (!host || host->owner != this_index() || host->cursor != page.after) {
    return std::nullopt;
  }

  // The rows of another release go before any of this one's come, so that none is taken for those.
  const ChangesSummary& summary = page.summary;
  if (!page.after.empty() && summary.space != host->space) {
    database_.run("UPDATE akin.hosts SET cursor = '' WHERE id = $1::integer", {integer(host->id)});
    transaction.commit();
    return std::nullopt;
  }
  const bool is_afresh = page.after.empty() || summary.start_over;
  const std::uint64_t dropped = is_afresh ? delete_rows_of(database_, *host) : 0;
  RowCounts counts = apply_changes(database_, *host, page.changes);
  counts.removed += dropped;

  database_.run(
      "UPDATE akin.hosts SET space = $2::text, cursor = $3::text, is_current = $4::boolean,"
      " pending = $5::bigint, synced = now() WHERE id = $1::integer",
      {integer(host->id), text(summary.space), text(summary.cursor),
       boolean(!summary.more && !summary.start_over), bigint(summary.pending)});
  transaction.commit();
  return counts;
}

}  // namespace akin::catalog
