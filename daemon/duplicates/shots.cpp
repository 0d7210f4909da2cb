#include "daemon/duplicates/shots.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "client/protocol/companions.hpp"

namespace akind {
namespace {

// A camera that shoots more in a second records fractions of one. A scanner, an editor or a clock
// that was never set gives any number of files one time.
constexpr int kMostInASecond = 30;

struct Entry {
  Shot shot;
  /// A hash of make, model and serial number.
  std::uint64_t camera = 0;
  std::int64_t taken = 0;
};

std::vector<Entry> entries_in(const Snapshot& snapshot, const Collection& collection) {
  std::vector<Entry> entries;
  for (const PictureRow picture : collection.pictures()) {
    const sig::FileInfo info = snapshot.info(picture);
    if (!info.is_known() || info.frames > 1) {
      continue;
    }
    Shot shot{picture, collection.files_of(picture).front(),
              snapshot.get(picture, attribute::kEncoding), std::nullopt};
    if (info.taken != 0) {
      shot.time = static_cast<double>(info.taken) + info.taken_microseconds / 1e6;
    }
    entries.push_back(
        {shot, checksum(info.camera(), info.hash_of(sig::Text::kSerial)), info.taken});
  }
  return entries;
}

/// Two files of one name are one shot if they share a folder, or a second of capture.
void drop_developed_raws(std::vector<Entry>& entries, const Snapshot& snapshot,
                         const Collection& collection) {
  const auto is_raw = [](const Entry& entry) {
    return entry.shot.encoding.format == sig::Format::kRaw;
  };
  const auto keys_of = [&](const Entry& entry) {
    std::vector<std::uint64_t> keys;
    for (const FileRow row : collection.files_of(entry.shot.picture)) {
      const std::string name = akin::shot_name(snapshot.name(row));
      keys.push_back(checksum(name, snapshot.folder_column()[row]));
      if (entry.taken != 0) {
        keys.push_back(checksum(name, ~entry.taken));
      }
    }
    return keys;
  };
  if (std::ranges::none_of(entries, is_raw)) {
    return;
  }

  std::vector<std::uint64_t> developed;
  for (const Entry& entry : entries) {
    if (!is_raw(entry)) {
      std::ranges::copy(keys_of(entry), std::back_inserter(developed));
    }
  }
  std::ranges::sort(developed);
  std::erase_if(entries, [&](const Entry& entry) {
    return is_raw(entry) && std::ranges::any_of(keys_of(entry), [&](std::uint64_t key) {
             return std::ranges::binary_search(developed, key);
           });
  });
}

void drop_crowded_times(std::vector<Entry>& entries) {
  std::map<std::pair<std::uint64_t, double>, int> counts;
  for (const Entry& entry : entries) {
    ++counts[{entry.camera, entry.shot.time.value_or(0)}];
  }
  for (Entry& entry : entries) {
    if (counts[{entry.camera, entry.shot.time.value_or(0)}] > kMostInASecond) {
      entry.shot.time.reset();
    }
  }
}

auto stream_key(const Entry& entry) {
  const auto [width, height] = entry.shot.time ? sig::Size() : entry.shot.encoding.size;
  return std::tuple(entry.camera, std::max(width, height), std::min(width, height));
}

}  // namespace

std::vector<Shot> shots_in(const Snapshot& snapshot, const Collection& collection) {
  std::vector<Entry> entries = entries_in(snapshot, collection);
  drop_developed_raws(entries, snapshot, collection);
  drop_crowded_times(entries);
  std::ranges::stable_sort(entries, {}, [&](const Entry& entry) {
    // A shot is compared with the next few, so folders that share a time must not interleave.
    const FolderId folder = entry.shot.time ? snapshot.folder_column()[entry.shot.file] : 0;
    return std::tuple(stream_key(entry), entry.shot.time, folder, snapshot.name(entry.shot.file));
  });

  std::vector<Shot> shots;
  shots.reserve(entries.size());
  std::uint32_t stream = 0;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    stream += at > 0 && stream_key(entries[at]) != stream_key(entries[at - 1]) ? 1 : 0;
    shots.emplace_back(entries[at].shot).stream = stream;
  }
  return shots;
}

}  // namespace akind
