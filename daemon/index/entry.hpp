#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "daemon/index/checksum.hpp"
#include "daemon/watch/stamp.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace akind {

/// The index has two tables. Files with equal bytes share one picture.
using FileRow = sig::Row;
using PictureRow = sig::Row;
inline constexpr sig::Row kNoRow = ~sig::Row{0};

using FolderId = std::uint32_t;

/// The 128-bit hash of a file's bytes. It names a picture whatever its row, path or index.
using Content = std::array<std::uint64_t, 2>;

/// Why a file could not be read. Stored: add new ones at the end.
enum class Fault : std::uint8_t {
  kNone,
  /// Stored only if the file's name claims a picture.
  kNotAPicture,
  kUnsupported,
  kDamaged,
  kTooLarge,
  kUnreadable,
  kCrashed,
  kTooSlow,
  /// The network failed, whatever the file. Never stored.
  kNoNetwork,
};

/// One row of the table of files. Its text belongs to whoever gave it.
struct FileEntry {
  FolderId folder = 0;
  std::string_view name{};
  Stamp stamp{};
  /// kNoRow for a file that could not be read, which has the three fields below instead. A link
  /// whose file is away has both.
  PictureRow picture = kNoRow;
  Fault fault = Fault::kNone;
  /// Of the release_version() that failed, so that another one tries again.
  std::uint16_t tried_by = 0;
  std::string_view reason{};
  /// For a symbolic link, the stamp is that of the file that it leads to.
  bool is_link = false;

  bool operator==(const FileEntry&) const = default;
};

/// What is stored of a file beside its folder, its picture and its text.
struct FileRecord {
  Stamp stamp;
  /// Where the name, followed by the reason, starts in the text column.
  std::uint32_t text_offset = 0;
  std::uint16_t name_length = 0;
  std::uint16_t reason_length = 0;
  std::uint16_t tried_by = 0;
  Fault fault = Fault::kNone;
  std::uint8_t is_link = 0;
  std::uint32_t checksum = 0;
};
static_assert(std::has_unique_object_representations_v<FileRecord>);

struct PictureRecord {
  Content content{};
  /// The file that it was added with. Any other that has its bytes is a twin, and the journal
  /// lists those, so finding a picture's files takes no scan of them all.
  FileRow first_file = kNoRow;
  std::uint32_t checksum = 0;
};

inline std::uint32_t checksum_of(const FileEntry& file) {
  const std::array<std::uint32_t, 5> numbers{file.folder, file.picture,
                                             static_cast<std::uint32_t>(file.fault), file.tried_by,
                                             file.is_link};
  const std::uint64_t sum = checksum(bytes_of(file.stamp), checksum(bytes_of(numbers)));
  return checksum(file.reason, checksum(file.name, sum));
}

inline FileRecord record_of(const FileEntry& file, std::uint32_t text_offset) {
  return {.stamp = file.stamp,
          .text_offset = text_offset,
          .name_length = static_cast<std::uint16_t>(file.name.size()),
          .reason_length = static_cast<std::uint16_t>(file.reason.size()),
          .tried_by = file.tried_by,
          .fault = file.fault,
          .is_link = file.is_link,
          .checksum = checksum_of(file)};
}

inline std::uint32_t checksum_of(const PictureRecord& picture) {
  return checksum(bytes_of(picture.content), picture.first_file);
}

/// Short forms of a file's identity and of a picture's name, in columns that are quick to scan.
inline std::uint32_t inode_key(const Stamp& stamp) {
  return checksum(bytes_of(stamp.inode), stamp.born);
}

inline std::uint32_t content_key(const Content& content) {
  return content[0];
}

}  // namespace akind
