#include "daemon/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <thread>

namespace akind {
namespace {

constexpr std::int64_t kMostWorkers = 256;
constexpr double kShortestPoll = 0.1;
constexpr double kLongestPoll = 7 * 24 * 3600;

/// As many as the kernel follows in one path.
constexpr int kMostLinks = 40;

/// A share that has died must not keep the daemon from starting.
constexpr std::chrono::seconds kLinkPatience(2);

[[noreturn]] void refuse(const toml::source_region& where, std::string_view mistake) {
  throw std::runtime_error(fmt::format("{}, line {}: {}", where.path ? *where.path : "config.toml",
                                       where.begin.line, mistake));
}

std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && path.starts_with("~/")
             ? (std::filesystem::path(home) / path.substr(2)).string()
             : path;
}

std::string read_kept_folder(const toml::node& node) {
  std::string folder = with_home(node.value_or(std::string()));
  if (!folder.starts_with('/')) {
    refuse(node.source(), R"(keep takes whole paths in quotes, as in ["~/Pictures", "/mnt/raw"])");
  }
  return folder;
}

/// One value, or a list of them.
std::vector<std::string> read_each(const toml::node& node, std::string (*read)(const toml::node&)) {
  if (!node.is_array()) {
    return {read(node)};
  }
  std::vector<std::string> values;
  for (const toml::node& value : *node.as_array()) {
    values.push_back(read(value));
  }
  return values;
}

std::string read_pattern(const toml::node& node) {
  auto pattern = node.value<std::string>();
  if (!pattern || pattern->empty()) {
    refuse(node.source(), R"(exclude takes patterns in quotes, as in ["*.tmp", "~/Videos"])");
  }

  // Each of these would match nothing, and so index what was meant to be left out.
  if (pattern->starts_with("./") || pattern->starts_with("../") || pattern->starts_with("$HOME") ||
      pattern->starts_with("${HOME}")) {
    refuse(node.source(),
           fmt::format(R"("{}" would match nothing; start a whole path with / or ~/, )"
                       R"(or give only its end, as in "raw/rejects")",
                       *pattern));
  }
  if (pattern->find_first_of("\b\f\n\r\t") != std::string::npos) {
    refuse(node.source(),
           "a backslash in this pattern stands for a control character; write / "
           "between folders, or ? for that character");
  }
  return with_home(*pattern);
}

/// Unlike weakly_canonical(), this also follows a link to a drive that is not mounted yet.
std::filesystem::path follow_links(const std::filesystem::path& path, int& links_left) {
  std::filesystem::path followed;
  for (const std::filesystem::path& name : path) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(followed / name, not_a_link);
    followed = not_a_link || --links_left < 0 ? (followed / name).lexically_normal()
                                              : follow_links(followed / target, links_left);
  }
  return followed;
}

void read_setting(Config& config, const toml::key& key, const toml::node& node) {
  if (key == "exclude") {
    config.exclude = read_each(node, read_pattern);
  } else if (key == "keep") {
    config.keep = read_each(node, read_kept_folder);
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
                                     "keep, workers and poll_interval, in no section",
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
    refuse(error.source(), fmt::format(R"(this is not TOML, which is written as in workers = 2 or )"
                                       R"(exclude = ["raw", "*.tmp"], with straight quotes ({}))",
                                       error.description()));
  }
  return config;
}

Config Config::with_links_followed() const {
  std::vector<std::future<std::string>> targets;
  for (const std::string& pattern : exclude) {
    if (pattern.starts_with('/')) {
      std::packaged_task<std::string()> follow([pattern] {
        int links_left = kMostLinks;
        return follow_links(pattern, links_left).string();
      });
      targets.push_back(follow.get_future());
      std::thread(std::move(follow)).detach();
    }
  }

  Config followed = *this;
  const auto deadline = std::chrono::steady_clock::now() + kLinkPatience;
  for (std::future<std::string>& target : targets) {
    if (target.wait_until(deadline) != std::future_status::ready) {
      continue;
    }
    if (std::string path = target.get(); std::ranges::count(followed.exclude, path) == 0) {
      followed.exclude.push_back(std::move(path));
    }
  }
  return followed;
}

}  // namespace akind
