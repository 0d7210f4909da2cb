#include "daemon/index/imports.hpp"

namespace akind {
namespace {

// About 4 MB, which is what one damaged byte would cost if the index were lost too.
constexpr std::size_t kFilesPerEntry = 1024;

/// In place of a count of values.
constexpr std::uint64_t kForgotten = ~std::uint64_t{0};

/// Followed by the path, and then by each value.
struct FileStart {
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  Content content{};
  std::uint64_t values = 0;
};

struct ValueStart {
  std::uint32_t attribute = 0;
  std::uint32_t revision = 0;
};

}  // namespace

std::string encode_imports(std::span<const ImportedFile> files, const Schema& schema) {
  std::string entry;
  for (const ImportedFile& file : files) {
    FileStart start{file.size, file.modified, file.content, file.is_forgotten ? kForgotten : 0};
    std::string values;
    for (AttributeId id = 0; id < schema.attributes().size(); ++id) {
      const AttributeSpec& attribute = schema.attributes()[id];
      const Values::Value& value = file.values.all[id];
      if (attribute.read != nullptr && !value.bytes.empty()) {
        ++start.values;
        values += bytes_of(
            ValueStart{schema.key(id), value.is_outdated ? Fill::kOutdated : attribute.revision});
        append_counted(values, value.bytes);
      }
    }
    entry += bytes_of(start);
    append_counted(entry, file.path);
    entry += values;
  }
  return entry;
}

std::vector<ImportedFile> decode_imports(std::string_view entry, const Schema& schema) {
  std::vector<ImportedFile> files;
  for (ByteReader rest(entry); !rest.rest().empty();) {
    auto start = rest.take<FileStart>();
    ImportedFile file{
        std::string(rest.take_counted()), start.size, start.modified, start.content, {}};
    file.is_forgotten = start.values == kForgotten;
    for (; start.values > 0 && !file.is_forgotten && !rest.has_failed(); --start.values) {
      const auto [key, revision] = rest.take<ValueStart>();
      const std::string_view bytes = rest.take_counted();
      if (const auto id = schema.with_key(key);
          id && bytes.size() == schema.attributes()[*id].width()) {
        file.values.all[*id] = {std::string(bytes), revision != schema.attributes()[*id].revision};
      }
    }
    if (!rest.has_failed() && file.path.starts_with('/')) {
      files.push_back(std::move(file));
    }
  }
  return files;
}

void rewrite_imports(Log& log, const Snapshot& snapshot, std::span<const FileRow> files,
                     const DamagedRows& damage, const std::function<void()>& on_progress) {
  log.replace([&] {
    on_progress();
    std::vector<ImportedFile> some;
    for (; !files.empty() && some.size() < kFilesPerEntry; files = files.subspan(1)) {
      const FileEntry file = snapshot.unverified_file(files.front());
      if (top_of(*snapshot.folders(), file.folder) == kTopOfImports && file.picture != kNoRow) {
        some.push_back({snapshot.path(files.front()), file.stamp.size, file.stamp.modified,
                        snapshot.content(file.picture), damage.rest_of(snapshot, file.picture)});
      }
    }
    return encode_imports(some, snapshot.schema());
  });
}

}  // namespace akind
