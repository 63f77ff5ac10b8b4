#!/usr/bin/env python
from docsite.cli import main

if __name__ == "__main__":
    main()
