#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <tl/expected.hpp>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// The weights of the network that knows what pictures show. Only workers read past the header.
struct Pack {
  FileDescriptor file;
};

/// Null if there is no such file, which is to say that meaning is off. The error is a sentence.
using OpenedPack = tl::expected<std::shared_ptr<const Pack>, std::string>;
OpenedPack open_pack(const std::filesystem::path& path);

/// A sentence for the user, from a clause on what is wrong with the pack.
std::string pack_problem(std::string_view clause);

}  // namespace akind
