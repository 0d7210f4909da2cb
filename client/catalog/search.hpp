#pragma once

#include <string>
#include <vector>

#include "akin/client.hpp"
#include "client/catalog/hosts.hpp"

namespace akin::catalog {

/// Searches a catalogue: this machine's daemon plans, the database narrows, and the daemon ranks
/// what comes back. Every call throws Error.
class Search {
 public:
  /// `own_name` is this machine's host name. If `only` names hosts, no others are searched.
  Search(const std::string& address, const std::string& own_name,
         const std::vector<std::string>& only);

  /// With `on_thumbnail`, that is given the stored thumbnail of each match, in order.
  Answer find(const Find& query, const OnProgress& on_progress,
              const OnItem<RankRecords>& on_thumbnail);

  /// Those that were asked for, but whose rows another release has made.
  const std::vector<Host>& passed_over() const { return passed_over_; }
  const std::vector<Host>& searched() const { return searched_; }

 private:
  void keep_to_space(const std::string& space);

  Database database_;
  Partitions partitions_;
  Client daemon_;
  /// Empty if this machine's index is not in the catalogue.
  std::string own_host_;
  std::vector<Host> searched_;
  std::vector<Host> passed_over_;
  bool searches_all_ = true;
};

}  // namespace akin::catalog
