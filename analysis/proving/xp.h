#pragma once
#include <cstdlib>
namespace antibase::analysis {
inline double envf(const char* n, double d) { const char* v = getenv(n); return v ? atof(v) : d; }
#define PARAM(n, d) inline const double n = envf(#n, d);
PARAM(JOB,100000) PARAM(A0,1) PARAM(RR,4) PARAM(FF,0.4) PARAM(KK,2.5) PARAM(WW,4) PARAM(REAL,0) PARAM(GROW,1.6) PARAM(DBG,0) PARAM(BUSY,1000) PARAM(AFF,4) PARAM(TAU,15) PARAM(PA,0.5) PARAM(WH,32) PARAM(WP,0)
}
