#include "client/meaning/hub.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>

namespace akin::setup {
namespace {

std::string endpoint() {
  std::string address = variable("HF_ENDPOINT").value_or("https://huggingface.co");
  address.erase(address.find_last_not_of('/') + 1);
  return address;
}

bool is_offline() {
  const std::string word = boost::to_upper_copy(variable("HF_HUB_OFFLINE").value_or(""));
  return word == "1" || word == "ON" || word == "YES" || word == "TRUE";
}

/// The hub's clients expand a tilde that the shell has left.
std::optional<Path> folder_in(const char* name) {
  const auto value = variable(name);
  const auto home = variable("HOME");
  if (value && home && value->starts_with("~/")) {
    return *home + value->substr(1);
  }
  return value;
}

}  // namespace

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::string url_of(const PublishedModel& model, const PublishedFile& file) {
  if (is_offline()) {
    throw Error(ErrorCode::kDenied,
                fmt::format("cannot download {} while HF_HUB_OFFLINE is set; --from DIR takes it "
                            "from a folder",
                            file.name));
  }
  return fmt::format("{}/{}/resolve/{}/{}", endpoint(), model.repository, model.revision,
                     file.name);
}

std::string page_of(const PublishedModel& model) {
  return without_credentials(endpoint() + "/" + model.repository);
}

std::string without_credentials(std::string url) {
  constexpr std::string_view kAfterScheme = "://";
  const std::size_t scheme = url.find(kAfterScheme);
  const std::size_t host = scheme == std::string::npos ? 0 : scheme + kAfterScheme.size();
  if (const std::size_t at = url.rfind('@', url.find('/', host)); at != std::string::npos) {
    url.erase(host, at + 1 - host);
  }
  return url;
}

std::optional<Path> cache_of(const PublishedModel& model) {
  constexpr auto kBelowVariable = std::to_array<std::pair<const char*, const char*>>({
      {"HF_HUB_CACHE", ""},
      {"HUGGINGFACE_HUB_CACHE", ""},
      {"HF_HOME", "hub"},
      {"XDG_CACHE_HOME", "huggingface/hub"},
      {"HOME", ".cache/huggingface/hub"},
  });
  for (const auto& [name, below] : kBelowVariable) {
    if (const auto folder = folder_in(name)) {
      return *folder / below / ("models--" + boost::replace_all_copy(model.repository, "/", "--"));
    }
  }
  return std::nullopt;
}

std::optional<Path> find_cached(const PublishedModel& model, const PublishedFile& file) {
  const auto cache = cache_of(model);
  if (!cache) {
    return std::nullopt;
  }

  // A blob is named by its hash, whichever revision brought it. On a file system without symbolic
  // links there are only snapshots.
  for (const Path& path :
       {*cache / "blobs" / file.sha256, *cache / "snapshots" / model.revision / file.name}) {
    std::error_code absent;
    if (std::filesystem::file_size(path, absent) == file.size && access(path.c_str(), R_OK) == 0) {
      return path;
    }
  }
  return std::nullopt;
}

}  // namespace akin::setup
