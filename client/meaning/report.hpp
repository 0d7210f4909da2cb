#pragma once

#include <chrono>
#include <cstdio>

#include "client/meaning/setup.hpp"
#include "client/protocol/wire.hpp"

namespace akin::setup {

/// The lines that set_up_meaning() reads.
class Report {
 public:
  static void send(const std::string& line) {
    std::fputs(line.c_str(), stdout);
    std::fflush(stdout);
  }

  void progress(std::string_view stage, std::uint64_t done = 0, std::uint64_t total = 0) {
    const auto now = std::chrono::steady_clock::now();
    if (stage != stage_ || done == total || now - sent_ >= kInterval) {
      send(wire::progress_line({std::string(stage), done, total}));
      stage_ = stage;
      sent_ = now;
    }
  }

 private:
  /// Often enough for a bar to look smooth.
  static constexpr std::chrono::milliseconds kInterval{100};

  std::string stage_;
  std::chrono::steady_clock::time_point sent_;
};

}  // namespace akin::setup
