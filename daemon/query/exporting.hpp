#pragma once

#include <functional>
#include <span>

#include "daemon/query/context.hpp"
#include "daemon/query/files.hpp"
#include "daemon/query/signature.hpp"

namespace akind {

using ExportedFile = std::function<void(const NamedFile&, const Signature&, const sig::Model&)>;

/// Gives `take` every name within `folders`, or within the watched and imported ones if there are
/// none, once they are indexed. Says what that leaves out.
akin::ExportSummary export_files(std::span<const akin::Path> folders, const Context& context,
                                 const ExportedFile& take);

}  // namespace akind
