#include "libsig/decode/inspect/heif_items.hpp"

namespace sig::inspection {
namespace {

/// Of extents, references and uses of properties together. A 200-megapixel grid has some thousands.
constexpr std::size_t kMostEntries = 1 << 18;

class ItemTables {
 public:
  ItemTables(Inspection& file, const Box& meta)
      : file_(file), parts_(children(meta.content + kBoxVersionBytes, meta.end)) {}

  HeifItems read() && {
    const std::string primary = content_of(box_named(parts_, "pitm"));
    Fields fields{primary};
    const std::uint64_t version = take_version(fields);
    result_.primary = fields.number(version == 0 ? 2 : 4);

    read_types();
    read_locations();
    read_references();
    read_properties();
    file_.info.set(Flag::kPartlyUnread, entries_ > kMostEntries);
    return std::move(result_);
  }

 private:
  static std::uint64_t take_version(Fields& fields) {
    return fields.number(kBoxVersionBytes) >> 24;
  }

  std::string content_of(const Box& box) { return file_.reader.bytes({box.content, box.end}); }
  bool has_room() { return ++entries_ <= kMostEntries; }

  std::vector<Box> children(std::uint64_t start, std::uint64_t end) {
    std::vector<Box> boxes = boxes_between(file_.reader.source(), start, end);
    file_.info.set(Flag::kPartlyUnread, boxes.size() == kMostBoxes);
    return boxes;
  }

  void read_types() {
    const Box list = box_named(parts_, "iinf");
    const std::size_t count_bytes = file_.reader.number(list.content, 1) == 0 ? 2 : 4;
    for (const Box& box : children(list.content + kBoxVersionBytes + count_bytes, list.end)) {
      const std::string content = content_of(box);
      Fields entry{content};
      const std::uint64_t header = entry.number(kBoxVersionBytes);
      HeifItem& item = result_.items[entry.number(header >> 24 < 3 ? 2 : 4)];
      item.is_hidden = (header & 1) != 0;

      // Its protection comes before its type, and its name after.
      entry.take(2);
      item.type = entry.take(4);
      entry.text();
      item.content_type = entry.text();
    }
  }

  void read_locations() {
    const std::string content = content_of(box_named(parts_, "iloc"));
    Fields table{content};
    const std::uint64_t version = take_version(table);
    const std::uint64_t sizes = table.number(2);
    const std::size_t item_bytes = version < 2 ? 2 : 4;
    const Box own_data = box_named(parts_, "idat");

    table.take(item_bytes);
    while (!table.rest.empty() && has_room()) {
      HeifItem& item = result_.items[table.number(item_bytes)];
      const bool is_in_meta = version > 0 && (table.number(2) & 15) == 1;
      table.take(2);
      const std::uint64_t base =
          table.number(sizes >> 4 & 15) + (is_in_meta ? own_data.content : 0);
      for (std::uint64_t count = table.number(2); count > 0 && has_room(); --count) {
        table.take(version > 0 ? sizes & 15 : 0);
        const std::uint64_t offset = base + table.number(sizes >> 12);
        const std::uint64_t length = table.number(sizes >> 8 & 15);
        const Range rest{offset, is_in_meta ? own_data.end : file_.reader.size()};
        item.extents.push_back(length == 0 ? rest : range_at(offset, length));
      }
    }
  }

  void read_references() {
    const Box list = box_named(parts_, "iref");
    const std::size_t item_bytes = file_.reader.number(list.content, 1) == 0 ? 2 : 4;
    for (const Box& box : children(list.content + kBoxVersionBytes, list.end)) {
      const std::string content = content_of(box);
      Fields reference{content};
      auto& targets =
          result_.items[reference.number(item_bytes)].references[std::string(box.name())];
      reference.take(2);
      while (!reference.rest.empty() && has_room()) {
        targets.push_back(reference.number(item_bytes));
      }
    }
  }

  void read_properties() {
    const Box outer = box_named(parts_, "iprp");
    const std::vector<Box> inner = children(outer.content, outer.end);
    const Box list = box_named(inner, "ipco");
    const std::vector<Box> properties = children(list.content, list.end);

    const std::string content = content_of(box_named(inner, "ipma"));
    Fields table{content};
    const std::uint64_t header = table.number(kBoxVersionBytes);
    const bool is_wide = (header & 1) != 0;
    table.take(4);
    while (!table.rest.empty() && has_room()) {
      HeifItem& item = result_.items[table.number(header >> 24 == 0 ? 2 : 4)];
      for (std::uint64_t count = table.number(1); count > 0 && has_room(); --count) {
        // Counted from 1, after a bit that says whether it is essential.
        const std::uint64_t place = is_wide ? table.number(2) & 0x7FFF : table.number(1) & 0x7F;
        if (place >= 1 && place <= properties.size()) {
          item.properties.push_back(properties[place - 1]);
        }
      }
    }
  }

  Inspection& file_;
  std::vector<Box> parts_;
  HeifItems result_;
  std::size_t entries_ = 0;
};

}  // namespace

HeifItems read_heif_items(Inspection& file, const Box& meta) {
  return ItemTables(file, meta).read();
}

}  // namespace sig::inspection
