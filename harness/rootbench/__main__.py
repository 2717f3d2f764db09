from rootbench.cli import main

main()
