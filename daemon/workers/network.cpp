#include "daemon/workers/network.hpp"

#include <sys/stat.h>

#include <optional>
#include <tuple>

#include "libsig/meaning/towers.hpp"

namespace akind {
namespace {

/// Throws if they cannot be set up.
sig::Towers& towers_of(int pack) {
  static std::optional<sig::Towers> towers;
  static std::tuple<dev_t, ino_t, time_t, long> mapped;

  struct stat status {};
  fstat(pack, &status);
  const auto given =
      std::tuple(status.st_dev, status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  if (!towers || given != mapped) {
    towers.reset();
    towers.emplace(pack);
    mapped = given;
  }
  return *towers;
}

tl::expected<sig::Meaning, Failure> embed(const auto& input, int pack) {
  try {
    return towers_of(pack).embed(input);
  } catch (const std::runtime_error& error) {
    return tl::unexpected(Failure{Fault::kNoNetwork, error.what()});
  }
}

}  // namespace

tl::expected<sig::Meaning, Failure> meaning_of(const sig::Picture& picture, int pack) {
  return embed(picture, pack);
}

tl::expected<sig::Meaning, Failure> meaning_of(std::string_view words, int pack) {
  return embed(words, pack);
}

}  // namespace akind
