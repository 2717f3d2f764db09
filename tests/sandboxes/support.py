"""Shared by the tests of sandboxes."""

END_THE_EXECUTOR = "python3 -S -c 'import resource as r; r.prlimit(1, r.RLIMIT_NOFILE, (0, 0))'; sleep 20"
"""Does at will what a kernel that is out of memory does by chance."""
