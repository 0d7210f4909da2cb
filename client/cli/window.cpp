#include "client/cli/window.hpp"

#include <sys/mman.h>

#include "client/cli/files.hpp"
#include "client/lib/programs.hpp"
#include "client/lib/system_failure.hpp"

namespace akin::cli {

void open_window(std::string_view request_line) {
  // An argument holds 128 KiB, and a request may hold a whole picture.
  const FileDescriptor request(memfd_create("request", 0));
  if (!request) {
    throw system_failure("pass the request to akin-window");
  }
  write_all(request, request_line, "the request for akin-window");
  run_window({"--request=" + request.link()});
}

void run_window(std::vector<std::string> arguments) {
  std::string program = "akin-window";
  std::vector<char*> words{program.data()};
  for (std::string& argument : arguments) {
    words.push_back(argument.data());
  }
  words.push_back(nullptr);

  execv((program_folder() / program).c_str(), words.data());
  execvp(program.c_str(), words.data());
  if (errno == ENOENT) {
    throw Error(ErrorCode::kNotFound,
                "--window needs akin-window, which is not installed; --html FILE does not");
  }
  throw system_failure("run akin-window");
}

}  // namespace akin::cli
