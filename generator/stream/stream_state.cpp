#include "generator/stream/stream_state.h"

namespace antibase::generator {

void StreamState::fit_to_wave() {
  const StreamWave& now = plan[counters.wave];
  const auto is_reached = [&now](const StreamWave& wave) {
    return wave.strip == now.strip && wave.advance <= now.advance + 2;
  };
  while (!waves.empty() && !is_reached(waves.front().wave)) waves.pop_front();
  for (const StreamWave& wave : plan.first(counters.wave + 1).last(std::min<std::size_t>(counters.wave + 1, 3))) {
    if (is_reached(wave) && (waves.empty() || &waves.back().wave < &wave))
      waves.emplace_back(wave, order, wave.slices, team_, store);
  }
  if (counters.wave > 0 && new_writer_) own_writer();

  if (now.slices.men == 0 || (promoters && promoters->wave.strip == now.strip)) return;
  Slices slices{now.slices.men, {}};
  for (const StreamWave& wave : plan) {
    if (wave.strip != now.strip) continue;
    std::ranges::copy_if(wave.slices.placements, std::back_inserter(slices.placements),
                         [&](const probe::AxisSquares& squares) {
                           return has_promoter(order, squares, kWhite) || has_promoter(order, squares, kBlack);
                         });
  }
  promoters.reset();
  promoters = std::make_unique<WaveState>(now, order, slices, team_, store);
}

}  // namespace antibase::generator
