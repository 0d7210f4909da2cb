#include "client/cli/output/contact_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>

#include "client/cli/output/progress.hpp"
#include "client/protocol/base64.hpp"
#include "client/text/advice.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

/// A little more than a card is wide, at about 15 kB a picture.
constexpr std::uint32_t kThumbnailSide = 256;

/// Requests in flight. More would only queue in the daemon, ahead of someone's query.
constexpr unsigned kMostThumbnailers = 4;

/// So many cards in a row show one thumbnail. Any further files that have it are only listed.
constexpr std::size_t kMostRepeats = 12;

bool is_about_the_file(const Error& error) {
  constexpr std::array kCodes = {ErrorCode::kNotFound,    ErrorCode::kDenied,
                                 ErrorCode::kNotAPicture, ErrorCode::kUnreadable,
                                 ErrorCode::kTooLarge,    ErrorCode::kBadRequest};
  return std::ranges::count(kCodes, error.code()) > 0;
}

Preview preview_of(Client& client, const Card& card) {
  if (card.preview) {
    return *card.preview;
  }
  try {
    return client.call(
        Thumbnail{.example = card.source, .side = kThumbnailSide, .content = card.content});
  } catch (const Error& error) {
    if (!is_about_the_file(error)) {
      throw;
    }
    return {};
  }
}

/// Hands out the previews of the cards that repeat no other, in order, while it fetches the next
/// few.
class PreviewQueue {
 public:
  explicit PreviewQueue(const std::vector<Section>& sections)
      : clients_(std::clamp(std::thread::hardware_concurrency(), 1U, kMostThumbnailers)),
        fetching_(clients_.size()) {
    for (const Section& section : sections) {
      for (const Card& card : section.cards) {
        if (!card.repeats) {
          cards_.push_back(&card);
        }
      }
    }
    for (std::size_t index = 0; index < clients_.size(); ++index) {
      fetch(index);
    }
  }

  Preview next() {
    show_progress({.stage = "thumbnails", .done = taken_, .total = cards_.size()});
    Preview preview = fetching_[taken_ % clients_.size()].get();
    fetch(taken_++ + clients_.size());
    return preview;
  }

 private:
  void fetch(std::size_t index) {
    if (index < cards_.size()) {
      const std::size_t slot = index % clients_.size();
      fetching_[slot] = std::async(std::launch::async, preview_of, std::ref(clients_[slot]),
                                   std::cref(*cards_[index]));
    }
  }

  std::vector<Client> clients_;
  std::vector<std::future<Preview>> fetching_;
  std::vector<const Card*> cards_;
  std::size_t taken_ = 0;
};

std::string figure(const Card& card, const Preview& preview) {
  std::string markup = fmt::format(R"(<figure class="{}">)", card.style);
  if (preview.jpeg.empty()) {
    markup += R"(<div class="absent">No preview</div>)";
  } else {
    markup += R"(<img alt="" src="data:image/jpeg;base64,)";
    append_base64(markup, preview.jpeg);
    markup += "\">";
  }

  markup += "<figcaption>";
  const Path& path = card.file.path;
  if (path.is_absolute()) {
    markup += fmt::format(
        R"(<a href="{}">{}</a><span>{}</span>)", file_uri(path, card.host),
        escape_markup(path.filename().native()),
        escape_markup((card.host.empty() ? "" : card.host + ":") + path.parent_path().native()));
  } else {
    markup += "<a>Standard input</a>";
  }

  if (card.file.size > 0) {
    markup += fmt::format("<span>{}</span>", facts_phrase(card.file));
  } else if (preview.width > 0) {
    markup +=
        fmt::format("<span>{}</span>", dimensions_phrase({{}, preview.width, preview.height}));
  }
  markup += fmt::format("<em>{}</em>", escape_markup(card.note));
  for (const std::string& detail : card.details) {
    markup += fmt::format("<p>{}</p>", escape_markup(detail));
  }
  return markup + "</figcaption></figure>\n";
}

std::string list_item(const Card& card) {
  const Path& path = card.file.path;
  std::string markup =
      fmt::format(R"(<li class="{}"><a href="{}">{}</a> <em>{}</em>)", card.style,
                  escape_markup(file_uri(path, card.host)),
                  escape_markup((card.host.empty() ? "" : card.host + ":") + path.native()),
                  escape_markup(card.note));
  for (const std::string& detail : card.details) {
    markup += fmt::format(" <span>{}</span>", escape_markup(detail));
  }
  return markup + "\n";
}

/// Writes cards that all have one thumbnail.
void write_run(Page& page, std::span<const Card> cards, const Preview& preview) {
  // One more card takes no more room than a list would, and a list says too little of a file that
  // cannot be shown.
  const bool has_list = cards.size() > kMostRepeats + 1 && !preview.jpeg.empty();
  const std::span<const Card> listed = cards.subspan(has_list ? kMostRepeats : cards.size());
  for (const Card& card : cards.first(cards.size() - listed.size())) {
    page.write(figure(card, preview));
  }
  if (has_list) {
    std::string markup = fmt::format("<details><summary>{} more like the last</summary><ul>\n",
                                     number_phrase(listed.size()));
    for (const Card& card : listed) {
      markup += list_item(card);
    }
    page.write(markup + "</ul></details>\n");
  }
}

}  // namespace

Card card_of(const Match& match, std::string note) {
  return {.source = {.path = match.path, .bytes = {}},
          .file = static_cast<const File&>(match),
          .note = std::move(note),
          .details = notes_on(match),
          .style = match.damage.empty() ? "" : "damaged",
          .content = match.content,
          .host = match.host};
}

void write_contact_sheet(Page& page, const std::string& title, const std::string& subtitle,
                         const std::vector<Section>& sections) {
  page.begin(title, subtitle);
  PreviewQueue previews(sections);

  for (const Section& section : sections) {
    page.write(fmt::format("<h2>{} <small>{}</small></h2>\n<div class=\"cards\">\n",
                           escape_markup(section.heading), escape_markup(section.remark)));
    const std::span cards(section.cards);
    Preview preview;
    std::size_t first = 0;
    for (std::size_t at = 0; at < cards.size(); ++at) {
      if (cards[at].repeats) {
        continue;
      }
      Preview next = previews.next();
      if (std::tie(next.jpeg, next.width, next.height) !=
          std::tie(preview.jpeg, preview.width, preview.height)) {
        write_run(page, cards.subspan(first, at - first), preview);
        first = at;
        preview = std::move(next);
      }
    }
    write_run(page, cards.subspan(first), preview);
    page.write("</div>\n");
  }
  erase_progress();
  page.finish();
}

}  // namespace akin::cli
