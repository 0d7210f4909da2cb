#include "daemon/serve/examples.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"
#include "daemon/serve/refusal.hpp"

namespace akind {
namespace {

constexpr std::uint32_t kLargestThumbnail = 2048;

// Hashing a file this large is so much quicker than decoding it that it pays to look it up first.
constexpr std::uint64_t kWorthALookUp = 256 << 10;

struct OpenExample {
  std::string path;
  FileDescriptor descriptor;
  Stamp stamp;

  std::string_view label() const { return path == "-" ? "the data given" : std::string_view(path); }
};

OpenExample open_example(const akin::Example& example) {
  if (example.bytes) {
    FileDescriptor memory(checked(memfd_create("example", MFD_CLOEXEC), "hold the picture"));
    Disk::real().write_all(memory.get(), *example.bytes, 0);
    return {"-", std::move(memory), {.size = example.bytes->size()}};
  }

  // Opening a device may do something, so the kind of file is checked first.
  const FileDescriptor handle(open(example.path.c_str(), O_PATH | O_CLOEXEC));
  const auto status = handle ? status_of(handle.get()) : std::nullopt;
  if (!status) {
    refuse_path("read", example.path.native(), errno);
  }
  if (status->kind == Kind::kFolder) {
    refuse(akin::ErrorCode::kNotAPicture,
           "{} is a folder, not a picture; to search it, name a picture and add --in",
           example.path.string());
  }
  if (status->kind != Kind::kFile) {
    refuse(akin::ErrorCode::kNotAPicture, "{} is not a regular file", example.path.string());
  }
  FileDescriptor file(open(handle.link().c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) {
    refuse_path("read", example.path.native(), errno);
  }
  return {std::filesystem::read_symlink(handle.link()), std::move(file), status->stamp};
}

Reading run_job(const Job& job, const OpenExample& file, Context& context) {
  const bool may_be_picture = sniff(file.descriptor) != Scent::kOther;
  Reading reading = may_be_picture ? context.decoders.run(job, file.descriptor) : Reading{};
  if (!may_be_picture || reading.head.is_picture == 0) {
    refuse(
        akin::ErrorCode::kNotAPicture,
        "{} is {}; give a JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, GIF, TIFF, BMP or camera RAW file",
        file.label(), file.stamp.size == 0 ? "empty" : "not a picture");
  }
  if (reading.failed()) {
    const bool too_large = reading.head.state == State::kTooLarge;
    refuse(too_large ? akin::ErrorCode::kTooLarge : akin::ErrorCode::kUnreadable, "{} {}",
           file.label(), reading.body);
  }
  return reading;
}

std::optional<Row> find_row(const View& view, Column<std::uint32_t> keys, std::uint32_t key,
                            const auto& fits) {
  // A part at a time, since one row is enough, and the latest files are the likeliest examples.
  constexpr std::size_t kRowsAtOnce = 32'768;
  for (std::size_t end = view.is_usable ? view.snapshot->rows() : 0; end > 0;) {
    const std::size_t from = end - std::min(end, kRowsAtOnce);
    for (const Row row : view.snapshot->rows_with(keys, key, from, std::exchange(end, from))) {
      if (view.snapshot->searchable().contains(row) && fits(row)) {
        return row;
      }
    }
  }
  return std::nullopt;
}

/// An imported row may be an example though its file is on another machine.
std::optional<Row> find_imported(const View& view, const std::string& path) {
  const auto folder = view.tree->find(parent_of(path));
  if (!folder || (*view.tree)[*folder].scope != Scope::kImported ||
      access(path.c_str(), F_OK) == 0) {
    return std::nullopt;
  }
  return find_row(view, column::kFolder, *folder,
                  [&](Row row) { return view.snapshot->table().name(row) == name_of(path); });
}

}  // namespace

Subject read_example(const akin::Example& example, const View& view, Context& context) {
  const Snapshot& snapshot = *view.snapshot;
  if (!example.bytes && view.roots->imports == Imports::kHeld) {
    const std::string path = without_dots(example.path);
    if (const auto row = find_imported(view, path)) {
      return {path, snapshot.entry(*row)};
    }
  }

  const OpenExample file = open_example(example);
  std::optional<Row> known;
  if (!example.bytes) {
    known = find_row(view, column::kInodeKey, inode_key(file.stamp),
                     [&](Row row) { return snapshot.facts(row).stamp == file.stamp; });
  }
  std::optional<Content> content;
  if (!known && file.stamp.size >= kWorthALookUp && view.snapshot->rows() > 0) {
    content = run_job({Task::kDigest}, file, context).head.content;
    known = find_row(view, column::kContentKey, content_key(*content),
                     [&](Row row) { return snapshot.facts(row).content == *content; });
  }

  Subject subject{file.path, known ? snapshot.entry(*known) : Entry{}};
  subject.entry.facts.stamp = file.stamp;
  if (!known) {
    const Reading reading = run_job({content ? Task::kSign : Task::kDigestAndSign}, file, context);
    reading.fill(subject.entry);
    subject.entry.facts.content = content.value_or(reading.head.content);
    subject.entry.codes = view.model->encode(subject.entry.signature.appearance.descriptor);
  }
  return subject;
}

Original original_of(const akin::Example& example, const Facts& facts) {
  return {facts.content, facts.size, [&example, stamp = facts.stamp] {
            return example.bytes ? open_example(example).descriptor
                                 : open_unchanged(example.path, stamp);
          }};
}

akin::File file_of(std::string path, const Facts& facts) {
  return {std::move(path), facts.size.width, facts.size.height, facts.stamp.size,
          facts.stamp.modified};
}

akin::Preview handle(const akin::Thumbnail& request, Context& context) {
  if (request.side == 0 || request.side > kLargestThumbnail) {
    refuse(akin::ErrorCode::kBadRequest, "side must be from 1 to {}", kLargestThumbnail);
  }
  const Reading reading =
      run_job({Task::kThumbnail, request.side}, open_example(request.example), context);
  const auto jpeg = std::as_bytes(std::span(reading.body));
  return {{jpeg.begin(), jpeg.end()}, reading.head.size.width, reading.head.size.height};
}

}  // namespace akind
