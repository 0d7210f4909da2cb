#include "daemon/ingest/sniffing.hpp"

#include <fcntl.h>
#include <strings.h>

#include <algorithm>
#include <array>

#include "libsig/decode/format.hpp"

namespace akind {
namespace {

constexpr std::array<std::string_view, 15> kDevelopedSuffixes{
    "jpg",  "jpeg", "jpe",  "jfif", "png", "gif",  "webp", "tif",
    "tiff", "bmp",  "heic", "heif", "hif", "avif", "jxl",
};
constexpr std::array<std::string_view, 10> kRawSuffixes{
    "dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "pef", "srw",
};

bool has_suffix(std::string_view name, std::span<const std::string_view> suffixes) {
  const std::size_t dot = name.rfind('.');
  const std::string_view suffix = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  return std::ranges::any_of(suffixes, [&](std::string_view known) {
    return known.size() == suffix.size() &&
           strncasecmp(known.data(), suffix.data(), suffix.size()) == 0;
  });
}

}  // namespace

bool has_picture_suffix(std::string_view name) {
  return has_suffix(name, kDevelopedSuffixes) || has_raw_suffix(name);
}

bool has_raw_suffix(std::string_view name) {
  return has_suffix(name, kRawSuffixes);
}

FileDescriptor open_quietly(int at, const char* name) {
  const int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const int number = openat(at, name, flags | O_NOATIME);
  // Only a file's owner may ask for O_NOATIME.
  return FileDescriptor(number < 0 && errno == EPERM ? openat(at, name, flags) : number);
}

FileType sniff(const FileDescriptor& file) {
  std::array<std::byte, sig::kSniffBytes> start{};
  const ssize_t length = file ? pread(file.get(), start.data(), start.size(), 0) : -1;
  if (length < 0) {
    return FileType::kUnreadable;
  }
  const bool is_picture = sig::sniff(std::span(start).first(length)) != sig::Format::kNone;
  return is_picture ? FileType::kPicture : FileType::kOther;
}

}  // namespace akind
