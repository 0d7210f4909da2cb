#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "client/tidy/digest.hpp"
#include "client/tidy/listings.hpp"
#include "client/tidy/missing/listing.hpp"

namespace akin::tidy::card {

/// Finds a library's files by their bytes, trusting no index. It compares sizes, then the starts of
/// the files of equal size, and reads whole only those that start alike, each at most once.
class Library {
 public:
  /// Lists the canonical folder `top`, leaving out the sources.
  Library(const Path& top, const Listing& sources, const Monitor& monitor);

  /// Nothing if the library has the bytes of this entry of the sources.
  std::optional<MissingFile> look_up(const Entry& source);

  /// Whether a file that has the bytes of `picture`, which has been looked up, has `sidecar` too.
  bool has_beside(const Entry& picture, const Entry& sidecar);
  /// Whether the library's file at `holder` has a companion that holds `sidecar`.
  bool has_companion(const std::string& holder, const Entry& sidecar);

  /// Whether deleting the sources leaves this regular file.
  bool survives(const Entry& file) const;

  /// What could not be listed.
  const std::vector<Path>& unreadable() const { return unreadable_; }

 private:
  struct Holder {
    Entry entry;
    bool survives = false;
  };

  /// The files that have one size and start alike.
  struct Candidates {
    std::vector<const Entry*> sources;
    std::vector<Entry> unread;
    std::multimap<std::string, Holder> by_content;
  };

  /// The files that have one size.
  struct Bucket {
    std::vector<const Entry*> sources;
    std::vector<Entry> unread;
    std::unordered_map<std::string, Candidates> by_start;
  };

  /// Where to look for a source that has been read.
  struct Trail {
    Candidates* candidates = nullptr;
    std::string content;
  };

  /// Reads on until a file with the bytes of `source` outlasts it and is `wanted`.
  bool find_holder(const Entry& source, const std::function<bool(const Entry&)>& wanted);
  bool has_name(const Entry& source) const;
  std::optional<MissingFile> look_up_bytes(const Entry& source);
  void read_starts(Bucket& bucket) const;
  Digest read_source(const Entry& source, const FileDescriptor& opened, Candidates& candidates);
  static void file_next(Candidates& candidates, const Digest& digest);
  static bool survives(const Entry& file, std::span<const Entry* const> sources);
  void report(std::uint64_t bytes_more = 0) const;

  const Listing& sources_;
  const Monitor& monitor_;
  Listings listings_;
  std::unordered_map<const Entry*, Trail> trails_;
  std::unordered_map<std::uint64_t, Bucket> by_size_;
  /// Links and empty files, which have nothing but their names and targets.
  std::multimap<std::string, Entry, std::less<>> by_name_;
  std::vector<Path> unreadable_;
  /// In bytes of the sources.
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace akin::tidy::card
