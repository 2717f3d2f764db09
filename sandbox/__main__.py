"""The first process of every sandbox."""

from executor.session import main

main()
