// The steps in which one solve of a plan is carried out. TableBuild makes a table's files, and TableExport makes
// Syzygy's.
#pragma once

#include "generator/schedule/solving.h"

namespace antibase::generator {

// Call the functions in the order below. However the build ends, only committed files are left.
class Build {
 public:
  virtual ~Build() = default;

  // Starts the solver. Returns the number of strips, which is 0 if another process has made the files meanwhile.
  // `progress` is called with each further fraction of the work that is done.
  virtual std::size_t load(const Resources& resources, std::function<void(double)> progress) = 0;
  // Threads may solve different strips at once.
  virtual void solve_strip(std::size_t strip) = 0;
  // Writes the rest of each file, and frees the solver's memory.
  virtual void finish() = 0;
  // Waits until the files are on the disk, and gives them their final names. Throws WriteError.
  virtual void commit() = 0;
};

// Makes the Build of one solve. It waits for any other process that is making the files, and meanwhile calls
// `while_waiting`, which may throw. The job, the solve and what the services refer to outlive the Build.
using NewBuild = std::function<std::unique_ptr<Build>(const BuildServices& services, const Job& job, const Solve& solve,
                                                      const std::function<void()>& while_waiting)>;

}  // namespace antibase::generator
