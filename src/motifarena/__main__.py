from motifarena.cli import main

main()
