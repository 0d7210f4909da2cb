#include "client/tidy/missing/library.hpp"

#include <algorithm>
#include <thread>

#include "client/protocol/special_folders.hpp"
#include "client/tidy/disk_checks.hpp"
#include "client/tidy/missing/survival.hpp"

namespace akin::tidy::card {
namespace {

/// One read, that reaches a photograph's date and serial number.
constexpr std::uint64_t kStartSize = 16 << 10;

/// Reading a smaller file takes less time than starting a thread saves.
constexpr std::uint64_t kWorthAThread = 512 << 10;

Digest start_of(const FileDescriptor& file, std::uint64_t size) {
  return digest_of(file, std::min(size, kStartSize));
}

MissingFile lacking(const Entry& source, Lack reason, int cause = 0) {
  return {.path = source.path,
          .size = source.size(),
          .reason = reason,
          .error = cause == 0 ? "" : std::generic_category().message(cause)};
}

/// A trash is emptied and a snapshot expires. So a bin keeps only what lay in one of its name, and
/// another hidden place only what was hidden.
bool is_kept_as_well(const Entry& file, const Entry& source) {
  const auto is_no_worse = [&](std::string_view path) {
    const Path bin = bin_of(path);
    return bin.empty() || bin.filename() == Path(bin_of(source.path)).filename();
  };
  std::error_code gone;
  const bool leads_to_file = file.is_symbolic && file.kind == Entry::Kind::kFile;
  return (!file.is_hidden || source.is_hidden) && is_no_worse(file.path) &&
         (!leads_to_file || is_no_worse(std::filesystem::canonical(file.path, gone).native()));
}

}  // namespace

Library::Library(const Path& top, const Listing& sources, const Monitor& monitor)
    : sources_(sources), monitor_(monitor) {
  for (const Entry& source : sources.entries) {
    by_size_[source.size()].sources.push_back(&source);
    total_ += source.size();
  }

  std::uint64_t listed = sources.entries.size();
  walk(top, [&](const Entry& entry) {
    monitor.report("listing", ++listed, 0);
    const auto bucket = by_size_.find(entry.size());
    if (entry.kind == Entry::Kind::kUnreadable) {
      unreadable_.emplace_back(entry.path);
      return false;
    }
    if (entry.kind == Entry::Kind::kFolder) {
      return !sources.contains(entry.path);
    }
    if (bucket == by_size_.end() || entry.name() == kInterimName || sources.find(entry.path)) {
      return false;
    }

    if (entry.size() == 0) {
      by_name_.emplace(entry.name(), entry);
    } else {
      bucket->second.unread.push_back(entry);
    }
    return false;
  });
}

std::optional<MissingFile> Library::look_up(const Entry& source) {
  report();
  if (source.kind == Entry::Kind::kUnreadable) {
    return lacking(source, Lack::kUnreadable, source.cause);
  }
  if (source.size() == 0) {
    const Lack reason = source.kind == Entry::Kind::kLink ? Lack::kLink : Lack::kAbsent;
    return has_name(source) ? std::nullopt : std::optional(lacking(source, reason));
  }

  std::optional<MissingFile> missing = look_up_bytes(source);
  done_ += source.size();
  return missing;
}

bool Library::has_name(const Entry& source) const {
  const auto [first, last] = by_name_.equal_range(source.name());
  return std::any_of(first, last, [&](const auto& named) {
    const Entry& other = named.second;
    return other.kind == source.kind && is_kept_as_well(other, source) &&
           target_of(other) == target_of(source) && survives(other);
  });
}

std::optional<MissingFile> Library::look_up_bytes(const Entry& source) {
  const FileDescriptor opened = open_to_read(source.path);
  const Digest start = start_of(opened, source.size());
  if (start.cause != 0) {
    return lacking(source, Lack::kUnreadable, start.cause);
  }

  Bucket& bucket = by_size_.at(source.size());
  read_starts(bucket);
  const auto found = bucket.by_start.find(start.content);
  if (found == bucket.by_start.end()) {
    return lacking(source, Lack::kAbsent);
  }

  Candidates& candidates = found->second;
  const Digest digest = read_source(source, opened, candidates);
  if (digest.cause != 0) {
    return lacking(source, Lack::kUnreadable, digest.cause);
  }

  trails_[&source] = {&candidates, digest.content};
  if (find_holder(source, [&](const Entry& file) { return has_tags_of(source, file.path); })) {
    return std::nullopt;
  }

  MissingFile missing = lacking(source, Lack::kAbsent);
  const auto [first, last] = candidates.by_content.equal_range(digest.content);
  const auto is_safe = [&](const auto& filed) {
    return filed.second.survives && is_kept_as_well(filed.second.entry, source);
  };
  if (const auto untagged = std::find_if(first, last, is_safe); untagged != last) {
    missing.reason = Lack::kWorse;
    missing.have = untagged->second.entry.path;
    missing.has = {"tags"};
  } else if (first != last) {
    missing.reason = first->second.survives ? Lack::kHidden : Lack::kSameFile;
    missing.have = first->second.entry.path;
  }
  return missing;
}

bool Library::find_holder(const Entry& source, const std::function<bool(const Entry&)>& wanted) {
  const Trail& trail = trails_.at(&source);
  Candidates& candidates = *trail.candidates;
  const auto holds = [&](const auto& filed) {
    const Holder& holder = filed.second;
    return holder.survives && is_kept_as_well(holder.entry, source) && wanted(holder.entry);
  };
  for (;;) {
    const auto [first, last] = candidates.by_content.equal_range(trail.content);
    if (std::any_of(first, last, holds)) {
      return true;
    }
    if (candidates.unread.empty()) {
      return false;
    }
    file_next(candidates, whole_digest_of(open_to_read(candidates.unread.back().path),
                                          source.size(), [&](auto) { report(source.size()); }));
  }
}

bool Library::has_beside(const Entry& picture, const Entry& sidecar) {
  return trails_.contains(&picture) &&
         find_holder(picture, [&](const Entry& file) { return has_companion(file.path, sidecar); });
}

bool Library::has_companion(const std::string& holder, const Entry& sidecar) {
  report();
  return std::ranges::any_of(listings_.companions_of(holder), [&](const std::string& path) {
    const std::optional<Entry> file = Entry::at(path);
    return file && file->kind == Entry::Kind::kFile && file->size() == sidecar.size() &&
           !may_go_with(*file, sidecar) && !sources_.contains(canonical_path(path)) &&
           is_kept_as_well(*file, sidecar) && has_tags_of(sidecar, path) &&
           have_equal_bytes(path, sidecar.path);
  });
}

void Library::read_starts(Bucket& bucket) const {
  if (bucket.unread.empty()) {
    return;
  }

  for (Entry& entry : std::exchange(bucket.unread, {})) {
    report();
    if (const Digest start = start_of(open_to_read(entry.path), entry.size()); start.cause == 0) {
      bucket.by_start[start.content].unread.push_back(std::move(entry));
    }
  }

  for (const Entry* source : bucket.sources) {
    report();
    const Digest start = start_of(open_to_read(source->path), source->size());
    if (const auto found = bucket.by_start.find(start.content); found != bucket.by_start.end()) {
      found->second.sources.push_back(source);
    } else if (start.cause != 0) {
      // Any of them may be this one.
      for (auto& [content, candidates] : bucket.by_start) {
        candidates.sources.push_back(source);
      }
    }
  }
}

/// The card and the library are two devices, so the first candidate is read meanwhile.
Digest Library::read_source(const Entry& source, const FileDescriptor& opened,
                            Candidates& candidates) {
  std::optional<Digest> first;
  std::jthread beside;
  if (source.size() >= kWorthAThread && candidates.by_content.empty() &&
      !candidates.unread.empty()) {
    beside = std::jthread([&](const std::stop_token& stop) {
      try {
        first =
            whole_digest_of(open_to_read(candidates.unread.back().path), source.size(), [&](auto) {
              Monitor{{}, stop}.report(kReading, 0, 0);
            });
      } catch (const std::exception&) {
        first.reset();
      }
    });
  }

  std::uint64_t bytes = 0;
  Digest digest = whole_digest_of(opened, source.size(),
                                  [&](std::string_view block) { report(bytes += block.size()); });
  if (beside.joinable()) {
    beside.join();
  }
  if (first) {
    file_next(candidates, *first);
  }
  return digest;
}

/// `digest` is that of the last unread candidate.
void Library::file_next(Candidates& candidates, const Digest& digest) {
  Entry& entry = candidates.unread.back();
  if (digest.cause == 0) {
    const bool stays = survives(entry, candidates.sources);
    candidates.by_content.emplace(digest.content, Holder{std::move(entry), stays});
  }
  candidates.unread.pop_back();
}

bool Library::survives(const Entry& file) const {
  const auto bucket = by_size_.find(file.size());
  return bucket == by_size_.end() || survives(file, bucket->second.sources);
}

bool Library::survives(const Entry& file, std::span<const Entry* const> sources) {
  return std::ranges::none_of(sources,
                              [&](const Entry* source) { return may_go_with(file, *source); });
}

void Library::report(std::uint64_t bytes_more) const {
  monitor_.report(kReading, done_ + bytes_more, total_);
}

}  // namespace akin::tidy::card
