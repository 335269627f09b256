"""Turns the plan from `antibase generate --dry-run --json` into jobs."""

import json
import math
import subprocess
from dataclasses import dataclass, field

# Extra memory for Snakemake itself, which runs inside each job.
RUNNER_MIB = 256


@dataclass
class Job:
    folder: str
    scratch: str | None
    rewrite: bool
    memory_limit_bytes: float
    # The materials to build, by their rules, board, metrics and spawn limit.
    materials: dict[tuple[str, str, str, int | None], list[str]] = field(default_factory=dict)
    needs: set[str] = field(default_factory=set)
    memory_bytes: int = 0
    scratch_bytes: int = 0

    def generator_mib(self, threads: int) -> int:
        """Returns the generator's memory limit, with a margin over the plan's estimate.

        The job may have more threads than the dry run had. They load more tables at once, and each has its own buffers.
        """
        wanted = self.memory_bytes * 1.4 + (64 + 3 * threads) * 2**20
        return math.ceil(min(wanted, self.memory_limit_bytes) / 2**20)

    def scratch_mib(self) -> int:
        return math.ceil(self.scratch_bytes / 2**20)

    def declared_mib(self, threads: int) -> int:
        return self.generator_mib(threads) + RUNNER_MIB

    def run(self, program: str, threads: int) -> None:
        for (rules, board, metrics, spawn_limit), materials in self.materials.items():
            subprocess.run([program, "generate", *materials, "--rules", rules, "--board", board, "--metrics", metrics,
                            "--dir", self.folder, "--threads", str(threads), *(["--rewrite"] if self.rewrite else []),
                            *(["--spawn-limit", str(spawn_limit)] if spawn_limit else []),
                            *(["--scratch", self.scratch] if self.scratch else []),
                            "--memory", f"{self.generator_mib(threads)}M"], check=True)


def read_jobs(plan_file: str, scratch: str | None) -> dict[str, Job]:
    """Gives each large table its own job, and groups the small tables into shared jobs.

    Small tables share a job if their longest chains of dependencies have the same number of large tables. This keeps
    the dependencies between jobs free of cycles.
    """
    with open(plan_file, "rb") as file:
        plan = json.load(file)
    jobs: dict[str, Job] = {}
    job_of: dict[str, str] = {}
    depth_above: dict[str, int] = {}
    for table in plan["tables"]:
        below = table["dependencies"]
        depth = max((depth_above[name] for name in below), default=0)
        depth_above[table["id"]] = depth + table["large"]
        if not table["missing"]:
            continue
        name = job_of[table["id"]] = table["id"] if table["large"] else f"small-{depth}"
        job = jobs.setdefault(name, Job(plan["folder"], scratch or plan.get("scratch"), plan.get("rewrite", False),
                                        plan.get("memory_limit_bytes", math.inf)))
        key = (table["rules"], table["board"], ",".join(table["missing"]), table.get("spawn_limit"))
        job.materials.setdefault(key, []).append(table["material"])
        job.needs |= {job_of[other] for other in below if other in job_of} - {name}
        job.memory_bytes = max(job.memory_bytes, table["memory_bytes"])
        job.scratch_bytes = max(job.scratch_bytes, table.get("scratch_bytes", 0))
    return jobs
