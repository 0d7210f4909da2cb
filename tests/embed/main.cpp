// Packs a network without checking the publisher's hashes, and runs it inside the workers' sandbox.
// For the system tests and tools/bench. It prints a line of JSON for each input.

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <system_error>
#include <vector>

#include "daemon/workers/sandbox.hpp"
#include "libsig/decode/decode.hpp"
#include "libsig/meaning/packer.hpp"
#include "libsig/meaning/towers.hpp"

namespace {

constexpr const char* kUsage = R"(usage: akin-embed pack PACK FOLDER
       akin-embed verify PACK
       akin-embed (pictures | unmerged-pictures) PACK FILE...
       akin-embed (texts | unmerged-texts) PACK TEXT...)";

int open_file(const std::filesystem::path& path, int flags = O_RDONLY) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0600);
  if (file < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open " + path.string());
  }
  return file;
}

void require(const tl::expected<void, std::string>& result) {
  if (!result) {
    throw std::runtime_error(result.error());
  }
}

void pack(const char* path, const std::filesystem::path& folder) {
  require(sig::write_pack(open_file(folder / "model.safetensors"),
                          open_file(folder / "tokenizer.model"),
                          open_file(path, O_WRONLY | O_CREAT | O_TRUNC)));
}

sig::Picture decoded(int file) {
  auto result = sig::decode(file, sig::kMeaningSide);
  if (!result) {
    throw std::runtime_error("a picture " + result.error().reason);
  }
  return std::move(result->picture);
}

void embed(std::string_view command, const char* path, std::span<char*> inputs) {
  const int pack = open_file(path);
  std::vector<int> pictures;
  if (command.ends_with("pictures")) {
    for (const char* input : inputs) {
      pictures.push_back(open_file(input));
    }
  }
  akind::enter_sandbox();

  sig::Towers towers(pack,
                     command.starts_with("unmerged-") ? sig::Merging::kOff : sig::Merging::kOn);
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t clock = std::clock();
    const sig::Meaning vector =
        pictures.empty() ? towers.embed(inputs[at]) : towers.embed(decoded(pictures[at]));
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;

    fmt::print(R"({{"seconds": {}, "processor_seconds": {}, "vector": {}}}{})", wall.count(),
               static_cast<double>(std::clock() - clock) / CLOCKS_PER_SEC, vector, '\n');
  }
}

/// Skips the handlers that run at exit, as the leak checker's cannot work inside the sandbox.
[[noreturn]] void leave(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace

int main(int count, char** arguments) try {
  const std::string_view command = count > 2 ? arguments[1] : "";
  if (command == "pack" && count == 4) {
    pack(arguments[2], arguments[3]);
  } else if (command == "verify") {
    require(sig::verify_pack(open_file(arguments[2])));
  } else if (command.ends_with("pictures") || command.ends_with("texts")) {
    embed(command, arguments[2], std::span(arguments, count).subspan(3));
  } else {
    throw std::runtime_error(kUsage);
  }
  leave(0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "akin-embed: %s\n", error.what());
  leave(1);
}
