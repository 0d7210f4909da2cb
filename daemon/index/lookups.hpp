#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "daemon/index/disk.hpp"
#include "daemon/index/snapshot.hpp"
#include "libsig/match/copies/search/key_table.hpp"

namespace akind {

/// Tables over the first rows of a large index, which spare a query its scans. They are a mapped
/// file beside the index, made from it alone, and no answer depends on them: the rows that they do
/// not cover are scanned. Immutable. See docs/index-format.md.
class Lookups {
 public:
  /// What a row can be found by. The last finds pictures, and the others files.
  enum class Key : std::uint8_t { kInode, kName, kPicture, kContent };

  static constexpr const char* kFileName = "lookups";

  /// Reads the whole file. Null if there is none, or it is damaged, or was made from other rows.
  static std::shared_ptr<const Lookups> open(const std::filesystem::path& folder,
                                             const Snapshot& snapshot);
  static void remove(const std::filesystem::path& folder);

  static std::uint32_t name_key(FolderId folder, std::string_view name) {
    return checksum(name, folder);
  }

  /// How many rows are covered.
  std::size_t files() const { return trailer_.files; }
  std::size_t pictures() const { return trailer_.pictures; }

  /// In rising order, the covered rows that have `value`, and a few others.
  std::span<const sig::Row> rows_with(Key key, std::uint32_t value) const;
  const sig::copies::KeyTable& key_table() const { return *key_table_; }
  std::span<const sig::HashBlock> hash_blocks() const;

  /// Whether it still holds for a later commit to the same file.
  bool fits(const Snapshot& snapshot) const;
  /// False once the file has been cut short or cannot be read.
  bool is_whole() const { return *mapped_trailer_ == trailer_; }

 private:
  friend class LookupsWriter;

  /// The end of the file.
  struct Trailer {
    std::uint64_t files = 0;
    std::uint64_t pictures = 0;
    /// Of the sections, seeded with a checksum of the rows that they were made from.
    std::uint64_t checksum = 0;

    bool operator==(const Trailer&) const = default;
  };

  Lookups(const FileDescriptor& file, std::size_t bytes, Trailer trailer, const Snapshot& snapshot);

  Trailer trailer_;
  std::unique_ptr<const Mapping> mapping_;
  const Trailer* mapped_trailer_;
  std::vector<std::string_view> sections_;
  std::optional<sig::copies::KeyTable> key_table_;
  /// The covered pictures that had no signature yet.
  std::vector<PictureRow> unsigned_;
};

/// Writes the Lookups of a snapshot in short steps. It syncs nothing, since Lookups::open() notices
/// what a crash leaves. Throws std::system_error.
class LookupsWriter {
 public:
  /// False while the index lacks a whole column, as after an upgrade.
  static bool can_cover(const Snapshot& snapshot);

  LookupsWriter(Disk& disk, const std::filesystem::path& folder,
                std::shared_ptr<const Snapshot> snapshot);
  LookupsWriter(const LookupsWriter&) = delete;
  LookupsWriter& operator=(const LookupsWriter&) = delete;
  ~LookupsWriter();

  /// Writes one section. True once the file is in place.
  bool step();

 private:
  Disk& disk_;
  std::filesystem::path path_;
  std::shared_ptr<const Snapshot> snapshot_;
  FileDescriptor draft_;
  Lookups::Trailer trailer_;
  std::size_t section_ = 0;
};

}  // namespace akind
