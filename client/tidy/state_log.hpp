#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "akin/protocol.hpp"

namespace akin::tidy {

/// What reviews remember between windows: short values under hashed keys, in a file that only grows
/// until most of it is outdated. Any number of windows may add to it, and the last line counts.
class StateLog {
 public:
  using Key = std::uint64_t;

  /// Of a text, or of another key and a text.
  static Key key_of(std::string_view text, Key seed = 0);

  /// The one that the user's windows share.
  static StateLog of_user();

  StateLog() = default;
  /// A file that is absent or damaged holds nothing, or less.
  explicit StateLog(Path file);

  bool is_empty() const { return values_.empty(); }
  /// Empty if there is none.
  std::string_view get(Key key) const;
  /// `value` is one line. An empty one forgets the key.
  void set(Key key, std::string_view value);
  /// A list of protected folders is stored as their URIs, as no other value is.
  std::vector<Path> protected_folders(Key key) const;
  void set_protected_folders(Key key, const std::vector<Path>& folders);
  /// Those of every review.
  std::vector<Path> all_protected_folders() const;

  /// Appends what has been noted. Throws Error, and then tries it again the next time.
  void save();

 private:
  Path file_;
  std::unordered_map<Key, std::string> values_;
  std::string unsaved_;
};

}  // namespace akin::tidy
