#include "libsig/meaning/network/mapped_pack.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

namespace sig {
namespace {

/// Hands out a section's arrays in turn.
class SectionReader final : public WeightSource {
 public:
  explicit SectionReader(Bytes section) : rest_(section) {}

  std::span<const float> floats(const std::string& /*name*/, std::size_t count) override {
    return take<float>(count);
  }

  std::span<const float> panels(const std::string& /*name*/, std::size_t rows,
                                std::size_t columns) override {
    return take<float>(rows * columns);
  }

  Linear linear(const LinearName& /*name*/, std::size_t outputs, std::size_t inputs) override {
    return {take<std::uint8_t>(outputs * inputs), take<float>(outputs), take<float>(outputs)};
  }

 private:
  template <typename Value>
  std::span<const Value> take(std::size_t count) {
    const std::size_t bytes = count * sizeof(Value);
    const std::size_t padded = bytes + -bytes % kPackAlignment;
    require_sound(padded <= rest_.size());
    const auto* values = reinterpret_cast<const Value*>(rest_.data());
    rest_ = rest_.subspan(padded);
    return {values, count};
  }

  Bytes rest_;
};

/// Gives advice on the pages that `bytes` lie in. It may go unheeded.
void advise(Bytes bytes, int advice) {
  const std::size_t before = reinterpret_cast<std::uintptr_t>(bytes.data()) % getpagesize();
  madvise(const_cast<std::byte*>(bytes.data()) - before, before + bytes.size(), advice);
}

}  // namespace

MappedPack::MappedPack(int file) : header_(read_pack_header(file)) {
  // A private mapping that is never written is the page cache itself, and the sandbox allows it.
  const std::size_t size = header_.offset_of(kSections);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map the model's pack");
  }
  mapping_ = {static_cast<std::byte*>(start), size};
  advise(section(kTokenTable), MADV_RANDOM);
}

MappedPack::~MappedPack() {
  munmap(mapping_.data(), mapping_.size());
}

PictureWeights MappedPack::picture_tower() const {
  SectionReader reader(checked_section(kPictureTower));
  return picture_weights(reader, shape());
}

TextWeights MappedPack::text_tower() const {
  SectionReader reader(checked_section(kTextTower));
  return text_weights(reader, shape());
}

Vocabulary MappedPack::vocabulary() const {
  return Vocabulary(checked_section(kVocabulary));
}

std::vector<float> MappedPack::token_embedding(std::uint32_t token) const {
  const Bytes table = section(kTokenTable);
  const std::size_t row_bytes = sizeof(TokenRow) + shape().width;
  require_sound(token < table.size() / row_bytes);
  const Bytes row = table.subspan(token * row_bytes, row_bytes);

  TokenRow head;
  std::memcpy(&head, row.data(), sizeof head);
  require_sound(head.checksum == token_row_checksum(row, token));

  std::vector<float> values;
  for (const std::byte level : row.subspan(sizeof head)) {
    values.push_back(head.scale * static_cast<float>(static_cast<std::int8_t>(level)));
  }
  return values;
}

Bytes MappedPack::section(SectionName name) const {
  return mapping_.subspan(header_.offset_of(name), header_.sections[name].bytes);
}

Bytes MappedPack::checked_section(SectionName name) const {
  const Bytes bytes = section(name);
  advise(bytes, MADV_POPULATE_READ);
  require_sound(pack_checksum(bytes) == header_.sections[name].checksum);
  return bytes;
}

}  // namespace sig
