#include "client/cli/window.hpp"

#include <sys/mman.h>

#include <array>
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

  std::string program = "akin-window";
  std::string option = "--request=" + request.link();
  const std::array<char*, 3> words{program.data(), option.data(), nullptr};
  execv((program_folder() / program).c_str(), words.data());
  execvp(program.c_str(), words.data());
  if (errno == ENOENT) {
    throw Error(ErrorCode::kNotFound,
                "--window needs akin-window, which is not installed; --html FILE does not");
  }
  throw system_failure("run akin-window");
}

}  // namespace akin::cli
