#include "daemon/duplicates/check_cache.hpp"

#include <algorithm>
#include <cstring>

namespace akind {
namespace {

// Checks that a request did not need are kept up to this many, or 9 MB: it may have been for one
// folder, or interrupted.
constexpr std::size_t kMostUnused = 32'768;

}  // namespace

CheckCache::CheckCache(const Snapshot& snapshot, Pool& pool, std::filesystem::path folder)
    : snapshot_(snapshot), folder_(std::move(folder)), checks_(pool, Priority::kIdle) {
  for (const StoredCheck& item : load_comparisons<StoredCheck>(folder_)) {
    unused_.emplace(Key(item.pictures, item.kind), item.bytes);
  }
}

void CheckCache::save() {
  std::unique_lock lock(mutex_);
  if (!std::exchange(has_news_, false)) {
    return;
  }
  std::vector<StoredCheck> items;
  for (const auto* checks : {&used_, &unused_}) {
    for (const auto& [key, bytes] : *checks) {
      items.push_back({key.first, key.second, bytes});
    }
  }
  items.resize(std::min(items.size(), used_.size() + kMostUnused));
  lock.unlock();
  save_comparisons(folder_, items);
}

template <typename Value>
std::optional<Value> CheckCache::recall(StoredCheck::Kind kind, PictureRow first, PictureRow second,
                                        const auto& find_out) {
  static_assert(sizeof(Value) <= sizeof(Bytes) && std::is_trivially_copyable_v<Value>);
  const Key key{{short_name(snapshot_.content(first)), short_name(snapshot_.content(second))},
                kind};
  std::unique_lock lock(mutex_);
  used_.insert(unused_.extract(key));
  if (const auto known = used_.find(key); known != used_.end()) {
    Value value{};
    std::memcpy(static_cast<void*>(&value), known->second.data(), sizeof value);
    return value;
  }

  if (failed_.contains(key)) {
    return std::nullopt;
  }

  lock.unlock();
  const std::optional<Value> value = find_out();
  lock.lock();
  if (value) {
    std::memcpy(used_[key].data(), &*value, sizeof *value);
    has_news_ = true;
  } else {
    failed_.insert(key);
  }
  return value;
}

std::optional<sig::Findings> CheckCache::check(PictureRow example, PictureRow other,
                                               const sig::Doubt& doubt) {
  return recall<sig::Findings>(StoredCheck::Kind::kFindings, example, other, [&] {
    return checks_.check(original_of(snapshot_, example), original_of(snapshot_, other), doubt);
  });
}

sig::Kinship CheckCache::kinship(PictureRow first, PictureRow second,
                                 const sig::CopyVerdict& verdict) {
  const auto is_reoriented = [](const std::string& word) {
    return word == "mirrored" || word == "turned";
  };
  if (std::ranges::any_of(verdict.differences, is_reoriented)) {
    return {};
  }

  const auto measure = [&] {
    return checks_.kinship(original_of(snapshot_, first), original_of(snapshot_, second));
  };
  return recall<sig::Kinship>(StoredCheck::Kind::kKinship, first, second, measure)
      .value_or(sig::Kinship());
}

}  // namespace akind
