"""`python -m bioner` is the command line."""

from bioner.cli import main

if __name__ == "__main__":
    main()
