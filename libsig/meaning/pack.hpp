#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <tl/expected.hpp>

// A pack is the network's weights and vocabulary in one file, ready for mapping. It is the same
// on every processor. docs/network.md has the format.

namespace sig {

struct PackInfo {
  /// Equal for two packs exactly when they were made from the same weights, so that their vectors
  /// may be compared. Never 0.
  std::uint64_t id = 0;
  /// The network's own estimate that a text describes a picture is
  /// sigmoid(logit_scale * cosine + logit_bias).
  float logit_scale = 0;
  float logit_bias = 0;
  std::uint64_t bytes = 0;
};

/// The pack is cut short, damaged, unreadable or of another version. The message is a whole
/// clause: "the model's pack is cut short".
class BadPack : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads only the header of the pack open at `file`, and checks that and the file's size. The
/// error is a clause, as BadPack's.
tl::expected<PackInfo, std::string> read_pack_info(int file);

/// The same, but reads the whole pack against its checksums.
tl::expected<PackInfo, std::string> verify_pack(int file);

}  // namespace sig
