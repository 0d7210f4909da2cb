#include "daemon/index/batch.hpp"

namespace akind {
namespace {

/// Adds to the last write if it is next to that, as `writes[last]` tells for the column.
void add_write(std::vector<Batch::Write>& writes, std::size_t& last, std::size_t column,
               std::size_t row, std::string_view cell) {
  const std::uint64_t offset = row * cell.size();
  if (last >= writes.size() || writes[last].offset + writes[last].bytes.size() != offset) {
    last = writes.size();
    writes.push_back({column, offset, {}});
  }
  writes[last].bytes += cell;
}

}  // namespace

FileRow Batch::add(FileEntry file) {
  const FileRow row = first_file_ + files_.size();
  file.name = texts_.emplace_back(file.name);
  file.reason = file.reason.empty() ? std::string_view() : texts_.emplace_back(file.reason);
  files_.push_back(file);

  if (file.picture == kNoRow || file.fault != Fault::kNone) {
    changes_.skipped.push_back(row);
  }
  if (file.picture == kNoRow) {
    return row;
  }
  if (file.picture >= first_picture_ &&
      pictures_[file.picture - first_picture_].first_file == kNoRow) {
    pictures_[file.picture - first_picture_].first_file = row;
  } else {
    changes_.twins.push_back(row);
  }
  return row;
}

PictureRow Batch::add(const Content& content, const Values& values) {
  const PictureRow row = first_picture_ + pictures_.size();
  pictures_.push_back({content});
  for (AttributeId id = 0; id < kMostAttributes; ++id) {
    if (values.has(id)) {
      fill(row, id, {content, values.all[id]});
    }
  }
  return row;
}

std::size_t Batch::size(AttributeSet ignored) const {
  std::size_t most = std::max(files_.size(), pictures_.size());
  for (AttributeId id = 0; id < cells_.size(); ++id) {
    most = std::max(most, ignored[id] ? 0 : cells_[id].size());
  }
  return most;
}

std::pair<Changes, std::vector<Batch::Write>> Batch::lay_out(const Schema& schema,
                                                             std::uint64_t text_bytes) const {
  Changes changes = changes_;
  std::vector<Write> writes;
  lay_out_rows(text_bytes, writes);

  std::vector<std::size_t> last(schema.columns().size(), SIZE_MAX);
  for (AttributeId id = 0; id < schema.attributes().size(); ++id) {
    const AttributeSpec& attribute = schema.attributes()[id];
    for (const auto& [picture, cell] : cells_[id]) {
      const auto revision = cell.value.is_outdated ? Fill::kOutdated : attribute.revision;
      add_fill(changes.fills, schema.key(id), revision, picture);

      std::uint64_t sum = cell.content[0];
      std::size_t column = schema.first_column(id);
      for (ByteReader parts(cell.value.bytes); column < schema.checksum_column(id); ++column) {
        const std::string_view part = parts.take(schema.columns()[column].width);
        sum = checksum(part, sum);
        add_write(writes, last[column], column, picture, part);
      }
      add_write(writes, last[column], column, picture, bytes_of(static_cast<std::uint32_t>(sum)));
    }
  }
  return {std::move(changes), std::move(writes)};
}

void Batch::lay_out_rows(std::uint64_t text_bytes, std::vector<Write>& writes) const {
  std::vector<std::size_t> last(column::kFixed, SIZE_MAX);
  const auto put = [&]<typename Type>(Column<Type> column, std::size_t row, const Type& cell) {
    add_write(writes, last[column.id], column.id, row, bytes_of(cell));
  };

  std::string text;
  for (FileRow row = first_file_; const FileEntry& file : files_) {
    if (text_bytes + text.size() > UINT32_MAX) {
      throw std::length_error("the index has more than 4 GB of file names");
    }
    put(column::kFile, row, record_of(file, text_bytes + text.size()));
    put(column::kFolder, row, file.folder);
    put(column::kInodeKey, row, inode_key(file.stamp));
    put(column::kPictureOfFile, row++, file.picture);
    text += file.name;
    text += file.reason;
  }
  writes.push_back({column::kText.id, text_bytes, std::move(text)});

  for (PictureRow row = first_picture_; PictureRecord picture : pictures_) {
    picture.checksum = checksum_of(picture);
    put(column::kPicture, row, picture);
    put(column::kContentKey, row++, content_key(picture.content));
  }
}

}  // namespace akind
