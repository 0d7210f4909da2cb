#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/watch/stamp.hpp"

namespace akind {

/// Tells a directory from every other, wherever it is moved or mounted. Where inodes do not last,
/// it goes by the path instead.
std::uint64_t identity_of(std::string_view path, const Stamp& stamp, const Volume& volume);

/// Asks whether a folder is there without hanging along with a share that has died.
class Prober {
 public:
  /// The identity of the folder at `path`, 0 if none can be opened there, or nothing if its file
  /// system has not answered within `patience` of first being asked.
  std::optional<std::uint64_t> identity_at(const std::string& path,
                                           std::chrono::milliseconds patience);

 private:
  struct Question {
    std::chrono::steady_clock::time_point asked;
    std::future<std::uint64_t> answer;
  };

  /// Each holds a thread until its file system answers, so no path is asked about twice at once.
  std::map<std::string, Question> unanswered_;
};

}  // namespace akind
