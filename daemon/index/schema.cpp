#include "daemon/index/schema.hpp"

#include <algorithm>

namespace akind {

Schema::Schema(const Attributes& attributes, std::shared_ptr<const sig::Model> model)
    : attributes_(&attributes),
      model_(std::move(model)),
      columns_{{"text", 1},
               {"journal", 1},
               {"file", sizeof(FileRecord)},
               {"folder", sizeof(FolderId)},
               {"inode-key", sizeof(std::uint32_t)},
               {"picture-of-file", sizeof(PictureRow)},
               {"picture", sizeof(PictureRecord)},
               {"content-key", sizeof(std::uint32_t)}} {
  for (const AttributeSpec& attribute : attributes) {
    const std::uint64_t version =
        attribute.version + (attribute.derive != nullptr ? model_->id() : 0);
    derived_.set(keys_.size(), attribute.derive != nullptr);
    deferred_.set(keys_.size(), attribute.is_deferred);
    of_network_.set(keys_.size(), attribute.derive != nullptr ? of_network_[attribute.derived_from]
                                                              : attribute.input == Input::kNetwork);
    first_columns_.push_back(columns_.size());
    keys_.push_back(checksum(attribute.name, version));
    for (const ColumnSpec& part : attribute.columns) {
      columns_.push_back({part.name, part.width, version});
    }
    columns_.push_back({attribute.name + ".sum", sizeof(std::uint32_t), version});
  }
  first_columns_.push_back(columns_.size());
}

std::optional<AttributeId> Schema::with_key(std::uint32_t key) const {
  const auto found = std::ranges::find(keys_, key);
  return found == keys_.end() ? std::nullopt : std::optional<AttributeId>(found - keys_.begin());
}

Header Schema::conform(Header stored) const {
  std::vector<StoredColumn> columns = columns_;
  // Takes all of the columns from `first` up to `end`, or none.
  const auto take = [&](std::size_t first, std::size_t end, std::size_t rows) {
    const auto wanted = std::span(columns).subspan(first, end - first);
    const bool all_fit = std::ranges::all_of(wanted, [&](const StoredColumn& column) {
      const StoredColumn* found = stored.find(column.name);
      return found != nullptr && found->width == column.width && found->version == column.version &&
             (rows == SIZE_MAX || found->used == rows * column.width);
    });
    if (all_fit) {
      std::ranges::transform(wanted, wanted.begin(),
                             [&](const StoredColumn& column) { return *stored.find(column.name); });
    }
    return all_fit;
  };

  const std::size_t files = stored.rows_of(columns[column::kFile.id].name);
  const std::size_t pictures = stored.rows_of(columns[column::kPicture.id].name);
  if (!take(0, column::kFile.id, SIZE_MAX) || !take(column::kFile.id, column::kPicture.id, files) ||
      !take(column::kPicture.id, column::kFixed, pictures)) {
    throw DamagedIndex("its columns do not fit together");
  }
  for (AttributeId id = 0; id < attributes_->size(); ++id) {
    take(first_column(id), first_column(id + 1), pictures);
  }
  stored.columns = std::move(columns);
  return stored;
}

void Schema::derive(Values& values) const {
  for (AttributeId id = 0; id < attributes_->size(); ++id) {
    if (const AttributeSpec& attribute = (*attributes_)[id]; attribute.derive != nullptr) {
      const bool has_source = values.has(attribute.derived_from);
      values.all[id] = {has_source ? attribute.derive(values, *model_) : ""};
    }
  }
}

}  // namespace akind
