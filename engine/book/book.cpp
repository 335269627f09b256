#include "engine/book/book.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/position_text.h"
#include "core/words.h"
#include "data/book.h"
#include "system/line_reader.h"
#include "system/path_text.h"

namespace antibase::engine {
namespace {

Score as_estimate(std::int64_t score) {
  return static_cast<Score>(std::clamp<std::int64_t>(score, -kLargestEstimate, kLargestEstimate));
}

}  // namespace

void Book::add_line(std::string_view line) {
  const Rules& rules = rules_named(epd_operand(line, "variant").value_or(kAntichess.name));
  const Position position = parse_fen(line, rules);
  const std::optional<std::string_view> move = epd_operand(line, "bm");
  if (!move) throw InputError("it has no best move, as in \"bm e3;\"");
  const std::string_view score_text = epd_operand(line, "ce").value_or("0");
  const std::optional<std::int64_t> score = parse_integer(score_text);
  if (!score) throw InputError("the score " + quote(score_text) + " is not a whole number");
  moves_.try_emplace({&rules, position.hash()}, BookMove{parse_move(position, *move), as_estimate(*score)});
}

Book Book::parse(std::string_view text) {
  Book book;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    try {
      if (!trimmed(line).empty() && !is_remark(line)) book.add_line(trimmed(line));
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return book;
}

Book Book::read(const std::filesystem::path& path) try {
  if (!std::filesystem::is_regular_file(path)) throw InputError("there is no such file");
  const system::File file(path, system::File::Access::kRead);
  if (file.size() > kMostFileBytes) throw InputError(fmt::format("it is over {} MiB", kMostFileBytes >> 20));
  std::string bytes(file.size(), '\0');
  bytes.resize(file.read_at(0, {reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()}));
  return parse(system::LineReader::plain_text(bytes));
} catch (const std::runtime_error& error) {
  throw InputError(fmt::format("the book {}: {}", system::path_text(path), error.what()));
}

std::string Book::line_for(const Position& position, const BookMove& entry) {
  const std::string fen = to_fen(position);
  const std::vector<std::string_view> fields = split_words(fen);
  const std::string variant =
      &position.rules() == &kAntichess ? "" : fmt::format(" variant {};", position.rules().name);
  return fmt::format("{} bm {}; ce {};{}\n", text_of(Words(fields).first(4)), to_san(position, entry.move),
                     as_estimate(entry.score), variant);
}

std::optional<BookMove> Book::find(const Position& position) const {
  const auto found = moves_.find({&position.rules(), position.hash()});
  if (found == moves_.end() || !legal_moves(position).contains(found->second.move)) return std::nullopt;
  return found->second;
}

Book standard_book() { return Book::parse(data::kBook); }

}  // namespace antibase::engine
