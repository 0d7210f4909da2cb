#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "libsig/meaning/network/inputs.hpp"
#include "libsig/meaning/network/mapped_pack.hpp"
#include "libsig/meaning/pack_writer.hpp"
#include "libsig/meaning/packer.hpp"
#include "libsig/meaning/safetensors.hpp"

namespace {

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {}) {
    if (write(descriptor, contents.data(), contents.size()) != std::ssize(contents)) {
      std::abort();
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor); }

  const int descriptor = memfd_create("fuzz", MFD_CLOEXEC);
};

template <typename Refusal>
void may_refuse(const auto& work) {
  try {
    work();
  } catch (const Refusal&) {
    return;
  }
}

void as_safetensors_header(std::string_view input) {
  const std::uint64_t length = input.size();
  const MemoryFile file(std::string(reinterpret_cast<const char*>(&length), sizeof length) +
                        std::string(input));
  if (sig::write_pack(file.descriptor, file.descriptor, MemoryFile().descriptor)) {
    // There is no room for weights in it.
    std::abort();
  }
}

void as_tokenizer(std::string_view input) {
  constexpr std::size_t kMostPieces = 8;
  may_refuse<sig::BadModelFile>([&] {
    const auto table = sig::Vocabulary::table_from(input, input.size() % kMostPieces);
    sig::Vocabulary(table).encode(sig::canonical_text(input));
  });
}

void read_pack(int file, std::string_view text) {
  static_cast<void>(sig::verify_pack(file));
  may_refuse<sig::BadPack>([&] {
    const sig::MappedPack pack(file);
    may_refuse<sig::BadPack>([&] { pack.picture_tower(); });
    may_refuse<sig::BadPack>([&] { pack.text_tower(); });
    for (const std::uint32_t token : pack.vocabulary().encode(sig::canonical_text(text))) {
      pack.token_embedding(token);
    }
  });
}

/// The input is a shape and then every section, with checksums that fit.
void as_contents_of_pack(std::string_view input) {
  sig::PackHeader header;
  if (input.size() < sizeof header.shape) {
    return;
  }
  std::memcpy(&header.shape, input.data(), sizeof header.shape);

  const MemoryFile file;
  sig::PackWriter writer(file.descriptor);
  for (sig::Section& section : header.sections) {
    writer.append(std::as_bytes(std::span(input.substr(sizeof header.shape))));
    section = writer.end_section();
  }
  writer.finish(header);
  read_pack(file.descriptor, input);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  as_safetensors_header(input);
  as_tokenizer(input);
  read_pack(MemoryFile(input).descriptor, input);
  as_contents_of_pack(input);
  return 0;
}
