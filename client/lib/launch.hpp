#pragma once

#include "akin/places.hpp"
#include "akin/protocol.hpp"

namespace akin {

/// Whether this user's daemon is systemd's to start. Never so for a private instance.
bool is_systemd_service();

/// Lets systemd start the units again where they have reached their start limit, as they do after a
/// mistake in the settings, or several quick stops.
void reset_service();

/// Returns whether systemd started the service.
bool start_service();

/// Returns once a daemon listens, whoever started it. Throws Error with the daemon's own reason.
void start_daemon(const std::filesystem::path& program);

/// True only if it is certain. Under socket activation, connecting to find out would start one.
bool no_daemon_runs(const Places& places);

/// Work that makes many requests ends at such an error: the next would start a new daemon.
inline bool is_daemon_gone(const Error& error) {
  return error.code() == ErrorCode::kNoDaemon || error.code() == ErrorCode::kStopped;
}

}  // namespace akin
