#pragma once

#include <vector>

#include "daemon/duplicates/group_search.hpp"

namespace akind {

/// In the order of a Collection.
using Cluster = std::vector<PictureRow>;

/// The sets of two or more pictures among `files` that sure copies connect. They depend on those
/// pictures alone. What was compared is remembered, so that the next call does only what is new.
std::vector<Cluster> clusters_of(const Collection& files, const GroupSearch& search);

}  // namespace akind
