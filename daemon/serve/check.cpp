#include "daemon/priority.hpp"
#include "daemon/serve/handlers.hpp"

namespace akind {

akin::CheckReport handle(const akin::Check& /*request*/, Context& context) {
  std::shared_ptr<const Snapshot> snapshot;
  std::string damage;
  try {
    context.indexer.write([&](Writer& writer) {
      snapshot = writer.store.snapshot();
      writer.store.verify_header();
    });
    in_background([&] {
      for (Row row = 0; row < snapshot->rows(); ++row) {
        snapshot->verify(row);
        context.caller.progress("checking", row, snapshot->rows());
      }
    });
  } catch (const DamagedIndex& error) {
    damage = error.what();
    context.indexer.report_damage(snapshot->generation(), damage);
  }

  // Damage that the daemon found by itself, as on starting for this very request, counts too.
  context.indexer.write([&](Writer& writer) {
    const std::string found = writer.store.take_unreported_damage();
    damage = damage.empty() ? found : damage;
  });
  return {snapshot->live().count(), damage};
}

}  // namespace akind
