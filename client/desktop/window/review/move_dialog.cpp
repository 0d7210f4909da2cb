#include "client/desktop/window/review/move_dialog.hpp"

#include <map>
#include <set>

#include "client/desktop/window/notices.hpp"
#include "client/desktop/window/review/ticks.hpp"
#include "client/desktop/window/tile.hpp"
#include "client/desktop/window/transfer.hpp"
#include "client/text/phrases.hpp"
#include "client/tidy/summary.hpp"

namespace akin::window {
namespace {

constexpr int kDialogWidth = 640;
constexpr int kMostDialogHeight = 420;
/// Of each list. Nobody reads more, and a longer label is slow to lay out.
constexpr std::size_t kMostListed = 200;
/// So few folders are listed one by one, and not by the trees that they are in.
constexpr std::size_t kFewFolders = 6;
constexpr int kResponseFolder = 1;

GtkWidget* wrapped(const std::string& text, std::initializer_list<const char*> classes = {}) {
  GtkWidget* label = line_label(text, PANGO_ELLIPSIZE_NONE, classes);
  gtk_label_set_wrap(GTK_LABEL(label), TRUE);
  gtk_label_set_wrap_mode(GTK_LABEL(label), PANGO_WRAP_WORD_CHAR);
  return label;
}

GtkWidget* list_label(const std::vector<std::string>& lines) {
  std::string text;
  for (std::size_t at = 0; at < std::min(lines.size(), kMostListed); ++at) {
    text += (at == 0 ? "" : "\n") + printable(lines[at]);
  }
  if (lines.size() > kMostListed) {
    text += "\nand " + number_phrase(lines.size() - kMostListed) + " more";
  }
  return wrapped(text, {"listing"});
}

GtkWidget* folded(GtkWidget* heading, const std::vector<std::string>& lines, bool is_open = false) {
  return GTK_WIDGET(g_object_new(GTK_TYPE_EXPANDER, "label-widget", heading, "child",
                                 list_label(lines), "expanded", is_open ? TRUE : FALSE, nullptr));
}

std::string instead_phrase(const tidy::FolderSummary& summary) {
  const std::size_t places = summary.instead.size();
  if (places == 0) {
    return "";
  }
  return "; what stays is in " +
         (summary.instead[0].first == summary.folder ? "the same folder"
                                                     : folder_phrase(summary.instead[0].first)) +
         (places > 1 ? " and " + count_phrase(places - 1, "other") : "");
}

void add_folders(GtkWidget* column, const tidy::Plan& plan) {
  const std::vector<tidy::FolderSummary> folders = tidy::by_folder(plan);
  const bool is_by_tree = folders.size() > kFewFolders;
  const std::vector<tidy::FolderSummary> trees = is_by_tree ? tidy::by_tree(plan) : folders;

  for (const auto& tree : std::span(trees).first(std::min(trees.size(), kMostListed))) {
    std::map<Path, tidy::Amount> within;
    std::vector<std::string> lines;
    for (const tidy::Item* item : tree.items) {
      const Path path = item->file.path;
      within[path.parent_path()].add(item->file.size, item->is_companion());
      lines.push_back(path.filename());
    }
    if (within.size() > 1 || within.begin()->first != tree.folder) {
      lines.clear();
      for (const auto& [folder, amount] : within) {
        lines.push_back(folder.lexically_relative(tree.folder).native() + ": " + amount.phrase());
      }
    }
    gtk_box_append(
        GTK_BOX(column),
        folded(box(GTK_ORIENTATION_VERTICAL, 0,
                   {line_label(folder_phrase(tree.folder), PANGO_ELLIPSIZE_START, {"name"}),
                    wrapped(tree.amount.phrase() + instead_phrase(tree), {"detail"})}),
               lines));
  }
  if (trees.size() > kMostListed) {
    gtk_box_append(GTK_BOX(column),
                   wrapped("and " + count_phrase(trees.size() - kMostListed, "more folder")));
  }
}

void add_problems(GtkWidget* column, const std::vector<tidy::Problem>& problems, const char* fate,
                  bool is_open) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const tidy::Problem& problem : problems) {
    by_reason[problem.reason].push_back(folder_phrase(problem.path));
  }
  std::size_t listed = 0;
  for (auto at = by_reason.begin(); at != by_reason.end() && listed < kMostListed; ++at, ++listed) {
    const std::string heading = count_phrase(at->second.size(), "file") + fate + at->first;
    gtk_box_append(GTK_BOX(column), folded(wrapped(printable(heading)), at->second, is_open));
  }
}

