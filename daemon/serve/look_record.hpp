#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "daemon/ingest/comparisons.hpp"
#include "daemon/serve/closer_looks.hpp"

namespace akind {

/// The full-size checks of one `dupes`, taken by decoders of idle priority, and a file of those
/// that earlier ones took. That names pictures by half of their content hashes, and holds no path
/// and no pixel. Any thread may call it.
class LookRecord {
 public:
  LookRecord(const Snapshot& snapshot, std::filesystem::path folder);
  LookRecord(const LookRecord&) = delete;
  LookRecord& operator=(const LookRecord&) = delete;
  /// Saves what is new, so that an interrupted request loses nothing.
  ~LookRecord();

  std::optional<sig::Findings> look(Row example, Row other, const sig::Doubt& doubt);
  std::optional<sig::Spectrum> spectrum(Row row);

 private:
  using Key = decltype(StoredLook::pictures);
  using Bytes = decltype(StoredLook::bytes);

  template <typename Value>
  std::optional<Value> recall(Row first, Row second, const auto& find_out);

  const Snapshot& snapshot_;
  std::filesystem::path folder_;
  ExampleDecoders decoders_{Decoder::Priority::kIdle};
  CloserLooks looks_{decoders_};

  std::mutex mutex_;
  /// Those of the file that have not been asked for, and all that have.
  std::map<Key, Bytes> unused_;
  std::map<Key, Bytes> used_;
  bool has_news_ = false;
};

}  // namespace akind
