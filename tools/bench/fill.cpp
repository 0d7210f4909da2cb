#include <fmt/format.h>

#include <cstring>
#include <random>

#include "akin/places.hpp"
#include "daemon/index/index_file.hpp"
#include "daemon/ingest/extractor.hpp"
#include "daemon/serve/instance_lock.hpp"
#include "daemon/serve/listener.hpp"
#include "daemon/watch/roots.hpp"
#include "tools/bench/bench.hpp"

namespace bench {
namespace {

using akind::FolderId;

constexpr std::size_t kRowsPerFolder = 1000;
constexpr FolderId kVirtualFolder = 1;

template <typename Value>
void randomise(Value& value, std::mt19937_64& random) {
  const auto bytes = std::as_writable_bytes(std::span(&value, 1));
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(bytes.data() + at, &word, std::min(sizeof word, bytes.size() - at));
  }
}

akind::Entry random_entry(std::size_t row, FolderId folder, std::mt19937_64& random) {
  akind::Entry entry;
  entry.folder = folder;
  entry.name = fmt::format("{:07}.jpg", row);
  entry.facts.stamp.size = 100'000;
  entry.facts.size = {640, 480};
  entry.facts.format = sig::Format::kJpeg;
  randomise(entry.facts.content, random);
  randomise(entry.signature.appearance, random);
  randomise(entry.signature.copy, random);
  randomise(entry.codes, random);
  return entry;
}

}  // namespace

void fill(std::size_t rows) {
  if (const char* home = std::getenv("AKIN_HOME"); home == nullptr || *home == '\0') {
    throw std::runtime_error("set AKIN_HOME to a scratch folder, whose index this replaces");
  }
  const auto data = akin::Places::from_environment().data;
  akind::make_private_folder(data);
  const akind::FileDescriptor lock = akind::lock_instance(data, akind::Rival::kReplace);

  akind::Disk& disk = akind::Disk::real();
  const akind::Makers makers{akind::extractor_version(), sig::Model::built_in()->id()};
  std::mt19937_64 random(rows);
  akind::IndexFile::create(disk, data / "index", makers)
      .rewrite(makers, rows, [&](akind::Batch& batch) {
        const std::size_t first = batch.first_row();
        const std::size_t end = std::min(rows, first + kRowsPerFolder);
        const FolderId folder = kVirtualFolder + 1 + first / kRowsPerFolder;
        if (first == 0) {
          batch.put(kVirtualFolder, {{}, "virtual"});
        }
        batch.put(folder, {{.parent = kVirtualFolder, .is_imported = 1, .has_rows = 1},
                           fmt::format("{:04}", first / kRowsPerFolder)});
        for (std::size_t row = first; row < end; ++row) {
          batch.add(random_entry(row, folder, random));
        }
        return end < rows;
      });

  const std::string roots = akind::Roots{{}, akind::Imports::kHeld}.serialize();
  disk.replace(data / "folders", std::as_bytes(std::span(roots)));
  fmt::print("{} rows, from /virtual/0000/0000000.jpg on\n", rows);
}

}  // namespace bench
