#include "client/cli/window.hpp"

#include <algorithm>

#include "client/lib/programs.hpp"
#include "client/lib/system_failure.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin::cli {

void open_window(std::vector<std::string> options, const std::vector<std::string>& operands) {
  std::vector<std::string> command = std::move(options);
  command.insert(command.begin(), "akin-window");
  command.emplace_back("--");
  command.insert(command.end(), operands.begin(), operands.end());

  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });

  execv((program_folder() / command[0]).c_str(), arguments.data());
  execvp(arguments[0], arguments.data());
  if (errno == ENOENT) {
    throw Error(ErrorCode::kNotFound,
                "--window needs akin-window, which is not installed; --html FILE does not");
  }
  throw system_failure("run akin-window");
}

}  // namespace akin::cli
