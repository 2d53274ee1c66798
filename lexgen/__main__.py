"""`python -m lexgen`."""

from lexgen.cli import main

if __name__ == "__main__":
    main()
