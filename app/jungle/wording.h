// Positions, verdicts and errors of Dou Shou Qi, as text and as JSON.
#pragma once

#include "app/exit_status.h"
#include "app/output.h"
#include "app/settings.h"
#include "jungle/engine/engine.h"

namespace antibase::app {

std::string_view side_name(jungle::Side side);

// w, b or d. `value` is for `side`.
std::string winner_letter(jungle::Value value, jungle::Side side);

std::string jungle_diagram(const jungle::Position& position, jungle::Side bottom = jungle::kWhite);

// As in "White wins in 5 plies" and "a draw".
std::string value_text(jungle::Value value, jungle::Side side);

// As in "White wins by entering the den."
std::string ending_text(const jungle::Position& position, jungle::Ending ending);

// What the engine thinks of its move, as in "Black wins in at most 7 plies" and "+1.20 for White, at depth 12".
std::string choice_text(const jungle::Choice& choice);

// A sentence with the value, or with why it is unknown.
std::string verdict_text(const Settings& settings, const jungle::Position& position, const jungle::Verdict& verdict);

// Why a position's value, or one of its moves', is unknown.
std::string why_unknown(const Settings& settings, const jungle::Position& position);

// A line for each move. It is empty if none has a value.
std::string moves_text(const jungle::Verdict& verdict);

Json verdict_json(const jungle::Position& position, const jungle::Verdict& verdict);

// The command that builds the tables for `what`, which is materials or --pieces.
std::string jungle_build_command(const Settings& settings, std::string_view what);

// The error's message, with the command that mends the file if there is one.
std::string advised_text(const Settings& settings, const jungle::FileError& error);

// Runs a command, and adds to the library's errors what the user can do about them.
ExitStatus with_jungle_advice(const Settings& settings, const std::function<ExitStatus()>& command);

}  // namespace antibase::app
