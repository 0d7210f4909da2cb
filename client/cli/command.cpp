#include "client/cli/command.hpp"

#include <array>

namespace akin::cli {

std::span<const CommandEntry> commands() {
  static constexpr auto kCommands = std::to_array<CommandEntry>({
      {"find", "List the pictures that look like an example", make_find},
      {"dupes", "Group identical files and edited copies", make_dupes},
      {"compare", "Say why two pictures are or are not alike", make_compare},
      {"watch", "Index folders and keep them current", make_watch},
      {"unwatch", "Stop watching folders and erase them from the index", make_unwatch},
      {"wait", "Return once every change so far is searchable", make_wait},
      {"status", "Show what is indexed, pending and skipped", make_status},
      {"check", "Verify the index", make_check},
      {"stop", "Stop the daemon", make_stop},
      {"train", "Adapt the ranking to your own idea of similar", make_train},
      {"eval", "Measure rankings on labelled pictures", make_eval},
      {"signature", "Show the codes and properties of pictures", make_signature},
      {"export", "Write every signature in the index as JSON lines", make_export},
      {"import", "Load signatures that were made elsewhere", make_import},
      {"integrate", "Add the file-manager entries and the service for this user", make_integrate},
  });
  return kCommands;
}

}  // namespace akin::cli
