#pragma once

#include <stdexcept>
#include <string>
#include <tl/expected.hpp>

// A pack is the network's weights and vocabulary in one file, ready for mapping. It is the same
// on every processor. docs/network.md has the format.

namespace sig {

/// The pack is cut short, damaged, unreadable or of another version. The message is a whole
/// clause: "the model's pack is cut short".
class BadPack : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads only the header of the pack open at `file`, and checks that and the file's size. The
/// error is a clause, as BadPack's.
tl::expected<void, std::string> verify_pack_header(int file);

/// The same, but reads the whole pack against its checksums.
tl::expected<void, std::string> verify_pack(int file);

}  // namespace sig
