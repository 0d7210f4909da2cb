#pragma once

#include <span>
#include <string>

#include "akin/protocol.hpp"
#include "daemon/ingest/indexer.hpp"

/// Changes to the list of folders. Paths in strings are canonical.
namespace akind {

void watch(Writer& writer, std::span<const std::string> folders);

/// Has those of `folders` indexed that no root covers, and keeps the borrowed ones for another day.
void borrow(Writer& writer, std::span<const std::string> folders);

/// Erases what is watched, borrowed or imported at each folder. Refuses one that is none of these.
void unwatch(Writer& writer, std::span<const akin::Path> folders);

}  // namespace akind
