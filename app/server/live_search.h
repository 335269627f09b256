// Explore's live search as a Task, whose findings are in the form that the page reads.
#pragma once

#include "analysis/explorer.h"
#include "analysis/live_analysis.h"
#include "app/server/task.h"

namespace antibase::app {

// Throws InputError if there is nothing left to search for.
void refuse_if_over(std::span<const Position> game);

// It leaves out the moves that were known before the search, since the page has those from its probe.
Json findings_json(const Position& position, const analysis::LiveFindings& findings);

// Searches the game's last position, and publishes the findings to `task`. Returns true once every move is proved.
bool search_live(Task& task, analysis::Analyst& analyst, analysis::Explorer& explorer, std::span<const Position> game,
                 std::uint64_t most_nodes, const std::function<void(const analysis::LiveFindings&)>& on_findings = {});

}  // namespace antibase::app
