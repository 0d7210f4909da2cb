#pragma once

#include <functional>
#include <string>

#include "akin/client.hpp"
#include "client/catalog/rows.hpp"

namespace akin::catalog {

/// Copies this machine's feed into a catalogue. A page and its cursor are one transaction, so it
/// may be cut off anywhere, and several may run at once. Every call throws Error, or Interruption.
class Mirror {
 public:
  /// `on_first_use` is called when the host has been added, before any of its rows are sent.
  Mirror(const std::string& address, std::string host, std::function<void(Database&)> on_first_use);

  /// Stores pages until none is ready, and tells `on_page` of each. If there is none at all, it
  /// waits that long for one.
  void catch_up(double seconds, const std::function<void(const RowCounts&)>& on_page);

 private:
  struct Page {
    /// The cursor that it follows.
    std::string after;
    std::vector<Change> changes;
    ChangesSummary summary;
  };

  Host own_host();
  Page fetch(const std::string& cursor, double seconds);
  /// Nothing if the host's cursor is not the one that the page follows, or has been reset.
  std::optional<RowCounts> store(const Page& page);

  Database database_;
  std::string host_;
  std::function<void(Database&)> on_first_use_;
  Client daemon_;
};

}  // namespace akin::catalog
