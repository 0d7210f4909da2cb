#pragma once

#include <functional>
#include <string_view>

#include "daemon/ingest/indexer.hpp"
#include "daemon/workers/pool.hpp"

namespace akind {

/// What a query or any other request has to work with. Requests run side by side, each on a thread
/// of its own. They refuse by throwing akin::Error, and let a DamagedIndex pass.
struct Context {
  Indexer& indexer;
  Pool& pool;
  /// Is told the stage, and how much of how much is done. It is cheap, any thread may call it, and
  /// it throws when the request should be given up, so long work calls it often.
  std::function<void(std::string_view, std::uint64_t, std::uint64_t)> progress;

  /// `progress` for one stage.
  auto stage(const char* name) const {
    return [this, name](std::uint64_t done, std::uint64_t total) { progress(name, done, total); };
  }
};

}  // namespace akind
