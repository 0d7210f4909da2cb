#include "daemon/index/index_file.hpp"

#include <sys/mman.h>

#include <cstring>

#include "daemon/index/folder_tree.hpp"
#include "daemon/paths.hpp"
#include "tests/unit/daemon/index_workload.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {
namespace {

struct SoundIndex {
  SoundIndex() {
    const ScratchFolder scratch;
    IndexWorkload workload(Disk::real(), scratch / "index", 1);
    while (workload.acknowledged.size() < 4 || workload.index.snapshot()->folders()->size() < 4) {
      workload.step(2);
    }
    bytes = scratch.read("index");
    header = workload.index.snapshot()->header();
  }

  std::string bytes;
  Header header;
};

/// Mends the checksum at `start`, or no change would get past it.
void mend_checksum(std::string& bytes, std::size_t start, std::size_t from, std::size_t length,
                   std::uint64_t seed) {
  const std::uint64_t sum = checksum(std::string_view(bytes).substr(from, length), seed);
  std::memcpy(bytes.data() + start, &sum, sizeof sum);
}

/// The input is a list of changes to a sound index: a region, a place in it and a new byte.
std::string changed_index(std::span<const std::uint8_t> input) {
  static const SoundIndex sound;
  std::string bytes = sound.bytes;
  const std::size_t slot = sound.header.slot_offset();
  for (; input.size() >= 4; input = input.subspan(4)) {
    const std::size_t region = input[0] % (sound.header.columns.size() + 8);
    const std::size_t place = input[1] << 8 | input[2];
    if (region < sound.header.columns.size()) {
      const StoredColumn& column = sound.header.columns[region];
      bytes[column.extents[0].offset() + place % std::min<std::size_t>(column.used, kPage)] =
          input[3];
    } else {
      bytes[slot + place % (sound.header.serialize().size() + 16)] = input[3];
    }
  }

  constexpr std::size_t kLengthField = 20;
  std::uint32_t slot_length = 0;
  std::memcpy(&slot_length, bytes.data() + slot + kLengthField, sizeof slot_length);
  mend_checksum(bytes, slot, slot + 8, slot_length - 8, 0);

  const StoredColumn& journal = sound.header.columns[column::kJournal.id];
  for (std::uint64_t at = 0, length = 0; at + 16 <= journal.used;
       at += 16 + std::min(length, kPage)) {
    const std::size_t start = journal.extents[0].offset() + at;
    std::memcpy(&length, bytes.data() + start + 8, sizeof length);
    mend_checksum(bytes, start, start + 16, length, at);
  }
  return bytes;
}

void read_everything(const Snapshot& snapshot) {
  const FolderTree tree(snapshot.folders(), Roots{{{"/", {}}}}, Exclusions());
  for (FolderId id = 0; id < snapshot.folders()->size(); ++id) {
    tree.within(std::vector{path_of(*snapshot.folders(), id)});
  }
  DamagedRows::find(snapshot);
  const sig::RowSet pictures = snapshot.pictures_of(snapshot.live());
  const FilesByPicture files(snapshot, snapshot.live(), pictures);
  for (const PictureRow picture : pictures.members()) {
    snapshot.values(picture);
    for (const FileRow row : files[picture]) {
      snapshot.path(row);
    }
  }
}

}  // namespace
}  // namespace akind

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const akind::FileDescriptor file(memfd_create("index", 0));
  const std::string bytes = akind::changed_index({data, size});
  akind::Disk::real().write_all(file.get(), bytes, 0);
  try {
    akind::read_everything(
        *akind::IndexFile::open(akind::Disk::real(), file.link(), akind::Schema()).snapshot());
  } catch (const akind::DamagedIndex&) {
    return 0;
  } catch (const akind::NewerIndex&) {
    return 0;
  }
  return 0;
}
