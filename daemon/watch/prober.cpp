#include "daemon/watch/prober.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <array>
#include <thread>

#include "daemon/descriptor.hpp"

namespace akind {

std::uint64_t identity_of(std::string_view path, const Stamp& stamp, const Volume& volume) {
  const std::array<std::uint64_t, 2> inode{stamp.inode, static_cast<std::uint64_t>(stamp.born)};
  return volume.stable_inodes ? XXH3_64bits_withSeed(inode.data(), sizeof inode, volume.type)
                              : XXH3_64bits_withSeed(path.data(), path.size(), volume.type);
}

std::optional<std::uint64_t> Prober::identity_at(const std::string& path,
                                                 std::chrono::milliseconds patience) {
  // An answer that came late says only that the file system is back.
  const auto earlier = unanswered_.find(path);
  if (earlier == unanswered_.end() ||
      earlier->second.answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    std::packaged_task<std::uint64_t()> ask([path] {
      const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      const auto status = folder ? status_of(folder.get()) : std::nullopt;
      return status ? identity_of(path, status->stamp, volume_of(folder.get())) : 0;
    });
    unanswered_[path] = {std::chrono::steady_clock::now(), ask.get_future()};
    std::thread(std::move(ask)).detach();
  }

  Question& question = unanswered_.at(path);
  if (question.answer.wait_until(question.asked + patience) != std::future_status::ready) {
    return std::nullopt;
  }
  return unanswered_.extract(path).mapped().answer.get();
}

}  // namespace akind
