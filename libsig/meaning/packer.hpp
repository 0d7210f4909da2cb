#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <tl/expected.hpp>

namespace sig {

/// Told now and then how many bytes of the weights have been read. What it throws ends the packing,
/// and reaches write_pack's caller unless it is a std::system_error.
using PackProgress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Makes a pack of the publisher's model.safetensors and tokenizer.model, in the empty regular file
/// open at `out`. The header comes last, so an unfinished file is no pack. Syncing and renaming are
/// the caller's. The error is a clause: "cannot write the model's pack: No space left on device".
tl::expected<void, std::string> write_pack(int safetensors, int tokenizer, int out,
                                           const PackProgress& progress = {});

}  // namespace sig
