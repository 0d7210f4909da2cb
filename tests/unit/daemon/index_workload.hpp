#pragma once

#include <map>
#include <random>
#include <set>
#include <string>

#include "daemon/index/compaction.hpp"
#include "daemon/index/files_by_picture.hpp"
#include "daemon/paths.hpp"

namespace akind {

/// What a file holds: the seed that all of its picture was made from, or 0 if it could not be read;
/// and whether that has its copy signature yet, which stands for any attribute that is filled
/// later.
using Held = std::pair<std::uint64_t, bool>;
/// The live files of an index, by path.
using Contents = std::map<std::string, Held>;

inline const Values& values_from(std::uint64_t seed) {
  static std::map<std::uint64_t, Values> made;
  const auto [found, is_new] = made.try_emplace(seed);
  std::mt19937_64 random(seed);
  for (AttributeId id = 0; is_new && id < attribute::kInSignature; ++id) {
    std::string& bytes = found->second.all[id].bytes;
    bytes.resize(standard_attributes()[id].width());
    std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
  }
  if (is_new) {
    Schema().derive(found->second);
  }
  return found->second;
}

/// Reads every live row, and throws if one is not what its seed makes.
inline Contents contents_of(const Snapshot& snapshot) {
  const FilesByPicture files(snapshot, snapshot.live(), snapshot.pictures_of(snapshot.live()));
  Contents contents;
  for (const FileRow row : snapshot.live().members()) {
    Held& held = contents[snapshot.path(row)];
    const PictureRow picture = snapshot.file(row).picture;
    bool is_right = snapshot.skipped().contains(row) == (picture == kNoRow);
    if (picture != kNoRow) {
      const Values values = snapshot.values(picture);
      held = {snapshot.content(picture)[0], values.has(attribute::kCopySignature.id)};
      for (AttributeId id = 0; id < kMostAttributes; ++id) {
        const bool may_lack = id == attribute::kCopySignature.id && !held.second;
        is_right &= may_lack || values.all[id].bytes == values_from(held.first).all[id].bytes;
      }
      is_right &= std::ranges::count(files[picture], row) == 1;
    }
    if (!is_right || snapshot.searchable().contains(row) != held.second) {
      throw std::logic_error("a row is not what was written");
    }
  }
  return contents;
}

/// Random commits, with a compaction at the third of every four steps, beside a plain model of what
/// they should leave.
class IndexWorkload {
 public:
  IndexWorkload(Disk& disk, const std::filesystem::path& path, unsigned seed)
      : index(IndexFile::create(disk, path, Schema())),
        imports_(disk, path.parent_path() / "imports"),
        random_(seed) {}

  /// If it throws, the model is as before, and `possible` keeps the outcome that was tried.
  void step(std::size_t most_new_files) {
    if (++steps_ % 4 == 3) {
      const std::vector<bool> keep(index.snapshot()->folders()->size(), true);
      compact(index, imports_, keep, Schema(), {}, [] {});
    } else {
      commit(most_new_files);
    }
    possible = {acknowledged};
  }

  IndexFile index;
  Contents acknowledged;
  /// What the file may hold: the last acknowledged state, or one that was tried since.
  std::set<Contents> possible{{}};

 private:
  void commit(std::size_t most_new_files) {
    const Snapshot& snapshot = *index.snapshot();
    Batch batch = snapshot.next_batch();
    Folders folders = *snapshot.folders();
    Contents next = acknowledged;
    for (const FileRow row : snapshot.live().members()) {
      if (random_() % 6 == 0) {
        batch.kill(row);
        next.erase(snapshot.path(row));
      }
    }
    name_a_folder(batch, folders, next);

    std::vector<Held> pictures;
    for (PictureRow row = 0; row < snapshot.pictures(); ++row) {
      const AttributeId late = attribute::kCopySignature.id;
      Held& held =
          pictures.emplace_back(snapshot.content(row)[0], snapshot.present(late).contains(row));
      if (!held.second && random_() % 2 == 0) {
        batch.fill(row, late, {snapshot.content(row), values_from(held.first).all[late]});
        held.second = true;
        for (auto& [path, other] : next) {
          other.second |= other.first == held.first;
        }
      }
    }
    for (std::size_t left = random_() % (most_new_files + 1); left > 0; --left) {
      add_a_file(batch, folders, pictures, next);
    }

    possible.insert(next);
    index.commit(batch, 1);
    acknowledged = next;
  }

  /// A new folder, or a new name for one.
  void name_a_folder(Batch& batch, Folders& folders, Contents& next) {
    const FolderId id = kTopOfImports + 1 + random_() % (folders.size() - 1);
    const std::string old_path = id < folders.size() ? path_of(folders, id) : "/none";
    if (id == folders.size()) {
      folders.push_back({{.parent = local_folder(id)}, ""});
    }
    folders[id].name = "folder-" + std::to_string(next_seed_++);
    batch.put(id, folders[id]);
    for (const auto& [path, held] : std::exchange(next, {})) {
      next[is_within(path, old_path) ? path_of(folders, id) + path.substr(old_path.size()) : path] =
          held;
    }
  }

  /// One that cannot be read, a twin, or one with a picture of its own.
  void add_a_file(Batch& batch, const Folders& folders, std::vector<Held>& pictures,
                  Contents& next) {
    const std::uint64_t seed = next_seed_++;
    const std::string name = "picture-" + std::to_string(seed);
    FileEntry file{local_folder(folders.size()), name};
    if (const auto kind = random_() % 6; kind == 0) {
      file.fault = Fault::kDamaged;
      file.reason = "is empty";
    } else if (kind == 1 && !pictures.empty()) {
      file.picture = random_() % pictures.size();
    } else {
      Values values = values_from(seed);
      if (kind < 4) {
        values.all[attribute::kCopySignature.id] = {};
      }
      file.picture = batch.add({seed, seed}, values);
      pictures.emplace_back(seed, kind >= 4);
    }
    batch.add(file);
    next[join(path_of(folders, file.folder), name)] =
        file.picture == kNoRow ? Held() : pictures[file.picture];
  }

  FolderId local_folder(std::size_t count) {
    const FolderId id = random_() % count;
    return id == kTopOfImports ? kTopFolder : id;
  }

  Log imports_;
  std::mt19937 random_;
  std::uint64_t next_seed_ = 1;
  int steps_ = 0;
};

}  // namespace akind
