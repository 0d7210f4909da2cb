#include "client/lib/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>

#include "client/lib/line_reader.hpp"
#include "client/lib/system_failure.hpp"

namespace akin {
namespace {

constexpr std::size_t kLongestErrorOutput = 1'000'000;

}  // namespace

Child start_program(std::vector<std::string> command, int stream) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) {
    arguments[index] = command[index].data();
  }

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_failure("run " + command[0]);
  }
  Child child{.output = FileDescriptor(ends[0])};
  const FileDescriptor writing(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, writing.get(), stream);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (stream != STDOUT_FILENO) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  }
  const int cause =
      posix_spawnp(&child.id, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) {
    throw system_failure("run " + command[0], cause);
  }
  return child;
}

Outcome run_program(std::vector<std::string> command) {
  const std::string name = command[0];
  Child child;
  try {
    child = start_program(std::move(command), STDERR_FILENO);
  } catch (const Error& failure) {
    return {false, failure.what()};
  }

  std::string error_output = LineReader(child.output.get(), name, kLongestErrorOutput).rest();
  error_output.erase(error_output.find_last_not_of('\n') + 1);

  // Where the caller ignores SIGCHLD there is no status to be had, and silence means success.
  int status = error_output.empty() ? 0 : 1;
  TEMP_FAILURE_RETRY(waitpid(child.id, &status, 0));
  return {status == 0, std::move(error_output)};
}

}  // namespace akin
