#include "client/catalog/search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/catalog/narrowing.hpp"
#include "client/catalog/rows.hpp"

namespace akin::catalog {
namespace {

// As many as the daemon weighs after its own scan, beside the copies that are wanted.
constexpr std::size_t kSpareHits = 300;

// For the examples' own files, with their links, which are left out afterwards.
constexpr std::size_t kSpareIdentical = 32;

/// An index may have been mirrored under a name that is not its machine's.
std::string own_host_among(std::vector<Host> hosts, const std::string& name) {
  std::erase_if(hosts, [own = this_index()](const Host& host) { return host.owner != own; });
  if (std::ranges::count(hosts, name, &Host::name) > 0) {
    return name;
  }
  return hosts.size() == 1 ? hosts.front().name : "";
}

struct Narrowed {
  Ids ids;
  std::optional<std::uint64_t> uncovered;
};

Narrowed narrow(Narrowing narrowing, const Find& query, const SearchPlan& plan) {
  Narrowed found;
  const auto add = [&](const Ids& ids) { std::ranges::copy(ids, std::back_inserter(found.ids)); };
  if (std::ranges::count(plan.shortlists, "meaning", &Shortlist::vector) > 0) {
    found.uncovered = narrowing.uncovered();
  }
  for (const Shortlist& shortlist : plan.shortlists) {
    if (!shortlist.uncovered || found.uncovered > 0) {
      add(narrowing.nearest(shortlist));
    }
  }
  if (const auto liked = std::span(plan.examples).first(query.examples.size()); !liked.empty()) {
    add(narrowing.identical(liked, query.count + liked.size() + kSpareIdentical));
    add(narrowing.likely_copies(plan.probes, query.count + kSpareHits));
  }
  return found;
}

}  // namespace

Search::Search(const std::string& address, const std::string& own_name,
               const std::vector<std::string>& only)
    : database_(address), partitions_(database_), searched_(list_hosts(database_)) {
  if (searched_.empty()) {
    throw Error(ErrorCode::kEmptyIndex, "the catalogue is empty; 'akin-catalog sync' fills it");
  }
  own_host_ = own_host_among(searched_, own_name);
  for (const std::string& name : only) {
    if (std::ranges::count(searched_, name, &Host::name) == 0) {
      throw unknown_host(name);
    }
  }
  if (!only.empty()) {
    searches_all_ = false;
    std::erase_if(searched_,
                  [&](const Host& host) { return std::ranges::count(only, host.name) == 0; });
  }
}

Answer Search::find(const Find& query, const OnProgress& on_progress,
                    const OnItem<RankRecords>& on_thumbnail) {
  PlanSearch planning{.query = query};
  if (!query.camera.empty()) {
    planning.cameras = list_cameras(database_, partitions_);
  }
  SearchPlan plan = daemon_.call(planning, on_progress);
  keep_to_space(plan.space);
  std::optional<Ids> hosts;
  if (!searches_all_) {
    std::ranges::transform(searched_, std::back_inserter(hosts.emplace()), &Host::id);
  }

  Transaction transaction(database_, Transaction::Kind::kSnapshot);
  const Narrowed found = narrow({database_, partitions_, query, plan, hosts}, query, plan);
  database_.run_script("SET LOCAL enable_seqscan = off");
  const RankRecords ranking{.query = query,
                            .examples = std::move(plan.examples),
                            .words = std::move(plan.words),
                            .rows = fetch_records(database_, partitions_, searched_, found.ids),
                            .host = own_host_,
                            .thumbnails = static_cast<bool>(on_thumbnail)};
  transaction.commit();

  Answer answer = daemon_.call(ranking, on_progress, on_thumbnail);
  answer.uncovered = found.uncovered;
  for (const Host& host : searched_) {
    answer.pending += host.pending;
  }
  return answer;
}

void Search::keep_to_space(const std::string& space) {
  const auto is_foreign = [&](const Host& host) {
    return !host.space.empty() && host.space != space;
  };
  std::ranges::copy_if(searched_, std::back_inserter(passed_over_), is_foreign);
  searches_all_ &= std::erase_if(searched_, is_foreign) == 0;
}

}  // namespace akin::catalog
