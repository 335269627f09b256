// Small boards, and requests that force the stream solver onto tables that are normally too small for it.
#pragma once

#include "tests/support/folder.h"

namespace antibase {

inline constexpr std::string_view kCentre = "********/********/**4**/**4**/**4**/**4**/********/********";
inline constexpr std::string_view kRing = "********/********/**4**/**1**1**/**1**1**/**4**/********/********";

// A board two files wide, and long enough for pawns to make a double step.
inline constexpr std::string_view kLane = "********/***2***/***2***/***2***/***2***/***2***/***2***/********";

inline generator::BuildRequest streamed(const Folder& folder, std::vector<probe::TableId> tables,
                                        probe::MetricSet metrics = probe::kAllMetrics) {
  generator::BuildRequest request = folder.request(std::move(tables));
  request.metrics = metrics;
  request.least_slabs_to_stream = 0;
  return request;
}

inline void build_now(const generator::BuildRequest& request) {
  generator::build(generator::make_plan(request), *generator::supported_kernels().front());
}

}  // namespace antibase
