#include "daemon/serve/look_record.hpp"

#include <cstring>

namespace akind {
namespace {

// Looks that a request did not need are kept up to this many, or 9 MB: it may have been for one
// folder, or interrupted.
constexpr std::size_t kMostUnused = 32'768;

}  // namespace

LookRecord::LookRecord(const Snapshot& snapshot, std::filesystem::path folder)
    : snapshot_(snapshot), folder_(std::move(folder)) {
  for (const StoredLook& item : load_comparisons<StoredLook>(folder_)) {
    unused_.emplace(item.pictures, item.bytes);
  }
}

LookRecord::~LookRecord() {
  if (!has_news_) {
    return;
  }
  std::vector<StoredLook> items;
  for (const auto* looks : {&used_, &unused_}) {
    for (const auto& [key, bytes] : *looks) {
      items.push_back({key, bytes});
    }
  }
  items.resize(std::min(items.size(), used_.size() + kMostUnused));
  save_comparisons(folder_, items);
}

template <typename Value>
std::optional<Value> LookRecord::recall(Row first, Row second, const auto& find_out) {
  static_assert(sizeof(Value) <= sizeof(Bytes) && std::is_trivially_copyable_v<Value>);
  const Key key{short_name(snapshot_.facts(first).content),
                short_name(snapshot_.facts(second).content)};
  std::unique_lock lock(mutex_);
  used_.insert(unused_.extract(key));
  if (const auto known = used_.find(key); known != used_.end()) {
    Value value{};
    std::memcpy(static_cast<void*>(&value), known->second.data(), sizeof value);
    return value;
  }

  lock.unlock();
  const std::optional<Value> value = find_out();
  if (value) {
    lock.lock();
    std::memcpy(used_[key].data(), &*value, sizeof *value);
    has_news_ = true;
  }
  return value;
}

std::optional<sig::Findings> LookRecord::look(Row example, Row other, const sig::Doubt& doubt) {
  return recall<sig::Findings>(example, other, [&] {
    return looks_.look(original_of(snapshot_, example), original_of(snapshot_, other), doubt);
  });
}

std::optional<sig::Spectrum> LookRecord::spectrum(Row row) {
  return recall<sig::Spectrum>(row, row,
                               [&] { return looks_.spectrum(original_of(snapshot_, row)); });
}

}  // namespace akind
