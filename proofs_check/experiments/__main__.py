from proofs_check.experiments.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
