#include "libsig/meaning/pack_writer.hpp"

#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace sig {

void PackWriter::append(Bytes bytes) {
  while (!bytes.empty()) {
    const Bytes part = bytes.first(std::min(bytes.size(), kChecksumPiece - pending_.size()));
    pending_.insert(pending_.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
    if (pending_.size() == kChecksumPiece) {
      flush();
    }
  }
}

void PackWriter::align() {
  static constexpr std::array<std::byte, kPackAlignment> kZeros{};
  append(std::span(kZeros).first(-pending_.size() % kPackAlignment));
}

Section PackWriter::end_section() {
  align();
  flush();
  return std::exchange(section_, {});
}

void PackWriter::finish(PackHeader header) {
  header.checksum = header.expected_checksum();
  write_at(0, std::as_bytes(std::span(&header, 1)));
}

void PackWriter::flush() {
  write_at(offset_, pending_);
  offset_ += pending_.size();
  section_.bytes += pending_.size();
  section_.checksum = pack_checksum(pending_, section_.checksum);
  pending_.clear();
}

void PackWriter::write_at(std::uint64_t offset, Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count >= 0) {
      bytes = bytes.subspan(count);
      offset += count;
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot write the model's pack");
    }
  }
}

}  // namespace sig
