#pragma once

/// Whether the daemon starts with the user's session: by systemd or, where the user has no
/// systemd, by the desktop's autostart. Both throw Error.
namespace akin::cli {

void enable_service();
void disable_service();

}  // namespace akin::cli
