#include "daemon/query/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <map>
#include <tuple>

#include "daemon/paths.hpp"

namespace akind {

std::string hex_of(const Content& content) {
  return fmt::format("{:016x}", fmt::join(content, ""));
}

std::optional<Content> content_from(const std::string& hex) {
  if (hex.size() != 2 * sizeof(Content) ||
      !std::ranges::all_of(hex, [](unsigned char letter) { return std::isxdigit(letter); })) {
    return std::nullopt;
  }
  Content content{};
  boost::algorithm::unhex(hex, content.data());
  return content;
}

NamedFile NamedFile::at(const Snapshot& snapshot, FileRow row) {
  NamedFile named{snapshot.path(row), snapshot.unverified_file(row).stamp, row};
  const FileEntry file = snapshot.unverified_file(row);
  named.is_link = file.is_link;
  named.is_read_only = (*snapshot.folders())[file.folder].is_read_only != 0;
  return named;
}

akin::Match NamedFile::as_match(const Snapshot& snapshot, PictureRow picture) const {
  akin::Match match{described(snapshot.get(picture, attribute::kEncoding).size),
                    akin::Relation::kIdentical,
                    1,
                    {}};
  match.damage = state_of(snapshot.damage(picture));
  match.names.assign(other_names.begin(), other_names.end());
  return match;
}

std::vector<NamedFile> distinct_files(std::vector<NamedFile> names) {
  if (names.size() < 2) {
    return names;
  }
  std::ranges::sort(names, {}, [](const NamedFile& name) {
    return std::tuple(name.is_outside, name.is_link, name.is_read_only, name_of(name.path).size(),
                      std::string_view(name.path));
  });

  // Two names of one file share an inode number or a change time. Comparing each only with the
  // first that had either, on each device, keeps this linear in very many identical files.
  constexpr std::int64_t kMicrosecond = 1000;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> by_inode;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> by_time;
  std::vector<NamedFile> files;
  for (NamedFile& name : names) {
    const FileIdentity& identity = name.identity;
    const std::array keys{
        std::pair(&by_inode, identity.stamp.inode),
        std::pair(&by_time, static_cast<std::uint64_t>(identity.stamp.changed / kMicrosecond))};
    std::size_t place = files.size();
    for (const auto& [known, key] : keys) {
      for (auto at = known->lower_bound({key, 0}); at != known->end() && at->first.first == key;
           ++at) {
        if (sameness_of(files[at->second].identity, identity) == Sameness::kSame) {
          place = std::min(place, at->second);
        }
      }
    }
    for (const auto& [known, key] : keys) {
      known->try_emplace({key, identity.device}, place);
    }

    if (place < files.size()) {
      files[place].other_names.push_back(std::move(name.path));
    } else {
      files.push_back(std::move(name));
    }
  }
  std::ranges::sort(files, {}, &NamedFile::path);
  return files;
}

}  // namespace akind
