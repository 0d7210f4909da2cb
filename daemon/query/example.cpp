#include "daemon/query/example.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"
#include "daemon/query/raster.hpp"
#include "daemon/query/stored_thumbnail.hpp"
#include "daemon/refusal.hpp"
#include "daemon/workers/job_queue.hpp"
#include "libsig/decode/limits.hpp"

namespace akind {
namespace {

constexpr std::uint32_t kLargestThumbnail = 2048;

struct OpenExample {
  std::string path;
  FileDescriptor descriptor;
  Stamp stamp;

  std::string_view label() const { return path == "-" ? "the data given" : std::string_view(path); }
};

OpenExample open_bytes(std::string_view bytes) {
  FileDescriptor memory(checked(memfd_create("example", MFD_CLOEXEC), "hold the picture"));
  Disk::real().write_all(memory.get(), bytes, 0);
  return {"-", std::move(memory), {.size = bytes.size()}};
}

OpenExample open_example(const akin::Example& example) {
  if (example.bytes) {
    return open_bytes(bytes_of_all(*example.bytes));
  }
  if (example.pixels) {
    return open_bytes(as_png(*example.pixels));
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
  return {as_listed(std::filesystem::read_symlink(handle.link())), std::move(file), status->stamp};
}

template <typename Typed>
typename Typed::Result run_or_refuse(const Typed& job, const OpenExample& file, Pool& pool) {
  Outcome<Typed> outcome = sniff(file.descriptor) == FileType::kOther
                               ? tl::unexpected(Failure{Fault::kNotAPicture, ""})
                               : run_job(pool, Priority::kInteractive, job, file.descriptor);
  if (outcome) {
    return std::move(*outcome);
  }
  const auto& [fault, reason] = outcome.error();
  if (fault == Fault::kNotAPicture) {
    refuse(
        akin::ErrorCode::kNotAPicture,
        "{} is {}; give a JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, GIF, TIFF, BMP or camera RAW file",
        file.label(), file.stamp.size == 0 ? "empty" : "not a picture");
  }
  refuse(fault == Fault::kTooLarge ? akin::ErrorCode::kTooLarge : akin::ErrorCode::kUnreadable,
         "{} {}", file.label(), reason);
}

std::optional<FileRow> row_of(const OpenExample& file, const Snapshot& snapshot) {
  // The path must agree too: some file systems deal their inode numbers out anew at each mount.
  const auto is_it = [&](FileRow row) {
    return snapshot.searchable().contains(row) &&
           snapshot.unverified_file(row).stamp == file.stamp && snapshot.path(row) == file.path;
  };
  return file.stamp.inode != 0 ? snapshot.find_file(file.stamp, is_it) : std::nullopt;
}

/// Whether the request names a content that its example lacks. A file that the index has at that
/// path alone is shown as it is now.
bool is_other_file(const akin::Thumbnail& request, const View& view, Pool& pool) {
  if (request.content.empty()) {
    return false;
  }
  const std::string path = without_dots("/" / request.example.path);
  const std::optional<FolderId> folder = view.tree()->find(parent_of(path));
  const bool is_here = folder && (*view.tree())[*folder].is_searchable();
  const bool is_offline = view.find_offline(path).has_value();
  const bool is_imported = view.find_imported(path).has_value();
  if (is_offline && !is_here) {
    // Without opening it, as that hangs on a dead share.
    return true;
  }
  if (is_here && !is_offline && !is_imported) {
    return false;
  }

  const Snapshot& snapshot = view.snapshot();
  try {
    const OpenExample file = open_example(request.example);
    const std::optional<FileRow> row = row_of(file, snapshot);
    return content_from(request.content) != (row ? snapshot.content(snapshot.file(*row).picture)
                                                 : run_or_refuse(job::Digest{}, file, pool));
  } catch (const akin::Error&) {
    return true;
  }
}

Signature signature_of(const OpenExample& file, const Snapshot& snapshot, Pool& pool) {
  if (const auto row = row_of(file, snapshot)) {
    return {snapshot, snapshot.file(*row).picture};
  }

  const Content content = run_or_refuse(job::Digest{}, file, pool);
  const std::optional<PictureRow> known = snapshot.find_picture(content);
  if (known && snapshot.has_signature(*known) && snapshot.info(*known).is_known()) {
    return {snapshot, *known};
  }
  const Schema& schema = snapshot.schema();
  Values values = run_or_refuse(job::Read(schema.attributes(), ~schema.deferred()), file, pool);
  schema.derive(values);
  Signature signature(content, values);
  signature.picture = known;
  return signature;
}

Example example_of(NamedFile file, const Signature& signature, const akin::Example& given) {
  const auto open_again = [&given, stamp = file.stamp] {
    return given.is_in_memory() ? open_example(given).descriptor
                                : open_unchanged(given.path, stamp);
  };
  return {std::move(file), signature, {signature.content, signature.encoding.size, open_again}};
}

akin::Preview cut_out(const akin::Thumbnail& request, const akin::Region& region, Pool& pool) {
  if (request.side == 0 || std::uint64_t{region.width} * region.height > akin::kMaxRegionPixels) {
    refuse(akin::ErrorCode::kBadRequest, "side must be at least 1, and region at most {} pixels",
           akin::kMaxRegionPixels);
  }
  const job::Cutout job{std::min(request.side, sig::kMaxSidePixels),
                        region.left,
                        region.top,
                        {region.width, region.height}};
  const auto [sizes, rgb] = run_or_refuse(job, open_example(request.example), pool);
  const auto bytes = std::as_bytes(std::span(rgb));
  return {.jpeg = {},
          .width = sizes.full.width,
          .height = sizes.full.height,
          .pixels = akin::Pixels{{region.left, region.top, sizes.cut.width, sizes.cut.height},
                                 sizes.scaled.width,
                                 sizes.scaled.height,
                                 {bytes.begin(), bytes.end()}}};
}

}  // namespace

Example read_example(const akin::Example& given, const View& view, Pool& pool) {
  const Snapshot& snapshot = view.snapshot();

  // An imported file may be an example though it is on another machine.
  if (!given.is_in_memory() && access(given.path.c_str(), F_OK) != 0) {
    const std::string path = without_dots(given.path);
    if (const auto row = view.find_imported(path)) {
      const FileEntry file = snapshot.file(*row);
      return example_of({path, file.stamp}, {snapshot, file.picture}, given);
    }
  }
  const OpenExample file = open_example(given);
  return example_of({file.path, file.stamp}, signature_of(file, snapshot, pool), given);
}

akin::Preview make_preview(const akin::Thumbnail& request, const View& view, Pool& pool) {
  const bool is_other = is_other_file(request, view, pool);
  if (request.region && is_other) {
    refuse(akin::ErrorCode::kNotFound, "{} is not here, or is another picture now",
           request.example.path.string());
  }
  if (request.region) {
    return cut_out(request, *request.region, pool);
  }
  if (request.side == 0 || request.side > kLargestThumbnail) {
    refuse(akin::ErrorCode::kBadRequest, "side must be from 1 to {}", kLargestThumbnail);
  }
  const bool is_at_hand = !request.content.empty() && !is_other;
  if (auto stored = is_at_hand ? std::nullopt : stored_thumbnail(request, view)) {
    return std::move(*stored);
  }
  const auto [size, jpeg] =
      run_or_refuse(job::Preview{request.side}, open_example(request.example), pool);
  const auto bytes = std::as_bytes(std::span(jpeg));
  return {{bytes.begin(), bytes.end()}, size.width, size.height};
}

}  // namespace akind
