#include "daemon/index/pack.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>

#include "libsig/meaning/pack.hpp"

namespace akind {

OpenedPack open_pack(const std::filesystem::path& path) {
  FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && errno == ENOENT) {
    return nullptr;
  }
  if (!file) {
    return tl::unexpected(
        pack_problem(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno))));
  }
  if (const auto sound = sig::verify_pack_header(file.get()); !sound) {
    return tl::unexpected(pack_problem(sound.error()));
  }
  return std::make_shared<const Pack>(Pack{std::move(file)});
}

std::string pack_problem(std::string_view clause) {
  return fmt::format("meaning does not work, as {}; 'akin meaning on' repairs it", clause);
}

}  // namespace akind