/// Escape and Enter give GTK_RESPONSE_CANCEL. `details` may be null.
GtkDialog* make_dialog(GtkWidget* parent, const std::string& heading, const std::string& text,
                       GtkWidget* details, const char* cancel,
                       std::function<void(int)> on_response) {
  auto* dialog = GTK_DIALOG(g_object_new(GTK_TYPE_DIALOG, "use-header-bar", 0, "transient-for",
                                         window_of(parent), "modal", TRUE, "title", heading.c_str(),
                                         "default-width", kDialogWidth, nullptr));
  styled(GTK_WIDGET(dialog), {"question"});
  auto* content = GTK_BOX(styled(gtk_dialog_get_content_area(dialog), {"question-text"}));
  gtk_box_set_spacing(content, 10);
  gtk_box_append(content, wrapped(heading, {"title-2"}));
  gtk_box_append(content, wrapped(printable(text)));
  if (details != nullptr) {
    gtk_box_append(
        content,
        GTK_WIDGET(g_object_new(
            GTK_TYPE_SCROLLED_WINDOW, "child", styled(details, {"view", "details"}), "has-frame",
            TRUE, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE,
            "propagate-natural-height", TRUE, "max-content-height", kMostDialogHeight, nullptr)));
  }

  gtk_window_set_focus(GTK_WINDOW(dialog),
                       gtk_dialog_add_button(dialog, cancel, GTK_RESPONSE_CANCEL));
  connect(dialog, "response", [dialog, on_response = std::move(on_response)](int response) {
    on_main_thread([on_response, response] { on_response(response); });
    gtk_window_destroy(GTK_WINDOW(dialog));
  });
  return dialog;
}

}  // namespace

Proposal propose(const std::vector<tidy::Choice>& choices, std::uint64_t hidden) {
  Proposal proposal{tidy::make_plan(choices), {}, hidden};
  std::set<std::string> left;
  for (const tidy::Problem& problem : proposal.plan.left) {
    left.insert(problem.path);
  }
  for (const tidy::Choice& choice : choices) {
    for (const Match& file : choice.unwanted) {
      if (const auto loss = left.contains(file.path) ? std::nullopt : tidy::loss_of(file, choice)) {
        const bool is_frame = file.relation == Relation::kSimilar ||
                              choice.kept.front().relation == Relation::kSimilar;
        proposal.losses.push_back(is_frame ? folder_phrase(file.path) + " is a shot of its own."
                                           : folder_phrase(file.path.parent_path()) + "/" + *loss);
      }
    }
  }
  return proposal;
}

void ask_to_move(GtkWidget* parent, const Proposal& proposal,
                 std::function<void(std::optional<Path>)> on_accept) {
  const auto& [plan, losses, hidden] = proposal;
  if (plan.steps.empty()) {
    list_problems(parent, plan.left);
    return;
  }

  GtkWidget* column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
  if (!losses.empty()) {
    const std::string heading = "Something may be lost with " + count_phrase(losses.size(), "file");
    gtk_box_append(GTK_BOX(column), folded(wrapped(heading, {"name", "doubtful"}), losses,
                                           losses.size() <= kFewFolders));
  }
  add_folders(column, plan);
  add_problems(column, plan.left, " ticked, but to stay: ", /*is_open=*/false);

  const tidy::Amount total = tidy::total_of(plan);
  const std::string text =
      total.phrase() + ". " +
      (losses.empty() ? "The files that stay hold all that these do. " : "") +
      "Each is checked again first, and you can undo this, also after closing the window." +
      (hidden == 0 ? ""
                   : " The filters hide " + count_phrase(hidden, "more ticked file") +
                         ", which will not be moved.");
  GtkDialog* dialog =
      make_dialog(parent, "Move " + count_phrase(total.files(), "File") + "?", text, column,
                  "_Cancel", [parent, on_accept = std::move(on_accept)](int response) {
                    if (response == GTK_RESPONSE_ACCEPT) {
                      on_accept(std::nullopt);
                    } else if (response == kResponseFolder) {
                      choose_folder(parent, "Move the Files To", on_accept);
                    }
                  });
  gtk_dialog_add_button(dialog, "Move to a _Folder…", kResponseFolder);
  styled(gtk_dialog_add_button(dialog, "_Move to Trash", GTK_RESPONSE_ACCEPT),
         {"destructive-action"});
  gtk_window_present(GTK_WINDOW(dialog));
}

void ask_to_put_back(GtkWidget* parent, const std::string& what, std::function<void()> on_accept) {
  GtkDialog* dialog = make_dialog(parent, "Undo the Last Tidying?", what, nullptr, "_Cancel",
                                  [on_accept = std::move(on_accept)](int response) {
                                    if (response == GTK_RESPONSE_ACCEPT) {
                                      on_accept();
                                    }
                                  });
  styled(gtk_dialog_add_button(dialog, "_Put Back", GTK_RESPONSE_ACCEPT), {"suggested-action"});
  gtk_window_present(GTK_WINDOW(dialog));
}

void list_problems(GtkWidget* parent, const std::vector<tidy::Problem>& problems) {
  GtkWidget* column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
  add_problems(column, problems, ": ", /*is_open=*/true);
  gtk_window_present(GTK_WINDOW(
      make_dialog(parent, count_phrase(problems.size(), "File") + " Left in Place",
                  "akin moves a file only where that is safe.", column, "_Close", [](int) {})));
}

}  // namespace akin::window
