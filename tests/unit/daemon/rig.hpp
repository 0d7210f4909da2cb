#pragma once

#include <set>
#include <string>

#include "daemon/ingest/indexer.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {

/// The standard attributes and two more, which this program's workers know too. Each is the length
/// of the file; the second is deferred.
const Attributes& made_up_attributes();
/// The standard ones and the first of those.
const Attributes& attributes_with_length();
Attribute<std::uint64_t> length_attribute();

/// Writes a JPEG file that differs with the seed.
std::string draw(const std::filesystem::path& path, unsigned seed);

/// The parts of an indexer on the test's own thread, with real workers and a calendar that is set
/// by hand.
struct Rig {
  explicit Rig(const std::filesystem::path& home,
               const Attributes& attributes = standard_attributes(), Disk& disk = Disk::real());

  void watch(const std::string& folder);
  void step();
  /// Steps until all that has happened so far is committed and tidied.
  void settle();
  std::set<std::string> paths() const;

  std::int64_t date = 1'800'000'000;
  Config config;
  Exclusions exclusions;
  Pool pool{1};
  Store store;
  Pipeline pipeline;
  Upkeep upkeep;
  Writer writer;
};

}  // namespace akind
