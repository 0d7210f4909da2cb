#pragma once

#include <random>
#include <string>
#include <vector>

#include "daemon/index/attributes.hpp"

namespace bench {

/// Makes rows that are distributed as some real ones are, and so compete with those in a search,
/// as random rows would not. No row is a copy of anything.
class Sources {
 public:
  /// From a file that `akin export` wrote. A record with a vector of meaning gives only that.
  explicit Sources(const std::string& path);

  /// The descriptor is half of one picture's and half of another's. Each keypoint is from another
  /// picture, with a bit flipped. The vector of meaning, if any source has one, has their spread.
  akind::Values blend(std::mt19937_64& random) const;

  bool has_meaning() const { return !meanings_.empty(); }

 private:
  sig::CopySignature blend_keypoints(std::mt19937_64& random) const;
  sig::MeaningVector blend_meaning(std::mt19937_64& random) const;

  std::vector<sig::Appearance> appearances_;
  std::vector<sig::CopySignature> signatures_;
  std::vector<sig::MeaningVector> meanings_;
};

}  // namespace bench
