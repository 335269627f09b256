# Proves one position on many machines, and then merges its proof. The workers share the work through the folder of
# tables. docs/cluster.md says how to run it.
import hashlib
import os
import subprocess

for name in ("position", "dir"):
    if name not in config:
        raise WorkflowError("give the position and the folder of tables as: --config position=POSITION dir=DIR")

PROGRAM = config.get("antibase", "antibase")
MEMORY_MIB = int(config.get("memory_mb", 4096))

# Extra memory for Snakemake itself, which runs inside each job.
RUNNER_MIB = 256


def options(*names):
    return [f"--{name}={config[name]}" for name in names if name in config]


def run(command, threads, more=()):
    subprocess.run([PROGRAM, *command, *options("dir", "rules", "board"), *more, f"--threads={threads}",
                    f"--memory={MEMORY_MIB}M", "--", str(config["position"])], check=True)


# Each question has markers of its own, so that a new one starts with none.
QUESTION = hashlib.sha256(os.fsencode(" ".join(options("position", "dir", "rules", "board")))).hexdigest()[:16]
WORKER = f"antibase-jobs/{QUESTION}/worker-{{number}}.done"


rule merge:
    input:
        expand(WORKER, number=range(int(config.get("workers", 4)))),
    output:
        touch(f"antibase-jobs/{QUESTION}/merged.done"),
    threads: int(config.get("threads", 4))
    resources:
        mem_mb=MEMORY_MIB + RUNNER_MIB,
    run:
        run(["proofs", "merge"], threads)


# A worker ends when the position is proved, by itself or by another. One that is killed is started again.
rule work:
    output:
        touch(WORKER),
    threads: int(config.get("threads", 4))
    retries: int(config.get("retries", 20))
    resources:
        mem_mb=MEMORY_MIB + RUNNER_MIB,
    run:
        run(["prove", "--save"], threads, options("for", "hints"))
