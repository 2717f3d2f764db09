"""The shop. This package runs in its pods, as `shop`, with the libraries in requirements.txt."""
