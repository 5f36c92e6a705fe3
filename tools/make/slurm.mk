# It does not install its packages, since on a Debian host they start system services.

PACKAGES_slurm = slurmctld:/usr/sbin/slurmctld slurmd:/usr/sbin/slurmd slurm-client:sbatch munge:/usr/sbin/munged \
    iproute2:ss sqlite3:sqlite3

.PHONY: check-slurm

check-slurm: $(BUILD)/debrief | packages-slurm ## Run a tournament on a private one-node Slurm, and compare it with a local one
	@tools/check-slurm.sh $<
