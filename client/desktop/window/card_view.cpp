#include "client/desktop/window/card_view.hpp"

#include <algorithm>
#include <map>

#include "client/desktop/window/transfer.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// More buttons would not fit a small window.
constexpr std::size_t kMostOffered = 2;

/// The mounted drives that a camera has written to.
std::vector<Path> camera_cards() {
  std::vector<Path> cards;
  const Owned<GVolumeMonitor> monitor(g_volume_monitor_get());
  GList* mounts = g_volume_monitor_get_mounts(monitor.get());
  for (const GList* link = mounts; link != nullptr; link = link->next) {
    const Owned<GFile> root(g_mount_get_root(G_MOUNT(link->data)));
    const char* path = g_file_is_native(root.get()) != 0 ? g_file_peek_path(root.get()) : nullptr;
    if (std::error_code ignored; path != nullptr && is_directory(Path(path) / "DCIM", ignored)) {
      cards.emplace_back(path);
    }
  }
  g_list_free_full(mounts, g_object_unref);
  return cards;
}

const char* heading_for(tidy::Lack reason) {
  switch (reason) {
    case tidy::Lack::kAbsent:
      return "Not in the Library";
    case tidy::Lack::kWorse:
      return "Only a Worse Form Is in the Library";
    case tidy::Lack::kHidden:
      return "Only in the Library’s Trash or a Hidden Folder";
    case tidy::Lack::kSameFile:
      return "The Library May Have Only Another Name of It";
    case tidy::Lack::kLink:
      return "Links";
    case tidy::Lack::kUnreadable:
      return "Could Not Be Read";
    case tidy::Lack::kChanged:
      break;
  }
  return "Changed during the Check";
}

std::vector<Section> card_sections(const tidy::CardReport& report) {
  std::map<std::pair<bool, tidy::Lack>, Section> sections;
  for (const tidy::MissingFile& file : report.missing) {
    Section& section = sections[{file.copy.has_value(), file.copy ? tidy::Lack() : file.reason}];
    section.heading = file.copy ? "Copied and Verified" : heading_for(file.reason);
    Item& item = section.items.emplace_back();
    item.file.path = file.path;
    item.file.size = file.size;
    item.note = file.copy ? "copied" : tidy::lack_word(file.reason);
    item.details = tidy::notes_on(file);
    item.needs_look = !file.copy && (!file.error.empty() || file.reason != tidy::Lack::kAbsent);
  }

  std::vector<Section> list;
  for (auto& [key, section] : sections) {
    section.remark = number_phrase(section.items.size());
    list.push_back(std::move(section));
  }
  return list;
}

}  // namespace

CardView::CardView(Thumbnails& thumbnails)
    : gallery_(thumbnails,
               {.on_selection = [] {}, .on_activate = [this] { view_.open_selected(); }}) {
  Actions& actions = view_.actions();
  actions.add("import", "Copy All To…", "<Control>s", [this] {
    choose_folder(
        view_.widget(), "Copy the Missing Files To", [this](const Path& to) { copy_to(to); },
        library_);
  });
  actions.add("library", "Another Library…", "<Control>l", [this] { check(sources_); });
  actions.enable("import", false);
  view_.assemble(nullptr, View::results_in(gallery_),
                 {styled(actions.button("library"), {"flat"}),
                  styled(actions.button("import"), {"suggested-action"})});
  gallery_.set_menu(actions.menu({{"open", "reveal", "copy"}}).get());
}

void CardView::check(std::vector<Path> sources, std::optional<Path> library) {
  sources_ = std::move(sources);
  library_ = std::move(library);
  run();
}

void CardView::run(const std::vector<Path>& to_watch) {
  view_.actions().enable("import", false);
  view_.show_message("media-flash-symbolic", "Checking…",
                     "Every file is read, videos too, so a full card takes a while.");
  view_.start(
      [this, to_watch, sources = sources_, library = library_](Worker& worker) {
        if (!to_watch.empty()) {
          worker.client().call(Watch{to_watch});
        }
        if (sources.empty()) {
          worker.post([this] { offer_cards(); });
        } else if (!library) {
          std::vector<Path> watched;
          for (const FolderStatus& folder : worker.client().call(Status()).folders) {
            if (!folder.borrowed && folder.state != FolderState::kOffline) {
              watched.push_back(folder.path);
            }
          }
          worker.post([this, watched] { offer_libraries(watched); });
        } else {
          worker.post(
              [this, report = tidy::find_missing(sources, *library, progress_shown_by(worker),
                                                 worker.stop_token())] { show(report); });
        }
      },
      "The Check Failed", [this] { check(sources_); });
}

