#pragma once

#include <cstring>
#include <map>
#include <random>
#include <set>
#include <string>

#include "daemon/index/compaction.hpp"
#include "daemon/paths.hpp"

namespace akind {

inline constexpr std::uint64_t kTestExtractor = 7;

/// The live rows of an index: each path, with the seed that all its cells were made from.
using Holdings = std::map<std::string, std::uint64_t>;

inline Entry entry_from(std::uint64_t seed) {
  Entry entry;
  std::mt19937_64 random(seed);
  const auto fill = [&](auto& value) {
    for (std::byte& byte : std::as_writable_bytes(std::span(&value, 1))) {
      byte = static_cast<std::byte>(random());
    }
  };
  fill(entry.signature.appearance);
  fill(entry.signature.copy);
  entry.name = "picture-" + std::to_string(seed);
  entry.facts.content = {seed, seed};
  entry.facts.state = seed % 5 == 0 ? State::kDamaged : State::kSigned;
  entry.codes = sig::Model::built_in()->encode(entry.signature.appearance.descriptor);
  return entry;
}

/// Reads every row, and throws if one is not what its seed makes.
inline Holdings holdings_of(const Snapshot& snapshot) {
  static std::map<std::uint64_t, Entry> made;
  Holdings holdings;
  for (Row row = 0; row < snapshot.rows(); ++row) {
    const Entry entry = snapshot.entry(row);
    const std::uint64_t seed = entry.facts.content[0];
    const Entry& expected = made.contains(seed) ? made[seed] : made[seed] = entry_from(seed);
    const bool is_live = snapshot.live().contains(row);
    if (entry.signature.copy.keys != expected.signature.copy.keys ||
        entry.codes.embedding != expected.codes.embedding ||
        snapshot.searchable().contains(row) != (is_live && seed % 5 != 0)) {
      throw std::logic_error("a row is not what was written");
    }
    if (is_live) {
      holdings[snapshot.path(row)] = seed;
    }
  }
  return holdings;
}

/// Random commits and compactions, beside a plain model of what they should leave.
class IndexWorkload {
 public:
  IndexWorkload(Disk& disk, const std::filesystem::path& path, unsigned seed)
      : index(IndexFile::create(disk, path, {kTestExtractor, sig::Model::built_in()->id()})),
        random_(seed) {}

  /// If it throws, the model is as before, and `possible` keeps the outcome that was tried.
  void step(std::size_t most_new_rows) {
    if (random_() % 4 == 0) {
      const std::vector<bool> keep(index.snapshot()->folders()->size(), true);
      compact(index, keep, kTestExtractor, *sig::Model::built_in(), [] {});
    } else {
      commit(most_new_rows);
    }
    possible = {acknowledged};
  }

  IndexFile index;
  Holdings acknowledged;
  /// What the file may hold: the last acknowledged state, or one that was tried since.
  std::set<Holdings> possible{{}};

 private:
  void commit(std::size_t most_new_rows) {
    const Snapshot& snapshot = *index.snapshot();
    Batch batch = snapshot.next_batch();
    Folders folders = *snapshot.folders();
    Holdings next = acknowledged;

    for (const Row row : snapshot.live().members()) {
      if (random_() % 6 == 0) {
        batch.kill(row);
        next.erase(snapshot.path(row));
      }
    }

    // A new folder, or a new name for one.
    const FolderId id = 1 + random_() % folders.size();
    const std::string old_path = id < folders.size() ? path_of(folders, id) : "/none";
    if (id == folders.size()) {
      folders.push_back({{.parent = static_cast<FolderId>(random_() % id)}, ""});
    }
    folders[id].name = "folder-" + std::to_string(next_seed_++);
    batch.put(id, folders[id]);
    for (const auto& [path, seed] : std::exchange(next, {})) {
      next[is_within(path, old_path) ? path_of(folders, id) + path.substr(old_path.size()) : path] =
          seed;
    }

    for (std::size_t left = random_() % (most_new_rows + 1); left > 0; --left) {
      Entry entry = entry_from(next_seed_);
      entry.folder = random_() % folders.size();
      next[join(path_of(folders, entry.folder), entry.name)] = next_seed_++;
      batch.add(entry);
    }

    possible.insert(next);
    index.commit(batch);
    acknowledged = next;
  }

  std::mt19937 random_;
  std::uint64_t next_seed_ = 1;
};

}  // namespace akind
