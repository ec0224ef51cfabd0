"""What long work needs: a progress bar, threads, and a share of the machine that it can have."""
