#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "client/protocol/period.hpp"
#include "daemon/index/view.hpp"

namespace akind {

/// Which files a query searches, whatever it ranks them by.
class Filter {
 public:
  /// Refuses a request whose filters make no sense.
  explicit Filter(const akin::Find& request);

  /// The files that pass, of those that View::select() gives for `folders`, and of the offline ones
  /// there if those were asked for.
  std::shared_ptr<const Selection> select(const View& view,
                                          std::span<const std::string> folders) const;

  bool passes_camera(std::string_view name) const;

  /// The one test that has to wait for the ranking.
  bool passes_score(double score) const;

 private:
  sig::RowSet passing(const Snapshot& snapshot, sig::RowSet files) const;

  akin::Period period_;
  std::vector<std::string> camera_words_;
  std::uint32_t min_side_;
  double min_score_;
  bool includes_offline_;
};

/// What the wall clock here showed when a file was last changed, in seconds from 1970.
std::int64_t wall_clock_of(const Stamp& stamp);

}  // namespace akind
