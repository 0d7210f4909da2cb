#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "libsig/image/picture.hpp"
#include "libsig/meaning/embedding.hpp"
#include "libsig/meaning/pack.hpp"

namespace sig {

/// Whether tokens that are alike are merged on their way through a tower, which saves time and
/// changes the vector a little. Only tests and measurements turn it off.
enum class Merging : std::uint8_t { kOn, kOff };

class Network;

/// The two halves of SigLIP 2, which put pictures and texts into one space. Each is read and
/// checked against its checksum on first use. Works on the calling thread and starts no other; one
/// thread at a time may use it. Every member throws BadPack for a pack that is not sound.
class Towers {
 public:
  /// Maps the pack read-only, so that all processes share one copy. `pack` may be closed
  /// afterwards. Throws std::runtime_error if the module with the network does not load.
  explicit Towers(int pack, Merging merging = Merging::kOn);
  Towers(Towers&&) noexcept;
  Towers& operator=(Towers&&) noexcept;
  ~Towers();

  /// `picture` is squeezed to kMeaningSide each way. It may have any size, but not be empty.
  Meaning embed(const Picture& picture);

  /// Case and the kind of white space do not matter, and bytes that are not UTF-8 count as spaces.
  /// The network reads the first 63 tokens, which are about 50 words.
  Meaning embed(std::string_view text);

 private:
  std::unique_ptr<Network> network_;
};

}  // namespace sig
