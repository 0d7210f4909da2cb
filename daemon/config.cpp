#include "daemon/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cstdlib>

namespace akind {
namespace {

constexpr std::int64_t kMostWorkers = 256;
constexpr double kShortestPoll = 0.1;
constexpr double kLongestPoll = 7 * 24 * 3600;

[[noreturn]] void refuse(const toml::source_region& where, std::string_view mistake) {
  throw std::runtime_error(fmt::format("{}, line {}: {}", where.path ? *where.path : "config.toml",
                                       where.begin.line, mistake));
}

std::string read_pattern(const toml::node& node) {
  auto pattern = node.value<std::string>();
  if (!pattern || pattern->empty()) {
    refuse(node.source(), R"(exclude takes patterns in quotes, as in ["*.tmp", "~/Videos"])");
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && pattern->starts_with("~/")) {
    return (std::filesystem::weakly_canonical(home) / pattern->substr(2)).string();
  }
  return *pattern;
}

void read_setting(Config& config, const toml::key& key, const toml::node& node) {
  if (key == "exclude" && node.is_array()) {
    for (const toml::node& pattern : *node.as_array()) {
      config.exclude.push_back(read_pattern(pattern));
    }
  } else if (key == "exclude") {
    config.exclude.push_back(read_pattern(node));
  } else if (key == "workers") {
    const std::int64_t workers = node.is_number() ? node.value_or<std::int64_t>(-1) : -1;
    if (workers < 0 || workers > kMostWorkers) {
      refuse(node.source(), fmt::format("workers must be a whole number up to {}, without quotes; "
                                        "0 means one for each core",
                                        kMostWorkers));
    }
    config.workers = workers;
  } else if (key == "poll_interval") {
    const double seconds = node.value_or(0.0);
    if (!(seconds >= kShortestPoll && seconds <= kLongestPoll)) {
      refuse(node.source(), fmt::format("poll_interval must be a number of seconds from {} to {}, "
                                        "without quotes",
                                        kShortestPoll, kLongestPoll));
    }
    config.poll_interval = std::chrono::milliseconds(static_cast<std::int64_t>(seconds * 1000));
  } else {
    refuse(key.source(), fmt::format("there is no setting \"{}\"; the settings are exclude, "
                                     "workers and poll_interval, in no section",
                                     key.str()));
  }
}

}  // namespace

Config Config::read(const std::filesystem::path& path) {
  Config config;
  if (!std::filesystem::exists(path)) {
    return config;
  }
  try {
    for (const auto& [key, node] : toml::parse_file(path.string())) {
      read_setting(config, key, node);
    }
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
  return config;
}

}  // namespace akind
