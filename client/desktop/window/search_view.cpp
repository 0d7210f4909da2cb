#include "client/desktop/window/search_view.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "client/text/advice.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// While files are indexed. More often, and the grid would not hold still long enough to be read.
constexpr std::chrono::milliseconds kRequeryInterval(1500);

constexpr std::uint32_t kShowMoreFactor = 5;

/// An index that is still empty has no matches yet, which is no failure.
Answer answer_to(Client& client, const Find& query) {
  try {
    return client.call(query);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kEmptyIndex) {
      throw;
    }
    return {};
  }
}

std::string note_on(const Match& match) {
  if (match.relation == Relation::kSimilar) {
    return std::to_string(std::lround(100 * match.score)) + "% alike";
  }
  return relation_phrase(match.relation, match.differences);
}

std::vector<Section> sections_of(const Answer& answer) {
  std::vector<Section> sections;
  for (const Relation relation : {Relation::kIdentical, Relation::kCopy, Relation::kSimilar}) {
    Section section{relation_heading(relation), ""};
    for (const Match& match : answer.matches) {
      if (match.relation == relation) {
        section.cards.push_back({.file = static_cast<const File&>(match),
                                 .note = note_on(match),
                                 .details = notes_on(match),
                                 .needs_look = !match.damage.empty()});
      }
    }
    if (!section.cards.empty()) {
      section.remark = number_phrase(section.cards.size());
      sections.push_back(std::move(section));
    }
  }
  return sections;
}

std::string title_of(const Find& query, std::size_t matches) {
  const auto others = [](std::size_t count) {
    return count > 1 ? " and " + number_phrase(count - 1) + " more" : "";
  };
  std::string title = count_phrase(matches, "picture") + " like " +
                      example_name(query.examples.at(0)) + others(query.examples.size());
  if (!query.unlike.empty()) {
    title += ", unlike " + example_name(query.unlike[0]) + others(query.unlike.size());
  }
  return query.by.empty() ? title : title + ", by " + query.by;
}

}  // namespace

SearchView::SearchView(Thumbnails& thumbnails, std::function<void(bool)> on_history)
    : on_history_(std::move(on_history)),
      view_(
          thumbnails,
          [this] {
            for (const char* name : {"more", "less", "only"}) {
              view_.actions().enable(name, view_.gallery().has_selected_file());
            }
          },
          [](const auto& /*cards*/) {}),
      query_bar_(thumbnails, view_.actions(), [this](Find query) { search(std::move(query)); }) {
  Actions& actions = view_.actions();
  actions.add("more", "More Like This", "<Control>m", [this] { refine(&Find::examples); });
  actions.add("less", "Less Like This", "<Control>l", [this] { refine(&Find::unlike); });
  actions.add("only", "Search with This Alone", "<Control>s", [this] {
    std::vector<Example> examples;
    for (const Path& path : view_.gallery().selected_paths()) {
      examples.push_back({path, {}});
    }
    search_with(std::move(examples));
  });
  actions.add("longer", "Show More", "<Control>plus|<Control>equal", [this] {
    history_.back().count = std::min(history_.back().count * kShowMoreFactor, kMaxCount);
    run();
  });

  actions.add("everywhere", "Search Everywhere", "<Control>e", [this] {
    Find query = history_.back();
    query.in.clear();
    search(std::move(query));
  });

  everywhere_ = styled(actions.button("everywhere"), {"flat"});
  show_more_ = styled(actions.button("longer"), {"flat"});
  view_.assemble(query_bar_.widget(), nullptr,
                 {everywhere_, show_more_, actions.button("less"), actions.button("more")});
  view_.gallery().set_menu(
      actions.menu({{"open", "reveal", "copy"}, {"more", "less", "only"}}).get());
}

void SearchView::search(Find query) {
  history_.push_back(std::move(query));
  keeps_place_ = false;
  run();
}

void SearchView::search_with(std::vector<Example> examples) {
  Find query = history_.back();
  query.examples = std::move(examples);
  query.unlike.clear();
  search(std::move(query));
}

void SearchView::back() {
  history_.pop_back();
  keeps_place_ = false;
  run();
}

void SearchView::refine(std::vector<Example> Find::*list) {
  Find query = history_.back();
  for (const Path& path : view_.gallery().selected_paths()) {
    for (auto* examples : {&query.examples, &query.unlike}) {
      std::erase_if(*examples, [&](const Example& example) { return example.path == path; });
    }
    (query.*list).push_back({path, {}});
  }
  search(std::move(query));
}

