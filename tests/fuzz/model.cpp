#include "libsig/codes/model.hpp"

#include <algorithm>
#include <cstdlib>

#include "libsig/match/similar/code_table.hpp"

namespace {

void search_with(std::span<const std::byte> file, std::span<const std::byte> input) {
  const auto model = sig::Model::parse(file);
  if (!model) {
    return;
  }
  std::vector<sig::Descriptor> descriptors(32);
  const auto bytes = std::as_writable_bytes(std::span(descriptors));
  for (std::size_t at = 0; at < bytes.size() && !input.empty(); ++at) {
    bytes[at] = input[at % input.size()];
  }

  const sig::CodeTable table(*model, descriptors);
  const auto matches = look_alikes(*model, table.columns(), std::array{table[0]},
                                   std::array{table[1]}, 25, sig::RowSet(descriptors.size(), true));
  const auto is_sound = [](sig::LookAlike match) { return match.score >= 0 && match.score <= 1; };
  if (matches.size() != 25 || !std::ranges::all_of(matches, is_sound)) {
    std::abort();
  }
}

}  // namespace

/// The input is tried as a file, and then as changes to a sound model's weights, sealed anew so
/// that they get past the checksum: a place and a new byte each.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto input = std::as_bytes(std::span(data, size));
  search_with(input, input);

  const auto weights = std::make_unique<sig::ModelWeights>(sig::Model::built_in()->weights());
  const auto bytes = std::as_writable_bytes(std::span(weights.get(), 1));
  for (std::size_t at = 0; at + 4 <= size; at += 4) {
    bytes[(data[at] << 16 | data[at + 1] << 8 | data[at + 2]) % bytes.size()] = input[at + 3];
  }
  search_with(sig::Model(*weights, 0).serialize(), input);
  return 0;
}
