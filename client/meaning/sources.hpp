#pragma once

#include <optional>
#include <vector>

#include "akin/protocol.hpp"
#include "client/meaning/published.hpp"
#include "client/protocol/file_descriptor.hpp"

/// All of these throw Error.
namespace akin::setup {

/// Where one of the publisher's files is taken from.
struct Source {
  enum class Origin { kFolder, kCache, kEarlierDownload, kDownload };

  /// One that goes into the folder `downloads`, where its start may be already.
  static Source download(const PublishedFile& file, const Path& downloads);

  std::uint64_t left_to_download() const { return file.size - stored; }

  /// Refuses a file of another size.
  FileDescriptor open() const;

  /// Reads all of `opened`, and compares its SHA-256 sum.
  bool is_genuine(const FileDescriptor& opened) const;

  PublishedFile file;
  Origin origin;
  Path path;
  /// How much of the file is at `path`.
  std::uint64_t stored = file.size;
};

/// One for each file of the model: in `from` if that is given, else in the cache, else to download.
std::vector<Source> find_sources(const PublishedModel& model, const std::optional<Path>& from,
                                 const Path& downloads);

}  // namespace akin::setup
