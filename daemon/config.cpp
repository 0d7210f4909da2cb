#include "daemon/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <future>
#include <thread>

#include "daemon/spellings.hpp"

namespace akind {
namespace {

constexpr std::int64_t kMostWorkers = 256;
constexpr double kShortestPoll = 0.1;
constexpr double kLongestPoll = 7 * 24 * 3600;

/// A share that has died must not keep the daemon from starting.
constexpr std::chrono::seconds kLinkPatience(2);

[[noreturn]] void refuse(const toml::source_region& where, std::string_view mistake) {
  throw std::runtime_error(fmt::format("{}, line {}: {}", where.path ? *where.path : "config.toml",
                                       where.begin.line, mistake));
}

using Texts = std::vector<std::string>;

Texts expanded(const std::string& text) {
  Texts all = expand_braces(text);
  std::ranges::transform(all, all.begin(), expand_start);
  return all;
}

Texts read_kept_folder(const toml::node& node) {
  Texts folders = expanded(node.value_or(std::string()));
  for (const std::string& folder : folders) {
    if (!folder.starts_with('/') || folder.find('*') != std::string::npos) {
      refuse(node.source(),
             R"(keep takes whole paths in quotes, as in ["~/Pictures", "/mnt/raw"], )"
             "and no patterns");
    }
  }
  return folders;
}

/// One value, or a list of them.
Texts read_each(const toml::node& node, Texts (*read)(const toml::node&)) {
  if (!node.is_array()) {
    return read(node);
  }
  Texts values;
  for (const toml::node& value : *node.as_array()) {
    std::ranges::move(read(value), std::back_inserter(values));
  }
  return values;
}

Texts read_pattern(const toml::node& node) {
  auto pattern = node.value<std::string>();
  if (!pattern || pattern->empty()) {
    refuse(node.source(), R"(exclude takes patterns in quotes, as in ["*.tmp", "~/Videos"])");
  }

  // Each of these would match nothing, and so index what was meant to be left out.
  if (pattern->starts_with("./") || pattern->starts_with("../")) {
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

  // A name may really hold braces.
  Texts patterns = expanded(*pattern);
  if (patterns.size() > 1) {
    patterns.push_back(expand_start(*pattern));
  }
  return patterns;
}

/// Asks the disks, in a thread that nobody has to wait for.
std::future<Texts> ask(std::function<Texts()> question) {
  std::packaged_task<Texts()> task(std::move(question));
  std::future<Texts> answer = task.get_future();
  std::thread(std::move(task)).detach();
  return answer;
}

/// All of them if none is there, since a drive may yet bring any.
Texts those_present(const Texts& paths) {
  Texts present;
  std::ranges::copy_if(paths, std::back_inserter(present),
                       [](const std::string& path) { return access(path.c_str(), F_OK) == 0; });
  return present.empty() ? paths : present;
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
    if (std::filesystem::is_symlink(path)) {
      throw std::runtime_error(fmt::format(
          "{} is a link to nothing, so what it excludes is not known; mend or remove it",
          path.string()));
    }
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
  std::vector<std::future<Texts>> targets;
  for (const std::string& pattern : exclude) {
    if (pattern.starts_with('/')) {
      targets.push_back(ask([pattern] { return Texts{follow_links(pattern)}; }));
    }
  }

  Config followed = *this;
  const auto deadline = std::chrono::steady_clock::now() + kLinkPatience;
  const auto await = [&](std::future<Texts> answer, const Texts& otherwise) {
    return answer.wait_until(deadline) == std::future_status::ready ? answer.get() : otherwise;
  };
  followed.keep.clear();
  for (const std::string& folder : keep) {
    const Texts forms = unicode_forms(folder);
    std::ranges::move(await(ask([forms] { return those_present(forms); }), forms),
                      std::back_inserter(followed.keep));
  }
  for (std::future<Texts>& target : targets) {
    std::ranges::move(await(std::move(target), {}), std::back_inserter(followed.exclude));
  }
  return followed;
}

}  // namespace akind
