#include "client/tidy/missing/listing.hpp"

#include <dirent.h>

#include <algorithm>
#include <memory>

#include "client/lib/is_within.hpp"
#include "client/lib/system_failure.hpp"
#include "client/protocol/companions.hpp"
#include "client/protocol/special_folders.hpp"
#include "client/tidy/listings.hpp"

namespace akin::tidy::card {
namespace {

using Kind = Entry::Kind;

bool is_hidden_name(const Entry& entry) {
  return entry.name().starts_with('.') || is_system_folder(entry.name());
}

/// Gives the errno of a failure, after which `names` has what was read before it.
int read_names(const std::string& folder, std::vector<std::string>& names) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  while (stream) {
    errno = 0;
    const dirent* const next = readdir(stream.get());
    if (next == nullptr) {
      break;
    }
    if (const std::string_view name = next->d_name; name != "." && name != "..") {
      names.emplace_back(name);
    }
  }
  return errno;
}

void walk_from(Entry entry, const std::function<bool(const Entry&)>& visit) {
  if (!visit(entry) || entry.kind != Kind::kFolder) {
    return;
  }

  std::vector<std::string> names;
  entry.cause = read_names(entry.path, names);
  if (entry.cause != 0) {
    entry.kind = Kind::kUnreadable;
    visit(entry);
  }

  const std::string prefix = Path(entry.path) / "";
  for (const std::string& name : names) {
    if (std::optional<Entry> child = Entry::at(prefix + name)) {
      child->is_hidden = entry.is_hidden || is_hidden_name(*child);
      child->relative = entry.relative;
      walk_from(std::move(*child), visit);
    }
  }
}

bool is_as_it_was(const Entry& before, const Entry& now) {
  const auto stamp = [](const Entry& entry) {
    return std::tuple(entry.kind, entry.size(), entry.status.st_mtim.tv_sec,
                      entry.status.st_mtim.tv_nsec);
  };
  return stamp(before) == stamp(now);
}

}  // namespace

void Monitor::report(std::string_view stage, std::uint64_t done, std::uint64_t total) const {
  if (stop.stop_requested()) {
    throw Error(ErrorCode::kCancelled, "the request was cancelled");
  }
  if (on_progress) {
    on_progress({std::string(stage), done, total});
  }
}

std::optional<Entry> Entry::at(std::string path) {
  Entry entry{std::move(path)};
  if (lstat(entry.path.c_str(), &entry.status) != 0) {
    entry.cause = errno;
    return entry;
  }

  entry.is_symbolic = S_ISLNK(entry.status.st_mode);
  if (struct stat target{};
      entry.is_symbolic && stat(entry.path.c_str(), &target) == 0 && S_ISREG(target.st_mode)) {
    entry.status = target;
  }

  const mode_t mode = entry.status.st_mode;
  if (!S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode)) {
    return std::nullopt;
  }
  entry.kind = S_ISREG(mode) ? Kind::kFile : S_ISDIR(mode) ? Kind::kFolder : Kind::kLink;
  return entry;
}

Path target_of(const Entry& entry) {
  std::error_code gone;
  return entry.kind == Kind::kLink ? std::filesystem::read_symlink(entry.path, gone) : Path();
}

bool has_tags_of(const Entry& source, const Path& other) {
  const std::set<std::string> tags = tags_of(source.path);
  return tags.empty() || std::ranges::includes(tags_of(other), tags);
}

void walk(const Path& top, const std::function<bool(const Entry&)>& visit) {
  std::optional<Entry> entry = Entry::at(top);
  if (!entry) {
    throw Error(ErrorCode::kBadRequest, top.native() + " is neither a folder nor a regular file");
  }
  const bool is_folder = entry->kind == Kind::kFolder;
  entry->is_hidden = !is_folder && is_hidden_name(*entry);
  entry->relative = ((is_folder ? top : top.parent_path()) / "").native().size();
  walk_from(std::move(*entry), visit);
}

Listing Listing::of(const std::vector<Path>& sources, const Monitor& monitor) {
  std::vector<Path> named;
  std::ranges::transform(sources, std::back_inserter(named), canonical_path);
  std::ranges::sort(named);

  Listing listing;
  for (const Path& top : named) {
    if (!listing.tops.empty() && is_within(top, listing.tops.back())) {
      continue;
    }
    listing.tops.push_back(top);
    walk(top, [&](const Entry& entry) {
      monitor.report("listing", listing.entries.size(), 0);
      if (entry.kind == Kind::kFolder) {
        listing.folders.push_back(entry.path);
      } else {
        listing.entries.push_back(entry);
      }
      return true;
    });
  }
  std::ranges::sort(listing.entries, {}, &Entry::path);
  return listing;
}

void Listing::find_owners() {
  Listings listings;
  for (const Entry& entry : entries) {
    if (entry.size() > 0 && has_picture_suffix(entry.name())) {
      for (const std::string& companion : listings.companions_of(entry.path)) {
        owners[companion].push_back(entry.path);
      }
    }
  }
}

std::span<const std::string> Listing::owners_of(const Entry& entry) const {
  const auto found = owners.find(entry.path);
  return found == owners.end() ? std::span<const std::string>() : found->second;
}

const Entry* Listing::find(const Path& path) const {
  const auto found = std::ranges::lower_bound(entries, path.native(), {}, &Entry::path);
  return found != entries.end() && found->path == path.native() ? &*found : nullptr;
}

Path Listing::top_of(const Path& canonical) const {
  const auto after = std::ranges::upper_bound(tops, canonical);
  return after != tops.begin() && is_within(canonical, *std::prev(after)) ? *std::prev(after)
                                                                          : Path();
}

void add_changes(CardReport& report, const Monitor& monitor) {
  std::vector<MissingFile> changed;
  for (const Entry& now : Listing::of(report.listing->tops, monitor).entries) {
    if (const Entry* before = report.listing->find(now.path);
        before == nullptr || !is_as_it_was(*before, now)) {
      changed.push_back({.path = now.path, .size = now.size(), .reason = Lack::kChanged});
    }
  }

  const auto path_of = [](const MissingFile& file) -> auto& {
    return file.path.native();
  };
  std::ranges::sort(report.missing, {}, path_of);
  std::vector<MissingFile> all;
  std::ranges::set_union(changed, report.missing, std::back_inserter(all), {}, path_of, path_of);
  report.missing = std::move(all);
}

Path canonical_path(const Path& path) {
  std::error_code failure;
  Path canonical = std::filesystem::canonical(path, failure);
  if (failure) {
    throw system_failure("read " + path.native(), failure.value());
  }
  return canonical;
}

}  // namespace akin::tidy::card
