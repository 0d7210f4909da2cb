#pragma once

#include "client/tidy/missing/listing.hpp"

namespace akin::tidy::card {

/// Whether deleting `source` may take `other` with it, because that is the same file seen through a
/// symbolic link, another mount, a share, or in another letter case. Copies, hard links and
/// snapshots stay. Both have one size.
bool may_go_with(const Entry& other, const Entry& source);

}  // namespace akin::tidy::card