OnProgress CardView::progress_shown_by(Worker& worker) {
  return [this, &worker](const Progress& progress) {
    const bool counts_bytes = progress.stage == tidy::kReading || progress.stage == tidy::kCopying;
    worker.post([this, progress, counts_bytes] {
      view_.show_progress(progress, counts_bytes ? size_phrase : number_phrase);
    });
  };
}

void CardView::choose_card() {
  choose_folder(view_.widget(), "The Card to Check",
                [this](const Path& card) { check({card}, library_); });
}

void CardView::offer_cards() {
  std::vector<Button> buttons;
  for (const Path& card : camera_cards()) {
    if (buttons.size() < kMostOffered) {
      buttons.push_back(
          {"Check " + card.filename().native(), [this, card] { check({card}, library_); }});
    }
  }
  buttons.push_back({"Choose a Card or Folder…", [this] { choose_card(); }});
  view_.show_message(
      "media-flash-symbolic", "Check a Card",
      "Before you wipe a card, see which of its files your library lacks or has only "
      "in worse form. Videos and all other files count too.",
      buttons);
}

void CardView::offer_libraries(const std::vector<Path>& watched) {
  std::vector<Path> libraries = watched;
  if (const auto pictures = pictures_folder()) {
    std::erase(libraries, *pictures);
    libraries.insert(libraries.size() < watched.size() ? libraries.begin() : libraries.end(),
                     *pictures);
  }

  std::vector<Button> buttons;
  for (const Path& library : libraries) {
    if (buttons.size() < kMostOffered && std::ranges::count(sources_, library) == 0) {
      buttons.push_back({folder_phrase(library), [this, library] { check(sources_, library); }});
    }
  }
  buttons.push_back({"Choose a Folder…", [this] {
                       choose_folder(view_.widget(), "The Library",
                                     [this](const Path& library) { check(sources_, library); });
                     }});
  view_.show_message("folder-pictures-symbolic", "Where Is Your Library?",
                     "The check lists the files of " + folder_phrase(sources_.at(0)) +
                         (sources_.size() > 1 ? " and the others" : "") +
                         " that it lacks, and changes nothing.",
                     buttons);
}

void CardView::copy_to(const Path& destination) {
  view_.actions().enable("import", false);
  view_.start(
      [this, destination, report = report_](Worker& worker) mutable {
        tidy::copy_missing(report, destination, progress_shown_by(worker), worker.stop_token());
        worker.post([this, report] { show(report); });
      },
      "Copying Failed", [this] { run(); });
  view_.show_activity("Copying to " + folder_phrase(destination) + ", and verifying each copy…",
                      [this] { run(); });
}

void CardView::show(tidy::CardReport report) {
  report_ = std::move(report);
  view_.hide_progress();
  view_.hide_banner();
  const std::string summary = tidy::summary_phrase(report_);
  const Button another{"Check Another Card…", [this] { choose_card(); }};

  if (report_.missing.empty() && !report_.empty.empty()) {
    view_.show_message("dialog-warning-symbolic", "Nothing to Check",
                       folder_phrase(report_.empty[0]) + " is empty. Is the card mounted?",
                       {{"Try Again", [this] { run(); }}, another});
  } else if (report_.missing.empty() && report_.can_wipe()) {
    view_.show_message("emblem-ok-symbolic", "Nothing Is Missing",
                       sentence(summary) + ". Wiping " + folder_phrase(sources_.at(0)) +
                           " loses nothing that " + folder_phrase(library_.value_or("")) +
                           " does not have.",
                       {another});
  } else {
    gallery_.set_sections(card_sections(report_), /*from_the_top=*/true);
    view_.show_results();
    view_.set_summary(sentence(summary));
    view_.set_title(sentence(summary));
    view_.actions().enable("import", !report_.can_wipe());
    if (report_.can_wipe()) {
      view_.show_banner("Every missing file has been copied and verified. Wiping " +
                            folder_phrase(sources_.at(0)) + " now loses nothing.",
                        /*is_problem=*/false, another);
    } else {
      view_.show_omissions(report_.offline);
    }
  }
}

}  // namespace akin::window
