#pragma once

#include <string>

#include "daemon/query/files.hpp"
#include "daemon/query/signature.hpp"

namespace akind {

/// Names all that two machines must share for one to search the other's records.
std::string search_space();

akin::SearchKeys search_keys_of(const NamedFile& file, const Signature& signature);

/// A keypoint as a database holds it. Those of two kinds never have equal keys.
inline std::uint64_t keypoint_key(std::size_t kind, const sig::Keypoint& keypoint) {
  return std::uint64_t{kind} << 32 | keypoint.code;
}

}  // namespace akind
