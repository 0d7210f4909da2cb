#pragma once

#include <filesystem>

#include "akin/protocol.hpp"
#include "daemon/ingest/indexer.hpp"
#include "daemon/serve/caller.hpp"
#include "daemon/serve/example_decoders.hpp"

namespace akind {

/// What a handler has to work with. Handlers run side by side, each on its client's thread. They
/// refuse by throwing akin::Error; a DamagedIndex that they let pass has the index rebuilt.
struct Context {
  Indexer& indexer;
  ExampleDecoders& decoders;
  Caller& caller;
  /// The folder of the index.
  const std::filesystem::path& data;
};

akin::Answer handle(const akin::Find& request, Context& context);
akin::DupesSummary handle(const akin::Dupes& request, Context& context);
akin::Comparison handle(const akin::Compare& request, Context& context);
akin::Done handle(const akin::Watch& request, Context& context);
akin::Done handle(const akin::Unwatch& request, Context& context);
akin::Done handle(const akin::Wait& request, Context& context);
akin::DaemonStatus handle(const akin::Status& request, Context& context);
akin::CheckReport handle(const akin::Check& request, Context& context);
akin::Training handle(const akin::Train& request, Context& context);
akin::Evaluation handle(const akin::Eval& request, Context& context);
akin::Record handle(const akin::Signature& request, Context& context);
akin::ExportSummary handle(const akin::Export& request, Context& context);
akin::Count handle(const akin::Import& request, Context& context);
akin::Preview handle(const akin::Thumbnail& request, Context& context);

}  // namespace akind
