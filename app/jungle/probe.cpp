// antibase jungle probe
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/jungle/commands.h"
#include "app/jungle/wording.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "jungle/notation.h"
#include "system/line_reader.h"

namespace antibase::app {
namespace {

class JungleProbes {
 public:
  explicit JungleProbes(const Settings& settings)
      : settings_(settings), tables_(settings.folders(), cache_bytes(), [this](const jungle::FileError& error) {
          file_error_ = advised_text(settings_, error);
        }) {}

  // `place` goes before any message.
  ExitStatus answer(std::string_view text, const std::string& place) {
    const jungle::Game game = jungle::read_game(text);
    const jungle::Position& position = game.position();
    tables_.forget_missing();
    file_error_.clear();
    const jungle::Verdict verdict = tables_.verdict(position);
    if (settings_.json) {
      print_json(verdict_json(position, verdict));
    } else {
      const std::string moves = moves_text(verdict);
      print(fmt::format("{}{}\n{}\n{} to move. {}\n{}{}", std::exchange(has_answered_, true) ? "\n" : "",
                        jungle_diagram(position), jungle::to_text(position), side_name(position.turn()),
                        verdict.value ? verdict_text(settings_, position, verdict) : "The result is unknown.",
                        moves.empty() ? "" : "\n", moves));
    }
    flush_output();
    if (game.ending() == jungle::Ending::kRepetition)
      complain(place +
               "the game is drawn, since the position has occurred three times; its value takes no account of that");
    if (!file_error_.empty()) {
      complain(place + file_error_);
    } else if (!verdict.value) {
      complain(place + why_unknown(settings_, position));
    } else if (position.material().size() <= jungle::kMostTablePieces &&
               std::ranges::any_of(verdict.moves, [](const jungle::RatedMove& one) { return !one.value; })) {
      warn_once("some moves have no value, since " + why_unknown(settings_, position));
    }
    return verdict.value && file_error_.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

  ExitStatus answer_lines() {
    constexpr std::size_t kLongestLine = 100'000;
    system::LineReader lines(system::File::standard_input(), kLongestLine);
    ExitStatus worst = ExitStatus::kDone;
    while (const std::optional<std::string> line = lines.next()) {
      if (is_remark(*line)) continue;
      const std::string place = fmt::format("line {}: ", lines.line_number());
      try {
        if (line->size() > kLongestLine) throw InputError("a line may have " + grouped(kLongestLine) + " bytes");
        worst = std::max(worst, answer(*line, place));
      } catch (const InputError& error) {
        if (settings_.json) print_json({{"error", error.what()}});
        flush_output();
        complain(place + error.what());
        worst = ExitStatus::kBadInput;
      }
    }
    return worst;
  }

 private:
  const Settings& settings_;
  jungle::Tables tables_;
  std::string file_error_;
  bool has_answered_ = false;
};

}  // namespace

ExitStatus run_jungle_probe(const Settings& settings, const JungleOptions& options) {
  const std::string text = fmt::format("{}", fmt::join(options.words, " "));
  JungleProbes probes(settings);
  return text == "-" ? probes.answer_lines() : probes.answer(text, "");
}

}  // namespace antibase::app
