#include "libsig/decode/inspect/inflate.hpp"

#include <isa-l/igzip_lib.h>

#include <array>
#include <memory>

#include "libsig/decode/inspect/reader.hpp"

namespace sig::inspection {

bool inflate(std::string_view packed, std::uint64_t& room,
             const std::function<void(std::string_view)>& sink) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = const_cast<std::uint8_t*>(unsigned_bytes(packed).data());
  state->avail_in = packed.size();

  std::array<std::uint8_t, 16 << 10> buffer;
  while (state->block_state != ISAL_BLOCK_FINISH) {
    state->next_out = buffer.data();
    state->avail_out = buffer.size();
    const int status = isal_inflate(state.get());
    const std::size_t count = buffer.size() - state->avail_out;
    const bool is_stuck = count == 0 && state->block_state != ISAL_BLOCK_FINISH;
    room -= std::min<std::uint64_t>(room, count);
    if (status != ISAL_DECOMP_OK || is_stuck || room == 0) {
      return false;
    }
    sink({reinterpret_cast<const char*>(buffer.data()), count});
  }
  return true;
}

}  // namespace sig::inspection
