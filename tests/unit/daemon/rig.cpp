#include "tests/unit/daemon/rig.hpp"

#include <random>

#include "daemon/ingest/watching.hpp"
#include "daemon/workers/worker_main.hpp"

namespace akind {
namespace {

std::string read_length(const MakerInput& source) {
  return std::string(bytes_of<std::uint64_t>(lseek(source.file, 0, SEEK_END)));
}

Attributes with_made_up(std::size_t count) {
  Attributes attributes = standard_attributes();
  for (const std::string name : {"length", "later"}) {
    attributes.push_back({.name = name,
                          .columns = {{name, sizeof(std::uint64_t)}},
                          .is_deferred = name == "later",
                          .input = Input::kFile,
                          .read = read_length});
  }
  attributes.resize(standard_attributes().size() + count);
  return attributes;
}

}  // namespace

const Attributes& made_up_attributes() {
  static const Attributes attributes = with_made_up(2);
  return attributes;
}

const Attributes& attributes_with_length() {
  static const Attributes attributes = with_made_up(1);
  return attributes;
}

Attribute<std::uint64_t> length_attribute() {
  return {standard_attributes().size()};
}

std::string draw(const std::filesystem::path& path, unsigned seed) {
  std::mt19937 random(seed);
  sig::Picture picture{{32, 32}, std::vector<std::uint8_t>(32 * 32 * 3)};
  std::ranges::generate(picture.rgb, [&] { return random(); });
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes_of_all(sig::encode_jpeg(picture));
  return path;
}

Rig::Rig(const std::filesystem::path& home, const Attributes& attributes, Disk& disk)
    : store(disk, home, exclusions, attributes, [this] { return date; }),
      pipeline(store, pool, config),
      upkeep(store, pipeline, [] {}),
      writer{store, pipeline, upkeep, [] {}} {
  pipeline.restart();
}

void Rig::watch(const std::string& folder) {
  akind::watch(writer, std::span(&folder, 1));
  settle();
}

void Rig::step() {
  upkeep.prepare();
  pipeline.work({});
  std::vector<pollfd> sources = pipeline.sources(true);
  poll(sources.data(), sources.size(), 1);
  pipeline.listen(sources);
}

void Rig::settle() {
  const Epoch epoch = pipeline.catch_up({});
  do {
    step();
    if (!pipeline.holds(epoch, std::array{std::string("/")})) {
      pipeline.commit();
      upkeep.run();
      pipeline.plan({});
    }
  } while (pipeline.holds(epoch, std::array{std::string("/")}) || pipeline.next_due());
}

std::set<std::string> Rig::paths() const {
  std::set<std::string> found;
  for (const FileRow row : store.view()->files().members()) {
    found.insert(store.snapshot()->path(row));
  }
  return found;
}

}  // namespace akind

extern "C" int __real_main(int count, char** arguments);

/// The pool starts this program again. The linker puts this function before Catch2's main().
extern "C" int __wrap_main(int count, char** arguments) {
  akind::run_if_worker({arguments, arguments + count}, akind::made_up_attributes);
  return __real_main(count, arguments);
}
