#pragma once

#include "akin/protocol.hpp"
#include "daemon/ingest/indexer.hpp"

namespace akind {

akin::DaemonStatus status_of(const Indexer& indexer, bool with_skipped_files);

}  // namespace akind
