#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/crew.hpp"

namespace sig {

/// Sorts pictures into families, so that any picture and its copy are in one. Most are alone in
/// theirs. This is the costly part of grouping, and what is worth remembering of it; a family may
/// chain, and group_family() divides it.
///
/// Each pair is compared in one direction, the earlier picture as the example. So the families are
/// the same whether the pictures come all at once or a few at a time.
class Families {
 public:
  using Label = std::optional<std::uint32_t>;

  /// `rows` are in an order that depends only on the pictures, the larger first. Those with a label
  /// in `known` have all been compared with each other, and equal labels mean one family.
  Families(const CopyColumns& columns, std::span<const Row> rows, std::span<const Label> known);

  /// Compares the rest. If that is stopped, labels() still has the pictures that were finished.
  void compare(const Crew& crew);

  /// What to pass as `known` next time. A label is the first position in `rows` of its family.
  std::vector<Label> labels() const;

 private:
  void join(std::uint32_t a, std::uint32_t b);
  bool are_kin(std::uint32_t a, std::uint32_t b);

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  std::vector<std::uint8_t> known_;
  std::vector<std::uint8_t> finished_;

  std::mutex mutex_;
  /// For each picture, the one that holds its family's list; and those lists, without their
  /// holders.
  std::vector<std::uint32_t> heads_;
  std::vector<std::vector<std::uint32_t>> members_;
};

}  // namespace sig
