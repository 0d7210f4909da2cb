#include "daemon/duplicates/cluster_cache.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <utility>

namespace akind {

ClusterCache::ClusterCache(const Snapshot& snapshot, std::filesystem::path folder,
                           sig::Strictness strictness)
    : snapshot_(snapshot),
      folder_(std::move(folder)),
      strictness_(static_cast<std::uint32_t>(strictness)),
      members_(load_comparisons<ClusterMember>(folder_)),
      place_of_(snapshot.pictures(), kNone) {
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> by_name;
  by_name.reserve(std::ranges::count(members_, strictness_, &ClusterMember::strictness));
  for (std::uint32_t place = 0; place < members_.size(); ++place) {
    if (members_[place].strictness == strictness_) {
      by_name.emplace(members_[place].pictures.front(), place);
    }
  }
  // Not verified, as most may be of no concern to the request. A damaged name matches none.
  const auto records = snapshot.table()[column::kPicture];
  for (PictureRow picture = 0; picture < place_of_.size() && !by_name.empty(); ++picture) {
    if (const auto found = by_name.find(short_name(records[picture].content));
        found != by_name.end()) {
      place_of_[picture] = found->second;
    }
  }
}

sig::ClusterLabel ClusterCache::cluster_of(PictureRow picture) const {
  const std::uint32_t place = place_of_[picture];
  return place == kNone ? sig::ClusterLabel() : members_[place].cluster;
}

void ClusterCache::set_clusters(std::span<const PictureRow> pictures, const Labels& labels) {
  std::vector<ClusterMember> members;
  std::ranges::copy_if(members_, std::back_inserter(members),
                       [&](const ClusterMember& one) { return one.strictness != strictness_; });
  std::vector<std::uint32_t> place_of(place_of_.size(), kNone);
  for (std::size_t at = 0; at < pictures.size(); ++at) {
    const PictureRow picture = pictures[at];
    place_of[picture] = members.size();
    members.push_back(place_of_[picture] != kNone
                          ? members_[place_of_[picture]]
                          : ClusterMember{{short_name(snapshot_.content(picture))}, strictness_});
    members.back().cluster = labels[at];
  }
  members_ = std::move(members);
  place_of_ = std::move(place_of);
  has_news_ = true;
}

std::optional<Labels> ClusterCache::parts_of(std::span<const PictureRow> cluster) const {
  const std::uint32_t digest = digest_of(cluster);
  Labels parts;
  for (const PictureRow picture : cluster) {
    const ClusterMember& member = members_[place_of_[picture]];
    if (member.split_among != digest) {
      return std::nullopt;
    }
    parts.push_back(member.part);
  }
  return parts;
}

sig::RowSet ClusterCache::were_alone(std::span<const PictureRow> cluster) const {
  const auto member = [&](PictureRow picture) { return members_[place_of_[picture]]; };
  std::map<std::uint32_t, std::vector<PictureRow>> former;
  for (const PictureRow picture : cluster) {
    former[member(picture).split_among].push_back(picture);
  }
  std::erase_if(former, [&](const auto& one) { return digest_of(one.second) != one.first; });

  sig::RowSet alone(cluster.size(), !former.empty());
  const auto largest =
      std::ranges::max_element(former, {}, [](const auto& one) { return one.second.size(); });
  alone.erase_if([&](sig::Row place) {
    return member(cluster[place]).split_among != largest->first ||
           member(cluster[place]).part != kAlone;
  });
  return alone;
}

void ClusterCache::set_parts(std::span<const PictureRow> cluster, const Labels& parts) {
  const std::uint32_t digest = digest_of(cluster);
  const std::scoped_lock lock(mutex_);
  for (std::size_t at = 0; at < cluster.size(); ++at) {
    ClusterMember& member = members_[place_of_[cluster[at]]];
    member.split_among = digest;
    member.part = parts[at];
  }
  has_news_ = true;
}

void ClusterCache::save() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(has_news_, false)) {
    save_comparisons(folder_, members_);
  }
}

std::uint32_t ClusterCache::digest_of(std::span<const PictureRow> cluster) const {
  std::uint64_t digest = 0;
  for (const PictureRow picture : cluster) {
    digest = checksum(bytes_of(snapshot_.content(picture)), digest);
  }
  return digest;
}

}  // namespace akind
