#pragma once

#include <cstdint>
#include <optional>

#include "daemon/clock.hpp"
#include "daemon/index/lookups.hpp"
#include "daemon/ingest/pipeline.hpp"

namespace akind {

/// Keeps the Lookups of a large index near enough to its end that the rest is soon scanned. A
/// failure, such as a full disk, only leaves queries slower until the next try.
class LookupsUpkeep {
 public:
  LookupsUpkeep(Store& store, Pipeline& pipeline) : store_(store), pipeline_(pipeline) {}

  /// When step() has something to do, if ever.
  std::optional<Clock::time_point> next_due() const;
  bool is_due() const { return next_due().value_or(Clock::time_point::max()) <= Clock::now(); }
  /// Takes up the file that is there, or writes a section of a new one.
  void step();
  /// Ends the pause between two files, unless the last one failed.
  void hurry();
  /// Has the next step verify the file again.
  void distrust() { opened_generation_ = 0; }

 private:
  bool is_behind() const;
  void take_up_file();
  void write_section();

  Store& store_;
  Pipeline& pipeline_;
  std::optional<LookupsWriter> writer_;
  /// That of the index whose file has been looked at.
  std::uint64_t opened_generation_ = 0;
  Clock::duration spent_{};
  Clock::time_point rests_until_;
  bool has_failed_ = false;
};

}  // namespace akind
