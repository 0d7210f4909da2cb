#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/watch/listing.hpp"

namespace akind {

/// Tells a directory from every other, wherever it is moved or mounted. Where inodes do not last,
/// it goes by the path and the volume's serial instead.
std::uint64_t identity_of(std::string_view path, const Stamp& stamp, const Volume& volume);

/// Looks at folders without hanging along with a share that has died.
class Prober {
 public:
  /// The identity of the folder at `path`, 0 if none can be opened there, or nothing if its file
  /// system has not answered within `patience` of first being asked.
  std::optional<std::uint64_t> identity_at(const std::string& path,
                                           std::chrono::milliseconds patience);

  /// Opens a folder, and lists it too unless its changes are reported, when it must be watched
  /// first. Fails with ETIMEDOUT once its file system has been silent for `patience`.
  OpenFolder open_and_list(const std::string& path, bool is_root, const Exclusions& exclusions,
                           std::chrono::milliseconds patience);

 private:
  struct Question {
    std::chrono::steady_clock::time_point asked;
    std::future<std::uint64_t> answer;
  };

  /// Each holds a thread until its file system answers, so no path is asked about twice at once.
  std::map<std::string, Question> unanswered_;
  std::map<std::string, std::future<OpenFolder>> unlisted_;
};

}  // namespace akind
