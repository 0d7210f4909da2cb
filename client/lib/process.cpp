#include "client/lib/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>

#include "client/lib/line_reader.hpp"
#include "client/lib/system_failure.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin {
namespace {

constexpr std::size_t kLongestErrorOutput = 1'000'000;

}  // namespace

Outcome run_program(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) {
    arguments[index] = command[index].data();
  }

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_failure("run " + command[0]);
  }
  const FileDescriptor reading(ends[0]);
  FileDescriptor writing(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, writing.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int cause =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) {
    return {false, system_failure("run " + command[0], cause).what()};
  }

  writing = FileDescriptor();
  std::string error_output = LineReader(reading.get(), command[0], kLongestErrorOutput).rest();
  error_output.erase(error_output.find_last_not_of('\n') + 1);

  // Where the caller ignores SIGCHLD there is no status to be had, and silence means success.
  int status = error_output.empty() ? 0 : 1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return {status == 0, std::move(error_output)};
}

}  // namespace akin
