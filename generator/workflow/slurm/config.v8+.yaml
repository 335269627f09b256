# The profile for Snakemake 8 and later, which needs snakemake-executor-plugin-cluster-generic. It has the same settings
# as config.yaml, under their newer names.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p antibase-logs && sbatch --parsable --job-name=antibase --nodes=1 --ntasks=1 --cpus-per-task={threads}
  --mem={resources.mem_mb}M --output=antibase-logs/%j.log
cluster-generic-status-cmd: job-status
cluster-generic-cancel-cmd: scancel
jobs: 100
latency-wait: 60
keep-going: true
