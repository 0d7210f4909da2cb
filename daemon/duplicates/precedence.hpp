#pragma once

#include <string>

#include "libsig/decode/inspect/file_info.hpp"
#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/derivation/derivation.hpp"

/// Which of two copies of a picture comes first. It reads nothing: docs/keeping.md has the order.
namespace akind {

/// What is known of one of them.
struct Contender {
  sig::FileInfo info;
  /// Sidecars, videos and the like beside one of its files.
  std::size_t companions = 0;
  /// Of its oldest file, in nanoseconds.
  std::int64_t modified = 0;
  /// The length of its shortest name, less the extension.
  std::size_t name_length = 0;
  /// Whether the user has said that one of its files stays.
  bool is_wanted = false;
  std::uint64_t bytes = 0;
};

/// A group's leader and one of its copies.
struct Rivalry {
  /// The same with the two exchanged.
  Rivalry reversed() const;

  Contender first;
  Contender second;
  /// Those of the second.
  sig::Advantages advantages;
  sig::Kinship kinship;
};

struct Precedence {
  /// Whether the reason is a weightier one than `other`'s, or the same by a wider margin.
  bool outweighs(const Precedence& other) const;

  bool is_second_better = false;
  /// The reason's place among all, from the weightiest on, and by how much it holds.
  std::size_t rank = 0;
  float margin = 0;
  /// What the better one is, such as "the camera's own file, with date and place".
  std::string why;
};

/// If nothing tells them apart, the first stays first.
Precedence precedence_in(const Rivalry& rivalry);

}  // namespace akind
