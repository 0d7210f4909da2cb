#pragma once

#include <span>

#include "akin/protocol.hpp"
#include "daemon/serve/holdings.hpp"

namespace akind {

/// Adds `files`, which have equal bytes, to a group. `verdict` is theirs against the group's first
/// file, or null if they are identical to it or the group is empty.
inline void add_files(akin::Group& group, std::span<const HeldFile> files,
                      const sig::CopyVerdict* verdict) {
  for (const HeldFile& held : files) {
    if (!group.files.empty() && !held.has_other_names) {
      group.reclaimable += held.file.size;
    }
    group.files.push_back(
        verdict == nullptr
            ? akin::Match{held.file, akin::Relation::kIdentical, 1, {}}
            : akin::Match{held.file, akin::Relation::kCopy, verdict->score, verdict->differences});
  }
}

inline bool is_raw(const Snapshot& snapshot, Row row) {
  return snapshot.facts(row).format == sig::Format::kRaw;
}

}  // namespace akind
