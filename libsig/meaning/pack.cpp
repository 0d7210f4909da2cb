#include "libsig/meaning/pack.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <system_error>
#include <vector>

#include "libsig/meaning/pack_format.hpp"

namespace sig {
namespace {

void require_whole(bool is_whole) {
  if (!is_whole) {
    throw BadPack("the model's pack is cut short");
  }
}

void read_pack(int file, std::uint64_t offset, std::span<std::byte> bytes) {
  try {
    require_whole(read_at(file, offset, bytes, "cannot read the model's pack"));
  } catch (const std::system_error& error) {
    throw BadPack(error.what());
  }
}

void verify_section(int file, const PackHeader& header, SectionName name) {
  const Section& section = header.sections[name];
  std::vector<std::byte> piece;
  std::uint64_t checksum = 0;
  for (std::uint64_t done = 0; done < section.bytes; done += piece.size()) {
    piece.resize(std::min<std::uint64_t>(kChecksumPiece, section.bytes - done));
    read_pack(file, header.offset_of(name) + done, piece);
    checksum = pack_checksum(piece, checksum);
  }
  require_sound(checksum == section.checksum);
}

}  // namespace

bool read_at(int file, std::uint64_t offset, std::span<std::byte> bytes, const char* action) {
  while (!bytes.empty()) {
    const ssize_t count = pread(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count == 0) {
      return false;
    }
    if (count > 0) {
      bytes = bytes.subspan(count);
      offset += count;
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), action);
    }
  }
  return true;
}

void require_sound(bool is_sound) {
  if (!is_sound) {
    throw BadPack("the model's pack is damaged");
  }
}

std::uint64_t pack_checksum(Bytes bytes, std::uint64_t seed) {
  for (std::size_t at = 0; at < bytes.size(); at += kChecksumPiece) {
    seed = XXH3_64bits_withSeed(&bytes[at], std::min(kChecksumPiece, bytes.size() - at), seed);
  }
  return seed;
}

std::uint32_t token_row_checksum(Bytes row, std::uint32_t token) {
  return static_cast<std::uint32_t>(pack_checksum(row.subspan(sizeof(TokenRow::checksum)), token));
}

std::uint64_t PackHeader::offset_of(SectionName name) const {
  std::uint64_t offset = sizeof(PackHeader);
  for (const Section& section : std::span(sections).first(name)) {
    offset += section.bytes;
  }
  return offset;
}

std::uint64_t PackHeader::expected_checksum() const {
  return pack_checksum(std::as_bytes(std::span(this, 1)).first(offsetof(PackHeader, checksum)));
}

PackHeader read_pack_header(int file) {
  PackHeader header;
  read_pack(file, 0, std::as_writable_bytes(std::span(&header, 1)));
  require_sound(header.magic == PackHeader::kMagic);
  if (header.version != PackHeader::kVersion) {
    throw BadPack("the model's pack is from another version of akin");
  }
  require_sound(header.checksum == header.expected_checksum() && header.shape.is_supported());

  struct stat status {};
  require_sound(fstat(file, &status) == 0);
  const auto size = static_cast<std::uint64_t>(status.st_size);
  for (const Section& section : header.sections) {
    require_sound(section.bytes % kPackAlignment == 0);
    require_whole(section.bytes <= size);
  }
  require_whole(header.offset_of(kSections) <= size);
  require_sound(header.offset_of(kSections) == size);
  return header;
}

tl::expected<void, std::string> verify_pack_header(int file) try {
  read_pack_header(file);
  return {};
} catch (const BadPack& error) {
  return tl::make_unexpected(error.what());
}

tl::expected<void, std::string> verify_pack(int file) try {
  const PackHeader header = read_pack_header(file);
  for (const SectionName name : {kPictureTower, kTextTower, kVocabulary, kTokenTable}) {
    verify_section(file, header, name);
  }
  return {};
} catch (const BadPack& error) {
  return tl::make_unexpected(error.what());
}

}  // namespace sig
