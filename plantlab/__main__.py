from plantlab.cli import main

main()
