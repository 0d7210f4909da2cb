#include "client/cli/manual/manual.hpp"

#include <fstream>

namespace {

constexpr const char* kOpening =
    R"(.TH AKIN\-CATALOG 1 "" "akin )" AKIN_VERSION R"(" "User Commands"
.SH NAME
akin\-catalog \- search the pictures of many machines, through PostgreSQL
.SH SYNOPSIS
.B akin\-catalog
.I command
.RI [ argument ]...
.SH DESCRIPTION
.B akin\-catalog
mirrors the index of
.BR akind (1)
into a PostgreSQL database with pgvector, which many machines fill and search.
The daemon itself stays off the network.
.PP
Passwords, certificates and TLS are libpq's own.
Keep a password in
.IR \(ti/.pgpass ,
since other users can read a command line.
.SH COMMANDS
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
0 when done, 1 when nothing was found, 2 after an error.
.SH ENVIRONMENT
.TP
.B AKIN_DATABASE
Stands in for
.BR \-\-database .
Without either, libpq goes by its own variables, such as
.BR PGSERVICE .
.TP
.B AKIN_HOST
Stands in for
.BR \-\-host .
.SH FILES
.TP
.I $XDG_CONFIG_HOME/akin/catalog.env
Those variables, for the user unit
.BR akin\-catalog.service ,
which runs
.BR sync .
.SH SEE ALSO
.BR akin (1),
.BR akind (1),
.BR psql (1)
)";

}  // namespace

/// Writes the manual page into the current folder.
int main() {
  std::ofstream page("akin-catalog.1");
  page << kOpening << akin::cli::command_sections("akin-catalog") << kClosing << std::flush;
  return page.fail() ? 1 : 0;
}
