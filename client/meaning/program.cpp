#include <sys/prctl.h>

#include <csignal>

#include "client/lib/system_failure.hpp"
#include "client/meaning/install.hpp"
#include "client/meaning/options.hpp"
#include "client/meaning/report.hpp"

namespace akin::setup {

int run(const PublishedModel& model, std::span<char* const> words) {
  // Whoever ends the command or the window means to end the download too.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A limit on the size of files then reads like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  try {
    MeaningOptions options;
    const Syntax syntax{
        .usage = "(on [--from DIR] [--dry-run] | off)",
        .description = "Does the work of 'akin meaning', and answers in lines of JSON.",
        .parameters = options.parameters()};
    Report::send(parse("akin-meaning", syntax, words)
                     ? wire::result_line(carry_out(options.setup(), model))
                     : help("akin-meaning", syntax));
    return 0;
  } catch (const Error& error) {
    Report::send(wire::error_line(error));
  } catch (const std::filesystem::filesystem_error& error) {
    const std::string action = "write " + error.path1().native();
    Report::send(wire::error_line(system_failure(action, error.code().value())));
  } catch (const std::exception& error) {
    Report::send(wire::error_line({ErrorCode::kFailed, error.what()}));
  }
  return 2;
}

}  // namespace akin::setup
