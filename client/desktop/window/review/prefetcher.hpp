#pragma once

#include <algorithm>
#include <deque>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/window/worker.hpp"

namespace akin::window {

/// Asks the daemon for what is requested, the most urgent first, and holds the latest answers.
template <typename Value>
class Prefetcher {
 public:
  struct Fetch {
    std::string key;
    /// Runs on another thread.
    std::function<Value(Client&)> fetch;
    /// In the unit of the capacity.
    std::size_t cost = 1;
  };

  struct Entry {
    std::string key;
    std::size_t cost = 1;
    /// Nothing where the request failed, for this reason.
    std::optional<Value> value;
    std::string problem;
  };

  Prefetcher(std::size_t threads, std::size_t capacity, std::function<void()> on_arrival)
      : capacity_(capacity), on_arrival_(std::move(on_arrival)), lanes_(threads) {}

  /// Replaces the fetches that have not been taken up yet.
  void request(std::vector<Fetch> fetches) {
    waiting_.assign(std::move_iterator(fetches.begin()), std::move_iterator(fetches.end()));
    start();
  }

  /// Null until it has arrived. Valid until the main loop runs again.
  const Entry* find(const std::string& key) {
    const auto entry = std::ranges::find(entries_, key, &Entry::key);
    if (entry == entries_.end()) {
      return nullptr;
    }
    entries_.splice(entries_.begin(), entries_, entry);
    return &*entry;
  }

  const std::list<Entry>& entries() const { return entries_; }
  void clear() { entries_.clear(); }

 private:
  struct Lane {
    /// Empty while it is idle.
    std::string key;
    Worker worker;
  };

  void start() {
    for (Lane& lane : lanes_) {
      for (; lane.key.empty() && !waiting_.empty(); waiting_.pop_front()) {
        const Fetch& next = waiting_.front();
        if (find(next.key) == nullptr && std::ranges::count(lanes_, next.key, &Lane::key) == 0) {
          run(lane, next);
        }
      }
    }
  }

  void run(Lane& lane, const Fetch& fetch) {
    lane.key = fetch.key;
    lane.worker.run(
        [this, &lane, fetch](Worker& worker) {
          worker.post([this, &lane, cost = fetch.cost, value = fetch.fetch(worker.client())] {
            finish({std::exchange(lane.key, ""), cost, value, ""});
          });
        },
        [this, &lane, cost = fetch.cost](const std::string& reason) {
          finish({std::exchange(lane.key, ""), cost, std::nullopt, reason});
        });
  }

  void finish(Entry entry) {
    entries_.push_front(std::move(entry));
    std::size_t held = 0;
    std::erase_if(entries_, [&](const Entry& each) { return (held += each.cost) > capacity_; });
    on_arrival_();
    start();
  }

  std::size_t capacity_;
  std::function<void()> on_arrival_;
  std::deque<Fetch> waiting_;
  /// The last used first.
  std::list<Entry> entries_;
  std::deque<Lane> lanes_;
};

}  // namespace akin::window
