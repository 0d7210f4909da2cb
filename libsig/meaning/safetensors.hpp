#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace sig {

/// One of the publisher's files is not what it should be. The message is a whole clause.
class BadModelFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The 32-bit float tensors of a safetensors file, which must stay open. Members throw
/// BadModelFile, or std::system_error if the file cannot be read.
class Safetensors {
 public:
  struct Tensor {
    /// The size of the first dimension.
    std::uint64_t rows = 1;
    std::uint64_t count = 1;
    std::uint64_t offset = 0;
  };

  explicit Safetensors(int file);

  bool has(const std::string& name) const { return tensors_.contains(name); }
  const Tensor& find(const std::string& name) const;

  /// The same, for a tensor that must have `count` values.
  const Tensor& find(const std::string& name, std::uint64_t count) const;

  /// Fills `values` from the tensor's value number `first` on. They are all finite.
  void read(const Tensor& tensor, std::uint64_t first, std::span<float> values) const;

  /// Of all tensors together.
  std::uint64_t bytes() const { return bytes_; }

 private:
  int file_;
  std::map<std::string, Tensor> tensors_;
  std::uint64_t bytes_ = 0;
};

}  // namespace sig
