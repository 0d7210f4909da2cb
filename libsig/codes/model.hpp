#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/codes/appearance.hpp"

namespace sig {

using WideCode = std::array<std::uint64_t, 4>;

/// A descriptor in the space where the model measures likeness.
using Embedding = std::array<std::int8_t, 256>;

/// What a model derives from a descriptor, coarse to fine. Any bit pattern is safe to use.
struct Codes {
  std::uint64_t hash = 0;
  WideCode wide{};
  Embedding embedding{};
};

/// Turns descriptors into codes. Immutable, so any thread may use it.
class Model {
 public:
  /// The model inside the binary.
  static std::shared_ptr<const Model> built_in();

  /// Reads what serialize() wrote, or says why it cannot.
  static tl::expected<Model, std::string> parse(std::span<const std::byte> bytes);
  std::vector<std::byte> serialize() const;

  Codes encode(const Descriptor& descriptor) const;

  /// Equal for two models only when their codes may be compared.
  std::uint64_t id() const;

  /// The appearance_version() of the descriptors that it was fitted to.
  std::uint64_t fitted_to() const;
};

}  // namespace sig
