#include "client/desktop/window/search_view.hpp"

#include <algorithm>
#include <chrono>

#include "client/desktop/window/answers.hpp"
#include "client/desktop/window/search_results.hpp"

namespace akin::window {
namespace {

/// While files are indexed. More often, and the grid would not hold still long enough to be read.
constexpr std::chrono::milliseconds kRequeryInterval(1500);

constexpr std::uint32_t kShowMoreFactor = 5;

}  // namespace

SearchView::SearchView(Thumbnails& thumbnails, std::function<void(bool)> on_history)
    : on_history_(std::move(on_history)),
      gallery_(thumbnails, {.on_selection =
                                [this] {
                                  for (const char* name : {"more", "less", "only"}) {
                                    view_.actions().enable(name, !gallery_.is_empty());
                                  }
                                },
                            .on_activate = [this] { view_.open_selected(); },
                            .on_toggle = [this] { toggle_stacks(); }}),
      query_bar_(thumbnails, view_.actions(), [this](Find query) { search(std::move(query)); }),
      meaning_bar_({.on_setup_end =
                        [this](const std::optional<std::string>& failure) {
                          run();
                          if (failure) {
                            view_.show_banner(*failure, /*is_problem=*/true);
                          }
                        },
                    .on_coverage = [this] { ask_again(); }}) {
  add_actions();
  const Actions& actions = view_.actions();
  everywhere_ = styled(actions.button("everywhere"), {"flat"});
  show_more_ = styled(actions.button("longer"), {"flat"});
  view_.assemble(box(GTK_ORIENTATION_VERTICAL, 0, {query_bar_.widget(), meaning_bar_.widget()}),
                 View::results_in(gallery_),
                 {everywhere_, show_more_, actions.button("less"), actions.button("more")});
  gallery_.set_menu(
      actions.menu({{"open", "reveal", "copy"}, {"more", "less", "only"}, {"stacks"}}).get());
  connect(view_.widget(), "map", [this] {
    on_main_thread([this] {
      if (is_inviting_) {
        focus_words();
      }
    });
  });
}

void SearchView::add_actions() {
  Actions& actions = view_.actions();
  actions.add("more", "More Like This", "<Control>m", [this] { refine(&Find::examples); });
  actions.add("less", "Less Like This", "<Control>l", [this] { refine(&Find::unlike); });
  actions.add("only", "Search with This Alone", "<Control>s", [this] {
    std::vector<Example> examples;
    for (const Path& path : gallery_.selected_paths()) {
      examples.push_back({path, {}});
    }
    search_with(std::move(examples));
  });
  actions.add("stacks", "Spread or Stack Its Copies", "", [this] { toggle_stacks(); });
  actions.add("results", "", "", [this] { view_.take_focus(); });
  actions.add("longer", "Show More", "<Control>plus|<Control>equal", [this] {
    history_.back().count = std::min(history_.back().count * kShowMoreFactor, kMaxCount);
    run();
  });
  actions.add("everywhere", "Search Everywhere", "<Control>e",
              [this] { amend([](Find& query) { query.in.clear(); }); });
  actions.add("offline", "", "<Control>u",
              [this] { amend([](Find& query) { query.offline = !query.offline; }); });
}

void SearchView::search(Find query) {
  history_.push_back(std::move(query));
  keeps_place_ = false;
  run();
}

void SearchView::amend(const std::function<void(Find&)>& change) {
  Find query = history_.back();
  change(query);
  search(std::move(query));
}

void SearchView::search_with(std::vector<Example> examples) {
  amend([&](Find& query) {
    query.examples = std::move(examples);
    query.unlike.clear();
    query.words.clear();
  });
}

void SearchView::back() {
  history_.pop_back();
  keeps_place_ = false;
  run();
}

void SearchView::refine(std::vector<Example> Find::*list) {
  amend([&](Find& query) {
    for (const Path& path : gallery_.selected_paths()) {
      for (auto* examples : {&query.examples, &query.unlike}) {
        std::erase_if(*examples, [&](const Example& example) { return example.path == path; });
      }
      (query.*list).push_back({path, {}});
    }
  });
}

void SearchView::toggle_stacks() {
  for (const Path& path : gallery_.selected_paths()) {
    if (unfolded_.erase(path) == 0) {
      unfolded_.insert(path);
    }
  }
  gallery_.set_sections(sections_of(answer_, history_.back(), unfolded_), /*from_the_top=*/false);
}

void SearchView::run(const std::vector<Path>& to_watch) {
  const Find& query = history_.back();
  on_history_(history_.size() > 1);
  query_bar_.show(query);
  view_.actions().enable("everywhere", !query.in.empty());
  gtk_widget_set_visible(everywhere_, !query.in.empty());
  repeater_.reset();
  answer_.uncovered.reset();

  // Matches of the last query stay until the next are there, so that the grid does not flash.
  is_inviting_ = is_blank(query);
  if (is_inviting_) {
    invite();
  } else if (gallery_.is_empty()) {
    view_.show_message("system-search-symbolic", "Searching…", "");
  }
  view_.start(
      [this, query, to_watch](Worker& worker) {
        try {
          ask(worker, query, to_watch);
        } catch (const Error& error) {
          if (error.code() != ErrorCode::kMeaningOff) {
            throw;
          }
          set_up_meaning({.dry_run = true}, [&](const ModelOffer& offer) {
            worker.post([this, offer] { offer_meaning(offer); });
          });
        }
      },
      "The Search Failed", [this, to_watch] { run(to_watch); });
}

void SearchView::ask(Worker& worker, Find query, const std::vector<Path>& to_watch) {
  using Clock = std::chrono::steady_clock;
  Client& client = worker.client();
  if (!to_watch.empty()) {
    client.call(Watch{to_watch});
  }

  Answer answer = answer_to(client, query);
  if (answer.matches.empty() && query.in.empty() && !watches_anything(client)) {
    worker.post([this] { offer_folders(); });
    return;
  }

  const bool awaits_meaning = !query.in.empty() && answer.uncovered > 0;
  if (answer.pending > 0 || answer.matches.empty() || !answer.borrowed.empty() ||
      !to_watch.empty() || awaits_meaning) {
    worker.post([this, answer] { show(answer, /*is_final=*/false); });
    auto asked = Clock::now();
    const auto on_progress = [&](const Progress& progress) {
      worker.post([this, progress] { view_.show_progress(progress); });
      if (Clock::now() - asked >= kRequeryInterval) {
        worker.post([this, so_far = answer_to(worker.second_client(), query)] {
          show(so_far, /*is_final=*/false);
        });
        asked = Clock::now();
      }
    };
    view_.await_indexing(worker, on_progress);
    answer = answer.uncovered ? answer_to(client, query, on_progress) : answer_to(client, query);
  }
  worker.post([this, answer] {
    view_.hide_progress();
    show(answer, /*is_final=*/true);
    meaning_bar_.follow();
  });
}

void SearchView::ask_again() {
  if (answer_.uncovered > 0) {
    repeater_ = std::make_unique<Worker>();
    repeater_->run(
        [this, query = history_.back()](Worker& worker) {
          worker.post([this, answer = answer_to(worker.client(), query)]() mutable {
            // These have had their banner.
            answer.borrowed.clear();
            answer.offline.clear();
            keeps_place_ = true;
            show(answer, /*is_final=*/true);
          });
        },
        [](const std::string& /*reason*/) {});
  }
}

void SearchView::show(Answer answer, bool is_final) {
  const Find& query = history_.back();
  if (is_blank(query)) {
    return;
  }
  answer_ = std::move(answer);

  const Button search_offline{"Search What It Held", [this] {
                                gtk_widget_activate_action(view_.widget(), "view.offline", nullptr);
                              }};
  if (!answer_.matches.empty()) {
    const bool is_new = !std::exchange(keeps_place_, true);
    if (is_new) {
      unfolded_.clear();
    }
    gallery_.set_sections(sections_of(answer_, query, unfolded_), is_new);
    view_.show_results();
    if (is_new) {
      view_.take_focus();
    }
    view_.set_summary(summary_of(answer_, query, is_final));
    view_.set_title(title_of(answer_, query));
    const bool has_more = answer_.matches.size() == query.count && query.count < kMaxCount;
    view_.actions().enable("longer", has_more);
    gtk_widget_set_visible(show_more_, has_more);
  } else if (is_final) {
    const char* heading = query.words.empty()     ? "No Matches"
                          : answer_.uncovered > 0 ? "Nothing Matches Yet"
                                                  : "Nothing Matches";
    view_.show_nothing_found("system-search-symbolic", heading, no_match_phrase(answer_, query),
                             answer_.offline, {}, search_offline);
  }

  if (is_final && !answer_.borrowed.empty()) {
    view_.show_banner(folder_phrase(answer_.borrowed[0]) +
                          " is not watched, so other searches do not look there.",
                      false,
                      Button{"Watch It", [this, folder = answer_.borrowed[0]] { run({folder}); }});
  } else if (is_final && !answer_.matches.empty()) {
    view_.show_omissions(answer_.offline, "", search_offline);
  }
}

}  // namespace akin::window
