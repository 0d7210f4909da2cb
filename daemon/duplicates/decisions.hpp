#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

/// The files that the user has decided to keep. A decision is for one file, wherever that is moved,
/// or for an edit that takes its place, and not for a copy of it. Nothing stored refers to the
/// index.
namespace akind {

/// Both refuse, and then change nothing, if any of the files will not do.
void keep_files(std::span<const akin::Path> files, const Context& context);
void forget_files(std::span<const akin::Path> files, const Context& context);

std::vector<akin::KeptFile> list_kept_files(const Context& context);

/// Drops the decisions that are damaged, and says whether there were any. Until then, the other
/// functions refuse.
bool repair_decisions(const std::filesystem::path& folder);

/// All the names that those files have now. `folder` is that of the index.
std::set<std::string> kept_paths(const Snapshot& snapshot, const std::filesystem::path& folder);

}  // namespace akind
