# A profile for Snakemake 7. Choose a partition, account or time limit with SBATCH_PARTITION, SBATCH_ACCOUNT and
# SBATCH_TIMELIMIT in the environment.
cluster: >-
  mkdir -p antibase-logs && sbatch --parsable --job-name=antibase --nodes=1 --ntasks=1 --cpus-per-task={threads}
  --mem={resources.mem_mb}M --output=antibase-logs/%j.log
cluster-status: job-status
cluster-cancel: scancel
jobs: 100
latency-wait: 60
keep-going: true
