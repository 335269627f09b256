// The routes that prove a position at length, and that keep a proof. Thread-safe.
#pragma once

#include "analysis/proving/unkept_proofs.h"
#include "app/server/proved_positions.h"
#include "app/server/serve.h"
#include "app/server/task.h"
#include "core/words.h"

namespace antibase::app {

class ProofRoutes {
 public:
  ProofRoutes(const Settings& settings, const ServeOptions& options, probe::Tablebase& tables, ProvedPositions& proved)
      : options_(options),
        tables_(tables),
        proved_(proved),
        unkept_(settings.folders()),
        proving_(settings),
        keeping_(settings) {}

  // `steps` is the rest of the path after /api/proof.
  Json route(Words steps, const Request& request);

 private:
  // Keeping a proof has a lane of its own, so that it does not end a long search.
  struct Lane {
    explicit Lane(const Settings& settings) : analyst(analyst_for(settings)), tasks(settings) {}

    analysis::Analyst analyst;
    TaskThread tasks;
  };

  Json start(Lane& lane, const Position& position, bool keep);
  bool prove(analysis::Analyst& analyst, Task& task, const Position& position, bool keep, std::uint64_t memory_bytes);
  Json found(const Position& position);

  const ServeOptions& options_;
  probe::Tablebase& tables_;
  ProvedPositions& proved_;
  analysis::UnkeptProofs unkept_;

  // Declared last, so that their threads are joined before the members that they use are destroyed.
  Lane proving_;
  Lane keeping_;
};

}  // namespace antibase::app
