#include "client/meaning/sources.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sys/stat.h>

#include <memory>

#include "client/lib/system_failure.hpp"
#include "client/meaning/hub.hpp"
#include "client/text/phrases.hpp"

namespace akin::setup {
namespace {

/// Few reads, and blocks that stay in the cache.
constexpr std::size_t kHashedBlock = 256 << 10;

/// How the stand-in starts that Git leaves for a large file when it lacks its LFS extension.
constexpr std::string_view kLfsPointer = "version https://git-lfs";

bool is_lfs_pointer(const FileDescriptor& file) {
  std::string start(kLfsPointer.size(), '\0');
  return pread(file.get(), start.data(), start.size(), 0) > 0 && start == kLfsPointer;
}

}  // namespace

Source Source::download(const PublishedFile& file, const Path& downloads) {
  // Named by its hash, so that the start of another release's file is never continued.
  const Path path = downloads / file.sha256;
  std::error_code absent;
  const std::uint64_t size = std::filesystem::file_size(path, absent);
  const std::uint64_t stored = size <= file.size ? size : 0;
  return {file, stored > 0 ? Origin::kEarlierDownload : Origin::kDownload, path, stored};
}

FileDescriptor Source::open() const {
  // A pipe must not block.
  FileDescriptor opened(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat facts {};
  if (!opened || fstat(opened.get(), &facts) != 0) {
    throw system_failure("read " + path.native());
  }

  const auto size = static_cast<std::uint64_t>(facts.st_size);
  if (S_ISREG(facts.st_mode) && size == file.size) {
    return opened;
  }
  const std::string fault =
      !S_ISREG(facts.st_mode) ? "is not a file"
      : is_lfs_pointer(opened)
          ? "is only a Git LFS pointer; 'git lfs pull' fetches the file"
          : fmt::format("is {}: it has {}, and the publisher's has {}",
                        size < file.size ? "cut short, or another file" : "another file",
                        count_phrase(size, "byte"), number_phrase(file.size));
  throw Error(ErrorCode::kUnreadable, path.native() + " " + fault);
}

bool Source::is_genuine(const FileDescriptor& opened) const {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free);
  if (!state || EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr) != 1) {
    throw Error(ErrorCode::kFailed, "cannot check the model: OpenSSL offers no SHA-256");
  }

  std::vector<char> block(kHashedBlock);
  off_t position = 0;
  while (const ssize_t length =
             TEMP_FAILURE_RETRY(pread(opened.get(), block.data(), block.size(), position))) {
    if (length < 0) {
      throw system_failure("read " + path.native());
    }
    EVP_DigestUpdate(state.get(), block.data(), length);
    position += length;
  }

  std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
  EVP_DigestFinal_ex(state.get(), sum.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(sum, "")) == file.sha256;
}

std::vector<Source> find_sources(const PublishedModel& model, const std::optional<Path>& from,
                                 const Path& downloads) {
  std::vector<Source> sources;
  for (const PublishedFile& file : model.files) {
    if (from) {
      sources.push_back({file, Source::Origin::kFolder, *from / file.name});
      sources.back().open();
    } else if (const auto cached = find_cached(model, file)) {
      sources.push_back({file, Source::Origin::kCache, *cached});
    } else {
      sources.push_back(Source::download(file, downloads));
    }
  }
  return sources;
}

}  // namespace akin::setup
