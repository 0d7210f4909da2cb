#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "akin/client.hpp"

/// Turning meaning on and off, for the command line and the window. The work is done by the program
/// akin-meaning, so that no other has to load libcurl. It answers on its standard output in the
/// lines of the protocol: {"item":ModelOffer} unless it turns meaning off, any number of
/// {"progress":...}, and then {"result":MeaningChange} or {"error":...}. The offer is made anew if
/// a file that was there proves damaged, and has to be downloaded after all.
namespace akin {

struct MeaningSetup {
  bool on = true;
  /// A folder with the publisher's files. With it, no connection is opened.
  std::optional<Path> from = {};
  /// Ends after the offer, at once, having changed nothing and opened no connection.
  bool dry_run = false;
};

/// What turning meaning on takes.
struct ModelOffer {
  /// "google/siglip2-base-patch16-224".
  std::string model;
  std::string revision;
  /// "Apache-2.0".
  std::string licence;
  /// The address of the hub, or the folder that has the files.
  std::string source;
  /// The size of the publisher's files, and how much of that is yet to be downloaded.
  std::uint64_t bytes = 0;
  std::uint64_t download = 0;
  /// About how much stays on the disk.
  std::uint64_t kept = 0;
  /// Whether a sound pack is there already, so that there is nothing to do.
  bool installed = false;
  AKIN_FIELDS(model, revision, licence, source, bytes, download, kept, installed);
};

struct MeaningChange {
  /// False if meaning was as asked already, and after a dry run.
  bool changed = false;
  AKIN_FIELDS(changed);
};

/// Stages of Progress. The first two count bytes, and the others nothing.
inline constexpr std::string_view kDownloading = "downloading";
inline constexpr std::string_view kPacking = "packing";
inline constexpr std::string_view kWaitingForServer = "waiting to try again";
inline constexpr std::string_view kWaitingForOther = "waiting for another akin meaning";

using OnOffer = std::function<void(const ModelOffer&)>;

/// Runs akin-meaning to its end, which includes telling the daemon. The callbacks run on this
/// thread. Throws Error, with kCancelled once `stop` is requested. A download that is cancelled, or
/// whose caller dies, stops and is resumed by the next.
MeaningChange set_up_meaning(const MeaningSetup& setup, const OnOffer& on_offer,
                             const OnProgress& on_progress = {}, const std::stop_token& stop = {});

/// Sentences for the user: what is fetched, from where, how large, and under what licence. Not
/// printable() yet.
std::vector<std::string> offer_sentences(const ModelOffer& offer);

}  // namespace akin
