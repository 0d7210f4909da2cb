#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libsig/match/copies/search/confirmation.hpp"

namespace sig::copies {

/// Many pictures that their thumbnails cannot tell apart, such as pages from one template. Each is
/// checked once against a reference among them, and the residual hashes say which are worth
/// comparing. So the full-size checks grow with the pictures and not with their pairs.
class TemplateSet {
 public:
  /// `related` have their verdicts against `reference`, which `check_files` compares them with.
  /// Those without a doubt are left out.
  TemplateSet(Row reference, std::span<const Copy> related, const FullSizeCheck& check_files,
              const ThreadPool& pool);

  std::span<const Row> rows() const { return rows_; }

  enum class Answer : std::uint8_t { kNoCopy, kCopy, kEnough };

  /// Offers the members that `is_open` to `check`, likeliest copies of `row` first, until a few in
  /// a row are no copies.
  void offer(Row row, const std::function<bool(Row)>& is_open,
             const std::function<Answer(Row)>& check) const;

 private:
  struct Member {
    Findings findings;
    float hash_length = 0;
    float noise_length = 0;
  };

  static float likeness(const Member& a, const Member& b);
  /// Whether what they have left against the reference shows them to be no copies of each other.
  static bool are_told_apart(const Member& a, const Member& b, float likeness);

  /// Rising.
  std::vector<Row> rows_;
  std::vector<Member> members_;
};

}  // namespace sig::copies
