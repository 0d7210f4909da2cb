#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "akin/protocol.hpp"
#include "client/cli/output/page.hpp"

namespace akin::cli {

struct Card {
  /// What to make the thumbnail from.
  Example source;
  /// Without dimensions for an example, which need not be indexed.
  File file;
  std::string note;
  /// A line each, below the note.
  std::vector<std::string> details = {};
  /// A class of page.css: "best", "review", "damaged" or none.
  std::string_view style = {};
  /// Whether it has the bytes of the card before it, and so that card's thumbnail.
  bool repeats = false;
  /// As in a Thumbnail request.
  std::string content = {};
  /// As in a Match.
  std::string host = {};
  /// Unless it is set, the daemon is asked for one.
  std::optional<Preview> preview = {};
};

struct Section {
  std::string heading;
  std::string remark;
  std::vector<Card> cards = {};
};

Card card_of(const Match& match, std::string note);

/// Fills and finishes a page of cards, with thumbnails from the daemon. A file that cannot be read
/// says so on its card; any other failure throws Error.
void write_contact_sheet(Page& page, const std::string& title, const std::string& subtitle,
                         const std::vector<Section>& sections);

}  // namespace akin::cli
