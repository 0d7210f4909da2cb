#pragma once

#include <string>
#include <vector>

#include "akin/protocol.hpp"

namespace akin::cli {

struct Card {
  /// What to make the thumbnail from.
  Example source;
  /// Without dimensions for an example, which need not be indexed.
  File file;
  std::string note;
  bool marked = false;
};

struct Section {
  std::string heading;
  std::string remark;
  std::vector<Card> cards = {};
};

Card card_of(const Match& match, std::string note);

/// Writes a Page of cards, with thumbnails from the daemon. A file that has none says so.
void write_contact_sheet(const std::string& target, const std::string& title,
                         const std::string& subtitle, const std::vector<Section>& sections);

}  // namespace akin::cli
