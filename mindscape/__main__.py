from mindscape.entrypoints.cli import main

main()
