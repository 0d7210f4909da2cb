#include "daemon/watch/prober.hpp"

#include <xxhash.h>

#include <array>
#include <memory>
#include <utility>

#include "daemon/watch/detached.hpp"

namespace akind {

std::uint64_t identity_of(std::string_view path, const Stamp& stamp, const Volume& volume) {
  const std::array<std::uint64_t, 2> inode{stamp.inode, static_cast<std::uint64_t>(stamp.born)};
  return volume.stable_inodes
             ? XXH3_64bits_withSeed(inode.data(), sizeof inode, volume.type)
             : XXH3_64bits_withSeed(path.data(), path.size(), volume.type + volume.serial);
}

std::optional<std::uint64_t> Prober::identity_at(const std::string& path,
                                                 std::chrono::milliseconds patience) {
  // An answer that came late says only that the file system is back.
  const auto earlier = unanswered_.find(path);
  if (earlier == unanswered_.end() ||
      earlier->second.answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    std::packaged_task<std::uint64_t()> ask([path] {
      const OpenFolder folder(path, true);
      return folder.status ? identity_of(path, folder.status->stamp, folder.volume) : 0;
    });
    Question question{std::chrono::steady_clock::now(), ask.get_future()};
    start_detached(std::move(ask));
    unanswered_[path] = std::move(question);
  }

  Question& question = unanswered_.at(path);
  if (question.answer.wait_until(question.asked + patience) != std::future_status::ready) {
    return std::nullopt;
  }
  return unanswered_.extract(path).mapped().answer.get();
}

OpenFolder Prober::open_and_list(const std::string& path, bool is_root,
                                 const Exclusions& exclusions, std::chrono::milliseconds patience) {
  std::erase_if(unlisted_, [](const auto& late) {
    return late.second.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (unlisted_.contains(path)) {
    return OpenFolder(ETIMEDOUT);
  }

  // The thread has its own copy of all that it uses, since it may be left behind.
  const auto pulse = std::make_shared<Pulse>();
  std::packaged_task<OpenFolder()> look([path, is_root, exclusions, pulse] {
    OpenFolder folder(path, is_root);
    if (!folder.volume.reports_changes) {
      folder.list(path, exclusions, pulse.get());
    }
    return folder;
  });
  std::future<OpenFolder> answer = look.get_future();
  start_detached(std::move(look));

  for (std::uint64_t seen = 0; answer.wait_for(patience) != std::future_status::ready;) {
    if (const std::uint64_t now = *pulse; std::exchange(seen, now) == now) {
      unlisted_[path] = std::move(answer);
      return OpenFolder(ETIMEDOUT);
    }
  }
  return answer.get();
}

}  // namespace akind
