import os
import sys

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would count as processor time
    from benchmarks.cli import main

    sys.exit(main())
