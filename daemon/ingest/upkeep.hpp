#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "daemon/file_descriptor.hpp"
#include "daemon/ingest/pipeline.hpp"

namespace akind {

class LookupsUpkeep;

/// What keeps the index small, private and sound over the years, done when the pipeline has a
/// quiet moment: dropping the rows of folders that went, erasing, compacting and verifying. It also
/// keeps the Lookups up.
class Upkeep {
 public:
  /// `on_progress` is called during a rewrite, and may throw to give up.
  Upkeep(Store& store, Pipeline& pipeline, std::function<void()> on_progress);
  ~Upkeep();

  /// Readable when a job that goes by the calendar is due, or the clock has been set.
  int alarm() const { return alarm_.get(); }
  /// Has the next run() look at the calendar, and clears the alarm.
  void wake();
  /// When run() should be called again, even if nothing happens.
  std::optional<Clock::time_point> next_due() const;

  /// Whether prepare() has rows to add.
  bool is_behind() const {
    return imports_level_at_ != store_.snapshot()->generation() && lacks_imports();
  }

  /// Makes the index fit to add to: of this format, and level with the log of imports.
  /// Call it before each step of the pipeline.
  void prepare();
  void run();

  /// Brings the Lookups up to date at once, so that queries are at their quickest after a wait.
  /// Makes them again if `verifies` and they are damaged.
  void finish_lookups(bool verifies = false);

  /// Rewrites the index without what was deleted or lies outside the roots, and without the
  /// attributes in `erased`. If that fails, it is tried again later.
  void erase_now(AttributeSet erased = {});

  /// Why the last compaction failed, if it did.
  const std::string& problem() const { return problem_; }

 private:
  bool has_rows_to_verify() const;
  bool lacks_imports() const;
  void expire_borrowed();
  void sweep();
  void compact_if_due();
  void verify_some(std::size_t rows);
  void set_alarm();

  Store& store_;
  Pipeline& pipeline_;
  std::function<void()> on_progress_;
  FileDescriptor alarm_;
  std::unique_ptr<LookupsUpkeep> lookups_;
  /// The view that the last round left. While that is the present one there is nothing new to do.
  std::weak_ptr<const View> tidied_;
  /// The view whose dead rows were last counted while the pipeline was busy.
  std::weak_ptr<const View> counted_;
  /// The generation that was last compared with the log of imports.
  std::uint64_t imports_level_at_ = 0;
  bool must_erase_ = false;
  AttributeSet to_erase_;
  std::int64_t no_compaction_before_ = 0;
  std::string problem_;
  /// Only what was in the file at the start is verified: the rest was written since.
  std::uint64_t opened_generation_;
  std::size_t opened_rows_;
  std::size_t verified_rows_ = 0;
};

}  // namespace akind