void SearchView::run(const std::vector<Path>& to_watch) {
  const Find& query = history_.back();
  on_history_(history_.size() > 1);
  query_bar_.show(query);
  view_.actions().enable("everywhere", !query.in.empty());
  gtk_widget_set_visible(everywhere_, !query.in.empty());

  // Matches of the last query stay until the next are there, so that the grid does not flash.
  if (query.examples.empty()) {
    invite();
  } else if (view_.gallery().cards().empty()) {
    view_.show_message("system-search-symbolic", "Searching…", "");
  }
  view_.start([this, query, to_watch](Worker& worker) { ask(worker, query, to_watch); },
              "The Search Failed", [this, to_watch] { run(to_watch); });
}

void SearchView::ask(Worker& worker, Find query, const std::vector<Path>& to_watch) {
  using Clock = std::chrono::steady_clock;
  Client& client = worker.client();
  if (!to_watch.empty()) {
    client.call(Watch{to_watch});
  }

  query.wait = false;
  const auto answer_now = [&](Client& asker) {
    return query.examples.empty() ? Answer() : answer_to(asker, query);
  };
  Answer answer = answer_now(client);
  if (answer.matches.empty() && query.in.empty() && !watches_anything(client)) {
    worker.post([this] { offer_folders(); });
    return;
  }

  if (answer.pending > 0 || answer.matches.empty() || !answer.borrowed.empty() ||
      !to_watch.empty()) {
    worker.post([this, answer] { show(answer, /*is_final=*/false); });
    auto asked = Clock::now();
    const auto on_progress = [&](const Progress& progress) {
      worker.post([this, progress] { view_.show_progress(progress); });
      if (Clock::now() - asked >= kRequeryInterval) {
        worker.post([this, so_far = answer_now(worker.second_client())] { show(so_far, false); });
        asked = Clock::now();
      }
    };
    view_.await_indexing(worker, on_progress);
    answer = answer_now(client);
  }
  worker.post([this, answer] {
    view_.hide_progress();
    show(answer, /*is_final=*/true);
  });
}

void SearchView::show(const Answer& answer, bool is_final) {
  const Find& query = history_.back();
  if (query.examples.empty()) {
    return;
  }

  if (!answer.matches.empty()) {
    view_.gallery().set_sections(sections_of(answer), !std::exchange(keeps_place_, true));
    view_.show_gallery();
    view_.set_summary(count_phrase(answer.matches.size(), "picture") + (is_final ? "" : " so far") +
                      (query.in.size() == 1 ? " in " + folder_phrase(query.in[0]) : ""));
    view_.set_title(title_of(query, answer.matches.size()));
    const bool has_more = answer.matches.size() == query.count && query.count < kMaxCount;
    view_.actions().enable("longer", has_more);
    gtk_widget_set_visible(show_more_, has_more);
  } else if (is_final) {
    view_.show_nothing_found("system-search-symbolic", "No Matches",
                             "There is no other picture in the folders that were searched.",
                             answer.offline);
  }

  if (is_final && !answer.borrowed.empty()) {
    view_.show_banner(
        folder_phrase(answer.borrowed[0]) + " is not watched, so other searches do not look there.",
        false, Button{"Watch It", [this, folder = answer.borrowed[0]] { run({folder}); }});
  } else if (is_final && !answer.matches.empty()) {
    view_.show_omissions(answer.offline);
  }
}

void SearchView::invite() {
  const auto choose = [this] {
    gtk_widget_activate_action(view_.widget(), "window.choose", nullptr);
  };
  view_.show_message("image-x-generic-symbolic", "Find Similar Images",
                     "Drop or paste a picture here to find its copies and look-alikes.",
                     {{"Choose a Picture…", choose}});
}

void SearchView::offer_folders() {
  std::optional<Button> here;
  if (const Find& query = history_.back(); !query.examples.empty() && !query.examples[0].bytes) {
    here = Button{"Search This Picture’s Folder", [this, nearby = query]() mutable {
                    nearby.in = {nearby.examples[0].path.parent_path()};
                    search(nearby);
                  }};
  }
  view_.offer_folders([this](const Path& folder) { run({folder}); }, here);
}

}  // namespace akin::window
