#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace sig::inspection {

/// Gives `sink` a zlib stream's content piece by piece, and takes its size off `room`. False if the
/// stream is wrong or fails its checksum, or if `room` runs out, which leaves that 0.
bool inflate(std::string_view packed, std::uint64_t& room,
             const std::function<void(std::string_view)>& sink);

}  // namespace sig::inspection
