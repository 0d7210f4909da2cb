#pragma once

#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "daemon/workers/pool.hpp"

namespace akind {

/// One thread's jobs, on workers that it borrows from the pool and keeps a few files ahead. A job
/// whose worker ends is tried again. Never blocks.
class JobQueue {
 public:
  /// It uses up to `width` workers at once.
  JobQueue(Pool& pool, Priority priority, unsigned width)
      : pool_(pool), priority_(priority), width_(width) {}

  bool is_idle() const { return lanes_.empty(); }
  /// Whether a worker would soon run dry. submit() works regardless.
  bool wants_more() const;

  /// `file`, which has so many `bytes`, must stay open until collect() has called `done`, or until
  /// clear(). Throws if no worker can be started.
  template <typename Typed>
  void submit(const Typed& job, const FileDescriptor& file, std::uint64_t bytes,
              std::type_identity_t<std::function<void(Outcome<Typed>)>> done) {
    submit(job, JobFiles{file.get(), -1}, bytes, std::move(done));
  }

  template <typename Typed>
  void submit(const Typed& job, JobFiles files, std::uint64_t bytes,
              std::type_identity_t<std::function<void(Outcome<Typed>)>> done) {
    const auto parse = [job](const std::string& reply) -> Outcome<Typed> {
      auto result = job.parse(reply);
      return result ? Outcome<Typed>(std::move(*result)) : tl::unexpected(nonsense());
    };
    dispatch({job, files, bytes, [parse, done = std::move(done)](const Reply& reply) {
                done(reply.and_then(parse));
              }});
  }

  /// Hands out what the workers are done with. Throws if one cannot start.
  void collect();

  /// Ends the workers, and drops their jobs.
  void clear() { lanes_.clear(); }

  /// What to wait on before collect(), and until when at most.
  std::vector<int> descriptors() const;
  std::optional<Clock::time_point> next_due() const;

  /// Blocks until there may be something to collect.
  void wait() const;

 private:
  struct Task {
    Job job;
    JobFiles files{};
    std::uint64_t bytes = 0;
    std::function<void(const Reply&)> done;
    int attempts = 0;
  };

  /// A worker, and its tasks in order.
  struct Lane {
    bool is_well_stocked() const;

    std::unique_ptr<Worker> worker;
    std::deque<Task> tasks{};
    std::uint64_t load = 0;
  };

  void dispatch(Task task);

  Pool& pool_;
  Priority priority_;
  unsigned width_;
  std::list<Lane> lanes_;
};

/// Blocks until one job is done. Throws if no worker can be started.
template <typename Typed>
Outcome<Typed> run_job(Pool& pool, Priority priority, const Typed& job, const FileDescriptor& file,
                       const FileDescriptor& second = {}) {
  const Turn turn = await_turn(pool.turns(priority));
  JobQueue queue(pool, priority, 1);
  std::optional<Outcome<Typed>> outcome;
  queue.submit(job, JobFiles{file.get(), second.get()}, 0,
               [&](Outcome<Typed> done) { outcome.emplace(std::move(done)); });
  while (!outcome) {
    queue.wait();
    queue.collect();
  }
  return std::move(*outcome);
}

}  // namespace akind
