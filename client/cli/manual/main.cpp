#include <fstream>
#include <string>

#include "client/cli/manual/manual.hpp"

/// Writes the manual page and the completions into the current folder.
int main() {
  using namespace akin::cli;
  const auto write = [](const char* name, const std::string& text) {
    return !(std::ofstream(name) << text << std::flush).fail();
  };
  const bool is_written = write("akin.1", manual_page()) && write("akin.bash", bash_completion()) &&
                          write("_akin", zsh_completion()) && write("akin.fish", fish_completion());
  return is_written ? 0 : 1;
}
