# Runs beside a real Slurm cluster, in a directory that contains sweep.yaml.
set -euxo pipefail
out='=it'\''s "a" $(touch injected) <script>'
wait_until() { for _ in $(seq 600); do "$@" && return; sleep 0.1; done; return 1; }
is_queue_empty() { [ -z "$(squeue -h)" ]; }
assert_failure() { ! "$@"; }
cp sweep.yaml original.yaml
eigenlab run sweep.yaml --out single --no-figures

# One task is cancelled, and the config is edited while the others wait.
eigenlab submit sweep.yaml --out "$out" --tasks 3 --partition main --time 5 --throttle 2 \
  --setup "until [ -e $PWD/go ]; do sleep 0.1; done" >submitted
echo 'seed: 2' >>sweep.yaml
scancel "$(cat "$out/slurm/1/job-id")_1"
touch go
wait_until is_queue_empty
grep 'has a gap' "$out/slurm/1/merge.log"
eigenlab status "$out" | grep incomplete

# Submitting again runs that task alone, and ends with the bytes of a single run.
cp original.yaml sweep.yaml
eigenlab submit sweep.yaml --out "$out" --tasks 3 --wait | grep 'with 1 of 3 tasks'
cmp single/summary.csv "$out/summary.csv"
cmp single/replicates.csv "$out/replicates.csv"
[ -z "$(find . -name injected)" ]

# A task that is warned of its time limit saves its work.
eigenlab submit sweep.yaml --out warned --tasks 1 --set replicates=100000
has_chunks() { compgen -G 'warned/chunks/*.chunk'; }
wait_until has_chunks
scancel --name eigenlab-sweep-merge
scancel --batch --signal USR1 "$(cat warned/slurm/1/job-id)"
wait_until is_queue_empty
grep 'finished replicates are saved' warned/slurm/1/task-0.log

# Slurm does not expand the directory's name, flags take precedence over the environment, and options are combined.
SBATCH_PARTITION=absent eigenlab submit sweep.yaml --out 'top5%active\%j' --tasks 2 --wait --partition main --time 1 \
  --sbatch=--mem-per-cpu=500M
cmp single/summary.csv 'top5%active\%j/summary.csv'
grep Computed 'top5%active\%j/slurm/1/task-1.log'
assert_failure grep -rF "$PWD" 'top5%active\%j/slurm/1'

# A failure of --setup is quoted.
assert_failure eigenlab submit sweep.yaml --out no-module --tasks 1 --wait --setup 'no-such-command' 2>errors
grep -- '--setup failed with status 127' errors

# A script that is edited while its tasks wait is rejected.
echo 'exit 0' >method.sh
assert_failure eigenlab submit sweep.yaml --out edited --tasks 1 --wait --set 'methods={kind: command, name: mine, run: [bash, method.sh]}' \
  --setup "echo '# edited' >>$PWD/method.sh"
grep 'method.sh has changed' edited/slurm/1/task-0.log

# Studies in Python and R give the bytes of a single run.
eigenlab init mine
for study in stein/risk binomial/coverage; do
  eigenlab run "mine/$study.yaml" --set replicates=60 --out "single-${study%/*}" --no-figures
  eigenlab submit "mine/$study.yaml" --set replicates=60 --out "array-${study%/*}" --tasks 2 --wait
  cmp "single-${study%/*}/replicates.csv" "array-${study%/*}/replicates.csv"
done
