// The libraries' error messages only say what went wrong. These functions add the commands and options that would help.
#pragma once

#include <exception>
#include <optional>
#include <string>

#include "app/settings.h"
#include "generator/plan/plan.h"
#include "probe/table_store.h"

namespace antibase::app {

// As in "about 2.1 GiB of disk, 300 MiB of memory and 3 min 20 s".
std::string cost_text(const generator::Plan& plan);

// Also offers partial tables with `partial_metrics`, if those would fit where the full ones do not.
std::string with_advice(const Settings& settings, const probe::OutOfReach& refusal,
                        const generator::BuildRequest& refused, probe::MetricSet partial_metrics);

// Returns the `antibase generate` command for some tables of one rule set and board, quoted for a shell. Each option in
// `options` must have a space before it.
std::string command_to_build(const Settings& settings, std::span<const probe::TableId> tables,
                             std::string_view options);

inline std::string command_to_build(const Settings& settings, const probe::TableId& table,
                                    std::string_view options = {}) {
  return command_to_build(settings, std::span(&table, 1), options);
}

// Returns a clause about any Syzygy files in the folders, starting with a semicolon, or an empty string.
std::string syzygy_note(const Settings& settings);

// Whether the advice on a missing table says what building it would cost. Finding that out may take a second, so it is
// done only for a command's last message.
enum class Pricing : std::uint8_t { kUnpriced, kPriced };

// If the settings are those of a public server, it returns public_message(error) instead.
std::string with_advice(const Settings& settings, const std::exception& error, Pricing pricing = Pricing::kUnpriced);

inline std::string with_advice(const Settings& settings, const probe::TableStore& store, const probe::Failure& failure,
                               Pricing pricing = Pricing::kUnpriced) {
  return with_advice(settings, store.error_for(failure), pricing);
}

}  // namespace antibase::app
