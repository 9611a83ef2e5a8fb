import os

# Peers get one core, as ktopics does.
for _library in ("OPENBLAS", "OMP", "RAYON"):
    os.environ.setdefault(f"{_library}_NUM_THREADS", "1")
