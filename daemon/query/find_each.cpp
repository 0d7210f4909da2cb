#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "daemon/query/find_steps.hpp"
#include "daemon/query/query.hpp"
#include "daemon/query/searcher.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {
namespace {

using Take = std::function<void(const akin::Finding&)>;

// So many examples share a scan at most, and with fewer than so many it gains nothing.
constexpr std::size_t kMostInAScan = 64;
constexpr std::size_t kFewestInAScan = 4;

// A query may hold several large pictures for its full-size checks, so this bounds the memory.
constexpr unsigned kMostThreads = 8;

// Bounds the memory of the answers that wait for an earlier, slow one.
constexpr std::size_t kMostWaitingMatches = 100'000;

akin::Finding refused(const akin::Error& error) {
  return {.error = akin::Failure{error.code(), error.what()}};
}

akin::Finding finding_of(const std::function<akin::Answer()>& ask) {
  try {
    return {.answer = ask()};
  } catch (const akin::Error& error) {
    return refused(error);
  }
}

/// Hands on, in the order of their numbers, the findings that several threads make.
class InOrder {
 public:
  InOrder(const Take& take, std::size_t most_waiting) : take_(take), most_waiting_(most_waiting) {}

  std::size_t taken() const { return taken_; }

  /// Blocks while `number` is too far ahead.
  void put(std::size_t number, akin::Finding finding) {
    std::unique_lock lock(mutex_);
    moved_on_.wait(lock, [&] { return number < taken_ + most_waiting_ || is_abandoned_; });
    waiting_.emplace(number, std::move(finding));
    while (const auto next = waiting_.extract(taken_)) {
      take_(next.mapped());
      ++taken_;
    }
    moved_on_.notify_all();
  }

  /// Some finding will never come, so nobody should wait for it.
  void abandon() {
    const std::lock_guard lock(mutex_);
    is_abandoned_ = true;
    moved_on_.notify_all();
  }

 private:
  const Take& take_;
  std::size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable moved_on_;
  std::map<std::size_t, akin::Finding> waiting_;
  std::atomic<std::size_t> taken_ = 0;
  bool is_abandoned_ = false;
};

/// Answers `given`, of which the first has the number `first`, with one scan if they are enough.
void answer_lot(std::span<const akin::Example> given, std::size_t first, const Searcher& searcher,
                const Context& context, InOrder& findings) {
  std::vector<Example> examples;
  examples.reserve(given.size());
  std::vector<std::optional<akin::Finding>> refusals(given.size());
  for (std::size_t at = 0; at < given.size(); ++at) {
    context.progress("reading", at, given.size());
    try {
      examples.push_back(read_example(given[at], searcher.view(), context.pool));
    } catch (const akin::Error& error) {
      refusals[at] = refused(error);
    }
  }

  const std::vector<Searcher::Contenders> contenders =
      examples.size() >= kFewestInAScan ? searcher.contenders(examples)
                                        : std::vector<Searcher::Contenders>(examples.size());
  std::size_t next = 0;
  const auto ask_next = [&] {
    const std::size_t at = next++;
    return searcher.answer({examples[at]}, context, contenders[at]);
  };
  for (std::size_t at = 0; at < given.size(); ++at) {
    findings.put(first + at, refusals[at] ? std::move(*refusals[at]) : finding_of(ask_next));
  }
}

/// Answers the examples side by side. Throws akin::Error, before any finding, if the query is
/// refused whatever its example.
void answer_together(const akin::FindEach& request, const Context& context, const Take& take) {
  akin::Find query = request.query;
  query.examples.clear();
  akin::Find with_one = query;
  with_one.examples.resize(1);
  Searcher searcher(with_one, context);
  searcher.prepare({}, read_examples(query, searcher.view(), context), context);

  const std::span<const akin::Example> examples = request.examples;
  const sig::ThreadPool pool{.threads = std::min(sig::usable_cores(), kMostThreads)};
  const std::size_t most_waiting =
      std::max<std::size_t>(pool.threads, kMostWaitingMatches / query.count);
  const std::size_t lot =
      searcher.can_share_scan()
          ? std::clamp<std::size_t>(std::min(examples.size(), most_waiting) / pool.threads, 1,
                                    kMostInAScan)
          : 1;

  InOrder findings(take, most_waiting);
  const Context overall{context.indexer, context.pool, [&](auto... /*of_one_query*/) {
                          context.progress("searching", findings.taken(),
                                           examples.size() + request.words.size());
                        }};
  pool.for_each((examples.size() + lot - 1) / lot, [&](std::size_t number) {
    const std::size_t first = number * lot;
    try {
      answer_lot(examples.subspan(first, std::min(lot, examples.size() - first)), first, searcher,
                 overall, findings);
    } catch (...) {
      findings.abandon();
      throw;
    }
  });
}

}  // namespace

akin::Count find_each(const akin::FindEach& request, const Context& context, const Take& take) {
  const std::size_t examples = request.examples.size();
  const std::size_t total = examples + request.words.size();
  std::size_t done = 0;
  if (examples > 1 && !request.query.cursor) {
    try {
      answer_together(request, context, [&](const akin::Finding& finding) {
        take(finding);
        ++done;
      });
    } catch (const akin::Error& error) {
      for (; done < examples; ++done) {
        take(refused(error));
      }
    }
  }

  for (; done < total; ++done) {
    context.progress("searching", done, total);
    akin::Find query = request.query;
    if (done < examples) {
      query.examples = {request.examples[done]};
    } else {
      query.words = request.words[done - examples];
    }
    take(finding_of([&] { return find_page(query, context); }));
  }
  return {total};
}

}  // namespace akind
