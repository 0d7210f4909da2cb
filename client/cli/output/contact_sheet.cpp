#include "client/cli/output/contact_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

#include "client/cli/output/page.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/base64.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

/// A little more than a card is wide, at about 15 kB a picture.
constexpr std::uint32_t kThumbnailSide = 256;

/// Requests in flight. More would only queue in the daemon, ahead of someone's query.
constexpr unsigned kMostThumbnailers = 4;

Preview preview_of(Client& client, const Card& card) {
  try {
    return client.call(Thumbnail{.example = card.source, .side = kThumbnailSide});
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kNoDaemon) {
      throw;
    }
    return {};
  }
}

/// Hands out the previews of cards in order, while it fetches the next few.
class PreviewQueue {
 public:
  explicit PreviewQueue(const std::vector<Section>& sections)
      : clients_(std::clamp(std::thread::hardware_concurrency(), 1U, kMostThumbnailers)),
        fetching_(clients_.size()) {
    for (const Section& section : sections) {
      for (const Card& card : section.cards) {
        cards_.push_back(&card);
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
  std::string markup = card.marked ? R"(<figure class="marked">)" : "<figure>";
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
    markup += fmt::format(R"(<a href="{}">{}</a><span>{}</span>)", file_uri(path),
                          escape_markup(path.filename().native()),
                          escape_markup(path.parent_path().native()));
  } else {
    markup += "<a>Standard input</a>";
  }

  if (card.file.size > 0) {
    markup += fmt::format("<span>{} · {}</span>", dimensions_phrase(card.file),
                          size_phrase(card.file.size));
  } else if (preview.width > 0) {
    markup +=
        fmt::format("<span>{}</span>", dimensions_phrase({{}, preview.width, preview.height}));
  }
  return markup + fmt::format("<em>{}</em></figcaption></figure>\n", escape_markup(card.note));
}

}  // namespace

Card card_of(const Match& match, std::string note) {
  return {.source = {.path = match.path, .bytes = {}},
          .file = static_cast<const File&>(match),
          .note = std::move(note)};
}

void write_contact_sheet(const std::string& target, const std::string& title,
                         const std::string& subtitle, const std::vector<Section>& sections) {
  Page page(target, title, subtitle);
  PreviewQueue previews(sections);

  for (const Section& section : sections) {
    page.write(fmt::format("<h2>{} <small>{}</small></h2>\n<div class=\"cards\">\n",
                           escape_markup(section.heading), escape_markup(section.remark)));
    for (const Card& card : section.cards) {
      page.write(figure(card, previews.next()));
    }
    page.write("</div>\n");
  }
  erase_progress();
  page.finish();
}

}  // namespace akin::cli
