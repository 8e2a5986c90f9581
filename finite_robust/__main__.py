from finite_robust.lessons.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
