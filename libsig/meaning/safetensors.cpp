#include "libsig/meaning/safetensors.hpp"

#include <bit>
#include <boost/json/parse.hpp>

#include "libsig/meaning/pack_format.hpp"

namespace sig {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors and packs are");

// SigLIP's header has 49 KB, and its largest tensor 197 million values.
constexpr std::uint64_t kMaxHeaderBytes = 1 << 22;
constexpr std::uint64_t kMaxValues = std::uint64_t{1} << 31;
constexpr std::uint64_t kMaxOffset = std::uint64_t{1} << 40;

// No trained weight comes near, and sums of squares of such values still fit a float.
constexpr float kMaxWeight = 1e9F;

void require_of_weights(bool holds, const std::string& complaint) {
  if (!holds) {
    throw BadModelFile("model.safetensors " + complaint);
  }
}

void read_weights(int file, std::uint64_t offset, std::span<std::byte> bytes) {
  require_of_weights(read_at(file, offset, bytes, "cannot read model.safetensors"), "is cut short");
}

/// Throws whatever Boost.JSON does for a member that is missing or of another type.
Safetensors::Tensor tensor_from(const boost::json::value& entry, std::uint64_t data_offset) {
  Safetensors::Tensor tensor;
  const boost::json::array& shape = entry.at("shape").as_array();
  for (const boost::json::value& dimension : shape) {
    const auto size = dimension.to_number<std::uint32_t>();
    tensor.count = std::min(tensor.count * size, kMaxValues);
  }
  tensor.rows = shape.empty() ? 1 : shape.front().to_number<std::uint32_t>();

  const auto begin = entry.at("data_offsets").at(0).to_number<std::uint64_t>();
  const auto end = entry.at("data_offsets").at(1).to_number<std::uint64_t>();
  if (begin > kMaxOffset || end != begin + tensor.count * sizeof(float)) {
    throw std::length_error("a tensor's shape and size differ");
  }
  tensor.offset = data_offset + begin;
  return tensor;
}

}  // namespace

Safetensors::Safetensors(int file) : file_(file) {
  std::uint64_t length = 0;
  read_weights(file, 0, std::as_writable_bytes(std::span(&length, 1)));
  require_of_weights(length <= kMaxHeaderBytes, "is no safetensors file");
  std::string text(length, '\0');
  read_weights(file, sizeof length, std::as_writable_bytes(std::span(text)));

  try {
    const boost::json::value header = boost::json::parse(text);
    for (const auto& [name, entry] : header.as_object()) {
      if (name != "__metadata__" && entry.at("dtype") == "F32") {
        const Tensor tensor = tensor_from(entry, sizeof length + length);
        tensors_.emplace(name, tensor);
        bytes_ += tensor.count * sizeof(float);
      }
    }
  } catch (const std::exception&) {
    require_of_weights(false, "has a damaged header");
  }
}

const Safetensors::Tensor& Safetensors::find(const std::string& name) const {
  require_of_weights(has(name), "is another model: it lacks " + name);
  return tensors_.at(name);
}

const Safetensors::Tensor& Safetensors::find(const std::string& name, std::uint64_t count) const {
  const Tensor& tensor = find(name);
  require_of_weights(tensor.count == count, "is another model: " + name + " has another size");
  return tensor;
}

void Safetensors::read(const Tensor& tensor, std::uint64_t first, std::span<float> values) const {
  read_weights(file_, tensor.offset + first * sizeof(float), std::as_writable_bytes(values));

  std::uint32_t sound = 0;
  for (const float value : values) {
    sound += std::abs(value) <= kMaxWeight ? 1 : 0;
  }
  require_of_weights(sound == values.size(), "is damaged: a weight is out of range");
}

}  // namespace sig
