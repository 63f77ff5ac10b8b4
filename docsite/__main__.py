from docsite.cli import main

main()
