#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <fstream>
#include <random>

#include "libsig/match/hamming/ranking.hpp"
#include "libsig/match/hamming/shared_scan.hpp"
#include "tools/bench/bench.hpp"

namespace bench {
namespace {

constexpr std::size_t kTop = 20;
// As in `find --each`.
constexpr std::size_t kSharingAScan = 64;
constexpr std::size_t kSharedScans = 3;

struct Collection {
  void add(const sig::ShortCodes& codes) {
    for (std::size_t code = 0; code < properties.size(); ++code) {
      properties[code].push_back(codes.properties[code]);
    }
    hashes.push_back(codes.hash);
  }

  sig::ShortCodes at(std::size_t row) const {
    return {{properties[0][row], properties[1][row], properties[2][row]}, hashes[row]};
  }

  std::array<std::vector<std::uint32_t>, 3> properties;
  std::vector<std::uint64_t> hashes;
};

Collection collection_of(const ScanOptions& options) {
  Collection collection;
  if (options.codes.empty()) {
    std::mt19937_64 random(1);
    const auto word = [&] { return static_cast<std::uint32_t>(random()); };
    while (collection.hashes.size() < options.rows) {
      collection.add({{word(), word(), word()}, random()});
    }
    return collection;
  }

  std::ifstream file(options.codes, std::ios::binary);
  for (sig::ShortCodes codes;
       file.read(reinterpret_cast<char*>(&codes.properties), sizeof codes.properties) &&
       file.read(reinterpret_cast<char*>(&codes.hash), sizeof codes.hash);) {
    collection.add(codes);
  }
  return collection;
}

double median_microseconds(std::size_t times, const auto& work) {
  std::vector<double> taken;
  for (std::size_t time = 0; time < times; ++time) {
    const auto start = std::chrono::steady_clock::now();
    work(time);
    taken.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count());
  }
  std::ranges::sort(taken);
  return taken[taken.size() / 2];
}

}  // namespace

void scan(const ScanOptions& options) {
  const auto ranking = sig::Ranking::parse(options.by);
  if (!ranking) {
    throw std::runtime_error(ranking.error());
  }
  if (options.without_avx512) {
    hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  }
  const Collection all = collection_of(options);
  const std::size_t rows = all.hashes.size();
  if (rows < std::max(kTop, options.queries)) {
    throw std::runtime_error("there are too few rows");
  }
  const sig::ShortCodeColumns columns{
      {all.properties[0], all.properties[1], all.properties[2]}, all.hashes, all.properties[0]};
  const sig::RowSet among(rows, true);

  // The queries are the first rows. The sum of their scores lets a peer check the results.
  double scores = 0;
  const double query = median_microseconds(options.queries, [&](std::size_t row) {
    for (const sig::Ranked& ranked :
         sig::rank(*ranking, columns, std::array{all.at(row)}, {}, kTop, among)) {
      scores += ranked.score;
    }
  });

  std::vector<sig::ShortCodes> examples(std::min(options.queries, kSharingAScan));
  for (std::size_t row = 0; row < examples.size(); ++row) {
    examples[row] = all.at(row);
  }
  const double shared = median_microseconds(kSharedScans, [&](std::size_t /*time*/) {
    sig::contenders(*ranking, columns, examples, kTop, among);
  });

  // The C library's search for a byte that is absent reads memory as fast as one core can.
  const std::vector<std::uint64_t> column(rows, 0x0101010101010101);
  const void* volatile found = nullptr;
  const double read = median_microseconds(options.queries, [&](std::size_t /*time*/) {
    found = std::memchr(column.data(), 0, rows * sizeof(std::uint64_t));
  });

  fmt::print(R"({{"rows":{},"target":"{}","microseconds":{:.1f},"shared":{:.1f},)"
             R"("read_64_bits":{:.1f},"mean_score":{:.6f}}})"
             "\n",
             rows, hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()), query,
             shared / examples.size(), read, scores / (options.queries * kTop));
}

}  // namespace bench
