#include "client/cli/manual/manual.hpp"

namespace akin::cli {
namespace {

constexpr const char* kOpening = R"(.TH AKIN 1 "" "akin )" AKIN_VERSION R"(" "User Commands"
.SH NAME
akin \- find similar and duplicate pictures
.SH SYNOPSIS
.B akin
.I command
.RI [ argument ]...
.SH DESCRIPTION
.B akin
finds the pictures that look like a given one, in an index that
.BR akind (1)
keeps current.
Every command but
.B stop
starts that daemon when none runs.
No command changes a picture.
.PP
A command that is given a folder which is not watched indexes it first.
Such a borrowed folder shows only to commands that name it,
and is forgotten after a day unused.
.PP
Results go to standard output; progress and errors go to standard error.
.SH COMMANDS
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
0 when done, 1 when nothing was found, 2 after an error.
.B missing
gives 0 only when nothing is missing.
.SH ENVIRONMENT
.TP
.B AKIN_HOME
A folder that holds all the files below: a private instance, with a daemon of its own.
.SH FILES
.TP
.I $XDG_CONFIG_HOME/akin/config.toml
Optional settings.
.TP
.I $XDG_DATA_HOME/akin/
The index, the list of watched folders, and a trained model.
.TP
.I $XDG_RUNTIME_DIR/akin/socket
Where the daemon listens.
.SH SEE ALSO
.BR akind (1),
.BR akin\-catalog (1),
.BR akin\-meaning (1),
.BR akin\-window (1)
)";

}  // namespace

std::string manual_page() {
  return kOpening + command_sections("akin") + kClosing;
}

}  // namespace akin::cli
