#!/usr/bin/env python
from reviews.cli import main

if __name__ == "__main__":
    main()
