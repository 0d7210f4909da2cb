#include "client/cli/output/groups.hpp"

#include "client/cli/output/notices.hpp"
#include "client/cli/output/terminal.hpp"

namespace akin::cli {

Exit GroupListing::finish(const DupesSummary& summary, const std::string& total) {
  const Omissions omissions{summary.pending, summary.offline};
  if (page) {
    write_contact_sheet(*page, title, total + "." + omissions.remark(), sections);
  } else if (!is_json) {
    summary.groups == 0 ? notify(total) : print(total + "\n");
  }
  notify_skipped(summary.skipped);
  notify_borrowed(summary.borrowed);
  omissions.notify();
  return summary.groups > 0 ? Exit::kDone : Exit::kNothingFound;
}

}  // namespace akin::cli
