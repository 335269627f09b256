// antibase jungle probe
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/batch.h"
#include "app/jungle/commands.h"
#include "app/jungle/wording.h"
#include "core/input_error.h"
#include "jungle/notation.h"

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
  if (text != "-") return probes.answer(text, "");
  constexpr std::size_t kLongestLine = 100'000;
  return answer_lines(settings, system::LineReader(system::File::standard_input(), kLongestLine),
                      [&](const std::string& line, const std::string& place) {
                        if (line.size() > kLongestLine)
                          throw InputError("a line may have " + grouped(kLongestLine) + " bytes");
                        return probes.answer(line, place);
                      });
}

}  // namespace antibase::app
