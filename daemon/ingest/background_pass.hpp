#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/ingest/filler.hpp"

namespace akind {

/// How far the background pass is.
struct PassStatus {
  /// Files.
  std::uint64_t left = 0;
  /// What one adds to the wait, once that is known.
  std::optional<Clock::duration> pace;
  bool is_on_battery = false;
  /// Why it has stopped, with the cure; else empty.
  std::string problem;
};

/// Fills in the deferred attributes, which take hours for a library, on workers of its own. It
/// stands back for all other work, and pauses on battery unless someone is waiting for it.
class BackgroundPass {
 public:
  BackgroundPass(const Store& store, Catalog& catalog, Pool& pool);

  /// These folders come first from now on, even if they are only borrowed.
  void prefer(std::span<const std::string> folders);
  /// So do these, for as long as requests are waiting for them. "/" awaits the pass as it is.
  void set_awaited(std::vector<std::string> folders);
  void plan();

  /// Takes in what is done, and starts on more if the pipeline `is_quiet`. Never blocks.
  void work(bool is_quiet);
  /// Ends the workers and drops their files, which the next plan finds again.
  void pause();

  /// What to sleep on before work(), and until when at most.
  std::vector<int> descriptors() const { return queue_.descriptors(); }
  std::optional<Clock::time_point> next_due(bool is_quiet) const;

  bool is_idle() const { return filler_.is_idle(); }
  bool holds(std::span<const std::string> folders) const { return filler_.holds(folders); }
  PassStatus status() const;

 private:
  /// How long to stand back before looking again; nothing if there is no cause to.
  std::optional<Clock::duration> delay() const;
  void choose_first();
  void measure_pace();

  JobQueue queue_;
  Filler filler_;
  std::vector<std::string> preferred_;
  std::vector<std::string> awaited_;
  /// Those two together, without "/".
  std::vector<std::string> first_;

  bool is_on_battery_ = false;
  Clock::time_point battery_due_;

  /// Of the time that the pass has run, and of the files that it has read. Old ones count less.
  std::chrono::duration<double> time_run_{};
  double files_run_ = 0;
  std::uint64_t files_counted_ = 0;
  std::optional<Clock::time_point> running_since_;
};

}  // namespace akind
