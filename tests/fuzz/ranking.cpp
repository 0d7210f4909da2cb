#include "libsig/match/hamming/ranking.hpp"

#include <cstdlib>

/// Whatever parses as a ranking must also run.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto ranking = sig::Ranking::parse({reinterpret_cast<const char*>(data), size});
  if (ranking) {
    const std::vector<std::uint32_t> narrow(100, 5);
    const std::vector<std::uint64_t> wide(100, 9);
    const std::array<sig::ShortCodes, 1> like{};
    const sig::ShortCodeColumns columns{{narrow, narrow, narrow}, wide, narrow};
    if (sig::rank(*ranking, columns, like, {}, 20, sig::RowSet(100, true)).empty()) {
      std::abort();
    }
  }
  return 0;
}
