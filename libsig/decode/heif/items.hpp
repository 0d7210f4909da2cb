#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "libsig/decode/heif/box.hpp"
#include "libsig/decode/source.hpp"

namespace sig {

using ItemId = std::uint32_t;

/// One thing in a HEIC or AVIF file: a coded picture, a grid of those, a block of metadata.
struct Item {
  ItemId id = 0;
  /// "hvc1", "av01", "grid" and so on. Empty if the file has no such item.
  std::string kind;
  /// In the file's order, which is the one that turns and crops apply in.
  std::vector<Box> properties;

  Box property(std::string_view name) const { return first_of(properties, name); }
};

/// The table of contents of a HEIC or AVIF file (ISO/IEC 23008-12). It must outlive its items.
/// What is damaged in it counts as absent.
class Items {
 public:
  explicit Items(Source& file);
  Items(const Items&) = delete;
  Items& operator=(const Items&) = delete;

  ItemId primary() const { return primary_; }
  Item item(ItemId id) const;

  /// The items that `from` refers to as a `kind`, in order; and those that so refer to `to`.
  std::vector<ItemId> targets(std::string_view kind, ItemId from) const;
  std::vector<ItemId> referrers(std::string_view kind, ItemId to) const;

  /// Empty unless all of it is in the file.
  std::vector<std::uint8_t> data(ItemId id) const;

 private:
  struct Entry {
    std::string kind;
    std::vector<std::uint16_t> properties;

    /// The list of its data's pieces, and what their offsets count from.
    Box pieces;
    std::uint64_t base = 0;
  };

  struct Reference {
    std::string kind;
    ItemId from = 0;
    std::vector<ItemId> to;
  };

  Items(Source& file, const Box& meta);
  void read_kinds(Box list);
  void read_places(Box list, std::uint64_t inner_data);
  void read_links(Box list);
  void read_references(Box list);

  Source& file_;
  std::vector<std::uint8_t> table_bytes_;
  Source table_;

  ItemId primary_ = 0;
  std::map<ItemId, Entry> entries_;
  std::vector<Box> properties_;
  std::vector<Reference> references_;

  /// How many bytes each of a piece's three numbers has.
  std::size_t index_bytes_ = 0;
  std::size_t offset_bytes_ = 0;
  std::size_t length_bytes_ = 0;
};

}  // namespace sig
