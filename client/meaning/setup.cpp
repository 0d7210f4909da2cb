#include "client/meaning/setup.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>

#include "client/lib/line_reader.hpp"
#include "client/lib/process.hpp"
#include "client/lib/programs.hpp"
#include "client/protocol/wire/reader.hpp"
#include "client/text/phrases.hpp"

namespace akin {
namespace {

constexpr const char* kSetupProgram = "akin-meaning";

/// Far more than a line with a few paths takes.
constexpr std::size_t kLongestSetupLine = 1'000'000;

std::vector<std::string> command_for(const MeaningSetup& setup) {
  std::vector<std::string> command{program_folder() / kSetupProgram, setup.on ? "on" : "off"};
  if (setup.from) {
    command.push_back("--from=" + setup.from->native());
  }
  if (setup.dry_run) {
    command.emplace_back("--dry-run");
  }
  return command;
}

/// Nothing if the program ends without a result.
std::optional<MeaningChange> follow(const Child& child, const OnOffer& on_offer,
                                    const OnProgress& on_progress, const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [&] { kill(child.id, SIGKILL); });

  LineReader lines(child.output.get(), kSetupProgram, kLongestSetupLine);
  while (const auto line = lines.next()) {
    wire::Reader reply(*line, wire::Reader::Source::kReply);
    if (reply.top().contains("result")) {
      return reply.read<MeaningChange>("result");
    }
    if (reply.top().contains("error")) {
      throw reply.read_error();
    }

    if (reply.top().contains("item") && on_offer) {
      on_offer(reply.read<ModelOffer>("item"));
    } else if (reply.top().contains("progress") && on_progress) {
      on_progress(reply.read<Progress>("progress"));
    }
  }
  return std::nullopt;
}

}  // namespace

MeaningChange set_up_meaning(const MeaningSetup& setup, const OnOffer& on_offer,
                             const OnProgress& on_progress, const std::stop_token& stop) {
  const Child child = start_program(command_for(setup), STDOUT_FILENO);
  const auto reap = [&] { TEMP_FAILURE_RETRY(waitpid(child.id, nullptr, 0)); };

  std::optional<MeaningChange> change;
  try {
    change = follow(child, on_offer, on_progress, stop);
  } catch (...) {
    kill(child.id, SIGKILL);
    reap();
    throw;
  }
  reap();

  if (!change) {
    throw stop.stop_requested()
        ? Error(ErrorCode::kCancelled, "the request was cancelled")
        : Error(ErrorCode::kFailed, fmt::format("{} ended before it was done", kSetupProgram));
  }
  return *change;
}

std::vector<std::string> offer_sentences(const ModelOffer& offer) {
  const std::string model =
      fmt::format("The model is {}, under the licence {}.", offer.model, offer.licence);
  if (offer.installed) {
    return {model, "It is installed already."};
  }

  const std::string whole = size_phrase(offer.bytes);
  const std::string left = size_phrase(offer.download);
  const std::string amount = left == whole ? whole : "the " + left + " that it lacks of " + whole;
  return {model,
          offer.download == 0 ? fmt::format("akin reads its {} from {}.", whole, offer.source)
                              : fmt::format("akin downloads {} from {}.", amount, offer.source),
          fmt::format("It keeps about {} of that, and your pictures never leave this machine.",
                      size_phrase(offer.kept))};
}

}  // namespace akin
