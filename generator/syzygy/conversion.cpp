#include "generator/syzygy/conversion.h"

#include "generator/syzygy/file_writing.h"
#include "generator/syzygy/layout_choice.h"

namespace antibase::generator::syzygy {
namespace {

// An engine probes wdl in its search, but dtz only at the root. shakmaty reads no block above 1,024 bytes.
constexpr int kMostWdlBlockBits = 6;
constexpr int kMostDtzBlockBits = 10;

// The shares of the work, for reporting progress.
constexpr double kShareOfWdl = 0.7;
constexpr double kShareOfSorting = 0.5;

template <class ValueOf>
ValueMap map_of(const probe::SideStatistics& side, const ValueOf& value_of) {
  ValueMap values;
  for (unsigned code = 0; code <= listing_code(Result::kLoss, side.longest_plies()); ++code)
    values.of_code.push_back(static_cast<std::int16_t>(value_of(code)));
  return values;
}

// A loss is 0, and a win is 4.
ValueMap wdl_values(const probe::SideStatistics& side) {
  return map_of(side, [](unsigned code) { return static_cast<int>(category(dtz_of_code(code), 0)) + 2; });
}

// Readers find a win by a piece's offer themselves. Most also find a win by a pawn's move, but Multi-Variant Stockfish
// does not, so those are stored. A dtz beyond the fifty-move rule is always stored in moves.
ValueMap dtz_values(const probe::SideStatistics& side, bool exact) {
  return map_of(side, [exact](unsigned code) {
    const probe::Dtz dtz = dtz_of_code(code);
    if (dtz.result == Result::kDraw || code == kOfferedCode) return ValueMap::kFree;
    if (dtz.plies > kFiftyMovePlies) return (dtz.plies - kFiftyMovePlies - 1) / 2;
    return exact ? dtz.plies - 1 : (dtz.plies - 1) / 2;
  });
}

// A dtz in moves may cost its reader one ply, so it is used only if no dtz is that close to the fifty-move rule.
bool needs_exact_plies(const probe::Statistics& statistics) {
  const auto is_close = [](const std::vector<std::uint64_t>& counts) {
    const auto has = [&](std::size_t plies) { return plies < counts.size() && counts[plies] > 0; };
    return has(kFiftyMovePlies - 1) || has(kFiftyMovePlies);
  };
  return std::ranges::any_of(
      statistics, [&](const probe::SideStatistics& side) { return is_close(side.wins) || is_close(side.losses); });
}

class Conversion {
 public:
  explicit Conversion(const ConversionWork& work) : work_(work), table_(work.listing.numbering().table()) {
    for (const Color turn : kColors) {
      if (turn == kWhite || !table_.one_sided()) samples_.emplace_back(work.listing, turn, work.resources.team);
    }
  }

  FileContent wdl() const {
    FileContent content{{table_, probe::Metric::kWdl}};
    const Stream::Options options{kMostWdlBlockBits, [](Value /*value*/) { return true; }};
    for (const LineSample& sample : samples_) {
      const ValueMap values = wdl_values(statistics()[sample.turn()]);
      content.sides.push_back(compress(sample.turn(), sample.choose_layout(values).layout, values, options,
                                       kShareOfWdl / static_cast<double>(samples_.size())));
    }
    return content;
  }

  // It stores the side whose values change least.
  FileContent dtz() const {
    FileContent content{{table_, probe::Metric::kDtz}, {}, needs_exact_plies(statistics())};
    const auto values_of = [&](Color turn) { return dtz_values(statistics()[turn], content.has_exact_plies); };
    std::vector<LineSample::Choice> choices;
    for (const LineSample& sample : samples_) {
      const Color turn = sample.turn();
      choices.push_back(sample.choose_layout(values_of(turn)));
      // Every move of a pawn is zeroing, so readers need no dtz for a side that has nothing else.
      if (table_.material.men(turn) > table_.material.count({turn, kPawn})) continue;
      content.sides.push_back({turn, choices.back().layout, std::vector<Stream>(parts_of(table_.material))});
      return content;
    }
    const Color turn = choices.back().changes < choices.front().changes ? kBlack : kWhite;
    const Stream::Options options{kMostDtzBlockBits, [](Value value) { return value <= 0xFF; }};
    content.sides.push_back(compress(turn, choices[turn].layout, values_of(turn), options, 1 - kShareOfWdl));
    return content;
  }

 private:
  const probe::Statistics& statistics() const { return work_.listing.statistics(); }

  Side compress(Color turn, const Layout& layout, const ValueMap& map, const Stream::Options& options,
                double share) const {
    StreamValues values(work_.listing, turn, layout, map, work_.store, work_.resources.team,
                        [&](double done) { work_.progress(done * share * kShareOfSorting); });
    Side side{turn, layout, {}};
    const int parts = parts_of(table_.material);
    for (int part = 0; part < parts; ++part) {
      side.parts.emplace_back(values, part, options, work_.store, work_.resources,
                              [&](double done) { work_.progress(done * share * (1 - kShareOfSorting) / parts); });
    }
    return side;
  }

  const ConversionWork& work_;
  const probe::TableId& table_;
  std::vector<LineSample> samples_;
};

}  // namespace

void convert(const ConversionWork& work, const system::AtomicFile* wdl, const system::AtomicFile* dtz) {
  const Conversion conversion(work);
  if (wdl != nullptr) write_file(*wdl, conversion.wdl(), work.resources.team, work.progress);
  if (dtz != nullptr) write_file(*dtz, conversion.dtz(), work.resources.team, work.progress);
}

}  // namespace antibase::generator::syzygy
