#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <random>

#include "akin/places.hpp"
#include "daemon/index/index_file.hpp"
#include "daemon/serve/instance_lock.hpp"
#include "daemon/serve/listener.hpp"
#include "daemon/watch/roots.hpp"
#include "tools/bench/bench.hpp"
#include "tools/bench/sources.hpp"

namespace bench {
namespace {

using akind::FolderId;

constexpr std::size_t kRowsPerFolder = 1000;
constexpr FolderId kVirtualFolder = akind::kTopOfImports + 1;

template <typename Value>
void randomise(Value& value, std::mt19937_64& random) {
  const auto bytes = std::as_writable_bytes(std::span(&value, 1));
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(bytes.data() + at, &word, std::min(sizeof word, bytes.size() - at));
  }
}

void add_meaning(akind::Values& values, std::mt19937_64& random) {
  sig::MeaningVector vector{.length_in_steps = 1 << 16};
  randomise(vector.elements, random);
  vector.sum_of_squares = std::transform_reduce(vector.elements.begin(), vector.elements.end(),
                                                vector.elements.begin(), 0);
  values.set(akind::attribute::kMeaning, vector);
  values.set(akind::attribute::kMeaningCodes, sig::MeaningCodes::of(vector, nullptr));
}

akind::Values random_values(bool with_meaning, std::mt19937_64& random) {
  sig::Appearance appearance;
  sig::CopySignature copy;
  sig::Codes codes;
  randomise(appearance, random);
  randomise(copy, random);
  randomise(codes, random);

  akind::Values values;
  values.set(akind::attribute::kEncoding, {{640, 480}, sig::Format::kJpeg});
  values.set(akind::attribute::kAppearance, appearance);
  values.set(akind::attribute::kCopySignature, copy);
  values.set(akind::attribute::kCodes, codes);
  if (with_meaning) {
    add_meaning(values, random);
  }
  return values;
}

}  // namespace

void fill(std::size_t rows, bool with_meaning, const std::string& like) {
  if (const char* home = std::getenv("AKIN_HOME"); home == nullptr || *home == '\0') {
    throw std::runtime_error("set AKIN_HOME to a scratch folder, whose index this replaces");
  }
  const auto data = akin::Places::from_environment().data;
  akind::make_private_folder(data);
  const akind::FileDescriptor lock = akind::lock_instance(data, akind::Rival::kReplace);

  const auto sources = like.empty() ? std::nullopt : std::optional<Sources>(like);
  with_meaning = sources ? sources->has_meaning() : with_meaning;

  akind::Disk& disk = akind::Disk::real();
  const akind::Schema schema;
  std::mt19937_64 random(rows);
  akind::IndexFile::create(disk, data / "index", schema)
      .rewrite(schema, {rows, rows, with_meaning ? 0 : schema.of_network()},
               [&](akind::Batch& batch) {
                 const std::size_t first = batch.first_file();
                 const std::size_t end = std::min(rows, first + kRowsPerFolder);
                 const FolderId folder = kVirtualFolder + 1 + first / kRowsPerFolder;
                 if (first == 0) {
                   batch.put(kVirtualFolder, {{.parent = akind::kTopOfImports}, "virtual"});
                 }
                 batch.put(folder, {{.parent = kVirtualFolder, .has_rows = 1},
                                    fmt::format("{:04}", first / kRowsPerFolder)});
                 for (std::size_t row = first; row < end; ++row) {
                   akind::Content content;
                   randomise(content, random);
                   const akind::Values values =
                       sources ? sources->blend(random) : random_values(with_meaning, random);
                   batch.add({folder,
                              fmt::format("{:07}.jpg", row),
                              {.size = 100'000},
                              batch.add(content, values)});
                 }
                 return end < rows;
               });

  disk.replace(data / "folders", akind::Roots().serialize());
  fmt::print("{} rows, from /virtual/0000/0000000.jpg on\n", rows);
}

}  // namespace bench
