#pragma once

#include "daemon/index/snapshot.hpp"

namespace akind {

/// A file of format 1, in which each row was a file and its picture at once, as a snapshot that can
/// be searched and compacted into the present format. The signatures are read where they lie; only
/// the narrow columns are made anew, in memory. Throws DamagedIndex.
std::shared_ptr<const Snapshot> read_format_1(const FileDescriptor& file, const Schema& schema,
                                              const Header& header);

}  // namespace akind
